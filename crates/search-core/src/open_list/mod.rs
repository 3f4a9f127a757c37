//! The nodes that wait to be expanded, best first.

pub mod buckets;
pub mod list;
