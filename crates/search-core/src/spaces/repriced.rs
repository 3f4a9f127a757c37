//! A space with other costs.

use smallvec::SmallVec;

use super::keep_states_of;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::space::{Moves, Reversible, StateSpace};

/// A space whose moves have new costs, of any type. It keeps predecessors and index, and drops
/// the heuristics, which might now overestimate. It is never undirected, since an infinite price
/// can make a move one-way.
///
/// ```
/// use search_core::{Dijkstra, Repriced, space_from_fn};
///
/// let hops = space_from_fn(|&n: &u32, out| {
///     out.push("step", n + 1);
///     out.push("jump", n + 2);
/// });
/// let tiring = Repriced::new(&hops, |_from, &action, _to, _cost| if action == "jump" { 2.5 } else { 1.0 });
/// let path = Dijkstra::new().path(&tiring, 0, 2)?.expect("2 is ahead");
/// assert_eq!(path.actions(), ["step", "step"]);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Repriced<S, F> {
    space: S,
    price: F,
}

impl<S: StateSpace, C: Cost, F: Fn(&S::State, &S::Action, &S::State, S::Cost) -> C> Repriced<S, F> {
    /// `space` with each move costing `price(from, action, to, old_cost)`.
    pub fn new(space: S, price: F) -> Self {
        Self { space, price }
    }
}

impl<S, C, F> StateSpace for Repriced<S, F>
where
    S: StateSpace,
    C: Cost,
    F: Fn(&S::State, &S::Action, &S::State, S::Cost) -> C,
{
    type State = S::State;
    type Action = S::Action;
    type Cost = C;

    #[inline]
    fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        let mut repriced = out.adapt_cow::<S>(|out, action, next, cost| {
            let cost = (self.price)(state, &action, &next, cost);
            out.push_cow(action, next, cost);
        });
        self.space.successors(state, &mut repriced);
    }

    keep_states_of!(self => self.space);

    #[inline]
    fn prefetch(&self, state: &Self::State) {
        self.space.prefetch(state);
    }
}

impl<S, C, F> Reversible for Repriced<S, F>
where
    S: Reversible,
    C: Cost,
    F: Fn(&S::State, &S::Action, &S::State, S::Cost) -> C,
{
    /// The actions of predecessors mean nothing, so each move is priced by making it forward.
    fn predecessors(&self, state: &S::State, out: &mut impl Moves<Self>) {
        let mut earlier = SmallVec::<[S::State; 16]>::new();
        self.space
            .predecessors(state, &mut out.adapt::<S>(|_, _, previous, _| earlier.push(previous)));
        // Parallel moves come side by side as a rule, and one look forward finds them all.
        earlier.dedup();
        for previous in earlier {
            let mut arriving = out.adapt::<Self>(|out, action, next, cost| {
                if next == *state {
                    out.push_weighted(action, previous.clone(), cost);
                }
            });
            self.successors(&previous, &mut arriving);
        }
    }
}
