//! A*, and Dijkstra's algorithm as A* with no heuristic.

use crate::best_first::batched::Step;
use crate::best_first::search::{BestFirst, Order};
use crate::memory::pool::{Block, BufferPool};
use crate::open_list::list::Entry;
use crate::registry::keys::{Hashes, Keys};
use crate::search::batch;
use crate::search::engine::{Advance, Algorithm, Run, Verdict, entry_points};
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Error;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::heuristic::Zero;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::query::Problem;
use crate::vocabulary::space::{Heuristic, Informed, StateSpace};

/// A*: the cheapest path, guided by a heuristic.
///
/// The heuristic, from an [`Informed`] space or from the query, must never overestimate. It need
/// not be consistent: a state is reopened when a cheaper way to it turns up. Ties go to the larger g,
/// though a large search may take several at once.
///
/// ```
/// use search_core::{AStar, Query, space_from_fn};
///
/// let plane = space_from_fn(|&(x, y): &(i32, i32), out| {
///     for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
///         out.push((), (x + dx, y + dy));
///     }
/// });
/// let query = Query::new((0, 0), (30, 40)).heuristic(|&(x, y)| 30_i32.abs_diff(x) + 40_i32.abs_diff(y));
/// let outcome = AStar::new().search(&plane, query)?;
/// assert_eq!(outcome.stats().expanded, 70);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AStar {
    pool: BufferPool,
    weight: f64,
}

impl Default for AStar {
    fn default() -> Self {
        Self { pool: BufferPool::default(), weight: 1.0 }
    }
}

entry_points!(AStar, path: [Informed], search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>] G);

impl AStar {
    /// Orders states by g + `weight` × h. That is usually much quicker; the path costs at most
    /// `weight` times the optimum, and the outcome says that it is not proved optimal.
    ///
    /// A search fails with [`Error::InvalidWeight`] unless `weight` is finite and at least 1.
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }
}

/// Dijkstra's algorithm: the cheapest path, with no heuristic.
///
/// It needs nothing but a [`StateSpace`], and holds every state that is cheaper than the goal.
///
/// ```
/// use search_core::{Dijkstra, weighted_space_from_fn};
///
/// let coins = weighted_space_from_fn(|&paid: &u32, out| {
///     out.push_weighted("small", paid + 1, 2.5);
///     out.push_weighted("large", paid + 5, 7.5);
/// });
/// let path = Dijkstra::new().path(&coins, 0, 11)?.expect("11 can be paid");
/// assert_eq!(path.cost(), 17.5);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Dijkstra {
    pool: BufferPool,
}

entry_points!(Dijkstra, path: [StateSpace], search: [S: StateSpace, G: Goal<S::State>, H] G);

impl Algorithm for AStar {
    type Run<T, C: Cost> = BestFirst<T, C>;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn is_optimal(&self) -> bool {
        self.weight == 1.0
    }

    fn check_settings(&self) -> Result<(), Error> {
        let weight = self.weight;
        if weight.is_finite() && weight >= 1.0 {
            Ok(())
        } else {
            Err(Error::InvalidWeight { weight })
        }
    }
}

