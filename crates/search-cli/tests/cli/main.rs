//! The `statespace` binary, run as a user runs it.

mod batches;
mod census;
mod folder;
mod grid;
mod ladder;
mod limits;
mod lock;
mod manual;
mod tiles;
