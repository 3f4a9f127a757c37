//! Bidirectional A* by the BAE* rule (Sadhukhan 2013; Alcázar, Riddle and Barley 2020).

use std::borrow::Cow;
use std::fmt::Debug;

use crate::best_first::evaluator::Known;
use crate::best_first::search::{BestFirst, Parent};
use crate::memory::pool::BufferPool;
use crate::registry::layout::{Codec, Layout};
use crate::registry::node::Id;
use crate::search::engine::{
    Advance, Algorithm, Ending, RunOf, Settings, Verdict, entry_points, packed_form,
};
use crate::search::monitor::Monitor;
use crate::search::replay::{Given, cheapest_move};
use crate::search::two_sided::{TwoSided, join};
use crate::spaces::reversed::Reversed;
use crate::vocabulary::cost::{Cost, is_infinite, least};
use crate::vocabulary::error::{Error, Fault, Interrupt, name};
use crate::vocabulary::goal::{Goal, NamedTargets};
use crate::vocabulary::guide::Guide;
use crate::vocabulary::heuristic::estimate_of;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::score::NoScore;
use crate::vocabulary::space::{Heuristic, Informed, Reversible, StateSpace};
use crate::vocabulary::visit::{expand, representative};

/// Bidirectional A*: the cheapest path, often from fewer states than A* when the heuristic is weak.
///
/// It needs a [`Reversible`] space, named targets and *consistent* heuristics; an inconsistency
/// that it meets is an error. It cannot see one that lies where it does not search, and may then
/// call a path optimal that is not: test the heuristic with the [`Checker`](crate::Checker).
///
/// The estimate back to the start comes from
/// [`Informed::heuristic_from`] or [`Query::heuristic_from`](crate::Query::heuristic_from). A
/// heuristic that is not zero at its own goal is ignored.
///
/// Each side orders by 2g + h(to its goal) − h(back to its start), and the search ends when the
/// best path costs no more than half the sum of the two least priorities (the BAE* rule). With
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
    search: [S: Reversible, H: Guide<S>, G: Goal<S::State> + NamedTargets]
);
packed_form!(BidirectionalAStar);

pub struct Notes<C> {
    best: Option<Meeting<C>>,
    is_backward_turn: bool,
}

impl<C> Default for Notes<C> {
    fn default() -> Self {
        Self { best: None, is_backward_turn: false }
    }
}

#[derive(Clone, Copy)]
struct Meeting<C> {
    cost: C,
    forward: Id,
    backward: Id,
}

impl Settings for BidirectionalAStar {
    const MINIMISES_COST: bool = true;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }

    fn label(&self) -> String {
        "bidirectional A*".into()
    }

    fn explain(error: Error) -> Error {
        error.after_predecessors()
    }
}

impl<L: Layout> Algorithm<L> for BidirectionalAStar {
    type Run<T, C: Cost> = TwoSided<BestFirst<T, C, L>, Notes<C>>;
}

