//! The planner, tested through its public API.

mod builder;
#[cfg(feature = "pddl")]
mod checking;
#[cfg(feature = "pddl")]
mod competitions;
mod goap;
#[cfg(feature = "pddl")]
mod grounding;
#[cfg(feature = "pddl")]
mod oracle;
#[cfg(feature = "pddl")]
mod random;
#[cfg(feature = "pddl")]
mod reading;
