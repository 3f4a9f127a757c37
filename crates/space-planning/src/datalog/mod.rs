//! Finds the bindings under which a condition can hold, by joins, without listing all bindings.

mod body;
mod fixpoint;
mod join;
mod matcher;
mod relation;

pub use body::Body;
pub use fixpoint::{Rule, saturate};
pub use matcher::Matcher;
pub use relation::Relation;
