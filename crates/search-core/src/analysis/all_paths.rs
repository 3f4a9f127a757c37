//! Every shortest path, as a graph.

use std::ops::Range;

use super::count::PathCount;
use super::shortest_moves::ShortestMoves;
use crate::best_first::astar::{AStar, Dijkstra};
use crate::best_first::evaluator::Weighted;
use crate::best_first::expansion::Expander;
use crate::best_first::search::BestFirst;
use crate::memory::account::Host;
use crate::memory::pool::BufferPool;
use crate::search::engine::Settings;
use crate::search::monitor::{Monitor, Slice};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::query::Query;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::{Stats, StopReason};

/// Every cheapest path of a query, from [`Dijkstra::all_paths`] or [`AStar::all_paths`].
///
/// It holds each state once, so it stays small when the paths are beyond listing. A path is a
/// sequence of states, so parallel moves count once; it ends at the first goal that it meets.
///
/// Float costs tie when neither [clearly exceeds](Cost::clearly_exceeds) the other: a move lies on
/// a shortest path if it reaches its state within one part in 10⁹ (10⁵ for `f32`) of the best cost.
///
/// ```
/// use search_core::{Dijkstra, Query, space_from_fn};
///
/// let streets = space_from_fn(|&(x, y): &(u8, u8), out| {
///     out.push("east", (x + 1, y));
///     out.push("south", (x, y + 1));
/// });
/// let paths = Dijkstra::new().all_paths(&streets, Query::new((0, 0), (19, 19)))?;
/// assert_eq!(paths.count(), 35_345_263_800);
/// assert_eq!(paths.states().len(), 400);
/// assert!(paths.iter().take(3).all(|states| states.len() == 39));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AllPaths<T, C> {
    states: Vec<T>,
    moves: Vec<(u32, u32)>,
    starts: Vec<u32>,
    count: PathCount,
    cost: Option<C>,
    stats: Stats,
}

impl Dijkstra {
    /// Every cheapest path of `query`; none if the goal is unreachable.
    ///
    /// A limit gives [`Error::Stopped`], and a zero-cost cycle on a shortest path
    /// [`Error::ZeroCostCycle`].
    pub fn all_paths<S: StateSpace, G: Goal<S::State>, H>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H>,
    ) -> Result<AllPaths<S::State, S::Cost>, Error> {
        all_paths(self.pool(), space, query.without_heuristic())
    }
}

impl AStar {
    /// As [`Dijkstra::all_paths`], from fewer states. The engine's weight is not used.
    pub fn all_paths<S: StateSpace, G: Goal<S::State>, H: Guide<S>>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H>,
    ) -> Result<AllPaths<S::State, S::Cost>, Error> {
        all_paths(self.pool(), space, query)
    }
}

fn all_paths<S: StateSpace, G: Goal<S::State>, H: Guide<S>>(
    pool: &mut BufferPool,
    space: &S,
    Query { mut problem, limits }: Query<S::State, S::Cost, G, H>,
) -> Result<AllPaths<S::State, S::Cost>, Error> {
    let (mut search, held) = pool.lend(limits.bytes);
    let mut monitor = Monitor::new(limits, held);
    monitor.begin(Slice::WHOLE);
    let moves = if problem.prepare(space) {
        let heuristic = problem.guide.toward(space, problem.targets.as_slice());
        let evaluator = Weighted { heuristic, weight: 1.0 };
        Expander { space, problem: &problem, evaluator }.shortest_moves(&mut search, &mut monitor)
    } else {
        Ok(ShortestMoves::default())
    };
    let paths = moves.and_then(|moves| AllPaths::new(moves, &search, &mut monitor));
    pool.keep(search);
    paths.map_err(|interrupt| monitor.error(interrupt))
}

impl<T: Clone, C: Cost> AllPaths<T, C> {
    fn new(
        ShortestMoves { order, moves, starts }: ShortestMoves,
        search: &BestFirst<T, C>,
        monitor: &mut Monitor,
    ) -> Result<Self, Interrupt> {
        let mut states = Vec::new();
        monitor.memory.resize(&mut states, order.len())?;
        states.extend(order.iter().map(|&id| search.registry.state(id).clone()));
        let cost = order.last().map(|&goal| search.g(goal));
        let mut paths = Self {
            states,
            moves,
            starts,
            count: PathCount::default(),
            cost,
            stats: Stats::default(),
        };

        // The ways to a state are final by its turn, and are dropped once handed on.
        let mut ways = monitor.memory.filled(order.len(), (PathCount::default(), 0))?;
        paths.starts().for_each(|start| ways[start].0 = PathCount::from(1));
        for at in 0..order.len() {
            monitor.handle(1)?;
            let (here, depth) = std::mem::take(&mut ways[at]);
            if depth > monitor.limits.depth {
                return Err(StopReason::Depth.into());
            }
            if paths.next(at).len() == 0 {
                paths.count.add(&here);
            }
            for next in paths.next(at) {
                ways[next].0.add(&here);
                ways[next].1 = ways[next].1.max(depth + 1);
            }
        }
        paths.stats = monitor.stats();
        Ok(paths)
    }
}

impl<T, C: Copy> AllPaths<T, C> {
    /// How many paths there are.
    pub fn count(&self) -> PathCount {
        self.count.clone()
    }

    /// Whether there is no path.
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// Whether there is exactly one.
    pub fn is_unique(&self) -> bool {
        self.count == 1
    }

    /// What each path costs, if there is one.
    pub fn cost(&self) -> Option<C> {
        self.cost
    }

    /// The states that lie on any of the paths. Each comes before those that it leads to.
    pub fn states(&self) -> &[T] {
        &self.states
    }

    /// The positions in [`states`](Self::states) at which paths start.
    pub fn starts(&self) -> impl ExactSizeIterator<Item = usize> {
        self.starts.iter().map(|&start| start as usize)
    }

    /// The positions in [`states`](Self::states) that paths go on to from `position`; none from a goal.
    pub fn next(&self, position: usize) -> impl ExactSizeIterator<Item = usize> {
        self.moves[self.moves_from(position)].iter().map(|&(_, to)| to as usize)
    }

    /// The states of each path in turn, made as they are asked for.
    /// [`Path::replay`](crate::Path::replay) gives a path's actions.
    pub fn iter(&self) -> impl Iterator<Item = Vec<T>>
    where
        T: Clone,
    {
        let mut starts = self.starts();
        // Each step of the present path, with the moves from it that are still to be tried.
        let mut steps: Vec<(usize, Range<usize>)> = Vec::new();
        std::iter::from_fn(move || {
            loop {
                let next = match steps.last_mut() {
                    None => Some(starts.next()?),
                    Some((_, untried)) => untried.next().map(|taken| self.moves[taken].1 as usize),
                };
                let Some(at) = next else {
                    steps.pop();
                    continue;
                };
                let onward = self.moves_from(at);
                steps.push((at, onward.clone()));
                if onward.is_empty() {
                    return Some(steps.iter().map(|&(at, _)| self.states[at].clone()).collect());
                }
            }
        })
    }

    /// The work that finding the paths took.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    fn moves_from(&self, position: usize) -> Range<usize> {
        let before = |end: usize| self.moves.partition_point(|&(from, _)| (from as usize) < end);
        before(position)..before(position.saturating_add(1))
    }
}
