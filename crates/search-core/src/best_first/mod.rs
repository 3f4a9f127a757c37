//! The engines that expand the most promising open node next.

pub mod anytime;
pub mod astar;
pub mod beam;
pub mod beam_pass;
pub mod bidirectional;
pub mod evaluator;
pub mod expansion;
pub mod greedy;
pub mod improving;
#[cfg(feature = "parallel")]
pub mod parallel;
pub mod search;