impl Algorithm for Dijkstra {
    type Run<T, C: Cost> = BestFirst<T, C>;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>> Advance<S, G, H> for AStar {
    fn advance(
        &self,
        search: &mut BestFirst<S::State, S::Cost>,
        space: &S,
        problem: &Problem<S::State, S::Cost, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S::State> {
        let heuristic = problem.guide.toward(space, problem.targets.as_slice());
        Expander::guided(space, problem, heuristic, self.weight).cheapest_path(search, monitor)
    }
}

impl<S: StateSpace, G: Goal<S::State>, H> Advance<S, G, H> for Dijkstra {
    fn advance(
        &self,
        search: &mut BestFirst<S::State, S::Cost>,
        space: &S,
        problem: &Problem<S::State, S::Cost, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S::State> {
        Expander::blind(space, problem).cheapest_path(search, monitor)
    }
}

/// The A* loop over one problem. The analyses run it too.
///
/// `BLIND` says that the heuristic is zero.
pub struct Expander<'a, S: StateSpace, E, G, H, const BLIND: bool = false> {
    pub space: &'a S,
    pub heuristic: E,
    pub weight: f64,
    pub problem: &'a Problem<S::State, S::Cost, G, H>,
}

impl<'a, S: StateSpace, G, H> Expander<'a, S, Zero, G, H, true> {
    pub fn blind(space: &'a S, problem: &'a Problem<S::State, S::Cost, G, H>) -> Self {
        Self { space, heuristic: Zero, weight: 1.0, problem }
    }
}

impl<'a, S: StateSpace, E, G, H> Expander<'a, S, E, G, H> {
    pub fn guided(
        space: &'a S,
        problem: &'a Problem<S::State, S::Cost, G, H>,
        heuristic: E,
        weight: f64,
    ) -> Self {
        Self { space, heuristic, weight, problem }
    }
}

impl<S: StateSpace, E: Heuristic<S>, G: Goal<S::State>, H, const BLIND: bool>
    Expander<'_, S, E, G, H, BLIND>
{
    fn cheapest_path(
        &self,
        search: &mut BestFirst<S::State, S::Cost>,
        monitor: &mut Monitor,
    ) -> Verdict<S::State> {
        if let Some(goal) = self.next_goal(search, monitor)? {
            return Ok(Some(search.table.path_to(goal.id)?));
        }
        search.check_exhausted(self.space.state_index().as_ref(), self.problem.max_cost)?;
        Ok(None)
    }

    /// Expands states until a goal is the best open one, and closes that without expanding it.
    pub fn next_goal(
        &self,
        search: &mut BestFirst<S::State, S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<Option<Entry<S::Cost>>, Interrupt> {
        let index = self.space.state_index();
        if !search.is_seeded {
            self.seed(search, index.as_ref(), monitor)?;
        }
        let mut moves = monitor.memory.retype(&mut search.batch);
        let goal =
            batch::ready(&mut moves, &mut monitor.memory).map_err(Interrupt::from).and_then(|()| {
                self.expand_to_goal(search, index.as_ref(), Hashes, &mut moves, monitor)
            });
        search.batch = Block::from_vec(moves);
        goal
    }

    fn seed(
        &self,
        search: &mut BestFirst<S::State, S::Cost>,
        index: Option<&impl StateIndex<S::State>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        search.prepare(self.problem.starts.len(), self.problem.max_cost, index, monitor)?;
        for start in &self.problem.starts {
            let h = self.heuristic.estimate(start);
            if let Some(arrival) = search.depart(start, h, index)? {
                search.open(
                    (start.clone(), arrival),
                    h,
                    |f| self.priority(S::Cost::ZERO, h, f),
                    drop,
                    monitor,
                )?;
            }
        }
        Ok(())
    }

    /// While a cheaper path exists, one of its states is open with a lower f than any goal's. So
    /// the first goal to reach the front is the cheapest.
    #[inline(never)]
    fn expand_to_goal<K: Keys<S::State>>(
        &self,
        search: &mut BestFirst<S::State, S::Cost>,
        index: Option<&impl StateIndex<S::State>>,
        keys: K,
        moves: &mut Vec<Step<S>>,
        monitor: &mut Monitor,
    ) -> Result<Option<Entry<S::Cost>>, Interrupt> {
        while let Some(best) = search.best(self, monitor)? {
            if self.is_goal(search.table.state(best.id)) {
                search.close_best(best);
                return Ok(Some(best));
            }
            monitor.grant_at(|| best.priority.magnitude())?;
            if !K::ARE_RANKS {
                search.table.reserve(moves.capacity(), index, monitor)?;
                if search.table.is_ranked() {
                    let ranks = index.ok_or(Error::SpaceChanged)?;
                    return self.expand_to_goal(search, index, ranks, moves, monitor);
                }
            }
            match index {
                _ if search.has_ties() => {
                    search.expand_ties(self.space, keys, self, moves, monitor)?
                }
                Some(index) if K::ARE_RANKS && monitor.limits.depth == usize::MAX => {
                    search.sprint(self.space, index, self, moves, monitor)?
                }
                _ => search.expand::<false, S>(best, self.space, keys, moves, monitor)?,
            }
            search.follow::<S, K>(self.space, moves, self, monitor)?;
        }
        Ok(None)
    }
}

impl<S: StateSpace, E: Heuristic<S>, G: Goal<S::State>, H, const BLIND: bool> Order<S>
    for Expander<'_, S, E, G, H, BLIND>
{
    const IS_BLIND: bool = BLIND;

    #[inline(always)]
    fn is_unweighted(&self) -> bool {
        BLIND || self.weight <= 1.0
    }

    #[inline(always)]
    fn is_goal(&self, state: &S::State) -> bool {
        self.problem.is_goal(state)
    }

    #[inline(always)]
    fn estimate(
        &self,
        parent: &S::State,
        h: S::Cost,
        action: &S::Action,
        child: &S::State,
    ) -> S::Cost {
        self.heuristic.update(parent, h, action, child)
    }

    /// Any priority from f to g + weight × h keeps the bound, so f stands in if the latter overflows.
    #[inline(always)]
    fn priority(&self, g: S::Cost, h: S::Cost, f: S::Cost) -> S::Cost {
        if self.is_unweighted() {
            f
        } else {
            h.weighted(self.weight).and_then(|h| g.checked_add(h)).unwrap_or(f)
        }
    }
}

impl<T, C: Cost> Run<T> for BestFirst<T, C> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self.table.nodes.iter().filter(|node| !node.is_closed()).map(|node| &node.state)
    }

    fn partial(&self) -> Option<Vec<T>>
    where
        T: Clone,
    {
        self.table.path_to(self.nearest()?).ok()
    }
}
