#![cfg_attr(feature = "pddl", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "pddl"), doc = "A classical planner. A [`TaskBuilder`] makes its tasks.")]

#[cfg(feature = "pddl")]
mod check;
#[cfg(feature = "pddl")]
mod datalog;
mod error;
pub mod goap;
#[cfg(feature = "pddl")]
mod ground;
mod heuristics;
mod lists;
mod meter;
mod optimal;
#[cfg(feature = "pddl")]
mod pddl;
mod quick;
mod task;

#[cfg(feature = "pddl")]
pub use check::Verdict;
pub use error::Error;
#[cfg(feature = "pddl")]
pub use pddl::{Pddl, Source};
pub use task::{
    Effect, Fact, Operator, OperatorBuilder, OperatorId, State, Task, TaskBuilder, Values,
};

// The random tasks also test the optimal planner's private estimates.
#[cfg(all(test, feature = "pddl"))]
#[path = "../tests/planning/oracle.rs"]
#[allow(dead_code)]
mod oracle;
#[cfg(all(test, feature = "pddl"))]
#[path = "../tests/planning/random.rs"]
#[allow(dead_code)]
mod random;
