//! Iterative-deepening A*.

use crate::depth_first::rules::Rules;
use crate::depth_first::search::DepthFirst;
use crate::memory::pool::BufferPool;
use crate::search::engine::{
    Advance, Algorithm, Claim, Ending, RunOf, Settings, Verdict, entry_points,
};
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutDominance, WithoutScore};
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::{Heuristic, Informed, StateSpace};
use crate::vocabulary::stats::StopReason;

/// Iterative-deepening A*: the cheapest path, in memory proportional to its length.
///
/// The heuristic must be admissible. The engine follows every path within a bound on g + h,
/// depth first, and raises the bound until a goal falls within it. It remembers only its present
/// path, so it expands a state once for each way there. Prefer [`AStar`](crate::AStar) when the
/// states fit in memory and many paths lead to each (grids), or when costs take many different
/// values (floats), since each value can cost an iteration. [`StateSpace::history_after`] prunes
/// the paths that only reorder or undo moves, and so does a
/// [`transposition_table`](Self::transposition_table).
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
    parent_only: bool,
    pub(crate) table: usize,
}

entry_points!(IdaStar, path: [Informed], search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>], options: [WithoutScore, WithoutDominance, Minimizing]);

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

    /// Remembers up to this many states, and does not search again below one that it reaches for no
    /// less. The path is still the cheapest, with move pruning too. An entry takes the state and about
    /// 32 bytes, and a small search allocates only what it uses.
    #[must_use]
    pub fn transposition_table(self, states: usize) -> Self {
        Self { table: states, ..self }
    }

    /// Runs the rest of an iteration.
    pub(crate) fn descend<S: StateSpace, G: Goal<S::State>, H, O: AnyOptions<S::State, S::Cost>>(
        &self,
        search: &mut DepthFirst<S::State, S::Cost>,
        space: &S,
        heuristic: &impl Heuristic<S>,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Iteration<S> {
        let (is_goal, options) = (|state: &S::State| problem.is_goal(state), &problem.options);
        let rules = Rules::<_, _, _, _, true, false> { space, heuristic, is_goal, options };
        rules.push_starts(search, &problem.starts, monitor)?;
        let goal = match self.parent_only {
            true => Rules::<_, _, _, _, false, false> { space, heuristic, is_goal, options }
                .descend(search, monitor)?,
            false => rules.descend(search, monitor)?,
        };
        goal.map(|goal| Ok((search.path.to_vec()?, goal.g))).transpose()
    }
}

impl Settings for IdaStar {
    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn describe(&self) -> String {
        let settings =
            [(self.parent_only, ", parent only"), (self.table > 0, ", transposition table")];
        settings
            .iter()
            .filter(|setting| setting.0)
            .fold("IDA*".to_owned(), |name, setting| name + setting.1)
    }
}

impl Algorithm for IdaStar {
    type Run<T, C: Cost> = DepthFirst<T, C>;
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>, O> Advance<S, G, H, O> for IdaStar
where
    O: AnyOptions<S::State, S::Cost> + WithoutScore + WithoutDominance + Minimizing,
{
    fn advance(
        &self,
        search: &mut RunOf<Self, S>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let heuristic = problem.guide.toward(space, problem.targets.as_slice());
        if search.bound.value.is_none() {
            search.table.capacity = self.table;
        }
        deepen::<S, _, _, _>(search, problem, |search| {
            self.descend(search, space, &heuristic, problem, monitor)
        })
    }

    fn closest(search: &RunOf<Self, S>, is_exhausted: bool) -> Option<Vec<S::State>> {
        search.closest(is_exhausted)
    }

    fn bound(&self, search: &RunOf<Self, S>) -> Option<S::Cost> {
        search.bound.value
    }
}

/// The path to a goal and its cost, if one was found.
pub type Iteration<S> =
    Result<Option<(Vec<<S as StateSpace>::State>, <S as StateSpace>::Cost)>, Interrupt>;

/// Each bound is the least f that the one before left out, so no cheaper goal is ever skipped.
pub fn deepen<S: StateSpace, G, H, O>(
    search: &mut DepthFirst<S::State, S::Cost>,
    problem: &ProblemOf<S, G, H, O>,
    mut iterate: impl FnMut(&mut DepthFirst<S::State, S::Cost>) -> Iteration<S>,
) -> Verdict<S> {
    loop {
        if let Some((states, cost)) = iterate(search)? {
            return Ok(Ending::Found { states, cost: Claim::OrBetter(cost), optimal: true });
        }
        let Some(bound) = search.raise_bound(problem.starts.len(), problem.max_cost.is_some())?
        else {
            return Ok(Ending::Exhausted);
        };
        if problem.max_cost.is_some_and(|max| bound.clearly_exceeds(max)) {
            return Err(StopReason::Cost.into());
        }
    }
}
