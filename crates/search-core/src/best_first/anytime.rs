//! Anytime A*, by restarting weighted A* with lower weights (Richter, Thayer and Ruml 2010).

use crate::best_first::evaluator::Weighted;
use crate::best_first::improving::{Improving, Pass, PassEnd};
use crate::best_first::relax::Expander;
use crate::best_first::search::BestFirst;
use crate::memory::pool::BufferPool;
use crate::registry::layout::{Codec, Layout};
use crate::search::engine::{
    Advance, Algorithm, RunOf, Settings, Verdict, entry_points, packed_form,
};
use crate::search::first_moves::FirstMoves;
use crate::search::monitor::Monitor;
use crate::search::replay::Replay;
use crate::tuning::ANYTIME_WEIGHTS;
use crate::vocabulary::State;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutScore};
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::{Informed, StateSpace};
use crate::vocabulary::stats::StopReason;

/// Anytime A*: a path soon, then better ones, until it proves the cheapest or meets a limit.
///
/// The heuristic must never overestimate. Each pass is a weighted A* with a lower weight than the
/// one before, and prunes what cannot beat the best path so far. At a limit the outcome is `Found`
/// with that path, not optimal, and with a lower bound.
/// [`Search::run_until_improved`](crate::Search::run_until_improved) shows each path as it is found.
///
/// It holds every state of a pass. Where memory runs out first, prefer [`Beam`](crate::Beam).
///
/// ```
/// use search_core::{AnytimeAStar, Query, weighted_space_from_fn};
///
/// let coins = weighted_space_from_fn(|&owed: &u32, out| {
///     for (coin, fee) in [(1, 2), (4, 5), (7, 12)] {
///         owed.checked_sub(coin).into_iter().for_each(|rest| out.push_weighted(coin, rest, fee));
///     }
/// });
/// let mut search = AnytimeAStar::new().start(Query::new(28, 0).heuristic(|&owed| owed));
/// let mut costs = Vec::new();
/// while search.run_until_improved(&coins)?.is_none() {
///     costs.extend(search.best_path(&coins)?.map(|path| path.cost()));
/// }
/// assert_eq!((costs.first(), costs.last()), (Some(&48), Some(&35)));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct AnytimeAStar {
    pool: BufferPool,
}

entry_points!(AnytimeAStar, path: [Informed], search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>], options: [WithoutScore, Minimizing]);
packed_form!(AnytimeAStar);

impl Settings for AnytimeAStar {
    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn describe(&self) -> String {
        "anytime A*".into()
    }
}

impl<L: Layout> Algorithm<L> for AnytimeAStar {
    type Run<T, C: Cost> = Improving<T, C, BestFirst<T, C, L>>;
}

impl<S: StateSpace, G: Goal<S::State>, H: Guide<S>, O, L: Codec<S::State>> Advance<S, G, H, O, L>
    for AnytimeAStar
where
    O: AnyOptions<S::State, S::Cost> + WithoutScore + Minimizing,
{
    fn advance(
        &self,
        run: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let heuristic = problem.guide.toward(space, problem.targets.as_slice());
        let mut expander =
            Expander { space, problem, evaluator: Weighted { heuristic, weight: 1.0 } };
        run.improve(
            O::OBJECTIVE,
            monitor,
            |Improving { pass, passes_done, incumbent, .. }, monitor| {
                let is_last = *passes_done + 1 == ANYTIME_WEIGHTS.len();
                expander.evaluator.weight = ANYTIME_WEIGHTS[*passes_done];
                (pass.pruning.incumbent, pass.pruning.needs_proof) = (incumbent.sum(), false);
                let Some(goal) = expander.next_goal(pass, &mut FirstMoves::default(), monitor)?
                else {
                    return match expander.verdict(pass, Ok(None), monitor) {
                        Ok(_) => Ok(PassEnd { unexplored: None, is_last: None }),
                        Err(Interrupt::Stop(reason)) if pass.pruning.dropped.is_some() => {
                            Ok(PassEnd { unexplored: pass.pruning.dropped, is_last: Some(reason) })
                        }
                        Err(other) => Err(other),
                    };
                };
                let replay = Replay::of(space, problem, &monitor.limits);
                incumbent.offer(pass.registry.path_to(goal.id)?, goal.g, &replay)?;
                incumbent.is_news = incumbent.sum().map(|sum| sum.value)
                    != pass.pruning.incumbent.map(|sum| sum.value);
                let unexplored = pass.bound(is_last);
                Ok(PassEnd { unexplored, is_last: is_last.then_some(StopReason::Depth) })
            },
        )
    }

    fn closest(run: &RunOf<Self, S, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        run.closest(is_exhausted)
    }

    fn bound(&self, run: &RunOf<Self, S, L>) -> Option<S::Cost> {
        run.bound(O::OBJECTIVE)
    }

    fn incumbent(run: &RunOf<Self, S, L>) -> Result<Option<Vec<S::State>>, Interrupt> {
        Ok(run.incumbent.states())
    }
}

impl<T: State, C: Cost, L: Codec<T>, P: Cost> Pass<T, C> for BestFirst<T, C, L, P> {
    fn bound(&self) -> Option<C> {
        self.bound(false)
    }

    fn closest(&self, is_exhausted: bool) -> Option<(C, Vec<T>)> {
        Some((self.nearest?.0, self.closest(is_exhausted)?))
    }

    fn clear(&mut self, monitor: &mut Monitor) {
        self.clear(monitor);
    }
}
