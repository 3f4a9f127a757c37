//! A space whose states fall into classes that are alike.

use super::keep_states_of;
use crate::vocabulary::space::{Moves, Reversible, StateSpace};

/// A space of which engines store one state for each class of states that are alike.
///
/// A path still begins at your start and is made of real moves. It ends in the target's class.
/// [`Distances`](crate::Distances) looks states up by class, and a [`census`](crate::census) and
/// [`Layers`](crate::Layers) count classes. `all_paths` and `k_paths` ignore the
/// symmetry. So does any wrapper around this one but a pointer or [`Reversed`](crate::Reversed), so
/// put it outermost.
///
/// The rules, which the [`Checker`](crate::Checker) tests:
///
/// - The canonical form is exact: the same for all members of a class, and one of them.
/// - A state reaches the same classes at the same costs as its canonical form.
/// - A goal predicate holds for all of a class or for none of it.
///
/// It is not [`Informed`](crate::Informed), because the inner space's heuristic aims at one member
/// of the target's class. Give the query a lower bound on the cost to the nearest member.
///
/// ```
/// use search_core::{Bfs, Query, Symmetric, space_from_fn};
///
/// // Four counters that are alike, each of which can be raised.
/// let counters = space_from_fn(|counts: &[u8; 4], out| {
///     for at in 0..4 {
///         let mut next = *counts;
///         next[at] += 1;
///         out.push(at, next);
///     }
/// });
/// let sorted = Symmetric::in_place(&counters, |counts: &mut [u8; 4]| counts.sort());
/// let outcome = Bfs::new().search(&sorted, Query::new([2, 0, 1, 0], [5; 4]))?;
/// assert_eq!(outcome.path().map(|path| (*path.start(), path.moves())), Some(([2, 0, 1, 0], 17)));
/// assert!(outcome.stats().stored < 800); // Without the symmetry it is over 5,000.
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Symmetric<S, F> {
    space: S,
    canonical: F,
}

impl<S: StateSpace, F: Fn(&S::State) -> S::State> Symmetric<S, F> {
    /// `space`, in which two states are alike if `canonical` gives the same state for both.
    ///
    /// **The space's move pruning and its heuristic are dropped.** Depth-first engines gain little
    /// from symmetry, so give them the space itself if it has `history_after`.
    pub fn new(space: S, canonical: F) -> Self {
        Self { space, canonical }
    }
}

impl<S: StateSpace, F: Fn(&mut S::State)> Symmetric<S, InPlace<F>> {
    /// As [`new`](Symmetric::new), for a form that is made in place, as by sorting. That spares a
    /// clone of each successor. It too drops the space's move pruning and heuristic.
    pub fn in_place(space: S, make_canonical: F) -> Self {
        Self { space, canonical: InPlace(make_canonical) }
    }
}

/// The canonical form of a space made by [`Symmetric::in_place`].
#[derive(Clone, Copy, Debug)]
pub struct InPlace<F>(F);

pub trait Canonical<T> {
    fn apply(&self, state: &mut T);
}

impl<T, F: Fn(&T) -> T> Canonical<T> for F {
    #[inline]
    fn apply(&self, state: &mut T) {
        *state = self(state);
    }
}

impl<T, F: Fn(&mut T)> Canonical<T> for InPlace<F> {
    #[inline]
    fn apply(&self, state: &mut T) {
        self.0(state);
    }
}

impl<S: StateSpace, F: Canonical<S::State>> StateSpace for Symmetric<S, F> {
    type State = S::State;
    type Action = S::Action;
    type Cost = S::Cost;

    // The moves stay real, so that a wrapper which knows nothing of the symmetry is still right.
    #[inline]
    fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        self.space.successors(state, &mut out.forward());
    }

    keep_states_of!(self => self.space);

    #[inline]
    fn prefetch(&self, state: &S::State) {
        self.space.prefetch(state);
    }

    fn is_undirected(&self) -> bool {
        self.space.is_undirected()
    }

    fn drops_history(&self, action: &S::Action) -> bool {
        self.space.history_after(0, action) != Some(0)
    }

    const IS_SYMMETRIC: bool = true;

    #[inline]
    fn make_representative(&self, state: &mut S::State) {
        self.canonical.apply(state);
    }
}

impl<S: Reversible, F: Canonical<S::State>> Reversible for Symmetric<S, F> {
    #[inline]
    fn predecessors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        self.space.predecessors(state, &mut out.forward());
    }
}

/// A space without its symmetry, for the analyses that tell the members of a class apart.
pub struct Unreduced<'a, S>(pub &'a S);

impl<S: StateSpace> StateSpace for Unreduced<'_, S> {
    type State = S::State;
    type Action = S::Action;
    type Cost = S::Cost;

    #[inline]
    fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        self.0.successors(state, &mut out.forward());
    }

    keep_states_of!(self => self.0);

    #[inline]
    fn prefetch(&self, state: &S::State) {
        self.0.prefetch(state);
    }
}
