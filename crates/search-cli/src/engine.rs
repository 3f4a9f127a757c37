//! Running an engine that is chosen by name.

use clap::ValueEnum;
use search_core::{
    AStar, Bfs, BidirectionalAStar, BidirectionalBfs, Dijkstra, IdaStar, Iddfs, Informed, Limits,
    OutcomeOf, Query, Reversible,
};

use crate::failure::{Failure, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Engine {
    /// Breadth-first search: fewest moves
    Bfs,
    /// Breadth-first search from both ends: fewest moves
    #[value(alias = "bidirectional-bfs")]
    Bidirectional,
    /// Dijkstra's algorithm: cheapest path
    Dijkstra,
    /// A*: cheapest path, guided by a heuristic
    Astar,
    /// A* from both ends: cheapest path
    BidirectionalAstar,
    /// Iterative-deepening A*: cheapest path, in almost no memory
    Idastar,
    /// Iterative-deepening depth-first search: fewest moves, in almost no memory
    Iddfs,
    /// Jump point search: cheapest path, for the grid command only
    Jps,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bfs => "bfs",
            Self::Bidirectional => "bidirectional",
            Self::Dijkstra => "dijkstra",
            Self::Astar => "astar",
            Self::BidirectionalAstar => "bidirectional-astar",
            Self::Idastar => "idastar",
            Self::Iddfs => "iddfs",
            Self::Jps => "jps",
        }
    }

    /// Whether it finds the fewest moves, whatever they cost.
    pub fn counts_moves(self) -> bool {
        matches!(self, Self::Bfs | Self::Bidirectional | Self::Iddfs)
    }
}

/// One of each engine, keeping its memory between queries.
#[derive(Default)]
pub struct Engines {
    bfs: Bfs,
    bidirectional: BidirectionalBfs,
    dijkstra: Dijkstra,
    pub astar: AStar,
    bidirectional_astar: BidirectionalAStar,
    idastar: IdaStar,
    iddfs: Iddfs,
}

/// One search that is about to run: by which engine, and within which limits.
pub struct Attempt<'a> {
    pub engine: Engine,
    pub engines: &'a mut Engines,
    pub limits: Limits,
    /// Whether the engine may use rayon's pool.
    pub parallel: bool,
}

impl Attempt<'_> {
    pub fn search<S>(self, space: &S, start: S::State, target: S::State) -> Result<OutcomeOf<S>>
    where
        S: Reversible<State: Send + Sync, Cost: Send + Sync> + Informed + Sync,
    {
        let (engines, query) = (self.engines, Query::new(start, target).limits(self.limits));
        Ok(match self.engine {
            Engine::Bfs if self.parallel => engines.bfs.par_search(space, query),
            Engine::Bfs => engines.bfs.search(space, query),
            Engine::Bidirectional => engines.bidirectional.search(space, query),
            Engine::Dijkstra => engines.dijkstra.search(space, query),
            Engine::Astar => engines.astar.search(space, query),
            Engine::BidirectionalAstar => engines.bidirectional_astar.search(space, query),
            Engine::Idastar if self.parallel => engines.idastar.par_search(space, query),
            Engine::Idastar => engines.idastar.search(space, query),
            Engine::Iddfs => engines.iddfs.search(space, query),
            Engine::Jps => return Err(Failure::bad_input("--engine jps is for grids only")),
        }?)
    }
}
