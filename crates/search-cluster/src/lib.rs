#![doc = include_str!("../README.md")]

mod bfs;
mod disk;
mod error;
mod exchange;
mod expander;
mod halt;
mod identity;
mod job;
mod memory;
mod network;
mod packed;
mod packing;
mod problem;
mod process;
mod replay;

pub use error::Error;
pub use job::Job;
pub use network::cluster::Cluster;
