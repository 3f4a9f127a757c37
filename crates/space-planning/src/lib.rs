#![doc = include_str!("../README.md")]

#[cfg(feature = "pddl")]
mod datalog;
mod error;
#[cfg(feature = "pddl")]
mod ground;
mod lists;
#[cfg(feature = "pddl")]
mod meter;
#[cfg(feature = "pddl")]
mod pddl;
mod task;

pub use error::Error;
#[cfg(feature = "pddl")]
pub use pddl::Pddl;
pub use task::{
    Effect, Fact, Operator, OperatorBuilder, OperatorId, State, Task, TaskBuilder, Values,
};
