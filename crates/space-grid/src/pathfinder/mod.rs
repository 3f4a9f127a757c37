//! The grid for games: quick queries on a map that changes.

mod direct;
pub mod fields;
pub mod finder;
mod nearest;
mod occupied;
mod plan;
mod request;
pub mod route;
pub mod sliced;
mod spaces;
mod tables;
