//! The iterative-deepening engines.

pub mod bound;
#[cfg(feature = "parallel")]
pub mod handover;
pub mod ida_star;
pub mod iddfs;
#[cfg(feature = "parallel")]
pub mod parallel;
pub mod path;
pub mod search;
