#![doc = include_str!("../README.md")]

mod by_hand;
mod harness;
mod programs;
mod report;
mod textbook;
mod workloads;

pub use harness::contender::{Contender, Record, Role};
pub use harness::measure::{Disagreement, Figures, Row, Settings, measure, register};
pub use harness::peer::{estimate, neighbours, priced_neighbours};
pub use harness::trial::Trial;
pub use harness::workload::{Bench, Facts, Section, Size, Workload};
pub use report::{chart::chart, json::json, markdown::markdown};
pub use search_bench::CountingAllocator;
pub use workloads::workloads;
