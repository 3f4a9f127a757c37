//! The breadth-first engines.

pub mod bidirectional;
pub mod engine;
pub mod marked;
#[cfg(feature = "parallel")]
pub mod parallel;
pub mod tree;
