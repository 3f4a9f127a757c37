//! Heuristics made from closures and from other heuristics.

use std::marker::PhantomData;
use std::sync::Arc;

use super::context::EstimateContext;
use super::cost::Cost;
use super::space::{Heuristic, StateSpace};

pub type Context<'a, S> = EstimateContext<
    'a,
    <S as StateSpace>::State,
    <S as StateSpace>::Action,
    <S as StateSpace>::Cost,
>;

/// The estimate of a state that no move has led to, or `None` if it is a dead end.
#[inline]
pub fn estimate_of<S: StateSpace>(
    heuristic: &impl Heuristic<S>,
    state: &S::State,
) -> Option<S::Cost> {
    heuristic.estimate_with(state, EstimateContext::NONE)
}

/// The context of a successor that `action` reaches from `parent`, whose estimate is `h`. Under
/// symmetry the successor has been reordered, so no incremental update may use the move.
#[inline(always)]
pub fn after_move<'a, S: StateSpace>(
    parent: &'a S::State,
    h: S::Cost,
    action: &'a S::Action,
) -> Context<'a, S> {
    EstimateContext { last_move: (!S::IS_SYMMETRIC).then_some((parent, h, action)), bound: None }
}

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

    fn is_consistent(&self) -> bool {
        true
    }
}

/// A heuristic, declared [consistent](Heuristic::is_consistent).
#[derive(Clone, Copy, Debug)]
pub struct Consistent<H>(pub H);

/// The heuristic that [`Query::heuristic_or_dead_end`](crate::Query::heuristic_or_dead_end) makes
/// of a closure, which gives `None` where no goal can be reached.
///
/// It combines with others through [`MaxOf`] and [`SumOf`].
#[derive(Clone, Copy, Debug)]
pub struct OrDeadEnd<F>(pub F);

impl<S: StateSpace + ?Sized, F: Fn(&S::State) -> Option<S::Cost>> Heuristic<S> for OrDeadEnd<F> {
    #[inline]
    fn estimate(&self, state: &S::State) -> S::Cost {
        self.0(state).or(S::Cost::HIGHEST).unwrap_or(S::Cost::ZERO)
    }

    #[inline]
    fn estimate_with(&self, state: &S::State, _: Context<'_, S>) -> Option<S::Cost> {
        self.0(state)
    }
}

/// The methods of a wrapper that hands them to the heuristic inside it.
macro_rules! delegate_to {
    ($this:ident => $inner:expr) => {
        delegate_to!($this => $inner, $inner.is_consistent());
    };
    ($this:ident => $inner:expr, $is_consistent:expr) => {
        fn is_consistent(&$this) -> bool {
            $is_consistent
        }

        #[inline(always)]
        fn estimate(&$this, state: &S::State) -> S::Cost {
            $inner.estimate(state)
        }

        #[inline(always)]
        fn update(&$this, parent: &S::State, h: S::Cost, action: &S::Action, child: &S::State) -> S::Cost {
            $inner.update(parent, h, action, child)
        }

        #[inline(always)]
        fn estimate_with(&$this, state: &S::State, context: Context<'_, S>) -> Option<S::Cost> {
            $inner.estimate_with(state, context)
        }
    };
}

impl<S: StateSpace + ?Sized, H: Heuristic<S>> Heuristic<S> for Consistent<H> {
    delegate_to!(self => self.0, true);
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
///
/// The second is not asked if the first already prunes the state.
#[derive(Clone, Copy, Debug)]
pub struct SumOf<A, B>(pub A, pub B);

impl<S: StateSpace + ?Sized, A: Heuristic<S>, B: Heuristic<S>> Heuristic<S> for SumOf<A, B> {
    #[inline]
    fn estimate(&self, state: &S::State) -> S::Cost {
        sum(self.0.estimate(state), self.1.estimate(state))
    }

