//! Pictures of searches.

pub mod recorder;
mod shapes;
pub mod svg;
