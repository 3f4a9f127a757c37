//! The nodes that wait to be expanded, best first.

pub mod entry;
pub mod list;
pub mod queues;
pub mod sort;
