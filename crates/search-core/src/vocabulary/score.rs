//! What orders a greedy search or a beam.

use super::Sealed;

/// The score of a [`Query`](crate::Query) that has none, so that its heuristic orders the states.
#[derive(Clone, Copy, Debug)]
pub struct NoScore;

/// The score that [`Query::score`](crate::Query::score) makes of a closure. Only
/// [`Greedy`](crate::Greedy) and [`Beam`](crate::Beam) take a query that has one.
#[derive(Clone, Copy, Debug)]
pub struct ScoreBy<F>(pub(crate) F);

/// A query's score: [`NoScore`] or [`ScoreBy`]. It serves as a bound in generic code, and cannot be
/// implemented elsewhere.
pub trait Score<T, C>: Sealed {
    #[doc(hidden)]
    const IS_GIVEN: bool;

    #[doc(hidden)]
    fn of(&self, state: &T, cost_so_far: C) -> Option<f64>;
}

impl Sealed for NoScore {}

impl<T, C> Score<T, C> for NoScore {
    const IS_GIVEN: bool = false;

    #[inline]
    fn of(&self, _: &T, _: C) -> Option<f64> {
        None
    }
}

impl<F> Sealed for ScoreBy<F> {}

impl<T, C, F: Fn(&T, C) -> f64> Score<T, C> for ScoreBy<F> {
    const IS_GIVEN: bool = true;

    #[inline]
    fn of(&self, state: &T, cost_so_far: C) -> Option<f64> {
        let score = self.0(state, cost_so_far);
        Some(if score.is_nan() { f64::INFINITY } else { score })
    }
}
