#![doc = include_str!("../README.md")]

mod board;
mod board_file;
mod error;
mod index;
mod linear_conflict;
mod manhattan;
mod notation;
mod position;
mod slide;
mod space;

pub use board::Board;
pub use board_file::BoardFile;
pub use error::Error;
pub use linear_conflict::LinearConflict;
pub use manhattan::Manhattan;
pub use position::{Packing, Position};
pub use slide::{Direction, Slide};
pub use space::Tiles;
