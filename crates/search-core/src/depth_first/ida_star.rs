//! Iterative-deepening A*.

use crate::depth_first::search::Deepening;
use crate::memory::pool::BufferPool;
use crate::search::engine::{Advance, Algorithm, Ending, RunOf, Settings, Verdict, entry_points};
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::{Heuristic, Informed, StateSpace};
use crate::vocabulary::stats::StopReason;

/// Iterative-deepening A*: the cheapest path, in memory proportional to its length.
///
/// The heuristic must never overestimate. The engine follows every path within a bound on g + h,
/// depth first, and raises the bound until a goal falls within it. It remembers only its present
/// path, so it expands a state once for each way there. Prefer [`AStar`](crate::AStar) when the
/// states fit in memory and many paths lead to each (grids), or when costs take many different
/// values (floats), since each value can cost an iteration. [`StateSpace::history_after`] prunes
/// the paths that only reorder or undo moves.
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

entry_points!(IdaStar, path: [Informed], search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>]);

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

impl Settings for IdaStar {
    const MINIMISES_COST: bool = true;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn label(&self) -> String {
        if self.parent_only { "IDA*, parent only" } else { "IDA*" }.into()
    }
}

impl Algorithm for IdaStar {
    type Run<T, C: Cost> = Deepening<T, C>;
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>> Advance<S, G, H> for IdaStar {
    fn advance(
        &self,
        search: &mut RunOf<Self, S>,
        space: &S,
        problem: &ProblemOf<S, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let heuristic = problem.guide.toward(space, problem.targets.as_slice());
        deepen(search, (space, &heuristic), problem, monitor, |search, monitor| {
            self.descend(search, (space, &heuristic), problem, monitor)
        })
    }

    fn closest(search: &RunOf<Self, S>, is_exhausted: bool) -> Option<Vec<S::State>> {
        search.closest(is_exhausted)
    }

    fn lower_bound(&self, search: &RunOf<Self, S>) -> Option<S::Cost> {
        search.bound
    }
}

/// The path to a goal, if an iteration found one.
pub type Iteration<T> = Result<Option<Vec<T>>, Interrupt>;

impl IdaStar {
    /// Runs the rest of an iteration.
    pub(crate) fn descend<S: StateSpace, G: Goal<S::State>, H>(
        &self,
        search: &mut Deepening<S::State, S::Cost>,
        (space, heuristic): (&S, &impl Heuristic<S>),
        problem: &ProblemOf<S, G, H>,
        monitor: &mut Monitor,
    ) -> Iteration<S::State> {
        let is_goal = |state: &S::State| problem.is_goal(state);
        match self.parent_only {
            true => search.descend::<false, S>(space, heuristic, is_goal, monitor),
            false => search.descend::<true, S>(space, heuristic, is_goal, monitor),
        }
    }
}

/// Each bound is the least f that the one before left out, so no cheaper goal is ever skipped.
pub fn deepen<S: StateSpace, G, H>(
    search: &mut Deepening<S::State, S::Cost>,
    (space, heuristic): (&S, &impl Heuristic<S>),
    problem: &ProblemOf<S, G, H>,
    monitor: &mut Monitor,
    mut iterate: impl FnMut(&mut Deepening<S::State, S::Cost>, &mut Monitor) -> Iteration<S::State>,
) -> Verdict<S> {
    loop {
        if let Some(states) = iterate(search, monitor)? {
            return Ok(Ending::Best(states));
        }
        let Some(bound) = search.raise_bound(problem.max_cost.is_some())? else {
            return Ok(Ending::Exhausted);
        };
        if problem.max_cost.is_some_and(|max| bound.clearly_exceeds(max)) {
            return Err(StopReason::Cost.into());
        }
        search.restart(bound, &problem.starts, (space, heuristic), monitor)?;
    }
}
