//! The files of a job, from checksummed frames up to the folder.

mod block;
pub mod folder;
mod frames;
mod merge;
mod quota;
pub mod run;
pub mod shard;
pub mod sorter;