    #[inline(always)]
    fn estimate_with(&self, state: &S::State, context: Context<'_, S>) -> Option<S::Cost> {
        let first = self.0.estimate_with(state, context.for_part(S::Cost::ZERO))?;
        if context.is_enough(first) {
            return Some(first);
        }
        Some(sum(first, self.1.estimate_with(state, context.for_part(first))?))
    }
}

/// The larger of two heuristics, which is a lower bound if both are.
///
/// The second is not asked if the first already prunes the state, so put the stronger first.
#[derive(Clone, Copy, Debug)]
pub struct MaxOf<A, B>(pub A, pub B);

impl<S: StateSpace + ?Sized, A: Heuristic<S>, B: Heuristic<S>> Heuristic<S> for MaxOf<A, B> {
    #[inline]
    fn estimate(&self, state: &S::State) -> S::Cost {
        larger(self.0.estimate(state), self.1.estimate(state))
    }

    fn is_consistent(&self) -> bool {
        self.0.is_consistent() && self.1.is_consistent()
    }

    #[inline(always)]
    fn estimate_with(&self, state: &S::State, context: Context<'_, S>) -> Option<S::Cost> {
        let context = context.for_part(S::Cost::ZERO);
        let first = self.0.estimate_with(state, context)?;
        if context.is_enough(first) {
            return Some(first);
        }
        Some(larger(first, self.1.estimate_with(state, context)?))
    }
}

/// As [`MaxOf`], for a list of heuristics; zero if it is empty.
///
/// For heuristics of different types, list them as `Arc<dyn Heuristic<S>>`.
#[derive(Clone, Debug)]
pub struct MaxOfAll<H>(pub Vec<H>);

impl<S: StateSpace + ?Sized, H: Heuristic<S>> Heuristic<S> for MaxOfAll<H> {
    fn estimate(&self, state: &S::State) -> S::Cost {
        self.0.iter().map(|heuristic| heuristic.estimate(state)).fold(S::Cost::ZERO, larger)
    }

    fn is_consistent(&self) -> bool {
        self.0.iter().all(H::is_consistent)
    }

    #[inline]
    fn estimate_with(&self, state: &S::State, context: Context<'_, S>) -> Option<S::Cost> {
        let (context, mut largest) = (context.for_part(S::Cost::ZERO), S::Cost::ZERO);
        for heuristic in &self.0 {
            largest = larger(largest, heuristic.estimate_with(state, context)?);
            if context.is_enough(largest) {
                break;
            }
        }
        Some(largest)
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
            Self::Many(all) => least_estimate(all, state).unwrap_or(S::Cost::ZERO),
        }
    }

    fn is_consistent(&self) -> bool {
        match self {
            Self::One(only) => only.is_consistent(),
            Self::Many(all) => all.iter().all(H::is_consistent),
        }
    }

    #[inline(always)]
    fn estimate_with(&self, state: &S::State, context: Context<'_, S>) -> Option<S::Cost> {
        match self {
            Self::One(only) => only.estimate_with(state, context),
            // The parent's estimate may be the distance to another end. And to lend the state itself
            // would keep it out of registers, even in searches with one end.
            Self::Many(all) if !std::mem::needs_drop::<S::State>() => {
                least_estimate(all, &state.clone())
            }
            Self::Many(all) => least_estimate(all, state),
        }
    }
}

#[cold]
#[inline(never)]
fn least_estimate<S: StateSpace + ?Sized>(
    all: &[impl Heuristic<S>],
    state: &S::State,
) -> Option<S::Cost> {
    let estimates = all.iter().filter_map(|each| each.estimate_with(state, EstimateContext::NONE));
    estimates.reduce(|a, b| pick(a, b, a < b)).or(all.is_empty().then_some(S::Cost::ZERO))
}

#[inline]
fn sum<C: Cost>(a: C, b: C) -> C {
    a.checked_add(b).filter(|_| a.is_valid() && b.is_valid()).unwrap_or_else(|| larger(a, b))
}

#[inline]
fn larger<C: Cost>(a: C, b: C) -> C {
    pick(a, b, a > b)
}

/// One of two estimates. An invalid one always wins, so that the engine sees and reports it.
#[inline]
fn pick<C: Cost>(a: C, b: C, prefer_a: bool) -> C {
    if !a.is_valid() || (prefer_a && b.is_valid()) { a } else { b }
}
