//! The nodes that wait to be expanded, best first.

pub mod entry;
pub mod list;
mod rung;
mod stacks;
