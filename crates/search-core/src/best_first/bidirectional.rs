//! Bidirectional A* by the BAE* rule (Sadhukhan 2013; Alcázar, Riddle and Barley 2020).

use std::fmt::Debug;

use crate::best_first::batched::Step;
use crate::best_first::search::{Arrival, BestFirst};
use crate::memory::appender::take_all;
use crate::memory::pool::{Block, BufferPool};
use crate::open_list::list::Entry;
use crate::registry::keys::{Hashes, Keys};
use crate::registry::table::Id;
use crate::search::batch;
use crate::search::engine::{Advance, Algorithm, Verdict, entry_points};
use crate::search::monitor::{Interrupt, Monitor};
use crate::search::two_sided::{TwoSided, join};
use crate::spaces::reversed::Reversed;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::{Error, Fault, name};
use crate::vocabulary::goal::Targets;
use crate::vocabulary::guide::Guide;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::path::cheapest_move;
use crate::vocabulary::query::Problem;
use crate::vocabulary::space::{Heuristic, Informed, Reversible, StateSpace};

/// Bidirectional A*: the cheapest path, often from fewer states than A* when the heuristic is weak.
///
/// It needs a [`Reversible`] space, named targets and *consistent* heuristics; an inconsistency
/// that it meets is an error. The estimate back to the start comes from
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

entry_points!(BidirectionalAStar, path: [Reversible + Informed], search: [S: Reversible, H: Guide<S>] Targets);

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

impl Algorithm for BidirectionalAStar {
    type Run<T, C: Cost> = TwoSided<BestFirst<T, C>, Notes<C>>;

    fn pool(&mut self) -> &mut BufferPool {
        &mut self.pool
    }
}

impl<S: Reversible, H: Guide<S>> Advance<S, Targets, H> for BidirectionalAStar {
    fn advance(
        &self,
        TwoSided { forward, backward, notes }: &mut Self::Run<S::State, S::Cost>,
        space: &S,
        problem: &Problem<S::State, S::Cost, Targets, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S::State> {
        let (starts, targets) = (&problem.starts[..], problem.targets.as_slice());
        let to_target = grounded(targets, |ends| problem.guide.toward(space, ends))?;
        let to_start = grounded(starts, |ends| problem.guide.back_to(space, ends))?;
        let reversed = Reversed::new(space);
        let ahead = Side { space, to_goal: &to_target, to_origin: &to_start, is_forward: true };
        let behind =
            Side { space: &reversed, to_goal: &to_start, to_origin: &to_target, is_forward: false };
        ahead.seed(starts, problem.max_cost, forward, backward, &mut notes.best, monitor)?;
        behind.seed(targets, problem.max_cost, backward, forward, &mut notes.best, monitor)?;

        let dry_side = loop {
            if !forward.has_open(monitor)? {
                break &*forward;
            }
            if !backward.has_open(monitor)? {
                break &*backward;
            }
            let (first, last) = (forward.front(), backward.front());
            if notes
                .best
                .is_some_and(|best| is_at_most_mean(best.cost, first.priority, last.priority))
            {
                break &*forward;
            }
            monitor.grant_at(|| {
                Some((first.priority.magnitude()? + last.priority.magnitude()?) / 2.0)
            })?;
            match notes.is_backward_turn {
                false => ahead.expand(first, forward, backward, &mut notes.best, monitor)?,
                true => behind.expand(last, backward, forward, &mut notes.best, monitor)?,
            }
            notes.is_backward_turn ^= true;
        };
        let Some(best) = notes.best else {
            dry_side.check_exhausted(space.state_index().as_ref(), problem.max_cost)?;
            return Ok(None);
        };
        for side in [&*forward, &*backward] {
            if let (Some(reason), Some(ceiling)) = (side.hidden, side.ceiling)
                && best.cost.clearly_exceeds(ceiling)
            {
                return Err(reason.into());
            }
        }
        // A ranked table takes two states that share a rank for one.
        let meeting = forward.table.state(best.forward);
        if meeting != backward.table.state(best.backward) {
            let rank = space.state_index().map_or(0, |index| index.rank(meeting));
            return Err(Error::BrokenIndex { rank }.into());
        }
        check_prices(space, backward, best.backward)?;
        join((&forward.table, best.forward), (&backward.table, best.backward))
    }
}

/// The heuristic for `ends` as a function, or zero if it is not zero there, as the priorities assume.
fn grounded<'a, S: StateSpace, E: Heuristic<S>>(
    ends: &'a [S::State],
    heuristic_for: impl Fn(&'a [S::State]) -> E,
) -> Result<impl Fn(&S::State) -> S::Cost, Fault> {
    let (heuristic, mut is_grounded) = (heuristic_for(ends), true);
    for end in ends {
        // Asking every end's heuristic about every end would take quadratic time in each slice.
        let estimate = match ends.len() {
            1 => heuristic.estimate(end),
            _ => heuristic_for(std::slice::from_ref(end)).estimate(end),
        };
        is_grounded &= valid(estimate, end)? == S::Cost::ZERO;
    }
    Ok(move |state: &S::State| if is_grounded { heuristic.estimate(state) } else { S::Cost::ZERO })
}

/// One direction of the search.
struct Side<'a, S, A, B> {
    space: &'a S,
    to_goal: &'a A,
    to_origin: &'a B,
    is_forward: bool,
}

type Half<S> = BestFirst<<S as StateSpace>::State, <S as StateSpace>::Cost>;

