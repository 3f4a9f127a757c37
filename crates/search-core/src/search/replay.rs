//! Turning the states that a search stored into a path of real moves.
//!
//! Nodes hold no actions. Replay asks the space for each move again, and goes on from the successor
//! that the space gave. So each action leads to the next state even where `Eq` or a symmetry counts
//! different states as one.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::registry::layout::Codec;
use crate::registry::node::Id;
use crate::registry::table::Registry;
use crate::vocabulary::HASHER;
use crate::vocabulary::cost::{Cost, Sum};
use crate::vocabulary::error::{Error, Fault, Interrupt, name};
use crate::vocabulary::limits::Limits;
use crate::vocabulary::objective::Objective;
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::path::Path;
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::{Stats, StopReason};
use crate::vocabulary::visit::{for_each_lent, representative};

type PathOf<S> = Path<<S as StateSpace>::State, <S as StateSpace>::Action, <S as StateSpace>::Cost>;

/// An action, the state that it gives, and its cost.
pub type MoveOf<S> = (<S as StateSpace>::Action, <S as StateSpace>::State, <S as StateSpace>::Cost);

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
        Replay { given: Given::Real, ..Replay::new(space, &[]) }.whole(states)
    }

    /// As [`replay`](Self::replay), with `None` if the path costs more than
    /// [`Query::max_cost`](crate::Query::max_cost) would allow.
    pub fn replay_within<S>(space: &S, states: Vec<T>, max_cost: C) -> Result<Option<Self>, Error>
    where
        S: StateSpace<State = T, Action = A, Cost = C>,
    {
        match (Replay { given: Given::Real, max_cost: Some(max_cost), ..Replay::new(space, &[]) })
            .whole(states)
        {
            Err(Error::Stopped { reason: StopReason::Cost, .. }) => Ok(None),
            other => other.map(Some),
        }
    }
}

/// How to replay a search's paths.
pub struct Replay<'a, S: StateSpace> {
    pub space: &'a S,
    /// A path begins at the one of these that its first state stands for.
    starts: &'a [S::State],
    given: Given,
    pub objective: Objective,
    max_depth: usize,
    max_cost: Option<S::Cost>,
}

/// What a loop says of its path's cost, for replay to confirm.
#[derive(Clone, Copy)]
pub enum Claim<C> {
    Exactly(C),
    /// A better way to one of its states may have turned up since.
    OrBetter(C),
    Unknown,
}

pub struct Replayed<S: StateSpace> {
    pub path: PathOf<S>,
    pub sum: Sum<S::Cost>,
    /// Why the path ends early, if it does: a limit, or an overflow.
    pub cut: Option<Interrupt>,
}

impl<'a, S: StateSpace> Replay<'a, S> {
    /// By the cheapest moves, with no limits.
    #[inline]
    pub fn new(space: &'a S, starts: &'a [S::State]) -> Self {
        Self {
            space,
            starts,
            given: Given::Stored,
            objective: Objective::Minimize,
            max_depth: usize::MAX,
            max_cost: None,
        }
    }

    #[inline]
    pub fn of<G, H, O: AnyOptions<S::State, S::Cost>>(
        space: &'a S,
        problem: &'a ProblemOf<S, G, H, O>,
        limits: &Limits,
    ) -> Self {
        Self {
            objective: O::OBJECTIVE,
            max_depth: limits.depth,
            max_cost: problem.max_cost,
            ..Self::new(space, &problem.starts)
        }
    }

    /// Fails unless a replayed path costs what the search found.
    pub fn confirm(&self, path: &PathOf<S>, claim: Claim<S::Cost>) -> Result<(), Fault> {
        let (Claim::Exactly(found) | Claim::OrBetter(found)) = claim else { return Ok(()) };
        let differs = path.cost.clearly_exceeds(found) || found.clearly_exceeds(path.cost);
        if differs
            && (matches!(claim, Claim::Exactly(_)) || self.objective.is_better(found, path.cost))
        {
            return Err(Error::mispriced_path(path.end(), &found, &path.cost));
        }
        Ok(())
    }

    pub fn whole(&self, states: Vec<S::State>) -> Result<PathOf<S>, Error> {
        let Replayed { path, cut, .. } = self.run(states)?;
        cut.map_or(Ok(path), |cut| Err(cut.into_error(Stats::default())))
    }

    /// The path through `states`, as far as it keeps to the limits.
    #[inline]
    pub fn run(&self, states: Vec<S::State>) -> Result<Replayed<S>, Error> {
        self.run_by(states, |_, from, to| {
            best_move(self.space, from, to, self.given, self.objective)
        })
    }

