//! Heuristics that guide a greedy search. They count steps, and are not admissible.

mod ff;
mod labels;
mod landmark_count;
mod landmarks;
mod novelty;
mod relaxed;

pub use ff::Ff;
pub use landmark_count::{LandmarkCount, Passed};
pub use landmarks::Landmarks;
pub use novelty::Novelty;
pub use relaxed::RelaxedTask;
