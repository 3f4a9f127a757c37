//! The engines that expand the most promising open node next.

pub mod anytime;
pub mod astar;
pub mod beam;
pub mod beam_layers;
pub mod beam_pass;
pub mod bidirectional;
pub mod dominance;
pub mod evaluator;
pub mod expansion;
pub mod greedy;
pub mod improving;
pub mod kernel;
#[cfg(feature = "parallel")]
pub mod lookahead;
#[cfg(feature = "parallel")]
pub mod parallel;
pub mod relax;
pub mod search;
