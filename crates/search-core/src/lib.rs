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
pub use analysis::distances::Distances;
pub use analysis::k_paths::iterator::KPaths;
pub use analysis::layers::Layers;
pub use analysis::pattern::table::PatternTable;
#[cfg(feature = "files")]
pub use analysis::pattern::{
    file::TableFileError,
    stored::{TableEvent, TableFile},
};
pub use best_first::anytime::AnytimeAStar;
pub use best_first::astar::{AStar, Dijkstra};
pub use best_first::beam::Beam;
pub use best_first::bidirectional::BidirectionalAStar;
pub use best_first::greedy::Greedy;
pub use bfs::bidirectional::BidirectionalBfs;
pub use bfs::engine::Bfs;
pub use checker::builder::Checker;
pub use checker::report::{Report, Rule, Violation};
pub use depth_first::branch_and_bound::BranchAndBound;
pub use depth_first::ida_star::IdaStar;
pub use depth_first::iddfs::Iddfs;
pub use lazy::engine::LazyGreedy;
pub use lazy::evaluator::{Evaluator, LazySpace};
pub use memory::hints::prefetch;
pub use search::boxed::BoxedSearch;
pub use search::budget::Budget;
pub use search::engine::{Engine, OutcomeOf, PathOf};
#[cfg(feature = "serde")]
pub use search::packed::Packed;
pub use search::paused::Search;
pub use spaces::banned::Banned;
pub use spaces::closure::{space_from_fn, weighted_space_from_fn};
pub use spaces::permutations::Permutations;
pub use spaces::repriced::Repriced;
pub use spaces::reversed::Reversed;
pub use spaces::symmetric::Symmetric;
pub use vocabulary::context::EstimateContext;
pub use vocabulary::cost::{Cost, UnitCost};
pub use vocabulary::error::Error;
pub use vocabulary::goal::Goal;
pub use vocabulary::guide::Guide;
pub use vocabulary::heuristic::{ByRef, Consistent, Lifted, MaxOf, MaxOfAll, OrDeadEnd, SumOf};
pub use vocabulary::index::{StateIndex, index_by};
pub use vocabulary::limits::Limits;
pub use vocabulary::outcome::Outcome;
pub use vocabulary::path::Path;
pub use vocabulary::query::Query;
pub use vocabulary::space::{Heuristic, Informed, Moves, Reversible, StateSpace};
pub use vocabulary::stats::{Progress, Stats, StopReason};
pub use vocabulary::visit::{for_each_predecessor, for_each_successor};
#[cfg(feature = "parallel")]
pub use {
    analysis::par_census::par_census,
    search::par_batch::{par_batch, par_stream},
};

/// The types and bounds that only carry generics. They are inferred, so most programs never name one.
pub mod generics {
    pub use crate::analysis::distances::{FromStarts, Inward, ToTargets};
    pub use crate::analysis::to_goal::ToGoal;
    pub use crate::spaces::closure::{FnMoves, FnSpace};
    pub use crate::spaces::symmetric::InPlace;
    pub use crate::vocabulary::goal::{NoGoal, Targets};
    pub use crate::vocabulary::guide::{FromQuery, FromSpace};
    pub use crate::vocabulary::index::FnIndex;
    pub use crate::vocabulary::options::{
        AnyOptions, DominanceBy, Minimizing, Options, ScoreBy, WithoutDominance, WithoutScore,
    };
}
