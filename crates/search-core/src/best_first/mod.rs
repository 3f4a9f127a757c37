//! The engines that keep an open list.

pub mod astar;
pub mod batched;
pub mod bidirectional;
pub mod direct;
pub mod search;
pub mod ties;
