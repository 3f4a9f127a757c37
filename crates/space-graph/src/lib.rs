#![doc = include_str!("../README.md")]

mod edge;
mod materialize;
mod one_edge;
mod searchable;
mod space;

pub use edge::Edge;
pub use materialize::{materialize, materialize_weighted};
pub use petgraph;
pub use searchable::Searchable;
pub use space::GraphSpace;
