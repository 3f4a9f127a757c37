//! The engines, analyses and checker, tested through the public API.

#[macro_use]
mod kinds;

mod analyses;
mod cases;
mod census;
mod checker;
mod contract;
mod extremes;
mod fast_paths;
mod fewer_states;
mod good_answers;
mod graph;
mod k_paths;
mod large_liars;
mod lazy;
mod liars;
mod limits;
mod oracle;
#[cfg(feature = "serde")]
mod packed;
#[cfg(feature = "parallel")]
mod parallel;
mod parent_only;
mod pauses;
mod random;
mod reuse;
mod spaces;
