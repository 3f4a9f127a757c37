#![doc = include_str!("../README.md")]

mod abstraction;
mod additive;
mod attempt;
mod beam_score;
mod board;
mod board_file;
mod cache;
mod error;
mod event;
mod goal_order;
mod index;
mod lazy_tables;
mod linear_conflict;
mod manhattan;
mod notation;
#[cfg(feature = "parallel")]
mod parallel;
mod partition;
mod position;
mod slide;
mod solver;
mod space;
mod threads;

pub use additive::AdditiveTables;
pub use beam_score::BeamScore;
pub use board::Board;
pub use board_file::BoardFile;
pub use error::Error;
pub use event::Event;
pub use goal_order::GoalOrder;
pub use linear_conflict::LinearConflict;
pub use manhattan::Manhattan;
pub use position::{Packing, Position};
pub use slide::{Direction, Slide};
pub use solver::{Solver, solve};
pub use space::Tiles;
pub use statespace_text::{Encoding, Error as FileError, Reader, Text};