impl<S: Reversible, G: NamedTargets, H: Guide<S>, L: Codec<S::State>> Advance<S, G, H, NoScore, L>
    for BidirectionalAStar
{
    fn advance(
        &self,
        TwoSided { forward, backward, notes }: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        let (starts, targets) = (&problem.starts[..], problem.targets.as_slice());
        let to_target = zero_at(targets, |ends| problem.guide.toward(space, ends))?;
        let to_start = zero_at(starts, |ends| problem.guide.back_to(space, ends))?;
        let (index, reversed) = (space.state_index(), Reversed::new(space));
        let ahead = Side { space, to_goal: &to_target, to_origin: &to_start, is_forward: true };
        let behind =
            Side { space: &reversed, to_goal: &to_start, to_origin: &to_target, is_forward: false };
        let Notes { best, is_backward_turn } = notes;
        ahead.seed(starts, problem.max_cost, (forward, backward), best, monitor)?;
        behind.seed(targets, problem.max_cost, (backward, forward), best, monitor)?;

        let finished = loop {
            let Some(first) = forward.peek(monitor)? else { break &mut *forward };
            let Some(last) = backward.peek(monitor)? else { break &mut *backward };
            if best.is_some_and(|best| is_at_most_mean(best.cost, first.priority, last.priority)) {
                break &mut *forward;
            }
            monitor.grant_at(|| {
                Some((first.priority.magnitude()? + last.priority.magnitude()?) / 2.0)
            })?;
            if *is_backward_turn {
                backward.registry.prepare(index.as_ref(), monitor)?;
                behind.expand(backward.close(last), (backward, forward), best, monitor)?;
            } else {
                forward.registry.prepare(index.as_ref(), monitor)?;
                ahead.expand(forward.close(first), (forward, backward), best, monitor)?;
            }
            *is_backward_turn ^= true;
        };
        let Some(best) = *best else {
            finished.check_exhausted(index.as_ref(), problem.max_cost, &mut monitor.memory)?;
            return Ok(Ending::Exhausted);
        };
        for side in [&*forward, &*backward] {
            if let (Some(reason), Some(ceiling)) = (side.hidden, side.ceiling)
                && best.cost.clearly_exceeds(ceiling)
            {
                return Err(reason.into());
            }
        }
        // A ranked registry takes two states that share a rank for one.
        let meeting = forward.registry.view(best.forward)?;
        if meeting != backward.registry.view(best.backward)? {
            let rank = index.map_or(0, |index| index.rank(&meeting));
            return Err(Error::BrokenIndex { rank }.into());
        }
        check_prices(space, backward, best.backward)?;
        join((&forward.registry, best.forward), (&backward.registry, best.backward))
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
    fn lower_bound(&self, run: &RunOf<Self, S, L>) -> Option<S::Cost> {
        let (ahead, behind) = (run.forward.lower_bound(false), run.backward.lower_bound(false));
        let bound = if behind > ahead { behind } else { ahead };
        least(run.notes.best.map(|best| best.cost), bound.filter(|_| run.backward.is_seeded)?)
    }
}

/// A valid estimate, or `None` for a dead end.
type Estimate<C> = Result<Option<C>, Fault>;

/// The heuristic for `ends` as a function, or zero if it is not zero there, as the priorities assume.
fn zero_at<'a, S: StateSpace, E: Heuristic<S>>(
    ends: &'a [S::State],
    heuristic_for: impl Fn(&'a [S::State]) -> E,
) -> Result<impl Fn(&S::State) -> Estimate<S::Cost>, Fault> {
    let (heuristic, mut is_zero) = (heuristic_for(ends), true);
    for end in ends {
        // Asking every end's heuristic about every end would take quadratic time in each slice.
        let estimate = match ends.len() {
            1 => estimate_of(&heuristic, end),
            _ => estimate_of(&heuristic_for(std::slice::from_ref(end)), end),
        };
        is_zero &= checked(estimate, end)? == Some(S::Cost::ZERO);
    }
    Ok(move |state: &S::State| match is_zero {
        true => checked(estimate_of(&heuristic, state), state),
        false => Ok(Some(S::Cost::ZERO)),
    })
}

/// One direction of the search.
struct Side<'a, S, A, B> {
    space: &'a S,
    to_goal: &'a A,
    to_origin: &'a B,
    is_forward: bool,
}

/// A side's own search, and the other side's.
type Searches<'a, S, L> = (&'a mut Half<S, L>, &'a Half<S, L>);
type Half<S, L> = BestFirst<<S as StateSpace>::State, <S as StateSpace>::Cost, L>;

