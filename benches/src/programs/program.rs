//! A puzzle's rules, written once for us and for the peer.

use std::fmt::Debug;
use std::hash::Hash;

use search_core::{Moves, StateSpace};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// One instance of a puzzle. It is solved by BFS unless a constant says otherwise.
pub trait Program: Sized + Sync + 'static {
    type State: Clone + Eq + Hash + Debug + Send + Sync + Serialize + DeserializeOwned;
    type Action: Copy + PartialEq;

    /// Whether moves differ in cost, which takes Dijkstra.
    const HAS_COSTS: bool = false;
    /// Whether there is an `estimate`, which takes A*.
    const HAS_ESTIMATE: bool = false;
    const HAS_DEAD_ENDS: bool = false;
    const HAS_SYMMETRY: bool = false;
    /// Whether states own memory, so that packing applies.
    const IS_ON_HEAP: bool = true;

    /// The instance, its start and its least cost, which is known from elsewhere.
    fn instance(is_small: bool) -> (Self, Self::State, u32);

    fn is_goal(&self, state: &Self::State) -> bool;

    /// Gives each action that can be taken in `state`, with its cost.
    fn actions(&self, state: &Self::State, each: impl FnMut(Self::Action, u32));

    fn apply(&self, state: &mut Self::State, action: Self::Action);

    /// Makes `state` equal to `before` again, after `action`.
    fn undo(&self, state: &mut Self::State, before: &Self::State, _action: Self::Action) {
        state.clone_from(before);
    }

    /// Whether the rules allow the state that an action has made.
    fn is_legal(&self, _state: &Self::State) -> bool {
        true
    }

    fn estimate(&self, _state: &Self::State) -> u32 {
        0
    }

    /// Whether `action` has made a state from which no goal can be reached.
    fn is_dead_end(&self, _state: &Self::State, _action: Self::Action) -> bool {
        false
    }

    fn make_canonical(&self, _state: &mut Self::State) {}
}

/// The successors as people first write them: clone the state, and change the clone. Dead ends are
/// left out if `prunes`.
#[inline]
pub fn cloned<P: Program>(
    program: &P,
    state: &P::State,
    prunes: bool,
    mut each: impl FnMut(P::Action, P::State, u32),
) {
    program.actions(state, |action, cost| {
        let mut next = state.clone();
        program.apply(&mut next, action);
        if program.is_legal(&next) && !(prunes && program.is_dead_end(&next, action)) {
            each(action, next, cost);
        }
    });
}

/// The same successors, from one working copy.
#[inline]
pub fn lent<P: Program>(
    program: &P,
    state: &P::State,
    prunes: bool,
    mut each: impl FnMut(P::Action, &P::State, u32),
) {
    let mut next = state.clone();
    program.actions(state, |action, cost| {
        program.apply(&mut next, action);
        if program.is_legal(&next) && !(prunes && program.is_dead_end(&next, action)) {
            each(action, &next, cost);
        }
        program.undo(&mut next, state, action);
    });
}

pub struct Cloned<'a, P> {
    pub program: &'a P,
    pub prunes: bool,
}

impl<P: Program> StateSpace for Cloned<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = u32;

    fn successors(&self, state: &P::State, out: &mut impl Moves<Self>) {
        cloned(self.program, state, self.prunes, |action, next, cost| {
            out.push_weighted(action, next, cost)
        });
    }
}

pub struct Lent<'a, P> {
    pub program: &'a P,
    pub prunes: bool,
}

impl<P: Program> StateSpace for Lent<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = u32;

    fn successors(&self, state: &P::State, out: &mut impl Moves<Self>) {
        lent(self.program, state, self.prunes, |action, next, cost| {
            out.push_weighted_ref(action, next, cost);
        });
    }
}

/// The cost of `actions` from `start`.
///
/// # Panics
///
/// If one of them is not a legal move, or they do not end at a goal.
pub fn replay<P: Program>(program: &P, start: &P::State, actions: &[P::Action]) -> u32 {
    let (mut state, mut total) = (start.clone(), 0);
    for &taken in actions {
        let mut found = None;
        cloned(program, &state, false, |action, next, cost| {
            if action == taken {
                found = Some((next, cost));
            }
        });
        let (next, cost) = found.expect("a legal move");
        (state, total) = (next, total + cost);
    }
    assert!(program.is_goal(&state), "the path ends at {state:?}");
    total
}
