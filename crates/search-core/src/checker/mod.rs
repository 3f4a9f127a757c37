//! Finding the rules that a space breaks. `run` runs the checks, one file for each kind of rule.

pub mod builder;
mod equality;
mod estimates;
mod graph;
mod moves;
mod optimising;
mod packing;
mod plan;
mod pruning;
mod queue;
mod ranks;
pub mod report;
mod rounding;
mod run;
mod symmetry;
