//! Depth-first branch and bound.

use crate::depth_first::rules::Rules;
use crate::depth_first::search::DepthFirst;
use crate::memory::pool::BufferPool;
use crate::search::engine::{
    Advance, Algorithm, Claim, Ending, RunOf, Settings, Verdict, entry_points,
};
use crate::search::monitor::Monitor;
use crate::search::replay::Replay;
use crate::tuning::DOMINANCE_TABLE;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::options::{AnyOptions, WithoutScore};
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::{Heuristic, Informed, StateSpace};
use crate::vocabulary::stats::StopReason;

/// Depth-first branch and bound: the cheapest path, or the one that [gains the
/// most](crate::Query::maximize), in the memory of one path.
///
/// It tries the successor with the best bound first, and of equal ones the first that was pushed. It
/// prunes what cannot beat its best path, and never returns to a state on its present one. At a limit
/// the outcome is `Found` with that path, not optimal, and with a bound.
/// [`Search::run_until_improved`](crate::Search::run_until_improved) shows each path as it is found.
///
/// It suits problems in which every path soon ends, such as choices, orders and tours. Where paths can
/// wander, prefer [`IdaStar`](crate::IdaStar) or [`AStar`](crate::AStar). It honours
/// [`history_after`](StateSpace::history_after), unless the query has dominance.
///
/// ```
/// use search_core::{BranchAndBound, Query, space_from_fn};
///
/// // The longest walk on a 4×4 lattice that visits no point twice.
/// let walks = space_from_fn(|&(at, seen): &(u32, u16), out| {
///     let is_beside = |to: &u32| (at % 4).abs_diff(to % 4) + (at / 4).abs_diff(to / 4) == 1;
///     for to in (0..16).filter(is_beside).filter(|to| seen >> to & 1 == 0) {
///         out.push(to, (to, seen | 1 << to));
///     }
/// });
/// let query = Query::from_start((0_u32, 1_u16)).goal(|&(at, _)| at == 15);
/// let outcome = BranchAndBound::new().search(&walks, query.maximize(|(_, seen)| seen.count_zeros()))?;
/// assert_eq!(outcome.path().map(|path| path.cost()), Some(14));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct BranchAndBound {
    pool: BufferPool,
    table: Option<usize>,
}

entry_points!(BranchAndBound, path: [Informed], search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>], options: [WithoutScore]);

impl BranchAndBound {
    /// As [`IdaStar::transposition_table`](crate::IdaStar::transposition_table). Dominance works
    /// through this table, so a query that has it gets one of 2²⁰ states unless you say otherwise.
    #[must_use]
    pub fn transposition_table(self, states: usize) -> Self {
        Self { table: Some(states), ..self }
    }

    pub(crate) fn table<T, C, O: AnyOptions<T, C>>(&self) -> usize {
        self.table.unwrap_or(if O::HAS_DOMINANCE { DOMINANCE_TABLE } else { 0 })
    }

    /// Puts the starts on the stack, the first time.
    pub(crate) fn begin<S: StateSpace, G, H, O: AnyOptions<S::State, S::Cost>>(
        &self,
        search: &mut DepthFirst<S::State, S::Cost>,
        problem: &ProblemOf<S, G, H, O>,
    ) {
        if std::mem::replace(&mut search.table.iteration, 1) == 0 {
            (search.starts_left, search.bound.max_cost) = (problem.starts.len(), problem.max_cost);
            search.table.capacity = self.table::<_, _, O>();
        }
    }
}

