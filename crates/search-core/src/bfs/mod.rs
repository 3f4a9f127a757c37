//! The breadth-first engines.

pub mod bidirectional;
pub mod engine;
pub mod in_place;
#[cfg(feature = "parallel")]
pub mod parallel;
pub mod tree;
