//! Grids, their files and their pictures.

mod maps;
mod moves;
mod pictures;
mod published;
mod scenarios;
