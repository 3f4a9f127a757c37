#![doc = include_str!("../README.md")]

mod analysis;
mod best_first;
mod bfs;
mod checker;
mod depth_first;
mod lazy;
mod memory;
mod open_list;
mod registry;
mod search;
mod spaces;
mod tuning;
mod vocabulary;

pub use analysis::all_paths::AllPaths;
pub use analysis::census::{Census, census};
pub use analysis::count::PathCount;
pub use analysis::distances::{Distances, FromStarts, ToTargets};
pub use analysis::k_paths::iterator::KPaths;
pub use analysis::layers::Layers;
#[cfg(feature = "files")]
pub use analysis::pattern::file::TableFileError;
pub use analysis::pattern::table::PatternTable;
pub use best_first::anytime::AnytimeAStar;
pub use best_first::astar::{AStar, Dijkstra};
pub use best_first::beam::Beam;
pub use best_first::bidirectional::BidirectionalAStar;
pub use best_first::greedy::Greedy;
pub use bfs::bidirectional::BidirectionalBfs;
pub use bfs::engine::Bfs;
pub use checker::builder::Checker;
pub use checker::report::{Report, Rule, Violation};
pub use depth_first::ida_star::IdaStar;
pub use depth_first::iddfs::Iddfs;
pub use lazy::engine::LazyGreedy;
pub use lazy::evaluator::{Evaluator, LazySpace};
pub use memory::hints::prefetch;
pub use search::budget::Budget;
pub use search::engine::{Engine, OutcomeOf, PathOf};
#[cfg(feature = "serde")]
pub use search::packed::{Packed, PackedSearch};
pub use search::paused::Search;
pub use spaces::banned::Banned;
pub use spaces::closure::{FnMoves, FnSpace, space_from_fn, weighted_space_from_fn};
pub use spaces::permutations::Permutations;
pub use spaces::repriced::Repriced;
pub use spaces::reversed::Reversed;
pub use spaces::symmetric::{InPlace, Symmetric};
pub use vocabulary::context::EstimateContext;
pub use vocabulary::cost::{Cost, UnitCost};
pub use vocabulary::error::Error;
pub use vocabulary::goal::{Goal, NoGoal, Targets};
pub use vocabulary::guide::{FromQuery, FromSpace, Guide};
pub use vocabulary::heuristic::{ByRef, Lifted, MaxOf, MaxOfAll, OrDeadEnd, SumOf};
pub use vocabulary::index::{FnIndex, StateIndex, index_by};
pub use vocabulary::limits::Limits;
pub use vocabulary::outcome::Outcome;
pub use vocabulary::path::Path;
pub use vocabulary::query::Query;
pub use vocabulary::score::{NoScore, Score, ScoreBy};
pub use vocabulary::space::{Heuristic, Informed, Moves, Reversible, StateSpace};
pub use vocabulary::stats::{Progress, Stats, StopReason};
pub use vocabulary::visit::{for_each_predecessor, for_each_successor};
#[cfg(feature = "parallel")]
pub use {
    analysis::par_census::par_census,
    search::par_batch::{par_batch, par_stream},
};
