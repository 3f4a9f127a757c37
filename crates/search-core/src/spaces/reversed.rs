//! A space with every move turned round.

use super::{keep_states_of, keep_symmetry_of};
use crate::vocabulary::space::{Heuristic, Informed, Moves, Reversible, StateSpace};

/// A space with every move turned round. It keeps heuristics and index; its moves have no names.
///
/// ```
/// use search_core::{Bfs, Reversed, space_from_fn};
///
/// let counting = space_from_fn(|&n: &i32, out| out.push((), n + 1))
///     .with_predecessors(|&n, out| out.push((), n - 1));
/// let path = Bfs::new().path(&Reversed::new(&counting), 3, 1)?.expect("it counts down");
/// assert_eq!(path.states(), [3, 2, 1]);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Reversed<S>(S);

impl<S: Reversible> Reversed<S> {
    /// `space`, backward.
    pub fn new(space: S) -> Self {
        Self(space)
    }

    #[inline(always)]
    fn unnamed(out: &mut impl Moves<Self>) -> impl Moves<S> {
        out.adapt_cow::<S>(
            #[inline(always)]
            |out, _, next, cost| out.push_cow((), next, cost),
        )
    }
}

impl<S: Reversible> StateSpace for Reversed<S> {
    type State = S::State;
    type Action = ();
    type Cost = S::Cost;

    #[inline(always)]
    fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        self.0.predecessors(state, &mut Self::unnamed(out));
    }

    keep_states_of!(self => self.0);
    keep_symmetry_of!(self => self.0, S);

    /// The inner space loads its successors, which need not be its predecessors.
    #[inline]
    fn prefetch(&self, state: &S::State) {
        if self.0.is_undirected() {
            self.0.prefetch(state);
        }
    }

    fn is_undirected(&self) -> bool {
        self.0.is_undirected()
    }
}

impl<S: Reversible> Reversible for Reversed<S> {
    #[inline(always)]
    fn predecessors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        self.0.successors(state, &mut Self::unnamed(out));
    }
}

impl<S: Reversible + Informed> Informed for Reversed<S> {
    fn heuristic(&self, target: &S::State) -> impl Heuristic<Self> {
        Unnamed(self.0.heuristic_from(target))
    }

    fn heuristic_from(&self, start: &S::State) -> impl Heuristic<Self> {
        Unnamed(self.0.heuristic(start))
    }
}

/// The inner space's heuristic without its incremental update, which needs the actions.
struct Unnamed<H>(H);

impl<S: Reversible, H: Heuristic<S>> Heuristic<Reversed<S>> for Unnamed<H> {
    #[inline]
    fn estimate(&self, state: &S::State) -> S::Cost {
        self.0.estimate(state)
    }

    fn is_consistent(&self) -> bool {
        self.0.is_consistent()
    }
}
