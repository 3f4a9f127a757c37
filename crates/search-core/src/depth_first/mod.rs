//! The engines that hold one path at a time: iterative deepening, and branch and bound.

pub mod branch_and_bound;
pub mod ida_star;
pub mod iddfs;
#[cfg(feature = "parallel")]
pub mod parallel;
pub mod path;
pub mod rules;
pub mod search;
pub mod siblings;
#[cfg(feature = "parallel")]
pub mod subtrees;
pub mod transpositions;
