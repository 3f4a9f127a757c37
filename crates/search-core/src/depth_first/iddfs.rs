//! Iterative-deepening depth-first search.

use std::cell::Cell;

use crate::bfs::engine::within_cost;
use crate::depth_first::bound::Gauge;
use crate::depth_first::search::Deepening;
use crate::memory::pool::{BufferPool, Exchange, Reusable};
use crate::search::engine::{Advance, Algorithm, Run, Verdict, entry_points};
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::query::Problem;
use crate::vocabulary::space::StateSpace;

/// Iterative-deepening depth-first search: the fewest moves, in memory proportional to their number.
///
/// It needs nothing but a [`StateSpace`]. It backtracks through every path of one move, then of
/// two, and so on, never returning to a state on its present path. It expands a state once for
/// each way there, so prefer [`Bfs`](crate::Bfs) whenever the states fit in memory.
///
/// ```
/// use search_core::{Iddfs, Query, space_from_fn};
///
/// let spelling = space_from_fn(|word: &String, out| "abc".chars().for_each(|c| out.push(c, format!("{word}{c}"))));
/// let outcome = Iddfs::new().search(&spelling, Query::new(String::new(), "cabba".into()))?;
/// assert_eq!(outcome.stats().stored, 6);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Iddfs {
    pool: BufferPool,
}

entry_points!(Iddfs, path: [StateSpace], search: [S: StateSpace, G: Goal<S::State>, H] G);

impl Algorithm for Iddfs {
    type Run<T, C: Cost> = Counting<T, C>;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }
}

impl<S: StateSpace, G: Goal<S::State>, H> Advance<S, G, H> for Iddfs {
    fn advance(
        &self,
        Counting { search, floor, cheapest_move }: &mut Counting<S::State, S::Cost>,
        space: &S,
        problem: &Problem<S::State, S::Cost, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S::State> {
        loop {
            let gauge = ByMoves { problem, cheapest_move: Cell::from_mut(cheapest_move) };
            if search.descend::<true, S>(space, &gauge, monitor)? {
                return Ok(Some(search.trail.path()?));
            }
            let Some(bound) = search.next_bound(false)? else { return Ok(None) };
            // A longer path has a move of this iteration's depth, which cost at least the cheapest.
            if let Some(cheapest) = gauge.cheapest_move.take() {
                *floor = floor.and_then(|floor| floor.checked_add(cheapest));
            }
            within_cost(*floor, problem.max_cost)?;
            monitor.descend(bound as usize)?;
            search.restart::<S>(bound, &problem.starts, &gauge, monitor)?;
        }
    }
}

/// Counts moves. A state that is no goal is at least one move from it, which spares expanding the
/// states at the bound.
struct ByMoves<'a, T, C, G, H> {
    problem: &'a Problem<T, C, G, H>,
    cheapest_move: &'a Cell<Option<C>>,
}

impl<S: StateSpace, G: Goal<S::State>, H> Gauge<S> for ByMoves<'_, S::State, S::Cost, G, H> {
    type Measure = u32;

    #[inline(always)]
    fn is_goal(&self, state: &S::State) -> bool {
        self.problem.is_goal(state)
    }

    #[inline(always)]
    fn price(&self, cost: S::Cost) -> u32 {
        if self.problem.max_cost.is_some() {
            self.cheapest_move.set(least(self.cheapest_move.get(), cost));
        }
        1
    }

    #[inline(always)]
    fn estimate(&self, state: &S::State) -> u32 {
        u32::from(!self.problem.is_goal(state))
    }

    #[inline(always)]
    fn update(&self, _: &S::State, _: u32, _: &S::Action, child: &S::State) -> u32 {
        Gauge::<S>::estimate(self, child)
    }
}

pub struct Counting<T, C> {
    search: Deepening<T, u32>,
    /// Under a cost limit, the least that a path past the bound can cost.
    floor: Option<C>,
    cheapest_move: Option<C>,
}

impl<T, C: Cost> Default for Counting<T, C> {
    fn default() -> Self {
        Self { search: Deepening::default(), floor: Some(C::ZERO), cheapest_move: None }
    }
}

impl<T, C: Cost> Reusable for Counting<T, C> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.search.buffers(exchange);
    }
}

impl<T, C: Cost> Run<T> for Counting<T, C> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self.search.frontier()
    }

    fn partial(&self) -> Option<Vec<T>>
    where
        T: Clone,
    {
        self.search.partial()
    }
}