/// Searches on to a better path, which it marks and makes the incumbent. False if there is none.
pub fn improve<S: StateSpace, G: Goal<S::State>, H, O: AnyOptions<S::State, S::Cost>>(
    search: &mut DepthFirst<S::State, S::Cost>,
    space: &S,
    heuristic: &impl Heuristic<S>,
    problem: &ProblemOf<S, G, H, O>,
    monitor: &mut Monitor,
) -> Result<bool, Interrupt> {
    let (is_goal, options) = (|state: &S::State| problem.is_goal(state), &problem.options);
    let rules = Rules::<_, _, _, _, true, true> { space, heuristic, is_goal, options };
    rules.push_starts(search, &problem.starts, monitor)?;
    while let Some(goal) = rules.descend(search, monitor)? {
        // Only replay can tell whether rounding explains a float sum that is just past the limit.
        if problem.max_cost.is_some_and(|max| goal.g > max)
            && Replay::of(space, problem, &monitor.limits).run(search.path.to_vec()?)?.cut.is_some()
        {
            search.stack.beyond.next_bound = least(search.stack.beyond.next_bound, goal.g);
            continue;
        }
        search.path.mark();
        (search.bound.value, search.bound.admits_ties, search.lowest) =
            (Some(goal.g), false, Some(S::Cost::ZERO));
        if O::MAXIMIZES {
            search.stack.pending.push(goal);
        }
        return Ok(true);
    }
    Ok(false)
}

/// What a search has proved that ran out of nodes, or met a limit.
pub fn verdict<S: StateSpace, O: AnyOptions<S::State, S::Cost>>(
    search: &mut DepthFirst<S::State, S::Cost>,
    ended: Result<(), Interrupt>,
) -> Verdict<S> {
    match (ended, search.bound.value) {
        (Ok(()) | Err(Interrupt::Stop(_)), Some(cost)) => {
            let optimal =
                unexplored::<S, O>(search).is_none_or(|f| !O::OBJECTIVE.is_better(f, cost));
            Ok(Ending::Found { states: search.marked()?, cost: Claim::OrBetter(cost), optimal })
        }
        (Err(interrupt), _) => Err(interrupt),
        (Ok(()), None) => match &mut search.stack.beyond {
            beyond if beyond.unfinished.is_some() => Err(StopReason::Depth.into()),
            beyond
                if beyond.next_bound.is_some()
                    || beyond.overflow.is_some() && search.bound.max_cost.is_some() =>
            {
                Err(StopReason::Cost.into())
            }
            beyond => {
                beyond.overflow.take().map_or(Ok(Ending::Exhausted), |fault| Err(fault.into()))
            }
        },
    }
}

/// The best f of all that waits or was left out.
pub fn unexplored<S: StateSpace, O: AnyOptions<S::State, S::Cost>>(
    search: &DepthFirst<S::State, S::Cost>,
) -> Option<S::Cost> {
    let waiting = search.stack.pending.iter().map(|node| O::OBJECTIVE.total(node.g, node.h));
    O::OBJECTIVE
        .best(waiting.chain([search.stack.beyond.next_bound, search.stack.beyond.unfinished]))
}

impl Settings for BranchAndBound {
    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn describe(&self) -> String {
        if self.table > Some(0) {
            "branch and bound, transposition table"
        } else {
            "branch and bound"
        }
        .into()
    }
}

impl Algorithm for BranchAndBound {
    type Run<T, C: Cost> = DepthFirst<T, C>;
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>, O> Advance<S, G, H, O> for BranchAndBound
where
    O: AnyOptions<S::State, S::Cost> + WithoutScore,
{
    fn advance(
        &self,
        search: &mut RunOf<Self, S>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let heuristic = problem.guide.toward(space, problem.targets.as_slice());
        self.begin::<S, _, _, _>(search, problem);
        let mut run = || {
            while improve(search, space, &heuristic, problem, monitor)? {
                monitor.improve(search.bound.value.and_then(Cost::magnitude))?;
            }
            Ok(())
        };
        let ended = run();
        verdict::<S, O>(search, ended)
    }

    fn closest(search: &RunOf<Self, S>, is_exhausted: bool) -> Option<Vec<S::State>> {
        search.closest(is_exhausted)
    }

    fn bound(&self, search: &RunOf<Self, S>) -> Option<S::Cost> {
        if search.starts_left > 0 { None } else { unexplored::<S, O>(search) }
    }

    fn incumbent(search: &RunOf<Self, S>) -> Result<Option<Vec<S::State>>, Interrupt> {
        Ok(search.bound.value.map(|_| search.marked()).transpose()?)
    }
}
