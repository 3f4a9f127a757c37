#![doc = include_str!("../README.md")]

mod cell;
mod components;
mod error;
mod files;
mod grid;
mod jump_points;
mod movement;
mod pathfinder;
mod picture;
mod sight;
mod terrain;

pub use cell::Cell;
pub use error::Error;
pub use files::map::{Map, solve_maze};
pub use files::options::MazeOptions;
pub use files::scenario::{Scenario, ScenarioRow};
pub use grid::{Grid, GridPath};
pub use movement::{Direction, Movement};
pub use pathfinder::finder::Pathfinder;
pub use pathfinder::sliced::PathSearch;
pub use picture::recorder::Recorder;
pub use picture::svg::Picture;
pub use statespace_text::{Bytes, Encoding, Error as FileError, Reader, Text};
pub use terrain::Terrain;
