//! A space with some states taken out.

use crate::vocabulary::heuristic::Lifted;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::{Heuristic, Informed, Moves, Reversible, StateSpace};

/// A space without the states that a predicate bans. It keeps predecessors, heuristics and index.
///
/// ```
/// use search_core::{Banned, Bfs, space_from_fn};
///
/// let hops = space_from_fn(|&n: &u32, out| {
///     out.push((), n + 1);
///     out.push((), n + 2);
/// });
/// let path = Bfs::new().path(&Banned::new(&hops, |&n| n == 2), 0, 4)?.expect("a way round");
/// assert_eq!(path.states(), [0, 1, 3, 4]);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Banned<S, F> {
    space: S,
    is_banned: F,
}

impl<S: StateSpace, F: Fn(&S::State) -> bool> Banned<S, F> {
    /// `space` without the states for which `is_banned` holds.
    pub fn new(space: S, is_banned: F) -> Self {
        Self { space, is_banned }
    }

    #[inline(always)]
    fn filter(&self, out: &mut impl Moves<Self>) -> impl Moves<S> {
        out.adapt_cow::<S>(
            #[inline(always)]
            |out, action, next, cost| {
                if !(self.is_banned)(&next) {
                    out.push_cow(action, next, cost);
                }
            },
        )
    }
}

impl<S: StateSpace, F: Fn(&S::State) -> bool> StateSpace for Banned<S, F> {
    type State = S::State;
    type Action = S::Action;
    type Cost = S::Cost;

    #[inline]
    fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        self.space.successors(state, &mut self.filter(out));
    }

    fn allows(&self, state: &S::State) -> bool {
        !(self.is_banned)(state) && self.space.allows(state)
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<S::State>> {
        self.space.state_index()
    }

    #[inline]
    fn prefetch(&self, state: &Self::State) {
        self.space.prefetch(state);
    }

    fn is_undirected(&self) -> bool {
        self.space.is_undirected()
    }
}

impl<S: Reversible, F: Fn(&S::State) -> bool> Reversible for Banned<S, F> {
    #[inline]
    fn predecessors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        self.space.predecessors(state, &mut self.filter(out));
    }
}

impl<S: Informed, F: Fn(&S::State) -> bool> Informed for Banned<S, F> {
    fn heuristic(&self, target: &S::State) -> impl Heuristic<Self> {
        Lifted::new(self.space.heuristic(target))
    }

    fn heuristic_from(&self, start: &S::State) -> impl Heuristic<Self> {
        Lifted::new(self.space.heuristic_from(start))
    }
}
