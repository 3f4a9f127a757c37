//! How each best-first engine estimates and orders its nodes.

use crate::vocabulary::cost::Cost;
use crate::vocabulary::heuristic::Context;
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::space::{Heuristic, StateSpace};

pub trait Evaluator<S: StateSpace> {
    type Priority: Cost;

    /// Whether every estimate is zero and every priority g.
    const IS_BLIND: bool = false;

    /// Whether a closed node is opened again when a cheaper way to it turns up.
    const REOPENS: bool = true;

    /// Whether `estimate` counts as an evaluation.
    const ASKS_HEURISTIC: bool = true;

    /// `None` for a dead end.
    fn estimate(&self, state: &S::State, context: Context<'_, S>) -> Option<S::Cost>;

    /// A node's place in the open list, where `f` is `g + h`.
    fn priority(&self, state: &S::State, g: S::Cost, h: S::Cost, f: S::Cost) -> Self::Priority;

    /// Whether the priority is `f`.
    fn orders_by_f(&self) -> bool {
        Self::IS_BLIND
    }
}

/// Dijkstra's order: by g.
pub struct Blind;

impl<S: StateSpace> Evaluator<S> for Blind {
    type Priority = S::Cost;
    const IS_BLIND: bool = true;

    #[inline]
    fn estimate(&self, _: &S::State, _: Context<'_, S>) -> Option<S::Cost> {
        Some(S::Cost::ZERO)
    }

    #[inline]
    fn priority(&self, _: &S::State, g: S::Cost, _: S::Cost, _: S::Cost) -> S::Cost {
        g
    }
}

/// A*'s order: by g + `weight` × h.
pub struct Weighted<E> {
    pub heuristic: E,
    pub weight: f64,
}

impl<S: StateSpace, E: Heuristic<S>> Evaluator<S> for Weighted<E> {
    type Priority = S::Cost;

    #[inline(always)]
    fn estimate(&self, state: &S::State, context: Context<'_, S>) -> Option<S::Cost> {
        self.heuristic.estimate_with(state, context)
    }

    /// Priorities that overflow all tie at the type's highest value, so their estimates order them,
    /// as in a greedy search. A cost that cannot be weighted is ordered by `f`.
    #[inline]
    fn priority(&self, _: &S::State, g: S::Cost, h: S::Cost, f: S::Cost) -> S::Cost {
        if self.weight <= 1.0 {
            return f;
        }
        let weighted = h.weighted(self.weight);
        weighted
            .and_then(|more| g.checked_add(more).or_else(|| h.weighted(f64::INFINITY)))
            .unwrap_or(f)
    }

    #[inline]
    fn orders_by_f(&self) -> bool {
        self.weight <= 1.0
    }
}

/// The order of A* when it maximises: by how far g + h is below `top`. Its proof does not rest on
/// the order, so it does no harm that some nodes may be above `top`.
pub struct Gains<E, C> {
    pub bound: E,
    pub top: C,
}

impl<S: StateSpace, E: Heuristic<S>> Evaluator<S> for Gains<E, S::Cost> {
    type Priority = S::Cost;

    #[inline]
    fn estimate(&self, state: &S::State, context: Context<'_, S>) -> Option<S::Cost> {
        self.bound.estimate_with(state, context)
    }

    #[inline]
    fn priority(&self, _: &S::State, _: S::Cost, _: S::Cost, f: S::Cost) -> S::Cost {
        self.top.checked_sub(f).unwrap_or(S::Cost::ZERO)
    }
}

/// The order of a greedy search or a beam: by the query's score if it has one, and otherwise by h,
/// or by the best g + h if `COUNTS_G`.
pub struct Scored<'a, E, O, const COUNTS_G: bool> {
    pub heuristic: E,
    pub options: &'a O,
}

impl<S, E, O, const COUNTS_G: bool> Evaluator<S> for Scored<'_, E, O, COUNTS_G>
where
    S: StateSpace,
    E: Heuristic<S>,
    O: AnyOptions<S::State, S::Cost>,
{
    type Priority = f64;
    const REOPENS: bool = COUNTS_G;

    #[inline]
    fn estimate(&self, state: &S::State, context: Context<'_, S>) -> Option<S::Cost> {
        self.heuristic.estimate_with(state, context)
    }

    /// Costs without a magnitude all tie here, so their estimates order them.
    #[inline]
    fn priority(&self, state: &S::State, g: S::Cost, h: S::Cost, f: S::Cost) -> f64 {
        let sign = if O::MAXIMIZES { -1.0 } else { 1.0 };
        self.options
            .score(state, g)
            .unwrap_or_else(|| sign * if COUNTS_G { f } else { h }.magnitude().unwrap_or(0.0))
    }
}

/// An estimate and a priority that the caller has worked out for one successor.
pub struct Known<P, C> {
    pub estimate: Option<C>,
    pub priority: P,
}

impl<S: StateSpace, P: Cost> Evaluator<S> for Known<P, S::Cost> {
    type Priority = P;
    const ASKS_HEURISTIC: bool = false;

    #[inline]
    fn estimate(&self, _: &S::State, _: Context<'_, S>) -> Option<S::Cost> {
        self.estimate
    }

    #[inline]
    fn priority(&self, _: &S::State, _: S::Cost, _: S::Cost, _: S::Cost) -> P {
        self.priority
    }
}

impl<P: Cost, C> Known<P, C> {
    /// For the steps of a search that rate no successor.
    pub fn unrated() -> Self {
        Self { estimate: None, priority: P::ZERO }
    }
}
