//! Where a query's heuristics come from.

use super::Sealed;
use super::heuristic::{ByRef, Nearest, Zero};
use super::space::{Heuristic, Informed, StateSpace};

/// The heuristics of a [`Query`](crate::Query) that leaves them to an [`Informed`] space.
///
/// With several targets the estimate is the least of theirs; with a predicate it is zero.
#[derive(Clone, Copy, Debug)]
pub struct FromSpace;

/// The heuristics of a [`Query`](crate::Query) that brings its own: `H` to the goal, `B` from the start.
#[derive(Clone, Copy, Debug)]
pub struct FromQuery<H = Zero, B = Zero> {
    pub(crate) to_goal: H,
    pub(crate) from_start: B,
}

/// A source of heuristics for `S`: [`FromSpace`] if `S` is [`Informed`], or [`FromQuery`].
/// It serves as a bound in generic code, and cannot be implemented elsewhere.
#[diagnostic::on_unimplemented(
    message = "this engine needs a heuristic for `{S}`",
    note = "give the query `.heuristic(|state| ..)` or `.uninformed()`, or use `Dijkstra`",
    note = "if the space is your own type, you can implement `Informed` for it; that guides a search to a target, not to a `.goal(..)`"
)]
pub trait Guide<S: StateSpace>: Sealed {
    #[doc(hidden)]
    fn toward(&self, space: &S, targets: &[S::State]) -> impl Heuristic<S>;

    #[doc(hidden)]
    fn back_to(&self, space: &S, starts: &[S::State]) -> impl Heuristic<S>;
}

impl Sealed for FromSpace {}

impl<S: Informed> Guide<S> for FromSpace {
    #[inline]
    fn toward(&self, space: &S, targets: &[S::State]) -> impl Heuristic<S> {
        Nearest::of(targets, |target| space.heuristic(target))
    }

    #[inline]
    fn back_to(&self, space: &S, starts: &[S::State]) -> impl Heuristic<S> {
        Nearest::of(starts, |start| space.heuristic_from(start))
    }
}

impl<H, B> Sealed for FromQuery<H, B> {}

impl<S: StateSpace, H: Heuristic<S>, B: Heuristic<S>> Guide<S> for FromQuery<H, B> {
    #[inline]
    fn toward(&self, _space: &S, _targets: &[S::State]) -> impl Heuristic<S> {
        ByRef(&self.to_goal)
    }

    #[inline]
    fn back_to(&self, _space: &S, _starts: &[S::State]) -> impl Heuristic<S> {
        ByRef(&self.from_start)
    }
}
