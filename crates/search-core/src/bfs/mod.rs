//! The breadth-first engines.

pub mod batched;
pub mod bidirectional;
pub mod direct;
pub mod engine;
#[cfg(feature = "parallel")]
pub mod parallel;
#[cfg(feature = "parallel")]
pub mod threads;
pub mod tree;