    /// As `run`, by the move that `choose` gives for each step.
    #[inline]
    pub fn run_by(
        &self,
        mut states: Vec<S::State>,
        mut choose: impl FnMut(usize, &S::State, &S::State) -> Result<MoveOf<S>, Error>,
    ) -> Result<Replayed<S>, Error> {
        let moves = states.len().checked_sub(1).ok_or(Error::EmptyPath)?;
        if let Some(start) =
            self.starts.iter().find(|start| stands_for(self.space, &states[0], start))
        {
            states[0].clone_from(start);
        }
        let (mut actions, mut sum) = (Vec::new(), Sum::exactly(S::Cost::ZERO));
        let mut cut = (moves > self.max_depth).then_some(StopReason::Depth.into());
        if actions.try_reserve_exact(moves).is_err() {
            cut = Some(StopReason::OutOfMemory.into());
        }
        for at in 0..moves.min(self.max_depth).min(actions.capacity()) {
            let (action, next, price) = choose(at, &states[at], &states[at + 1])?;
            match price.add_to(sum) {
                Some(more) if self.max_cost.is_none_or(|max| !more.exceeds(Sum::exactly(max))) => {
                    sum = more
                }
                _ => {
                    cut = Some(self.max_cost.map_or_else(
                        || Error::overflow(&next).into(),
                        |_| StopReason::Cost.into(),
                    ));
                    break;
                }
            }
            states[at + 1] = next;
            actions.push(action);
        }
        states.truncate(actions.len() + 1);
        Ok(Replayed { path: Path { states, actions, cost: sum.value }, sum, cut })
    }
}

/// The cheapest of the moves from `from` to `to`, and the first of equals, with the state that the
/// space gave for it.
#[inline]
pub fn cheapest_move<S: StateSpace>(
    space: &S,
    from: &S::State,
    to: &S::State,
    given: Given,
) -> Result<MoveOf<S>, Error> {
    best_move(space, from, to, given, Objective::Minimize)
}

#[inline]
fn best_move<S: StateSpace>(
    space: &S,
    from: &S::State,
    to: &S::State,
    given: Given,
    objective: Objective,
) -> Result<MoveOf<S>, Error> {
    let mut best: Option<MoveOf<S>> = None;
    for_each_lent(space, from, |action, next, cost| {
        let arrives = match S::IS_SYMMETRIC && given == Given::Stored {
            true => stands_for(space, to, &next),
            false => *next == *to,
        };
        if arrives && best.as_ref().is_none_or(|best| objective.is_better(cost, best.2)) {
            best = Some((action, next.into_owned(), cost));
        }
    })?;
    best.ok_or_else(|| *Error::false_move(from, to))
}

/// Checks the moves between `ids`, of a search that went backward, against `successors`. Unless the
/// costs of the nodes are exact, a move may be cheaper than they show.
pub fn check_prices<S: StateSpace, L: Codec<S::State>>(
    space: &S,
    registry: &Registry<S::State, S::Cost, true, L>,
    ids: impl Iterator<Item = Id> + Clone,
    are_exact: bool,
) -> Result<(), Fault> {
    for (near, far) in ids.clone().zip(ids.skip(1)) {
        let (from, to) = (registry.view(near)?, registry.view(far)?);
        let (_, _, cost) =
            cheapest_move(space, &from, &to, Given::Stored).map_err(Error::after_predecessors)?;
        let (priced, real) = (registry.node(near).data, registry.node(far).data.checked_add(cost));
        if real.is_none_or(|real| {
            real.clearly_exceeds(priced) || are_exact && priced.clearly_exceeds(real)
        }) {
            return Err(Error::MispricedMove { from: name(&from), to: name(&to) }.into());
        }
    }
    Ok(())
}

/// Fails if a path that maximises gains on its way back to one of its states. Under dominance it may
/// also return by free moves.
pub fn check_no_cycle<S: StateSpace>(space: &S, states: &[S::State]) -> Result<(), Fault> {
    let mut seen = HashMap::with_hasher(HASHER);
    for (at, state) in states.iter().enumerate() {
        let Some(earlier) = seen.insert(state, at) else { continue };
        for step in states[earlier..=at].windows(2) {
            let (.., gain) =
                best_move(space, &step[0], &step[1], Given::Stored, Objective::Maximize)?;
            if gain > S::Cost::ZERO {
                return Err(Error::gaining_cycle(state));
            }
        }
    }
    Ok(())
}

#[inline]
fn stands_for<S: StateSpace>(space: &S, stored: &S::State, real: &S::State) -> bool {
    *representative(space, Cow::Borrowed(real)) == *stored
}
