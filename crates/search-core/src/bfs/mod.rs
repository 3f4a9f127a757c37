//! The breadth-first engines.

pub mod bidirectional;
pub mod engine;
pub mod expansion;
pub mod kernel;
#[cfg(feature = "parallel")]
pub mod parallel;
pub mod tree;
