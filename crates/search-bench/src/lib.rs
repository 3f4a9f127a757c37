#![doc = include_str!("../README.md")]

mod answer;
mod comparison;
mod engines;
mod error;
mod heap;
mod row;
mod table;

/// The parts of [`Comparison`], for the `statespace` command and the workspace's benchmarks.
#[doc(hidden)]
pub mod harness;

pub use answer::{Answer, Ending};
pub use comparison::Comparison;
pub use error::Error;
pub use heap::CountingAllocator;
pub use row::Row;
pub use table::Table;
