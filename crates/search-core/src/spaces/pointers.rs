//! A pointer to a space is a space.

use std::rc::Rc;
use std::sync::Arc;

use super::{keep_states_of, keep_symmetry_of};
use crate::vocabulary::heuristic::Lifted;
use crate::vocabulary::space::{Heuristic, Informed, Moves, Reversible, StateSpace};

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<S: StateSpace + ?Sized> StateSpace for $pointer {
            type State = S::State;
            type Action = S::Action;
            type Cost = S::Cost;

            #[inline(always)]
            fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
                S::successors(self, state, &mut out.forward());
            }

            keep_states_of!(self => **self);
            keep_symmetry_of!(self => **self, S);

            #[inline]
            fn history_after(&self, history: u32, action: &S::Action) -> Option<u32> {
                S::history_after(self, history, action)
            }

            #[inline]
            fn prefetch(&self, state: &Self::State) {
                S::prefetch(self, state);
            }

            fn is_undirected(&self) -> bool {
                S::is_undirected(self)
            }
        }

        impl<S: Reversible + ?Sized> Reversible for $pointer {
            #[inline(always)]
            fn predecessors(&self, state: &S::State, out: &mut impl Moves<Self>) {
                S::predecessors(self, state, &mut out.forward());
            }
        }

        impl<S: Informed + ?Sized> Informed for $pointer {
            fn heuristic(&self, target: &S::State) -> impl Heuristic<Self> {
                Lifted::new(S::heuristic(self, target))
            }

            fn heuristic_from(&self, start: &S::State) -> impl Heuristic<Self> {
                Lifted::new(S::heuristic_from(self, start))
            }
        }
    )*};
}

pointers!(&S, Box<S>, Rc<S>, Arc<S>);
