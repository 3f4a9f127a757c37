//! A space and a goal, seen through packed states. The rest of the crate is not generic, so it is
//! compiled once.

use std::fmt::Debug;

use search_core::{Cost, Path, StateSpace, for_each_successor};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::halt::Result;
use crate::packed::{Outbox, Packed};

/// What the workers search.
pub struct Problem<'a> {
    pub space: &'a dyn PackedSpace,
    /// Sorted, without repeats.
    pub starts: Vec<Packed>,
    pub is_undirected: bool,
    /// `None` in a census.
    pub goal: Option<Goal<'a>>,
}

impl Problem<'_> {
    /// Only a census of an undirected space can do without its older layers.
    pub fn keeps_all_layers(&self) -> bool {
        !self.is_undirected || self.goal.is_some()
    }
}

pub enum Goal<'a> {
    /// Sorted, without repeats.
    Targets(Vec<Packed>),
    Predicate(&'a (dyn Fn(&Packed) -> Result<bool> + Sync)),
}

impl Goal<'_> {
    pub fn targets(&self) -> &[Packed] {
        match self {
            Self::Targets(targets) => targets,
            Self::Predicate(_) => &[],
        }
    }

    pub fn is_reached(&self, state: &Packed) -> Result<bool> {
        match self {
            Self::Targets(targets) => Ok(targets.binary_search(state).is_ok()),
            Self::Predicate(is_goal) => is_goal(state),
        }
    }
}

/// The moves of a space, between packed representatives.
pub trait PackedSpace: Sync {
    fn is_symmetric(&self) -> bool;

    /// Puts the successors of `state` into `outbox`, and returns how many there were.
    fn expand(&self, state: &Packed, outbox: &mut Outbox) -> Result<u64>;

    /// The successors of `state`, each checked by [`pack_checked`].
    fn checked_successors(&self, state: &Packed) -> Result<Vec<Packed>>;

    fn has_move(&self, from: &Packed, to: &Packed) -> Result<bool>;
}

impl<S: StateSpace<State: Serialize + DeserializeOwned> + Sync> PackedSpace for S {
    fn is_symmetric(&self) -> bool {
        S::IS_SYMMETRIC
    }

    fn expand(&self, state: &Packed, outbox: &mut Outbox) -> Result<u64> {
        let mut generated = 0;
        for_each_packed(
            self,
            state,
            #[inline(always)]
            |next| {
                generated += 1;
                outbox.push(next);
            },
        )?;
        Ok(generated)
    }

    fn checked_successors(&self, state: &Packed) -> Result<Vec<Packed>> {
        let mut successors = Vec::new();
        for_each_successor(self, &unpack(state)?, |_, next, _| successors.push(next))?;
        pack_all(self, &successors)
    }

    fn has_move(&self, from: &Packed, to: &Packed) -> Result<bool> {
        let mut has_move = false;
        for_each_packed(self, from, |next| has_move |= next == to)?;
        Ok(has_move)
    }
}

#[inline(always)]
fn for_each_packed<S: StateSpace<State: Serialize + DeserializeOwned>>(
    space: &S,
    state: &Packed,
    mut visit: impl FnMut(&Packed),
) -> Result<()> {
    let (mut packed, mut failure) = (Packed::default(), None);
    for_each_successor(
        space,
        &unpack(state)?,
        #[inline(always)]
        |_, mut next, _| {
            space.make_representative(&mut next);
            match packed.pack(&next) {
                Ok(()) => visit(&packed),
                Err(error) => failure = Some(unpackable(&next, error)),
            }
        },
    )?;
    failure.map_or(Ok(()), |error| Err((*error).into()))
}

/// The path from one of `starts` through the states of `packed`. Those are representatives, so
/// each step takes the cheapest real move into the next one's class.
pub fn replay<S: StateSpace<State: Serialize + DeserializeOwned>>(
    space: &S,
    starts: Vec<S::State>,
    packed: &[Packed],
) -> Result<Path<S::State, S::Action, S::Cost>> {
    let mut states = Vec::new();
    let mut choices = Vec::from_iter(starts.into_iter().map(|start| (start, S::Cost::ZERO)));
    for wanted in packed {
        let mut best = None;
        for (state, cost) in choices.drain(..) {
            if pack_checked(space, &state)? == *wanted
                && best.as_ref().is_none_or(|&(_, least)| cost < least)
            {
                best = Some((state, cost));
            }
        }
        // With no such move, the replay below fails and names the step.
        let state = best.map_or_else(|| unpack(wanted), |(state, _)| Ok(state))?;
        if states.len() + 1 < packed.len() {
            for_each_successor(space, &state, |_, next, cost| choices.push((next, cost)))?;
        }
        states.push(state);
    }
    Ok(Path::replay(space, states)?)
}

/// The representatives of `states`, checked, sorted and without repeats.
pub fn pack_all<S: StateSpace<State: Serialize + DeserializeOwned>>(
    space: &S,
    states: &[S::State],
) -> Result<Vec<Packed>> {
    let packed = states.iter().map(|state| pack_checked(space, state));
    let mut packed = packed.collect::<Result<Vec<_>>>()?;
    packed.sort_unstable();
    packed.dedup();
    Ok(packed)
}

/// The representative of `state`, packed. It fails unless that unpacks to an equal state, which
/// packs to the same bytes again.
pub fn pack_checked<S: StateSpace<State: Serialize + DeserializeOwned>>(
    space: &S,
    state: &S::State,
) -> Result<Packed> {
    let mut state = state.clone();
    space.make_representative(&mut state);
    let fail = |reason: &dyn std::fmt::Display| *unpackable(&state, reason);
    let (mut packed, mut again) = (Packed::default(), Packed::default());
    packed.pack(&state).map_err(|error| fail(&error))?;
    let copy: S::State = packed.unpack().map_err(|error| fail(&error))?;
    if copy != state {
        return Err(fail(&"it unpacks as another state; is a field skipped?").into());
    }
    again.pack(&copy).map_err(|error| fail(&error))?;
    if again != packed {
        return Err(fail(&"equal states pack to different bytes; is a hash table in it?").into());
    }
    Ok(packed)
}

#[inline(always)]
pub fn unpack<T: DeserializeOwned>(state: &Packed) -> Result<T> {
    state.unpack().map_err(|error| (*unpackable(state, error)).into())
}

#[cold]
#[inline(never)]
fn unpackable(state: &dyn Debug, reason: impl ToString) -> Box<Error> {
    let state = format!("{state:?}").chars().take(300).collect();
    Box::new(Error::Packing { state, reason: reason.to_string() })
}
