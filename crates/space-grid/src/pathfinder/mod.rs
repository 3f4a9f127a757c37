//! The grid for games: quick queries on a map that changes.

pub mod finder;
mod nearest;
mod request;
pub mod sliced;
mod tables;
