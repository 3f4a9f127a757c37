//! What all engines share: entry points, limits, pauses and path replay.

pub mod audit;
pub mod batch;
pub mod boxed;
pub mod budget;
pub mod clock;
pub mod engine;
pub mod first_moves;
pub mod monitor;
pub mod move_costs;
#[cfg(feature = "serde")]
pub mod packed;
#[cfg(feature = "parallel")]
pub mod par_batch;
pub mod paused;
pub mod replay;
pub mod two_sided;
#[cfg(feature = "parallel")]
pub mod workers;
