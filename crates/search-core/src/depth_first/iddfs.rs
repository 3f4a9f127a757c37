//! Iterative-deepening depth-first search.

use std::cell::RefCell;

use crate::depth_first::rules::Rules;
use crate::depth_first::search::DepthFirst;
use crate::memory::defaults::impl_default;
use crate::memory::pool::{BufferPool, Exchange, Reusable};
use crate::search::engine::{
    Advance, Algorithm, Claim, Ending, Run, RunOf, Settings, Verdict, entry_points,
};
use crate::search::monitor::Monitor;
use crate::search::move_costs::MoveCosts;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::{Error, name};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::options::{Minimizing, Options, WithoutDominance, WithoutScore};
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

entry_points!(Iddfs, path: [StateSpace], search: [S: StateSpace, G: Goal<S::State>, H], options: [WithoutScore, WithoutDominance, Minimizing]);

impl Settings for Iddfs {
    const GOES_BY_COST: bool = false;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn describe(&self) -> String {
        "IDDFS".into()
    }
}

impl Algorithm for Iddfs {
    type Run<T, C: Cost> = Counting<T, C>;
}

impl<S: StateSpace, G: Goal<S::State>, H, O: WithoutScore + WithoutDominance + Minimizing>
    Advance<S, G, H, O> for Iddfs
{
    /// It is IDA* with a cost of 1 for each move. A state that is no goal is at least one move from
    /// it, and that estimate spares expanding the states at the bound.
    fn advance(
        &self,
        Counting { search, costs }: &mut RunOf<Self, S>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let costs = RefCell::new(costs);
        let space = &UnitCosts { space, costs: &costs };
        let is_goal = |state: &S::State| problem.is_goal(state);
        let heuristic = &|state: &S::State| u32::from(!is_goal(state));
        let rules = Rules::<_, _, _, Options, true, false> {
            space,
            heuristic,
            is_goal,
            options: &Options::default(),
        };
        loop {
            let goal = rules
                .push_starts(search, &problem.starts, monitor)
                .and_then(|()| rules.descend(search, monitor));
            // Its estimate is only the test for a goal.
            monitor.evaluated = 0;
            if goal?.is_some() {
                return Ok(Ending::Found {
                    states: search.path.to_vec()?,
                    cost: Claim::Unknown,
                    optimal: costs.borrow().are_even(),
                });
            }
            let Some(bound) = search.raise_bound(problem.starts.len(), false)? else {
                return Ok(Ending::Exhausted);
            };
            // A longer path has a move of this iteration's depth, which cost at least the cheapest.
            costs.borrow_mut().check(None, problem.max_cost)?;
            monitor.descend(bound as usize)?;
        }
    }

    fn closest(run: &RunOf<Self, S>, is_exhausted: bool) -> Option<Vec<S::State>> {
        if is_exhausted { None } else { run.search.closest(false) }
    }
}

/// A space with every cost made 1. It notes the real costs.
struct UnitCosts<'a, 'b, S: StateSpace> {
    space: &'a S,
    costs: &'a RefCell<&'b mut MoveCosts<S::Cost>>,
}

impl<S: StateSpace> StateSpace for UnitCosts<'_, '_, S> {
    type State = S::State;
    type Action = S::Action;
    type Cost = u32;
    const IS_SYMMETRIC: bool = S::IS_SYMMETRIC;

    #[inline]
    fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        let mut costs = self.costs.borrow_mut();
        let mut moves = out.adapt_cow::<S>(|out, action, next, cost| {
            if !cost.is_valid() {
                let (state, neighbour, cost) = (name(state), name(&next), name(&cost));
                out.abort(Error::InvalidCost { state, neighbour, cost });
            } else if !is_infinite(cost) {
                costs.note(cost);
                costs.count(1);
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
    search: DepthFirst<T, u32>,
    costs: MoveCosts<C>,
}

impl_default!([T, C: Cost] Counting<T, C> { search costs });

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
