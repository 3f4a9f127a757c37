//! The files that grids and their queries come in.

mod coordinates;
pub mod map;
mod maze;
mod moving_ai;
mod rows;
pub mod scenario;
