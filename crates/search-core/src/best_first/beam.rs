//! Beam search, at one width or wider and wider.

use crate::best_first::beam_layers::BeamPass;
use crate::best_first::beam_pass::BeamRules;
use crate::best_first::evaluator::Scored;
use crate::best_first::improving::Improving;
use crate::best_first::relax::Expander;
use crate::memory::pool::BufferPool;
use crate::registry::layout::{Codec, Layout};
use crate::search::engine::{
    Advance, Algorithm, RunOf, Settings, Verdict, entry_points, packed_form,
};
use crate::search::monitor::Monitor;
use crate::tuning::FIRST_WIDTH;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::{Heuristic, Informed, StateSpace};

/// Beam search: a good path through a space that is too large to search whole.
///
/// It goes layer by layer, and keeps only the best states of each: those with the best g + h, or
/// the lowest [`score`](crate::Query::score) if the query has one. It detects duplicates, prunes
/// what cannot beat its best path, and holds at most about width × depth states. The heuristic must never
/// overestimate; a score may be anything.
///
/// Without a [`width`](Self::width) it doubles the width until it proves its answer or meets a
/// limit, so give it a time limit. The outcome is then `Found` with the best path, not optimal, and
/// with a lower bound. [`Search::run_until_improved`](crate::Search::run_until_improved) shows each
/// path as it is found.
///
/// ```
/// use search_core::{Beam, Query, space_from_fn};
///
/// let bits = space_from_fn(|&word: &u64, out| (0..64).for_each(|bit| out.push(bit, word ^ 1 << bit)));
/// let query = Query::new(u64::MAX, 0).heuristic(|word| word.count_ones());
/// let outcome = Beam::new().width(10).search(&bits, query)?;
/// assert_eq!(outcome.path().map(|path| path.cost()), Some(64));
/// assert_eq!(outcome.lower_bound(), Some(64));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Beam {
    pool: BufferPool,
    width: Option<usize>,
}

entry_points!(
    Beam,
    path: [Informed],
    search: [S: StateSpace, G: Goal<S::State>, H: Guide<S>],
    options: []
);
packed_form!(Beam);

impl Beam {
    /// Makes one pass that keeps `width` states of each layer. If it drops states and finds no
    /// path, it stops with [`StopReason::Width`](crate::StopReason::Width). On an endless space it
    /// may need a limit to end.
    ///
    /// A search fails with [`Error::InvalidWidth`] if `width` is 0.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Runs the passes. `expand` expands some of the present layer.
    pub(crate) fn run<'a, S, G, H, O, L, E>(
        &self,
        run: &mut RunOf<Self, S, L>,
        rules: &BeamRules<'a, S, E, G, H, O>,
        monitor: &mut Monitor,
        mut expand: impl FnMut(
            &mut BeamPass<S::State, S::Cost, L>,
            &mut Monitor,
        ) -> Result<(), Interrupt>,
    ) -> Verdict<S>
    where
        S: StateSpace,
        G: Goal<S::State>,
        O: AnyOptions<S::State, S::Cost>,
        L: Codec<S::State>,
        E: Heuristic<S>,
    {
        run.improve(
            O::OBJECTIVE,
            monitor,
            |Improving { pass, passes_done, incumbent, .. }, monitor| {
                let widened =
                    FIRST_WIDTH.saturating_mul(2_usize.saturating_pow(*passes_done as u32));
                (pass.width, pass.is_widening) =
                    (self.width.unwrap_or(widened), self.width.is_none());
                rules.run_pass(pass, incumbent, monitor, &mut expand)
            },
        )
    }
}

/// The rules of a beam for `problem`.
pub fn beam_rules<'a, S: StateSpace, G, H: Guide<S>, O>(
    space: &'a S,
    problem: &'a ProblemOf<S, G, H, O>,
) -> BeamRules<'a, S, impl Heuristic<S>, G, H, O> {
    let heuristic = problem.guide.toward(space, problem.targets.as_slice());
    Expander { space, problem, evaluator: Scored { heuristic, options: &problem.options } }
}

impl Settings for Beam {
    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn check_settings(&self) -> Result<(), Error> {
        if self.width == Some(0) { Err(Error::InvalidWidth) } else { Ok(()) }
    }

    fn describe(&self) -> String {
        self.width.map_or_else(|| "beam, widening".into(), |width| format!("beam, width {width}"))
    }
}

impl<L: Layout> Algorithm<L> for Beam {
    type Run<T, C: Cost> = Improving<T, C, BeamPass<T, C, L>>;
}

impl<S, G, H, O, L> Advance<S, G, H, O, L> for Beam
where
    S: StateSpace,
    G: Goal<S::State>,
    H: Guide<S>,
    O: AnyOptions<S::State, S::Cost>,
    L: Codec<S::State>,
{
    fn advance(
        &self,
        run: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let rules = beam_rules(space, problem);
        self.run(run, &rules, monitor, |pass, monitor| rules.expand_next(pass, monitor))
    }

    fn closest(run: &RunOf<Self, S, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        run.closest(is_exhausted)
    }

    fn bound(&self, run: &RunOf<Self, S, L>) -> Option<S::Cost> {
        run.bound(O::OBJECTIVE)
    }

    fn incumbent(run: &RunOf<Self, S, L>) -> Result<Option<Vec<S::State>>, Interrupt> {
        Ok(run.pass.path_to_goal()?.or_else(|| run.incumbent.states()))
    }
}
