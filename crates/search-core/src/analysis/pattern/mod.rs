//! Pattern databases: the distances of a small abstract space, as a heuristic for a large one.

mod build;
mod cells;
mod expansion;
#[cfg(feature = "files")]
pub mod file;
#[cfg(feature = "files")]
mod fit;
#[cfg(feature = "parallel")]
mod parallel;
mod ranks;
#[cfg(feature = "files")]
pub mod stored;
pub mod table;
