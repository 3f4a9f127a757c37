//! Bidirectional A* by the BAE* rule (Sadhukhan 2013; Alcázar, Riddle and Barley 2020).

use std::fmt::Debug;

use crate::best_first::evaluator::Known;
use crate::best_first::relax::{Expander, Move};
use crate::best_first::search::{BestFirst, Parent};
use crate::memory::account::Host;
use crate::memory::defaults::impl_default;
use crate::memory::pool::BufferPool;
use crate::registry::layout::{Codec, Layout};
use crate::registry::node::Id;
use crate::search::audit::{self, Prices};
use crate::search::engine::{
    Advance, Algorithm, Claim, Ending, RunOf, Settings, Verdict, entry_points, packed_form,
};
use crate::search::monitor::Monitor;
use crate::search::replay::check_prices;
use crate::search::two_sided::{TwoSided, join};
use crate::spaces::reversed::Reversed;
use crate::vocabulary::cost::{Cost, is_infinite, least};
use crate::vocabulary::error::{Error, Fault, Interrupt, name};
use crate::vocabulary::goal::{Goal, NamedTargets};
use crate::vocabulary::guide::Guide;
use crate::vocabulary::heuristic::estimate_of;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::options::{AnyOptions, Minimizing, WithoutDominance, WithoutScore};
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::{Heuristic, Informed, Reversible, StateSpace};
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::expand;

/// Bidirectional A*: the cheapest path, often from fewer states than A* when the heuristic is weak.
///
/// It needs a [`Reversible`] space, named targets and admissible heuristics. The estimate back to the
/// start comes from [`Informed::heuristic_from`] or
/// [`Query::heuristic_from`](crate::Query::heuristic_from). A heuristic that is not zero at its own
/// goal is ignored.
///
/// If both heuristics are [consistent](Heuristic::is_consistent), each side orders by
/// 2g + h(to its goal) − h(back to its start), and the search ends when the best path costs no more
/// than half the sum of the two least priorities (the BAE* rule). Otherwise each side is an A*, and
/// the search ends when either has proved the best path. With
/// [`Query::uninformed`](crate::Query::uninformed) it is bidirectional Dijkstra.
///
/// ```
/// use search_core::{BidirectionalAStar, Query, space_from_fn};
///
/// let line = space_from_fn(|&n: &i32, out| {
///     for (step, cost) in [(1, 2), (-1, 2), (5, 7), (-5, 7)] {
///         out.push_weighted(step, n + step, cost);
///     }
/// })
/// .undirected();
/// let outcome = BidirectionalAStar::new().search(&line, Query::new(0, 14).uninformed())?;
/// assert_eq!(outcome.path().map(|path| path.cost()), Some(22));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct BidirectionalAStar {
    pool: BufferPool,
}

entry_points!(
    BidirectionalAStar,
    path: [Reversible + Informed],
    search: [S: Reversible, H: Guide<S>, G: Goal<S::State> + NamedTargets],
    options: [WithoutScore, WithoutDominance, Minimizing]
);
packed_form!(BidirectionalAStar);

pub struct Notes<C> {
    best: Option<Meeting<C>>,
    is_backward_turn: bool,
    targets: Ends,
    starts: Ends,
}

/// How many of one side's ends the heuristic has been asked about, and whether it was above zero at any.
#[derive(Default)]
struct Ends {
    tested: usize,
    has_nonzero: bool,
}

impl_default!([C] Notes<C> { best is_backward_turn targets starts });

#[derive(Clone, Copy)]
struct Meeting<C> {
    cost: C,
    forward: Id,
    backward: Id,
}

impl Settings for BidirectionalAStar {
    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn describe(&self) -> String {
        "bidirectional A*".into()
    }

    fn explain(error: Error) -> Error {
        error.after_predecessors()
    }
}

impl<L: Layout> Algorithm<L> for BidirectionalAStar {
    type Run<T, C: Cost> = TwoSided<BestFirst<T, C, L>, Notes<C>>;
}

impl<S: Reversible, G, H: Guide<S>, O, L: Codec<S::State>> Advance<S, G, H, O, L>
    for BidirectionalAStar
