//! Finding the rules that a space breaks. `plan` runs the checks, one file for each kind of rule.

pub mod builder;
mod estimates;
mod graph;
mod moves;
mod plan;
mod ranks;
pub mod report;
mod rounding;
