#![doc = include_str!("../README.md")]

mod analysis;
mod checker;
mod engines;
#[cfg(feature = "parallel")]
mod parallel;
mod pattern;
mod permutation;
mod spaces;
mod storage;
mod vocabulary;

pub use analysis::all_paths::AllPaths;
pub use analysis::budget::Budget;
pub use analysis::census::{Census, census};
pub use analysis::count::PathCount;
pub use analysis::distances::{Distances, FromStarts, ToTargets};
pub use analysis::layers::Layers;
pub use checker::builder::Checker;
pub use checker::report::{Report, Rule, Violation};
pub use engines::astar::{AStar, Dijkstra};
pub use engines::bfs::Bfs;
pub use engines::bidirectional_astar::BidirectionalAStar;
pub use engines::bidirectional_bfs::BidirectionalBfs;
pub use engines::driver::{Engine, OutcomeOf, PathOf};
pub use engines::ida_star::IdaStar;
pub use engines::iddfs::Iddfs;
pub use engines::paused::Search;
#[cfg(feature = "parallel")]
pub use parallel::{batch::par_batch, batch::par_stream, census::par_census};
#[cfg(feature = "files")]
pub use pattern::file::TableFileError;
pub use pattern::table::PatternTable;
pub use permutation::Permutations;
pub use spaces::banned::Banned;
pub use spaces::closure::{FnMoves, FnSpace, space_from_fn, weighted_space_from_fn};
pub use spaces::repriced::Repriced;
pub use spaces::reversed::Reversed;
pub use storage::hints::prefetch;
pub use vocabulary::cost::{Cost, UnitCost};
pub use vocabulary::error::Error;
pub use vocabulary::goal::{Goal, NoGoal, Targets};
pub use vocabulary::guide::{FromQuery, FromSpace, Guide};
pub use vocabulary::heuristic::{ByRef, Lifted, MaxOf, SumOf};
pub use vocabulary::index::{FnIndex, StateIndex, index_by};
pub use vocabulary::limits::Limits;
pub use vocabulary::outcome::Outcome;
pub use vocabulary::path::Path;
pub use vocabulary::query::Query;
pub use vocabulary::space::{Heuristic, Informed, Moves, Reversible, StateSpace};
pub use vocabulary::stats::{Progress, Stats, StopReason};
pub use vocabulary::visit::{for_each_predecessor, for_each_successor};
