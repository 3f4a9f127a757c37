//! `pathfinding` as a contender.
//!
//! It gets states without actions, from a closure that is inlined into its loop. Each contender is
//! compiled twice: the copy that counts expansions is never timed.

use std::hint::black_box;

use arrayvec::ArrayVec;
use pathfinding::num_traits::{AsPrimitive, Zero};
use pathfinding::prelude::{astar, bfs, bfs_bidirectional, dijkstra, idastar, iddfs};
use search_core::{Heuristic, Informed, StateSpace, for_each_successor};

use super::contender::Contender;
use super::trial::Trial;

/// The successors of `state` as `pathfinding` wants them, on the stack.
///
/// # Panics
///
/// If there are more than `N`, or the space fails.
#[inline(always)]
pub fn neighbours<S: StateSpace, const N: usize>(
    space: &S,
    state: &S::State,
) -> ArrayVec<S::State, N> {
    let mut list = ArrayVec::new();
    for_each_successor(space, state, |_, next, _| list.push(next)).expect("a sound space");
    list
}

/// As [`neighbours`], with the cost of each move.
#[inline(always)]
pub fn priced_neighbours<S: StateSpace, const N: usize>(
    space: &S,
    state: &S::State,
) -> ArrayVec<(S::State, S::Cost), N> {
    let mut list = ArrayVec::new();
    for_each_successor(space, state, |_, next, cost| list.push((next, cost)))
        .expect("a sound space");
    list
}

/// A peer that evaluates `$answer` for each of `$cases`. There, `$moves` is `$successors` on the
/// case's space, counted or not.
macro_rules! peer {
    ($name:literal, $cases:expr, $successors:expr, |$case:pat_param, $moves:ident| $answer:expr) => {
        $crate::Contender::peer($name, move |record| {
            if record.is_timed() {
                for case @ $case in $cases {
                    let $moves = |state: &_| $successors(case.0, state);
                    record.answer($answer);
                }
            } else {
                let expanded = std::cell::Cell::new(0);
                for case @ $case in $cases {
                    let $moves = |state: &_| {
                        expanded.set(expanded.get() + 1);
                        $successors(case.0, state)
                    };
                    record.answer($answer);
                }
                record.expanded(expanded.get());
            }
        })
    };
}

pub(crate) use peer;

#[inline]
fn length<T>(path: Option<Vec<T>>) -> Option<f64> {
    black_box(&path).as_ref().map(|path| (path.len() - 1) as f64)
}

#[inline]
pub fn cost<T, C: AsPrimitive<f64>>(found: Option<(Vec<T>, C)>) -> Option<f64> {
    black_box(&found).as_ref().map(|(_, cost)| cost.as_())
}

/// The searches that count moves. `successors` may be [`neighbours`], or any iterator.
impl<'a, S: StateSpace> Trial<'a, S> {
    /// `pathfinding`'s `bfs`.
    pub fn bfs<I: IntoIterator<Item = S::State>>(
        &self,
        successors: impl Fn(&'a S, &S::State) -> I + 'a,
    ) -> Contender<'_> {
        peer!("pathfinding bfs", self.cases(), successors, |(_, start, target), moves| {
            length(bfs(start, moves, |state| state == target))
        })
    }

    /// `pathfinding`'s `bfs_bidirectional`, on an undirected space.
    pub fn bfs_bidirectional<I: IntoIterator<Item = S::State>>(
        &self,
        successors: impl Fn(&'a S, &S::State) -> I + 'a,
    ) -> Contender<'_> {
        peer!("pathfinding bfs_bidirectional", self.cases(), successors, |(_, from, to), moves| {
            length(bfs_bidirectional(from, to, moves, moves))
        })
    }

    /// `pathfinding`'s `iddfs`.
    pub fn iddfs<I: IntoIterator<Item = S::State>>(
        &self,
        successors: impl Fn(&'a S, &S::State) -> I + 'a,
    ) -> Contender<'_> {
        peer!("pathfinding iddfs", self.cases(), successors, |(_, start, target), moves| {
            length(iddfs(start.clone(), moves, |state| state == target))
        })
    }
}

/// The searches that sum costs. `successors` may be [`priced_neighbours`], or any iterator.
/// `heuristic` makes the estimate toward a target.
impl<'a, S: StateSpace> Trial<'a, S> {
    /// `pathfinding`'s `dijkstra`.
    pub fn dijkstra<C: Zero + Ord + AsPrimitive<f64>, I: IntoIterator<Item = (S::State, C)>>(
        &self,
        successors: impl Fn(&'a S, &S::State) -> I + 'a,
    ) -> Contender<'_> {
        peer!("pathfinding dijkstra", self.cases(), successors, |(_, start, target), moves| {
            cost(dijkstra(start, moves, |state| state == target))
        })
    }

    /// `pathfinding`'s `astar`.
    pub fn astar<'t, C, I, H>(
        &'t self,
        successors: impl Fn(&'a S, &S::State) -> I + 't,
        heuristic: impl Fn(&'t S, &'t S::State) -> H + 't,
    ) -> Contender<'t>
    where
        C: Zero + Ord + AsPrimitive<f64>,
        I: IntoIterator<Item = (S::State, C)>,
        H: Fn(&S::State) -> C,
    {
        peer!("pathfinding astar", self.cases(), successors, |(space, start, target), moves| {
            cost(astar(start, moves, heuristic(space, target), |state| state == target))
        })
    }

    /// `pathfinding`'s `idastar`.
    pub fn idastar<'t, C, I, H>(
        &'t self,
        successors: impl Fn(&'a S, &S::State) -> I + 't,
        heuristic: impl Fn(&'t S, &'t S::State) -> H + 't,
    ) -> Contender<'t>
    where
        C: Zero + Ord + AsPrimitive<f64>,
        I: IntoIterator<Item = (S::State, C)>,
        H: Fn(&S::State) -> C,
    {
        peer!("pathfinding idastar", self.cases(), successors, |(space, start, target), moves| {
            cost(idastar(start, moves, heuristic(space, target), |state| state == target))
        })
    }
}

/// The space's own heuristic, as the closure that `pathfinding` wants.
#[inline]
pub fn estimate<S: Informed>(space: &S, target: &S::State) -> impl Fn(&S::State) -> S::Cost {
    let heuristic = space.heuristic(target);
    move |state| heuristic.estimate(state)
}
