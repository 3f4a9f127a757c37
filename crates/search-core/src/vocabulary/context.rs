//! What an engine knows when it asks for an estimate.

use super::cost::Cost;

/// What an engine tells [`Heuristic::estimate_with`](crate::Heuristic::estimate_with).
///
/// `T` is the state, `A` the action and `C` the cost.
#[derive(Debug)]
pub struct EstimateContext<'a, T, A, C> {
    /// The parent, its estimate and the action, if an incremental update may use them.
    pub(crate) last_move: Option<(&'a T, C, &'a A)>,
    /// The cost so far, and the bound on that plus the estimate.
    pub(crate) bound: Option<(C, C)>,
}

impl<T, A, C: Copy> Copy for EstimateContext<'_, T, A, C> {}

impl<T, A, C: Copy> Clone for EstimateContext<'_, T, A, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, A, C: Cost> EstimateContext<'_, T, A, C> {
    pub(crate) const NONE: Self = Self { last_move: None, bound: None };

    /// Whether `estimate` already prunes the state, so that a higher one would change nothing.
    #[inline(always)]
    pub fn is_enough(&self, estimate: C) -> bool {
        self.bound.is_some_and(|(g, bound)| g.checked_add(estimate).is_some_and(|f| f > bound))
    }

    /// The context for one part of a heuristic, when other parts have added `so_far`. The parent's
    /// estimate is not that part's, so it is left out.
    #[inline(always)]
    pub(crate) fn for_part(self, so_far: C) -> Self {
        let bound = self.bound.and_then(|(g, bound)| Some((g.checked_add(so_far)?, bound)));
        Self { last_move: None, bound }
    }
}
