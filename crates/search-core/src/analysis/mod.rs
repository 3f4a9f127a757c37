//! Questions about more than one path.

pub mod all_paths;
pub mod census;
pub mod components;
pub mod count;
pub mod distances;
pub mod k_paths;
pub mod layers;
#[cfg(feature = "parallel")]
pub mod par_census;
pub mod pattern;
pub mod shortest_moves;
pub mod simple_paths;
pub mod to_goal;
pub mod two_bits;