impl<S: StateSpace, A, B> Side<'_, S, A, B>
where
    A: Fn(&S::State) -> Estimate<S::Cost>,
    B: Fn(&S::State) -> Estimate<S::Cost>,
{
    fn seed<L: Codec<S::State>>(
        &self,
        origins: &[S::State],
        max_cost: Option<S::Cost>,
        (own, other): Searches<'_, S, L>,
        best: &mut Option<Meeting<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if own.is_seeded {
            return Ok(());
        }
        own.registry.prepare(self.space.state_index().as_ref(), monitor)?;
        (own.ceiling, own.prunes) = (max_cost, monitor.limits.depth != usize::MAX);
        for origin in origins {
            let (origin, zero) = (representative(self.space, Cow::Borrowed(origin)), S::Cost::ZERO);
            if let Some(h) = (self.to_goal)(&origin)? {
                self.relax((Parent::NONE, origin, zero), (h, zero), (own, other), best, monitor)?;
            }
        }
        own.is_seeded = true;
        Ok(())
    }

    #[inline]
    fn expand<L: Codec<S::State>>(
        &self,
        parent: Parent<S::Cost>,
        (own, other): Searches<'_, S, L>,
        best: &mut Option<Meeting<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        own.selected_f = parent.g.checked_add(parent.estimate);
        let state = own.registry.check_out(parent.id)?;
        own.registry.restore(&state);
        let (parent_back, mut generated) = ((self.to_origin)(&state)?, 0);
        let result = expand(self.space, &state, &mut generated, |_, next, cost| {
            // A state that one estimate calls a dead end lies on no path between the ends.
            let (Some(h), Some(back)) = ((self.to_goal)(&next)?, (self.to_origin)(&next)?) else {
                return Ok(());
            };
            check_consistent((&state, parent.estimate), (&next, h), cost)?;
            check_consistent((&*next, back), (&state, parent_back.unwrap_or(back)), cost)?;
            self.relax((parent, next, cost), (h, back), (own, other), best, monitor)
        });
        own.registry.check_in(state);
        own.count_expansion(parent, generated, monitor);
        result?;
        own.selected_f = None;
        Ok(())
    }

    /// Opens a state that could still beat the best path, and looks for it on the other side.
    #[inline]
    fn relax<L: Codec<S::State>>(
        &self,
        (parent, state, cost): (Parent<S::Cost>, Cow<'_, S::State>, S::Cost),
        (h, back): (S::Cost, S::Cost),
        (own, other): Searches<'_, S, L>,
        best: &mut Option<Meeting<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let g = parent.g.checked_add(cost).unwrap_or(parent.g);
        let f = g.checked_add(h).unwrap_or(g);
        if best.is_some_and(|best| f >= best.cost) {
            return Ok(());
        }
        // The priority is f plus the error of the way back. Leaving that error out where the type
        // cannot hold it only lowers the priority, which delays the end and never makes it wrong.
        let priority = g.checked_sub(back).and_then(|error| f.checked_add(error)).unwrap_or(f);
        let (index, known) = (self.space.state_index(), Known { estimate: Some(h), priority });
        let ranking = own.registry.ranking(index.as_ref())?;
        own.relax_live((self.space, &known), ranking, (parent, None), (state, cost), monitor)?;
        let Some(here) = own.opened.take() else { return Ok(()) };
        let Some(there) = other.registry.find(index.as_ref(), own.registry.form(here))? else {
            return Ok(());
        };
        match g.checked_add(other.g(there)) {
            Some(cost) if best.is_none_or(|best| cost < best.cost) => {
                let (forward, backward) =
                    if self.is_forward { (here, there) } else { (there, here) };
                *best = Some(Meeting { cost, forward, backward });
            }
            None if !g.overflows_upward(other.g(there)) => {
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
    (state, high): (&T, C),
    (neighbour, low): (&T, C),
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

/// Checks the backward half of the path against `successors`: it is the cheapest only if
/// `predecessors` priced it truly.
fn check_prices<S: StateSpace, L: Codec<S::State>>(
    space: &S,
    backward: &Half<S, L>,
    meeting: Id,
) -> Result<(), Interrupt> {
    let ids = backward.registry.ancestry(meeting);
    for (near, far) in ids.clone().zip(ids.skip(1)) {
        let (from, to) = (backward.registry.view(near)?, backward.registry.view(far)?);
        let (_, _, cost) =
            cheapest_move(space, &from, &to, Given::Stored).map_err(Error::after_predecessors)?;
        let (priced, real) = (backward.g(near), backward.g(far).checked_add(cost));
        if real.is_none_or(|real| real.clearly_exceeds(priced) || priced.clearly_exceeds(real)) {
            return Err(Error::MispricedMove { from: name(&from), to: name(&to) }.into());
        }
    }
    Ok(())
}
