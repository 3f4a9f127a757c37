pub mod layout;
mod rounds;
pub mod units;

#[cfg(feature = "criterion")]
pub use rounds::register;
pub use rounds::{DEFAULT_TIME, Rounds, Solver, names, run_once};
