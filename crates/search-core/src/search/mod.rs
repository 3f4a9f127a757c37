//! What all engines share: entry points, limits, pauses and path replay.

pub mod batch;
pub mod budget;
pub mod engine;
pub mod monitor;
#[cfg(feature = "parallel")]
pub mod par_batch;
pub mod paused;
pub mod two_sided;
