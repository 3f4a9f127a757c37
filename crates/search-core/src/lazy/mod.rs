//! Lazy greedy search, for spaces whose estimates take far longer than their moves.

pub mod engine;
pub mod evaluator;
mod queues;
mod tree;
