//! Running an engine that is chosen by name.

use clap::ValueEnum;
use search_core::{
    AStar, AnytimeAStar, Beam, Bfs, BidirectionalAStar, BidirectionalBfs, Dijkstra, Greedy,
    IdaStar, Iddfs, Informed, Limits, OutcomeOf, Query, Reversible,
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
    /// Greedy best-first search: some path, quickly
    Greedy,
    /// Beam search: better and better paths, until a proof, --timeout or Ctrl-C
    Beam,
    /// Anytime A*: likewise, in more memory
    Anytime,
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
            Self::Greedy => "greedy",
            Self::Beam => "beam",
            Self::Anytime => "anytime",
            Self::Jps => "jps",
        }
    }

    /// Whether it finds the fewest moves, whatever they cost.
    pub fn counts_moves(self) -> bool {
        matches!(self, Self::Bfs | Self::Bidirectional | Self::Iddfs)
    }

    /// Whether it may settle for a path that is not the best.
    pub fn is_suboptimal(self) -> bool {
        matches!(self, Self::Greedy | Self::Beam | Self::Anytime)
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
    pub greedy: Greedy,
    pub beam: Beam,
    pub anytime: AnytimeAStar,
}

impl Engines {
    pub fn new(beam_width: Option<usize>) -> Self {
        Self { beam: beam_width.into_iter().fold(Beam::new(), Beam::width), ..Self::default() }
    }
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
        let query = Query::new(start.clone(), target.clone()).limits(self.limits.clone());
        Ok(match self.engine {
            Engine::Greedy => self.engines.greedy.search(space, query)?,
            Engine::Beam => self.engines.beam.search(space, query)?,
            Engine::Anytime => self.engines.anytime.search(space, query)?,
            _ => self.search_optimal(space, start, target)?,
        })
    }

    /// For a puzzle that runs the other engines itself, so that they are not compiled twice.
    pub fn search_optimal<S>(
        self,
        space: &S,
        start: S::State,
        target: S::State,
    ) -> Result<OutcomeOf<S>>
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
            Engine::Greedy | Engine::Beam | Engine::Anytime => {
                unreachable!("the caller runs these")
            }
        }?)
    }
}
