//! Iterative-deepening A*.

use super::deepening::Deepening;
use super::driver::{Advance, Algorithm, Verdict, entry_points};
use crate::storage::bounding::Gauge;
use crate::storage::meter::{Halt, Meter};
use crate::storage::pool::Pool;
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
    pool: Pool,
    pub(crate) parent_only: bool,
}

entry_points!(IdaStar, path: [Informed], search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>] G);

impl IdaStar {
    /// Leaves out only the move back to the parent, instead of every state on the path.
    ///
    /// That is quicker where short cycles are rare, as in sliding tiles, and the path is still the
    /// cheapest. But on a space with a cycle only a limit ends a search for a goal that cannot be
    /// reached, or one that meets a cycle of cost zero.
    ///
    /// A long search over small states with few moves expands them in blocks, and returns the same
    /// path. Blocks run ahead, so the space is asked about states that a plain IDA* would not reach:
    /// up to 3% more, and some tens of thousands at the end. They take at most a few megabytes, and
    /// a byte limit under 128 MiB turns them off.
    #[must_use]
    pub fn parent_only(self) -> Self {
        Self { parent_only: true, ..self }
    }
}

impl Algorithm for IdaStar {
    type Run<T, C: Cost> = Deepening<T, C>;

    fn pool(&mut self) -> &mut Pool {
        &mut self.pool
    }
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>> Advance<S, G, H> for IdaStar {
    fn advance(
        &self,
        search: &mut Deepening<S::State, S::Cost>,
        space: &S,
        problem: &Problem<S::State, S::Cost, G, H>,
        meter: &mut Meter,
    ) -> Verdict<S::State> {
        let gauge = by_cost(space, problem);
        deepen(search, problem, &gauge, meter, |search, meter| {
            let is_found = self.descend(search, space, &gauge, meter)?;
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
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        match self.parent_only {
            true => search.descend::<false, S>(space, gauge, meter),
            false => search.descend::<true, S>(space, gauge, meter),
        }
    }
}

/// Each bound is the least f that the one before left out, so no cheaper goal is ever skipped.
pub fn deepen<S: StateSpace, G, H>(
    search: &mut Deepening<S::State, S::Cost>,
    problem: &Problem<S::State, S::Cost, G, H>,
    gauge: &impl Gauge<S, Measure = S::Cost>,
    meter: &mut Meter,
    mut iterate: impl FnMut(&mut Deepening<S::State, S::Cost>, &mut Meter) -> Verdict<S::State>,
) -> Verdict<S::State> {
    loop {
        if let Some(path) = iterate(search, meter)? {
            return Ok(Some(path));
        }
        let Some(bound) = search.next_bound(problem.max_cost.is_some())? else { return Ok(None) };
        if problem.max_cost.is_some_and(|max| bound.clearly_exceeds(max)) {
            return Err(StopReason::Cost.into());
        }
        search.restart(bound, &problem.starts, gauge, meter)?;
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
    fn only_goal(&self) -> Option<&S::State> {
        self.problem.only_goal()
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
