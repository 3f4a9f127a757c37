//! The files that grids and their queries come in.

mod brackets;
mod coordinates;
#[cfg(feature = "image")]
mod image;
mod layout;
pub mod map;
mod maze;
mod moving_ai;
pub mod options;
mod rows;
pub mod scenario;
mod separators;
mod symbol;
