//! Questions about more than one path.

pub mod all_paths;
pub mod budget;
pub mod census;
pub mod count;
pub mod distances;
pub mod layers;
mod shortest_moves;
