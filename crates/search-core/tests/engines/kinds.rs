//! Every engine behind one name, so that a test can loop over them.

use search_core::{Error, Informed, OutcomeOf, Query, Reversible};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Bfs,
    BidirectionalBfs,
    Iddfs,
    Dijkstra,
    AStar,
    BidirectionalAStar,
    IdaStar,
    Greedy,
    Beam,
    AnytimeAStar,
    BranchAndBound,
}

/// Runs `$body` with `$engine` bound to a new engine of this kind.
macro_rules! with_engine {
    ($kind:expr, |$engine:pat_param| $body:expr) => {
        with_engine!($kind, |$engine| $body, Bfs BidirectionalBfs Iddfs Dijkstra AStar BidirectionalAStar IdaStar)
    };
    ($kind:expr, |$engine:pat_param| $body:expr, $($name:ident)*) => {
        match $kind {
            $($crate::kinds::Kind::$name => {
                let $engine = search_core::$name::new();
                $body
            })*
            #[allow(unreachable_patterns)]
            other => unreachable!("{other:?} is not listed"),
        }
    };
}

impl Kind {
    /// The engines that give one path, and promise that it is the best.
    pub const ALL: [Self; 7] = [
        Self::Bfs,
        Self::BidirectionalBfs,
        Self::Iddfs,
        Self::Dijkstra,
        Self::AStar,
        Self::BidirectionalAStar,
        Self::IdaStar,
    ];

    /// Those, and the engines that can settle for a good path.
    pub const EVERY: [Self; 11] = {
        let [a, b, c, d, e, f, g] = Self::ALL;
        [a, b, c, d, e, f, g, Self::Greedy, Self::Beam, Self::AnytimeAStar, Self::BranchAndBound]
    };

    /// The engines that store states, and so can finish a large space with many cycles.
    pub fn storing() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|kind| !kind.deepens())
    }

    pub fn counts_moves(self) -> bool {
        matches!(self, Self::Bfs | Self::BidirectionalBfs | Self::Iddfs)
    }

    pub fn deepens(self) -> bool {
        matches!(self, Self::Iddfs | Self::IdaStar)
    }

    pub fn is_bidirectional(self) -> bool {
        matches!(self, Self::BidirectionalBfs | Self::BidirectionalAStar)
    }

    pub fn is_informed(self) -> bool {
        !self.counts_moves() && self != Self::Dijkstra
    }

    pub fn search<S: Reversible + Informed>(
        self,
        space: &S,
        query: Query<S::State, S::Cost>,
    ) -> Result<OutcomeOf<S>, Error> {
        with_engine!(self, |mut engine| engine.search(space, query))
    }

    /// As `search`, which is quicker to compile, for every kind.
    pub fn search_any<S: Reversible + Informed>(
        self,
        space: &S,
        query: Query<S::State, S::Cost>,
    ) -> Result<OutcomeOf<S>, Error> {
        if Self::ALL.contains(&self) {
            return self.search(space, query);
        }
        with_engine!(self, |mut engine| engine.search(space, query), Greedy Beam AnytimeAStar BranchAndBound)
    }
}
