//! Heuristics that guide a greedy search. They count steps, and are not admissible.

mod ff;
mod landmark_count;
mod landmarks;
mod relaxed;

pub use ff::Ff;
pub use landmark_count::{LandmarkCount, Passed};
pub use landmarks::Landmarks;
pub use relaxed::RelaxedTask;
