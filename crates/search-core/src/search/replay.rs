//! Turning the states that a search stored into a path of real moves.
//!
//! Nodes hold no actions. Replay asks the space for each move again, and goes on from the successor
//! that the space gave. So each action leads to the next state even where `Eq` or a symmetry counts
//! different states as one.

use std::borrow::Cow;

use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Fault, name};
use crate::vocabulary::path::Path;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::{Stats, StopReason};
use crate::vocabulary::visit::{for_each_lent, representative};

type PathOf<S> = Path<<S as StateSpace>::State, <S as StateSpace>::Action, <S as StateSpace>::Cost>;

/// Why a replayed path ends early.
pub enum Cut {
    Depth,
    Cost,
    Memory,
    Overflow(Fault),
}

/// How the states to replay were obtained.
#[derive(Clone, Copy, PartialEq)]
pub enum Given {
    /// They are the states themselves.
    Real,
    /// They are as a search stores them: representatives, in a symmetric space.
    Stored,
}

impl<T: Eq + std::fmt::Debug, A, C: Cost> Path<T, A, C> {
    /// The path through `states`, by the cheapest move at each step.
    ///
    /// It fails if a step is no move of the space, if the cost overflows or if `states` is empty.
    pub fn replay<S>(space: &S, states: Vec<T>) -> Result<Self, Error>
    where
        S: StateSpace<State = T, Action = A, Cost = C>,
    {
        whole(replay_within(space, states, Given::Real, (usize::MAX, None))?)
    }
}

/// The path through stored `states`, from the one of `starts` that the first stands for.
pub fn replay_whole<S: StateSpace>(
    space: &S,
    starts: &[S::State],
    states: Vec<S::State>,
) -> Result<PathOf<S>, Error> {
    whole(replay_found(space, starts, states, (usize::MAX, None))?)
}

/// As [`replay_whole`], as far as the path keeps to limits on depth and cost.
#[inline]
pub fn replay_found<S: StateSpace>(
    space: &S,
    starts: &[S::State],
    mut states: Vec<S::State>,
    limits: (usize, Option<S::Cost>),
) -> Result<(PathOf<S>, Option<Cut>), Error> {
    if let Some(first) = states.first_mut()
        && let Some(start) = starts.iter().find(|start| stands_for(space, first, start))
    {
        first.clone_from(start);
    }
    replay_within(space, states, Given::Stored, limits)
}

fn whole<P>((path, cut): (P, Option<Cut>)) -> Result<P, Error> {
    match cut {
        Some(Cut::Overflow(error)) => Err(*error),
        Some(_) => Err(Error::Stopped { reason: StopReason::OutOfMemory, stats: Stats::default() }),
        None => Ok(path),
    }
}

fn replay_within<S: StateSpace>(
    space: &S,
    mut states: Vec<S::State>,
    given: Given,
    (max_depth, max_cost): (usize, Option<S::Cost>),
) -> Result<(PathOf<S>, Option<Cut>), Error> {
    let moves = states.len().checked_sub(1).ok_or(Error::EmptyPath)?;
    let (mut actions, mut cost) = (Vec::new(), S::Cost::ZERO);
    let mut cut = (moves > max_depth).then_some(Cut::Depth);
    if actions.try_reserve_exact(moves).is_err() {
        cut = Some(Cut::Memory);
    }
    for at in 0..moves.min(max_depth).min(actions.capacity()) {
        let (action, next, price) = cheapest_move(space, &states[at], &states[at + 1], given)?;
        match cost.checked_add(price) {
            Some(sum) if max_cost.is_none_or(|max| !sum.clearly_exceeds(max)) => cost = sum,
            _ => {
                cut = Some(
                    max_cost.map_or_else(|| Cut::Overflow(Error::overflow(&next)), |_| Cut::Cost),
                );
                break;
            }
        }
        states[at + 1] = next;
        actions.push(action);
    }
    states.truncate(actions.len() + 1);
    Ok((Path { states, actions, cost }, cut))
}

/// The cheapest of the moves from `from` to `to`, and the first of equals, with the state that the
/// space gave for it.
#[inline]
#[allow(clippy::type_complexity)]
pub fn cheapest_move<S: StateSpace>(
    space: &S,
    from: &S::State,
    to: &S::State,
    given: Given,
) -> Result<(S::Action, S::State, S::Cost), Error> {
    let mut best: Option<(S::Action, S::State, S::Cost)> = None;
    for_each_lent(space, from, |action, next, cost| {
        let arrives = match S::IS_SYMMETRIC && given == Given::Stored {
            true => stands_for(space, to, &next),
            false => *next == *to,
        };
        if arrives && best.as_ref().is_none_or(|(_, _, least)| cost < *least) {
            best = Some((action, next.into_owned(), cost));
        }
    })?;
    best.ok_or_else(|| Error::FalseMove {
        from: name(from),
        to: name(to),
        used_predecessors: false,
    })
}

#[inline]
fn stands_for<S: StateSpace>(space: &S, stored: &S::State, real: &S::State) -> bool {
    *representative(space, Cow::Borrowed(real)) == *stored
}
