//! A path, and its rebuilding from states alone.

use super::cost::Cost;
use super::error::{Error, name};
use super::space::StateSpace;
use super::stats::{Stats, StopReason};
use super::visit::for_each_successor;

/// A sequence of states joined by moves of a space.
///
/// `T` is the state, `A` the action and `C` the cost.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path<T, A, C> {
    states: Vec<T>,
    actions: Vec<A>,
    cost: C,
}

impl<T, A, C> Path<T, A, C> {
    /// The states, both ends included.
    pub fn states(&self) -> &[T] {
        &self.states
    }

    /// The actions; one fewer than the states.
    pub fn actions(&self) -> &[A] {
        &self.actions
    }

    /// The sum of the moves' costs.
    pub fn cost(&self) -> C
    where
        C: Copy,
    {
        self.cost
    }

    /// The number of moves.
    pub fn moves(&self) -> usize {
        self.actions.len()
    }

    /// The first state.
    pub fn start(&self) -> &T {
        &self.states[0]
    }

    /// The last state.
    pub fn end(&self) -> &T {
        &self.states[self.actions.len()]
    }

    /// The states, the actions and the cost.
    pub fn into_parts(self) -> (Vec<T>, Vec<A>, C) {
        (self.states, self.actions, self.cost)
    }

    /// The same path with its states and actions converted.
    pub fn map<U, B>(self, state: impl FnMut(T) -> U, action: impl FnMut(A) -> B) -> Path<U, B, C> {
        Path {
            states: self.states.into_iter().map(state).collect(),
            actions: self.actions.into_iter().map(action).collect(),
            cost: self.cost,
        }
    }
}

impl<T: Eq + std::fmt::Debug, A, C: Cost> Path<T, A, C> {
    /// The path through `states`, by the cheapest move at each step.
    ///
    /// It fails if a step is no move of the space, if the cost overflows or if `states` is empty.
    pub fn replay<S>(space: &S, states: Vec<T>) -> Result<Self, Error>
    where
        S: StateSpace<State = T, Action = A, Cost = C>,
    {
        match Self::replay_within(space, states, usize::MAX, None)? {
            (_, Some(Cut::Overflow(error))) => Err(error),
            (_, Some(Cut::Memory)) => {
                Err(Error::Stopped { reason: StopReason::OutOfMemory, stats: Stats::default() })
            }
            (path, _) => Ok(path),
        }
    }

    /// The longest start of that path that keeps to the limits, and what cut it short.
    #[inline]
    pub(crate) fn replay_within<S>(
        space: &S,
        mut states: Vec<T>,
        max_depth: usize,
        max_cost: Option<C>,
    ) -> Result<(Self, Option<Cut>), Error>
    where
        S: StateSpace<State = T, Action = A, Cost = C>,
    {
        let moves = states.len().checked_sub(1).ok_or(Error::EmptyPath)?;
        let (mut actions, mut cost) = (Vec::new(), C::ZERO);
        if actions.try_reserve_exact(moves).is_err() {
            states.truncate(1);
            return Ok((Self { states, actions, cost }, Some(Cut::Memory)));
        }
        let mut cut = (moves > max_depth).then_some(Cut::Depth);
        for step in states.windows(2).take(max_depth) {
            let (action, price) = cheapest_move(space, &step[0], &step[1])?;
            match (cost.checked_add(price), max_cost) {
                (Some(sum), _) if max_cost.is_none_or(|max| sum <= max) => cost = sum,
                (_, Some(_)) => {
                    cut = Some(Cut::Cost);
                    break;
                }
                (_, None) => {
                    cut = Some(Cut::Overflow(*Error::overflow(&step[1])));
                    break;
                }
            }
            actions.push(action);
        }
        states.truncate(actions.len() + 1);
        Ok((Self { states, actions, cost }, cut))
    }
}

pub enum Cut {
    Depth,
    Cost,
    Memory,
    Overflow(Error),
}

/// The cheapest of the parallel moves between two states; the first of equals.
#[inline]
pub fn cheapest_move<S: StateSpace>(
    space: &S,
    from: &S::State,
    to: &S::State,
) -> Result<(S::Action, S::Cost), Error> {
    let mut best: Option<(S::Action, S::Cost)> = None;
    for_each_successor(space, from, |action, next, cost| {
        if next == *to && best.as_ref().is_none_or(|(_, least)| cost < *least) {
            best = Some((action, cost));
        }
    })?;
    best.ok_or_else(|| Error::FalseMove { from: name(from), to: name(to) })
}