where
    G: Goal<S::State> + NamedTargets,
    O: AnyOptions<S::State, S::Cost> + WithoutScore + WithoutDominance + Minimizing,
{
    fn advance(
        &self,
        TwoSided { forward, backward, notes }: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let (starts, targets) = (&problem.starts[..], problem.targets.as_slice());
        let to_target = Estimator::new(targets, &mut notes.targets, monitor, |ends| {
            problem.guide.toward(space, ends)
        })?;
        let to_start = Estimator::new(starts, &mut notes.starts, monitor, |ends| {
            problem.guide.back_to(space, ends)
        })?;
        let is_consistent = to_target.is_consistent::<S>() && to_start.is_consistent::<S>();
        let (to_target, to_start) =
            (|state: &_| to_target.of::<S>(state), |state: &_| to_start.of::<S>(state));
        let (index, reversed) = (space.state_index(), Reversed::new(space));
        let ahead = Side {
            rules: Expander { space, problem, evaluator: Known::unrated() },
            to_goal: &to_target,
            to_origin: &to_start,
            is_forward: true,
            is_consistent,
        };
        let behind = Side {
            rules: Expander { space: &reversed, problem, evaluator: Known::unrated() },
            to_goal: &to_start,
            to_origin: &to_target,
            is_forward: false,
            is_consistent,
        };
        let Notes { best, is_backward_turn, .. } = notes;
        ahead.seed(starts, forward, backward, best, monitor)?;
        behind.seed(targets, backward, forward, best, monitor)?;

        let finished = loop {
            let Some(first) = forward.peek(monitor)? else { break &mut *forward };
            let Some(last) = backward.peek(monitor)? else { break &mut *backward };
            let is_proved = |cost| match is_consistent {
                true => is_at_most_mean(cost, first.priority, last.priority),
                false => cost <= first.priority || cost <= last.priority,
            };
            if best.is_some_and(|best| is_proved(best.cost)) {
                break &mut *forward;
            }
            monitor.grant_at(|| {
                Some((first.priority.magnitude()? + last.priority.magnitude()?) / 2.0)
            })?;
            if *is_backward_turn {
                behind.rules.prepare(backward, index.as_ref(), monitor)?;
                behind.expand(backward.close(last), backward, forward, best, monitor)?;
            } else {
                ahead.rules.prepare(forward, index.as_ref(), monitor)?;
                ahead.expand(forward.close(first), forward, backward, best, monitor)?;
            }
            *is_backward_turn ^= true;
        };
        if best.is_none() {
            finished.check_exhausted(index.as_ref(), problem.max_cost, &mut monitor.memory)?;
        }
        audit::predecessors(space, backward.registry.closed_states(), Prices::Matter)?;
        audit::undirected(space, forward.registry.closed_states())?;
        let Some(best) = *best else { return Ok(Ending::Exhausted) };
        for side in [&forward.pruning, &backward.pruning] {
            if let (Some(reason), Some(ceiling)) = (side.hidden, side.ceiling)
                && (best.cost.clearly_exceeds(ceiling)
                    || reason == StopReason::Depth && best.cost > ceiling)
            {
                return Err(reason.into());
            }
        }
        // A ranked registry takes two states that share a rank for one.
        let (here, there) =
            (forward.registry.view(best.forward)?, backward.registry.view(best.backward)?);
        if here != there {
            return Err(Error::broken_index(
                index.map_or(0, |index| index.rank(&here)),
                &[&here, &there],
            )
            .into());
        }
        let is_exact = monitor.reopened == 0;
        check_prices(
            space,
            &backward.registry,
            backward.registry.ancestry(best.backward),
            is_exact,
        )?;
        let states = join(&forward.registry, best.forward, &backward.registry, best.backward)?;
        // A float sum that is taken from both ends may differ by any amount of rounding.
        let cost = if S::Cost::ROUNDS { Claim::Unknown } else { Claim::OrBetter(best.cost) };
        Ok(Ending::Found { states, cost, optimal: true })
    }

    fn closest(run: &RunOf<Self, S, L>, is_exhausted: bool) -> Option<Vec<S::State>> {
        // The backward side can run out first, and then the forward side has not seen all.
        if is_exhausted && run.forward.open.best().is_some() {
            None
        } else {
            run.forward.closest(is_exhausted)
        }
    }

    /// A path that beats the best meeting has an open node on each side, so either side's least f
    /// bounds it.
    fn bound(&self, run: &RunOf<Self, S, L>) -> Option<S::Cost> {
        let (ahead, behind) = (run.forward.bound(false), run.backward.bound(false));
        let bound = O::OBJECTIVE.tighter(ahead, behind);
        least(run.notes.best.map(|best| best.cost), bound.filter(|_| run.backward.is_seeded)?)
    }
}

