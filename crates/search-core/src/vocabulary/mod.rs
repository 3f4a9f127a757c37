//! What users say to the engines and what they get back. Nothing here searches.

pub mod context;
pub mod cost;
pub mod error;
pub mod goal;
pub mod guide;
pub mod heuristic;
pub mod index;
pub mod limits;
pub mod objective;
pub mod options;
pub mod outcome;
pub mod path;
pub mod query;
pub mod space;
pub mod stats;
pub mod visit;

/// Keeps a public trait closed to other crates, so that it can grow.
pub trait Sealed {}

/// What every state is.
pub trait State: Clone + Eq + std::hash::Hash + std::fmt::Debug {}

impl<T: Clone + Eq + std::hash::Hash + std::fmt::Debug> State for T {}

/// Fixed seeds make runs repeatable. No result depends on the order of hashes.
pub const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);