impl<S: StateSpace, A: Fn(&S::State) -> S::Cost, B: Fn(&S::State) -> S::Cost> Side<'_, S, A, B> {
    fn seed(
        &self,
        origins: &[S::State],
        max_cost: Option<S::Cost>,
        own: &mut Half<S>,
        other: &Half<S>,
        best: &mut Option<Meeting<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if !own.is_seeded {
            let index = self.space.state_index();
            own.prepare(origins.len(), max_cost, index.as_ref(), monitor)?;
            for origin in origins {
                if let Some(arrival) = own.depart(origin, (self.to_goal)(origin), index.as_ref())? {
                    self.open(
                        (origin.clone(), arrival),
                        ((self.to_goal)(origin), S::Cost::ZERO),
                        own,
                        other,
                        best,
                        monitor,
                    )?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn expand(
        &self,
        entry: Entry<S::Cost>,
        own: &mut Half<S>,
        other: &Half<S>,
        best: &mut Option<Meeting<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let mut moves = monitor.memory.retype(&mut own.batch);
        let mut expand = || loop {
            let (index, before) = (self.space.state_index(), monitor.expanded);
            batch::ready(&mut moves, &mut monitor.memory)?;
            own.table.reserve(moves.capacity(), index.as_ref(), monitor)?;
            match (own.table.is_ranked(), &index) {
                (false, _) => {
                    self.follow(entry, (Hashes, &mut moves), own, other, best, monitor)?
                }
                (true, Some(index)) => {
                    self.follow(entry, (index, &mut moves), own, other, best, monitor)?
                }
                (true, None) => return Err(Error::SpaceChanged.into()),
            }
            if monitor.expanded > before {
                return Ok(());
            }
        };
        let expanded = expand();
        own.batch = Block::from_vec(moves);
        expanded
    }

    #[inline]
    fn follow<K: Keys<S::State>>(
        &self,
        entry: Entry<S::Cost>,
        (keys, moves): (K, &mut Vec<Step<S>>),
        own: &mut Half<S>,
        other: &Half<S>,
        best: &mut Option<Meeting<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        own.expand::<true, S>(entry, self.space, keys, moves, monitor)?;
        let parent_back = (self.to_origin)(own.table.state(entry.id));
        for Step { state, cost, key, .. } in take_all(moves) {
            let h = valid((self.to_goal)(&state), &state)?;
            let back = valid((self.to_origin)(&state), &state)?;
            let parent = own.table.state(entry.id);
            check_consistent((parent, entry.estimate), (&state, h), cost)?;
            check_consistent((&state, back), (parent, parent_back), cost)?;
            own.relax::<K>(
                (entry.id, own.g(entry.id)),
                (state, cost, key),
                monitor,
                |own, state, arrival, monitor| {
                    self.space.prefetch(&state);
                    self.open((state, arrival), (h, back), own, other, best, monitor)
                },
            )?;
        }
        Ok(())
    }

    /// Opens an arrival that could still beat the best path, and looks for it on the other side.
    #[inline]
    fn open(
        &self,
        arrival: (S::State, Arrival<S::Cost>),
        (h, back): (S::Cost, S::Cost),
        own: &mut Half<S>,
        other: &Half<S>,
        best: &mut Option<Meeting<S::Cost>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let g = arrival.1.g;
        if best.zip(g.checked_add(h)).is_some_and(|(best, f)| f >= best.cost) {
            return Ok(());
        }
        // The priority is f plus the error of the way back. Leaving that error out where the type
        // cannot hold it only lowers the priority, which delays the end and never makes it wrong.
        let priority =
            |f: S::Cost| g.checked_sub(back).and_then(|error| f.checked_add(error)).unwrap_or(f);
        let mut here = None;
        own.open(arrival, h, priority, |id| here = Some(id), monitor)?;
        let Some(here) = here else { return Ok(()) };
        let state = own.table.state(here);
        let Some(there) = other.table.find(self.space.state_index().as_ref(), state)? else {
            return Ok(());
        };
        match g.checked_add(other.g(there)) {
            Some(cost) if best.is_none_or(|best| cost < best.cost) => {
                let (forward, backward) =
                    if self.is_forward { (here, there) } else { (there, here) };
                *best = Some(Meeting { cost, forward, backward });
            }
            None if !g.overflows_upward(other.g(there)) => {
                return Err(Error::overflow(state).into());
            }
            _ => {}
        }
        Ok(())
    }
}

#[inline(always)]
fn valid<C: Cost>(estimate: C, state: &impl Debug) -> Result<C, Fault> {
    if estimate.is_valid() { Ok(estimate) } else { Err(Error::invalid_estimate(state, estimate)) }
}

/// An estimate may fall by no more than the move costs.
#[inline(always)]
fn check_consistent<T: Debug, C: Cost>(
    (state, high): (&T, C),
    (neighbour, low): (&T, C),
    cost: C,
) -> Result<(), Fault> {
    match low.checked_add(cost) {
        Some(reach) if high.clearly_exceeds(reach) || is_infinite(high) => {
            Err(Box::new(Error::InconsistentHeuristic {
                state: name(state),
                neighbour: name(neighbour),
                cost: name(&cost),
            }))
        }
        _ => Ok(()),
    }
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
fn check_prices<S: StateSpace>(space: &S, backward: &Half<S>, meeting: Id) -> Result<(), Error> {
    let nodes = backward.table.ancestry(meeting);
    for (from, to) in nodes.clone().zip(nodes.skip(1)) {
        let (_, cost) = cheapest_move(space, &from.state, &to.state)?;
        if to
            .data
            .checked_add(cost)
            .is_none_or(|g| g.clearly_exceeds(from.data) || from.data.clearly_exceeds(g))
        {
            return Err(Error::MispricedMove { from: name(&from.state), to: name(&to.state) });
        }
    }
    Ok(())
}
