//! Grids, their files and their pictures.

mod fields;
mod maps;
mod moves;
mod oracle;
mod pathfinder;
mod pictures;
mod published;
mod routes;
mod scenarios;
mod sight;
mod slices;
