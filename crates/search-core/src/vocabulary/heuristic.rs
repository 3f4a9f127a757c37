//! Heuristics made from closures and from other heuristics.

use std::marker::PhantomData;
use std::sync::Arc;

use super::cost::Cost;
use super::space::{Heuristic, StateSpace};

impl<S: StateSpace + ?Sized, F: Fn(&S::State) -> S::Cost> Heuristic<S> for F {
    #[inline]
    fn estimate(&self, state: &S::State) -> S::Cost {
        self(state)
    }
}

/// The heuristic that knows nothing.
#[derive(Clone, Copy, Debug)]
pub struct Zero;

impl<S: StateSpace + ?Sized> Heuristic<S> for Zero {
    #[inline]
    fn estimate(&self, _state: &S::State) -> S::Cost {
        S::Cost::ZERO
    }
}

/// Both methods of a wrapper that hands them to the heuristic inside it.
macro_rules! delegate_to {
    ($this:ident => $inner:expr) => {
        #[inline(always)]
        fn estimate(&$this, state: &S::State) -> S::Cost {
            $inner.estimate(state)
        }

        #[inline(always)]
        fn update(&$this, parent: &S::State, h: S::Cost, action: &S::Action, child: &S::State) -> S::Cost {
            $inner.update(parent, h, action, child)
        }
    };
}

impl<S: StateSpace + ?Sized, H: Heuristic<S> + ?Sized> Heuristic<S> for Arc<H> {
    delegate_to!(self => **self);
}

/// A borrowed heuristic. It keeps the incremental update, which a closure around it would lose.
#[derive(Debug)]
pub struct ByRef<'a, H: ?Sized>(pub &'a H);

impl<S: StateSpace + ?Sized, H: Heuristic<S> + ?Sized> Heuristic<S> for ByRef<'_, H> {
    delegate_to!(self => self.0);
}

/// The heuristic of an inner space, serving a wrapper with the same states, actions and costs.
///
/// A wrapper's [`Informed::heuristic`](crate::Informed::heuristic) returns
/// `Lifted::new(self.inner.heuristic(target))`.
#[derive(Debug)]
pub struct Lifted<Inner: ?Sized, H>(H, PhantomData<fn(&Inner)>);

impl<Inner: StateSpace + ?Sized, H: Heuristic<Inner>> Lifted<Inner, H> {
    /// Wraps `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self(heuristic, PhantomData)
    }
}

impl<S, Inner, H> Heuristic<S> for Lifted<Inner, H>
where
    S: StateSpace + ?Sized,
    Inner: StateSpace<State = S::State, Action = S::Action, Cost = S::Cost> + ?Sized,
    H: Heuristic<Inner>,
{
    delegate_to!(self => self.0);
}

/// The sum of two heuristics. It is a lower bound only if no move is charged by both.
#[derive(Clone, Copy, Debug)]
pub struct SumOf<A, B>(pub A, pub B);

impl<S: StateSpace + ?Sized, A: Heuristic<S>, B: Heuristic<S>> Heuristic<S> for SumOf<A, B> {
    #[inline]
    fn estimate(&self, state: &S::State) -> S::Cost {
        let (a, b) = (self.0.estimate(state), self.1.estimate(state));
        a.checked_add(b)
            .filter(|_| a.is_valid() && b.is_valid())
            .unwrap_or_else(|| pick(a, b, a > b))
    }
}

/// The larger of two heuristics, which is a lower bound if both are.
#[derive(Clone, Copy, Debug)]
pub struct MaxOf<A, B>(pub A, pub B);

impl<S: StateSpace + ?Sized, A: Heuristic<S>, B: Heuristic<S>> Heuristic<S> for MaxOf<A, B> {
    #[inline]
    fn estimate(&self, state: &S::State) -> S::Cost {
        let (a, b) = (self.0.estimate(state), self.1.estimate(state));
        pick(a, b, a > b)
    }
}

/// The estimate to the nearest of any number of ends; zero if there is none.
pub enum Nearest<H> {
    One(H),
    Many(Vec<H>),
}

impl<H> Nearest<H> {
    pub fn of<'a, T>(ends: &'a [T], mut heuristic: impl FnMut(&'a T) -> H) -> Self {
        match ends {
            [end] => Self::One(heuristic(end)),
            _ => Self::Many(ends.iter().map(heuristic).collect()),
        }
    }
}

impl<S: StateSpace + ?Sized, H: Heuristic<S>> Heuristic<S> for Nearest<H> {
    #[inline]
    fn estimate(&self, state: &S::State) -> S::Cost {
        match self {
            Self::One(only) => only.estimate(state),
            Self::Many(all) => least_estimate(all, state),
        }
    }

    #[inline(always)]
    fn update(
        &self,
        parent: &S::State,
        h: S::Cost,
        action: &S::Action,
        child: &S::State,
    ) -> S::Cost {
        match self {
            Self::One(only) => only.update(parent, h, action, child),
            // The parent's estimate may be the distance to another end.
            Self::Many(all) => least_estimate(all, child),
        }
    }
}

#[cold]
#[inline(never)]
fn least_estimate<S: StateSpace + ?Sized>(all: &[impl Heuristic<S>], state: &S::State) -> S::Cost {
    let estimates = all.iter().map(|heuristic| heuristic.estimate(state));
    estimates.reduce(|a, b| pick(a, b, a < b)).unwrap_or(S::Cost::ZERO)
}

/// One of two estimates. An invalid one always wins, so that the engine sees and reports it.
#[inline]
fn pick<C: Cost>(a: C, b: C, prefer_a: bool) -> C {
    if !a.is_valid() || (prefer_a && b.is_valid()) { a } else { b }
}
