//! Grids, their files and their pictures.

mod maps;
mod moves;
mod pathfinder;
mod pictures;
mod published;
mod scenarios;
mod sight;
