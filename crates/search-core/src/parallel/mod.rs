//! The threaded entry points. Each runs on the current rayon pool, and gives the result of one thread.

pub mod batch;
mod bfs;
pub mod census;
mod handover;
mod ida_star;
