//! The paths as users see them.

use std::fmt;
use std::iter::FusedIterator;

use super::explored::{Explored, sort_by_cost};
use super::yen::Yen;
use crate::best_first::astar::{AStar, Dijkstra};
use crate::best_first::evaluator::Weighted;
use crate::best_first::relax::Expander;
use crate::memory::account::extend_path;
use crate::memory::pool::BufferPool;
use crate::registry::node::Id;
use crate::search::engine::{PathOf, Settings};
use crate::search::monitor::{Monitor, Slice};
use crate::search::replay::Replay;
use crate::spaces::symmetric::Unreduced;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::{Goal, Targets};
use crate::vocabulary::guide::{FromQuery, Guide};
use crate::vocabulary::heuristic::Lifted;
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutDominance, WithoutScore};
use crate::vocabulary::query::{ProblemOf, Query};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::{Stats, StopReason};
use crate::vocabulary::visit::for_each_lent;

/// The paths of a query that repeat no state, cheapest first, from [`Dijkstra::k_paths`] or
/// [`AStar::k_paths`]. Each is found when it is asked for, so use `take(k)`.
///
/// A path is a sequence of states, by the cheapest of parallel moves unless you ask for
/// [`parallel_moves_apart`](Self::parallel_moves_apart). It ends at the first goal that it meets.
/// A space's [symmetry](crate::Symmetric) is ignored. Float costs are in order up to rounding.
///
/// It ends without an error only when there is provably no other path. A limit, `max_cost` included,
/// ends it with [`Error::Stopped`]. Limits are totals over all the paths: the searches for a next path
/// count as expansions, the states of the paths so far count as stored, and the time between calls
/// does not count. On an endless space every path comes in its turn, but only a limit ends the
/// search for one that does not exist.
///
/// ```
/// use search_core::{Dijkstra, Query, weighted_space_from_fn};
///
/// let coins = weighted_space_from_fn(|&paid: &u32, out| {
///     out.push_weighted("one", paid + 1, 2);
///     out.push_weighted("three", paid + 3, 5);
/// });
/// let mut costs = Vec::new();
/// for path in Dijkstra::new().k_paths(&coins, Query::new(0, 4)).take(3) {
///     costs.push(path?.cost());
/// }
/// assert_eq!(costs, [7, 7, 8]);
/// # Ok::<(), search_core::Error>(())
/// ```
#[must_use = "no path is looked for until it is asked for"]
pub struct KPaths<'a, S: StateSpace, G = Targets, H = FromQuery> {
    space: &'a S,
    problem: ProblemOf<S, G, H>,
    monitor: Monitor,
    graph: Explored<S::State, S::Cost>,
    yen: Yen<S::Cost>,
    /// Whether the graph can grow, or what stopped it. That matters only once its paths are used up.
    can_grow: Result<bool, Interrupt>,
    has_ended: bool,
}

impl Dijkstra {
    /// The paths of `query` that repeat no state, cheapest first. See [`KPaths`].
    pub fn k_paths<
        S: StateSpace,
        G: Goal<S::State>,
        H,
        O: AnyOptions<S::State, S::Cost> + WithoutScore + WithoutDominance + Minimizing,
    >(
        mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> KPaths<'_, S, G> {
        KPaths::new(self.pool(), space, query.without_heuristic().without_options())
    }
}

impl AStar {
    /// As [`Dijkstra::k_paths`], from fewer states. The engine's weight is not used.
    pub fn k_paths<
        S: StateSpace,
        G: Goal<S::State>,
        H: Guide<S>,
        O: AnyOptions<S::State, S::Cost> + WithoutScore + WithoutDominance + Minimizing,
    >(
        mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> KPaths<'_, S, G, H> {
        KPaths::new(self.pool(), space, query.without_options())
    }
}

impl<'a, S: StateSpace, G: Goal<S::State>, H: Guide<S>> KPaths<'a, S, G, H> {
    fn new(
        pool: &mut BufferPool,
        space: &'a S,
        Query { mut problem, limits }: Query<S::State, S::Cost, G, H>,
    ) -> Self {
        let mut search = Default::default();
        let held = pool.lend(&mut search, limits.bytes);
        let has_ended = !problem.prepare(&Unreduced(space));
        let (monitor, graph) = (Monitor::new(limits, held), Explored::new(search));
        Self { space, problem, monitor, graph, yen: Yen::new(), can_grow: Ok(true), has_ended }
    }

    /// Counts each move between two states as a way of its own, with its own action and cost. Three
    /// roads from A to B are then three paths. It has no effect once a path has been asked for.
    pub fn parallel_moves_apart(mut self) -> Self {
        self.graph.counts_moves_apart |= !self.graph.search.is_seeded;
        self
    }

    /// The work so far.
    pub fn stats(&self) -> Stats {
        self.monitor.stats()
    }

    fn find_next(&mut self) -> Result<Option<PathOf<S>>, Interrupt> {
        loop {
            if let Some(nodes) = self.yen.next(&self.graph, &mut self.monitor)? {
                return self.replay(nodes).map(Some);
            }
            let Self { space, problem, monitor, graph, .. } = self;
            if !std::mem::replace(&mut self.can_grow, Ok(false))? {
                return graph.check_overflow(problem.max_cost).map(|()| None);
            }
            let heuristic = problem.guide.toward(*space, problem.targets.as_slice());
            let evaluator = Weighted { heuristic: Lifted::<S, _>::new(heuristic), weight: 1.0 };
            let expander = Expander { space: &Unreduced(*space), problem: &*problem, evaluator };
            self.can_grow = graph.grow(&expander, monitor);
            if graph.has_goal() {
                self.yen.restart(graph, monitor)?;
            }
        }
    }

    fn replay(&self, nodes: Vec<(Id, u32)>) -> Result<PathOf<S>, Interrupt> {
        let states = nodes.iter().map(|&(id, _)| Ok(self.graph.search.registry.state(id).clone()));
        let (states, space) =
            (extend_path::<_, StopReason>(Vec::new(), states)?, &Unreduced(self.space));
        let mut moves = Vec::new();
        let replayed = Replay::of(space, &self.problem, &self.monitor.limits).run_by(
            states,
            |at, from, to| {
                moves.clear();
                for_each_lent(space, from, |action, next, cost| {
                    if *next == *to {
                        moves.push((action, next.into_owned(), cost));
                    }
                })?;
                sort_by_cost(&mut moves, |each| each.2);
                moves
                    .drain(..)
                    .nth(nodes[at + 1].1 as usize)
                    .ok_or_else(|| *Error::false_move(from, to))
            },
        )?;
        replayed.cut.map_or(Ok(replayed.path), Err)
    }
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>> Iterator for KPaths<'_, S, G, H> {
    type Item = Result<PathOf<S>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        // It stays ended if the space panics.
        if std::mem::replace(&mut self.has_ended, true) {
            return None;
        }
        self.monitor.begin(Slice::WHOLE);
        let path = self.find_next();
        self.monitor.end();
        self.has_ended = !matches!(path, Ok(Some(_)));
        path.map_err(|interrupt| self.monitor.error(interrupt)).transpose()
    }
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>> FusedIterator for KPaths<'_, S, G, H> {}

impl<S: StateSpace, G, H> fmt::Debug for KPaths<'_, S, G, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KPaths").field("stats", &self.monitor.stats()).finish_non_exhaustive()
    }
}
