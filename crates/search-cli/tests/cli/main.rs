//! The `statespace` binary, run as a user runs it.

mod batches;
mod census;
mod folder;
mod grid;
#[cfg(target_os = "linux")]
mod interrupts;
mod ladder;
mod limits;
mod lock;
mod manual;
mod plan;
#[cfg(target_os = "linux")]
mod refusals;
mod suboptimal;
mod tiles;
mod work_dir;
