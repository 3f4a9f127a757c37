//! The cost from every cell to the nearest of some ends, and its repair after edits.
//!
//! An edit that makes a way cheaper is spread by Dijkstra's algorithm, from the cells around it.
//! One that breaks a way first clears every cell whose path went through it; then the cells around
//! those spread their costs in the same way. Landmarks need only the spreading.

pub mod flow;
pub mod spread;
