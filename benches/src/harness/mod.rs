//! What a workload is, and how it is measured. It knows no puzzle.

pub mod contender;
pub mod measure;
pub mod peer;
pub mod trial;
pub mod workload;
