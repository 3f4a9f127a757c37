#![doc = include_str!("../README.md")]

mod by_hand;
mod harness;
mod programs;
mod report;
mod textbook;
mod workloads;

pub use harness::contender::{Contender, Record, Role};
pub use harness::heap::CountingAllocator;
pub use harness::measure::{Disagreement, Figures, Row, Settings, measure};
pub use harness::peer::{estimate, neighbours, priced_neighbours};
pub use harness::trial::Trial;
pub use harness::workload::{Bench, Facts, Section, Size, Workload};
pub use report::{chart::chart, json::json, markdown::markdown};
pub use workloads::workloads;
