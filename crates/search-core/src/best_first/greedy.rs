//! Greedy best-first search.

use crate::best_first::evaluator::Scored;
use crate::best_first::relax::Expander;
use crate::best_first::search::BestFirst;
use crate::memory::pool::BufferPool;
use crate::registry::layout::{Codec, Layout};
use crate::search::engine::{
    Advance, Algorithm, RunOf, Settings, Verdict, entry_points, packed_form,
};
use crate::search::monitor::Monitor;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutDominance};
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::{Informed, StateSpace};

/// Greedy best-first search: some path, often quickly.
///
/// It expands the state with the lowest estimate next, or with the lowest
/// [`score`](crate::Query::score) if the query has one. It drops no state, so it finds a path if
/// there is one and the states fit in memory. It expands each once, unless a limit on cost or depth
/// makes a better way to one matter. The path is never said to be
/// optimal. The outcome's lower bound holds if the heuristic never overestimates.
///
/// States that tie are expanded oldest first. So an estimate that stays level for many moves makes
/// it breadth-first there: give it a finer score, or use a [`Beam`](crate::Beam).
///
/// ```
/// use search_core::{Greedy, Query, space_from_fn};
///
/// let bits = space_from_fn(|&word: &u64, out| (0..64).for_each(|bit| out.push(bit, word ^ 1 << bit)));
/// let query = Query::new(0, u64::MAX).score(|word, _| -f64::from(word.count_ones()));
/// let outcome = Greedy::new().search(&bits, query)?;
/// assert_eq!(outcome.stats().expanded, 64);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Greedy {
    pool: BufferPool,
}

entry_points!(
    Greedy,
    path: [Informed],
    search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>],
    options: [WithoutDominance, Minimizing]
);
packed_form!(Greedy);

impl Settings for Greedy {
    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn describe(&self) -> String {
        "greedy".into()
    }
}

impl<L: Layout> Algorithm<L> for Greedy {
    type Run<T, C: Cost> = BestFirst<T, C, L, f64>;
}

impl<S, G, H, O, L> Advance<S, G, H, O, L> for Greedy
where
    S: StateSpace,
    G: Goal<S::State>,
    H: Guide<S>,
    O: AnyOptions<S::State, S::Cost> + WithoutDominance + Minimizing,
    L: Codec<S::State>,
{
    fn advance(
        &self,
        search: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let heuristic = problem.guide.toward(space, problem.targets.as_slice());
        let evaluator = Scored::<_, _, false> { heuristic, options: &problem.options };
        let expander = Expander { space, problem, evaluator };
        search.pruning.needs_proof = false;
        expander.solve(search, monitor)
    }

    fn closest(search: &RunOf<Self, S, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        search.closest(is_exhausted)
    }

    fn bound(&self, search: &RunOf<Self, S, L>) -> Option<S::Cost> {
        search.bound(false)
    }
}
