//! The kinds of goal that a query can have.

use std::collections::HashSet;
use std::hash::Hash;

use smallvec::SmallVec;

use super::HASHER;
use super::space::StateSpace;
use crate::tuning::SCANNED_TARGETS;

/// The goal of a [`Query`](crate::Query) that names its targets.
#[derive(Clone, Copy, Debug)]
pub struct Targets;

/// The goal of a query that has only starts so far.
#[derive(Clone, Copy, Debug)]
pub struct NoGoal;

/// What a query looks for: [`Targets`], or a predicate `Fn(&State) -> bool`.
/// It serves as a bound in generic code, and cannot be implemented elsewhere.
#[diagnostic::on_unimplemented(
    message = "this query has no goal for states of type `{T}`",
    note = "add `.target(state)`, `.targets(states)` or `.goal(|state| ..)`"
)]
pub trait Goal<T> {
    #[doc(hidden)]
    const IS_LISTED: bool;

    #[doc(hidden)]
    fn is_reached(&self, targets: &TargetList<T>, state: &T) -> bool;
}

impl<T: Eq + Hash> Goal<T> for Targets {
    const IS_LISTED: bool = true;

    #[inline(always)]
    fn is_reached(&self, targets: &TargetList<T>, state: &T) -> bool {
        match &targets.only {
            Some(target) => target == state,
            None => targets.has_among_many(state),
        }
    }
}

impl<T, F: Fn(&T) -> bool> Goal<T> for F {
    const IS_LISTED: bool = false;

    #[inline(always)]
    fn is_reached(&self, _targets: &TargetList<T>, state: &T) -> bool {
        self(state)
    }
}

/// A goal that names its states, so that a search can go backward from them: [`Targets`].
#[diagnostic::on_unimplemented(
    message = "a bidirectional engine needs the targets named, but this query has none",
    label = "a `.goal(..)` predicate gives no state to search backward from",
    note = "use `.target(state)` or `.targets(states)`, or a one-way engine such as `Bfs` or `AStar`"
)]
pub trait NamedTargets {}

impl NamedTargets for Targets {}

/// A query's starts. One, the usual case, needs no allocation.
pub type Starts<T> = SmallVec<[T; 1]>;

/// A query's targets, in the form that is quickest to test.
#[derive(Clone, Debug)]
pub struct TargetList<T> {
    only: Option<T>,
    many: Vec<T>,
    set: Option<HashSet<T, ahash::RandomState>>,
}

impl<T> TargetList<T> {
    #[inline]
    pub(crate) fn new(targets: impl IntoIterator<Item = T>) -> Self {
        let mut targets = targets.into_iter();
        match (targets.next(), targets.next()) {
            (Some(first), Some(second)) => Self {
                only: None,
                many: [first, second].into_iter().chain(targets).collect(),
                set: None,
            },
            (only, _) => Self { only, many: Vec::new(), set: None },
        }
    }

    #[inline(always)]
    pub(crate) fn only(&self) -> Option<&T> {
        self.only.as_ref()
    }

    pub(crate) fn as_slice(&self) -> &[T] {
        if self.only.is_some() { self.only.as_slice() } else { &self.many }
    }

    /// Drops the targets that the space bans, puts representatives in place of the rest, and hashes a list too long to scan.
    #[inline]
    pub(crate) fn prepare<S: StateSpace<State = T>>(&mut self, space: &S) {
        self.only.take_if(|target| !space.allows(target));
        self.many.retain(|target| space.allows(target));
        if S::IS_SYMMETRIC {
            let targets = self.only.iter_mut().chain(&mut self.many);
            targets.for_each(|target| space.make_representative(target));
        }
        if self.many.len() > SCANNED_TARGETS {
            self.set = Some(hashed::<S>(&self.many));
        }
    }

    fn has_among_many(&self, state: &T) -> bool
    where
        T: Eq + Hash,
    {
        self.set.as_ref().map_or_else(|| self.many.contains(state), |set| set.contains(state))
    }
}

fn hashed<S: StateSpace>(states: &[S::State]) -> HashSet<S::State, ahash::RandomState> {
    let mut set = HashSet::with_hasher(HASHER);
    set.extend(states.iter().cloned());
    set
}