/// A valid estimate, or `None` for a dead end.
type Estimate<C> = Result<Option<C>, Fault>;

/// The heuristic for some ends, unless it is not zero there, as the priorities assume.
struct Estimator<E>(Option<E>);

impl<E> Estimator<E> {
    fn new<'a, S: StateSpace>(
        ends: &'a [S::State],
        known: &mut Ends,
        monitor: &mut Monitor,
        heuristic_for: impl Fn(&'a [S::State]) -> E,
    ) -> Result<Self, Interrupt>
    where
        E: Heuristic<S>,
    {
        let heuristic = heuristic_for(ends);
        while let Some(end) = ends.get(known.tested) {
            // Asking every end's heuristic about every end would take quadratic time.
            let estimate = match ends.len() {
                1 => estimate_of(&heuristic, end),
                _ => estimate_of(&heuristic_for(std::slice::from_ref(end)), end),
            };
            known.has_nonzero |= checked(estimate, end)? != Some(S::Cost::ZERO);
            known.tested += 1;
            monitor.evaluated += 1;
            monitor.handle(1)?;
        }
        Ok(Self((!known.has_nonzero).then_some(heuristic)))
    }

    fn is_consistent<S: StateSpace>(&self) -> bool
    where
        E: Heuristic<S>,
    {
        self.0.as_ref().is_none_or(E::is_consistent)
    }

    #[inline]
    fn of<S: StateSpace>(&self, state: &S::State) -> Estimate<S::Cost>
    where
        E: Heuristic<S>,
    {
        self.0.as_ref().map_or(Ok(Some(S::Cost::ZERO)), |heuristic| {
            checked(estimate_of(heuristic, state), state)
        })
    }
}

/// One direction of the search.
struct Side<'a, S: StateSpace, G, H, O, A, B> {
    rules: Expander<'a, S, Known<S::Cost, S::Cost>, G, H, O>,
    to_goal: &'a A,
    to_origin: &'a B,
    is_forward: bool,
    is_consistent: bool,
}

type Half<S, L> = BestFirst<<S as StateSpace>::State, <S as StateSpace>::Cost, L>;

impl<S: StateSpace, G: Goal<S::State>, H, O: AnyOptions<S::State, S::Cost>, A, B>
    Side<'_, S, G, H, O, A, B>
