//! Iterative-deepening A*.

use crate::depth_first::bound::Gauge;
use crate::depth_first::search::Deepening;
use crate::memory::pool::BufferPool;
use crate::search::engine::{Advance, Algorithm, Verdict, entry_points};
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::query::Problem;
use crate::vocabulary::space::{Heuristic, Informed, StateSpace};
use crate::vocabulary::stats::StopReason;

/// Iterative-deepening A*: the cheapest path, in memory proportional to its length.
///
/// The heuristic must never overestimate. The engine follows every path within a bound on g + h,
/// depth first, and raises the bound until a goal falls within it. It remembers only its present
/// path, so it expands a state once for each way there. Prefer [`AStar`](crate::AStar) when the
/// states fit in memory and many paths lead to each (grids), or when costs take many different
/// values (floats), since each value can cost an iteration.
///
/// ```
/// use search_core::{IdaStar, Query, space_from_fn};
///
/// let bits = space_from_fn(|&word: &u64, out| (0..64).for_each(|bit| out.push(bit, word ^ 1 << bit)));
/// let query = Query::new(u64::MAX, 0).heuristic(|word| word.count_ones());
/// let outcome = IdaStar::new().search(&bits, query)?;
/// assert_eq!(outcome.path().map(|path| path.moves()), Some(64));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct IdaStar {
    pool: BufferPool,
    pub(crate) parent_only: bool,
}

entry_points!(IdaStar, path: [Informed], search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>] G);

impl IdaStar {
    /// Leaves out only the move back to the parent, instead of every state on the path.
    ///
    /// That is quicker where short cycles are rare, as in sliding tiles, and the path is still the
    /// cheapest. But on a space with a cycle only a limit ends a search for a goal that cannot be
    /// reached, or one that meets a cycle of cost zero.
    #[must_use]
    pub fn parent_only(self) -> Self {
        Self { parent_only: true, ..self }
    }
}

impl Algorithm for IdaStar {
    type Run<T, C: Cost> = Deepening<T, C>;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>> Advance<S, G, H> for IdaStar {
    fn advance(
        &self,
        search: &mut Deepening<S::State, S::Cost>,
        space: &S,
        problem: &Problem<S::State, S::Cost, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S::State> {
        let gauge = by_cost(space, problem);
        deepen(search, problem, &gauge, monitor, |search, monitor| {
            let is_found = self.descend(search, space, &gauge, monitor)?;
            Ok(is_found.then(|| search.trail.path()).transpose()?)
        })
    }
}

impl IdaStar {
    pub(crate) fn descend<S: StateSpace>(
        &self,
        search: &mut Deepening<S::State, S::Cost>,
        space: &S,
        gauge: &impl Gauge<S, Measure = S::Cost>,
        monitor: &mut Monitor,
    ) -> Result<bool, Interrupt> {
        match self.parent_only {
            true => search.descend::<false, S>(space, gauge, monitor),
            false => search.descend::<true, S>(space, gauge, monitor),
        }
    }
}

/// Each bound is the least f that the one before left out, so no cheaper goal is ever skipped.
pub fn deepen<S: StateSpace, G, H>(
    search: &mut Deepening<S::State, S::Cost>,
    problem: &Problem<S::State, S::Cost, G, H>,
    gauge: &impl Gauge<S, Measure = S::Cost>,
    monitor: &mut Monitor,
    mut iterate: impl FnMut(&mut Deepening<S::State, S::Cost>, &mut Monitor) -> Verdict<S::State>,
) -> Verdict<S::State> {
    loop {
        if let Some(path) = iterate(search, monitor)? {
            return Ok(Some(path));
        }
        let Some(bound) = search.next_bound(problem.max_cost.is_some())? else { return Ok(None) };
        if problem.max_cost.is_some_and(|max| bound.clearly_exceeds(max)) {
            return Err(StopReason::Cost.into());
        }
        search.restart(bound, &problem.starts, gauge, monitor)?;
    }
}

pub fn by_cost<S: StateSpace, G: Goal<S::State>, H: Guide<S>>(
    space: &S,
    problem: &Problem<S::State, S::Cost, G, H>,
) -> impl Gauge<S, Measure = S::Cost> {
    ByCost { heuristic: problem.guide.toward(space, problem.targets.as_slice()), problem }
}

struct ByCost<'a, E, P> {
    heuristic: E,
    problem: &'a P,
}

impl<S: StateSpace, E: Heuristic<S>, G: Goal<S::State>, H> Gauge<S>
    for ByCost<'_, E, Problem<S::State, S::Cost, G, H>>
{
    type Measure = S::Cost;

    #[inline(always)]
    fn is_goal(&self, state: &S::State) -> bool {
        self.problem.is_goal(state)
    }

    #[inline(always)]
    fn price(&self, cost: S::Cost) -> S::Cost {
        cost
    }

    fn estimate(&self, state: &S::State) -> S::Cost {
        self.heuristic.estimate(state)
    }

    #[inline(always)]
    fn update(
        &self,
        parent: &S::State,
        h: S::Cost,
        action: &S::Action,
        child: &S::State,
    ) -> S::Cost {
        self.heuristic.update(parent, h, action, child)
    }
}
