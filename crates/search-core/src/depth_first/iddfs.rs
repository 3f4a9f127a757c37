//! Iterative-deepening depth-first search.

use std::cell::Cell;

use crate::depth_first::search::Deepening;
use crate::memory::pool::{BufferPool, Exchange, Reusable};
use crate::search::engine::{
    Advance, Algorithm, Ending, Run, RunOf, Settings, Verdict, entry_points,
};
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::{Cost, is_infinite, least, within_cost};
use crate::vocabulary::error::{Error, name};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::{Moves, StateSpace};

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

entry_points!(Iddfs, path: [StateSpace], search: [S: StateSpace, G: Goal<S::State>, H]);

impl Settings for Iddfs {
    const MINIMISES_COST: bool = false;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn label(&self) -> String {
        "IDDFS".into()
    }
}

impl Algorithm for Iddfs {
    type Run<T, C: Cost> = Counting<T, C>;
}

impl<S: StateSpace, G: Goal<S::State>, H> Advance<S, G, H> for Iddfs {
    /// It is IDA* with a cost of 1 for each move. A state that is no goal is at least one move from
    /// it, and that estimate spares expanding the states at the bound.
    fn advance(
        &self,
        Counting { search, floor, cheapest_move }: &mut RunOf<Self, S>,
        space: &S,
        problem: &ProblemOf<S, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let cheapest_move = Cell::from_mut(cheapest_move);
        let space = &UnitCosts { space, cheapest_move: problem.max_cost.map(|_| cheapest_move) };
        let is_goal = |state: &S::State| problem.is_goal(state);
        let heuristic = &|state: &S::State| u32::from(!is_goal(state));
        loop {
            if let Some(states) = search.descend::<true, _>(space, heuristic, is_goal, monitor)? {
                return Ok(Ending::Best(states));
            }
            let Some(bound) = search.raise_bound(false)? else { return Ok(Ending::Exhausted) };
            // A longer path has a move of this iteration's depth, which cost at least the cheapest.
            if let Some(cheapest) = cheapest_move.take() {
                *floor = floor.and_then(|floor| floor.checked_add(cheapest));
            }
            within_cost(*floor, problem.max_cost)?;
            monitor.descend(bound as usize)?;
            search.restart(bound, &problem.starts, (space, heuristic), monitor)?;
        }
    }

    fn closest(run: &RunOf<Self, S>, is_exhausted: bool) -> Option<Vec<S::State>> {
        if is_exhausted { None } else { run.search.closest(false) }
    }
}

/// A space with every cost made 1. Under a cost limit it notes the cheapest real move.
struct UnitCosts<'a, S: StateSpace> {
    space: &'a S,
    cheapest_move: Option<&'a Cell<Option<S::Cost>>>,
}

impl<S: StateSpace> StateSpace for UnitCosts<'_, S> {
    type State = S::State;
    type Action = S::Action;
    type Cost = u32;
    const IS_SYMMETRIC: bool = S::IS_SYMMETRIC;

    #[inline]
    fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        let mut moves = out.adapt_cow::<S>(|out, action, next, cost| {
            if !cost.is_valid() {
                let (state, neighbour, cost) = (name(state), name(&next), name(&cost));
                out.abort(Error::InvalidCost { state, neighbour, cost });
            } else if !is_infinite(cost) {
                self.cheapest_move.inspect(|cheapest| cheapest.set(least(cheapest.get(), cost)));
                out.push_cow(action, next, 1);
            }
        });
        self.space.successors(state, &mut moves);
    }

    #[inline]
    fn history_after(&self, history: u32, action: &S::Action) -> Option<u32> {
        self.space.history_after(history, action)
    }

    #[inline]
    fn make_representative(&self, state: &mut S::State) {
        self.space.make_representative(state);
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
}
