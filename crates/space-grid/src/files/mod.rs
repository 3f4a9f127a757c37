//! The files that grids and their queries come in.

mod coordinates;
mod layout;
pub mod map;
mod maze;
mod moving_ai;
pub mod options;
mod rows;
pub mod scenario;