where
    A: Fn(&S::State) -> Estimate<S::Cost>,
    B: Fn(&S::State) -> Estimate<S::Cost>,
{
    fn seed<L: Codec<S::State>>(
        &self,
        origins: &[S::State],
        own: &mut Half<S, L>,
        other: &Half<S, L>,
        best: &mut Option<Meeting<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        self.rules.seed_by(own, origins, monitor, |own, origin, monitor| {
            monitor.evaluated += 1;
            let Some(h) = (self.to_goal)(&origin)? else { return Ok(()) };
            let rating = Known { estimate: Some(h), priority: h };
            self.relax(
                Move::new(Parent::NONE, origin, S::Cost::ZERO),
                rating,
                own,
                other,
                best,
                monitor,
            )
        })
    }

    #[inline]
    fn expand<L: Codec<S::State>>(
        &self,
        parent: Parent<S::Cost>,
        own: &mut Half<S, L>,
        other: &Half<S, L>,
        best: &mut Option<Meeting<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        own.selected_f = parent.g.checked_add(parent.estimate);
        let state = own.registry.view(parent.id)?.into_owned();
        let back_from = |state: &_| {
            if self.is_consistent { (self.to_origin)(state) } else { Ok(Some(S::Cost::ZERO)) }
        };
        let (parent_back, mut generated) = (back_from(&state)?, 0);
        let result = expand(self.rules.space, &state, &mut generated, |_, next, cost| {
            // A state that one estimate calls a dead end lies on no path between the ends.
            let (Some(h), Some(back)) = ((self.to_goal)(&next)?, back_from(&next)?) else {
                return Ok(());
            };
            let g = parent.g.checked_add(cost).unwrap_or(parent.g);
            let f = g.checked_add(h).unwrap_or(g);
            let mut priority = f;
            if self.is_consistent {
                check_consistent(&state, parent.estimate, &next, h, cost)?;
                check_consistent(&*next, back, &state, parent_back.unwrap_or(back), cost)?;
                // It is f plus the error of the way back. Leaving that error out where the type cannot
                // hold it only lowers the priority, which delays the end and never makes it wrong.
                priority = g.checked_sub(back).and_then(|error| f.checked_add(error)).unwrap_or(f);
            }
            if best.is_some_and(|best| f >= best.cost) {
                return Ok(());
            }
            self.relax(
                Move::new(parent, next, cost),
                Known { estimate: Some(h), priority },
                own,
                other,
                best,
                monitor,
            )
        });
        own.count_expansion(parent, generated, monitor);
        monitor.evaluated += if self.is_consistent { 2 * generated + 1 } else { generated };
        result?;
        own.selected_f = None;
        Ok(())
    }

    /// Opens a state, and looks for it on the other side.
    #[inline]
    fn relax<L: Codec<S::State>>(
        &self,
        step: Move<'_, S>,
        rating: Known<S::Cost, S::Cost>,
        own: &mut Half<S, L>,
        other: &Half<S, L>,
        best: &mut Option<Meeting<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let index = self.rules.space.state_index();
        let ranking = own.registry.ranking(index.as_ref())?;
        let Some(here) = self.rules.with(rating).relax(own, ranking, step, monitor)? else {
            return Ok(());
        };
        let Some(there) = other.registry.find(index.as_ref(), own.registry.form(here))? else {
            return Ok(());
        };
        match own.g(here).checked_add(other.g(there)) {
            Some(cost) if best.is_none_or(|best| cost < best.cost) => {
                let (forward, backward) =
                    if self.is_forward { (here, there) } else { (there, here) };
                *best = Some(Meeting { cost, forward, backward });
            }
            None if !own.g(here).overflows_upward(other.g(there)) => {
                return Err(Error::overflow(&own.registry.view(here)?).into());
            }
            _ => {}
        }
        Ok(())
    }
}

/// A valid estimate, with `None` for an infinite one.
#[inline]
fn checked<C: Cost>(estimate: Option<C>, state: &impl Debug) -> Result<Option<C>, Fault> {
    match estimate {
        Some(h) if !h.is_valid() => Err(Error::invalid_estimate(state, h)),
        _ => Ok(estimate.filter(|&h| !is_infinite(h))),
    }
}

/// An estimate may fall by no more than the move costs.
#[inline]
fn check_consistent<T: Debug, C: Cost>(
    state: &T,
    high: C,
    neighbour: &T,
    low: C,
    cost: C,
) -> Result<(), Fault> {
    if low.checked_add(cost).is_none_or(|reach| !high.clearly_exceeds(reach)) {
        return Ok(());
    }
    let (state, neighbour, cost) = (name(state), name(neighbour), name(&cost));
    Err(Box::new(Error::InconsistentHeuristic { state, neighbour, cost }))
}

/// Whether `cost` ≤ (`a` + `b`) / 2, with no sum that could overflow wrongly; false if unsure.
#[inline]
fn is_at_most_mean<C: Cost>(cost: C, a: C, b: C) -> bool {
    let (low, high) = if a <= b { (a, b) } else { (b, a) };
    match (cost.checked_add(cost), low.checked_add(high)) {
        _ if cost <= low => true,
        (Some(twice), Some(sum)) => twice <= sum,
        _ => cost
            .checked_sub(low)
            .zip(high.checked_sub(cost))
            .is_some_and(|(below, above)| below <= above),
    }
}
