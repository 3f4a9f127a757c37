//! Sorting a state's successors into those within a depth-first search's bound and those beyond.

use std::borrow::Cow;
use std::fmt::Debug;
use std::hint::cold_path;

use crate::memory::defaults::impl_default;
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::heuristic::after_move;
use crate::vocabulary::objective::Objective;
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::space::{Heuristic, StateSpace};

/// The rules of one search. With `CYCLES` a path never returns to one of its own states; without,
/// only the move back to the parent is left out. With `IMPROVES` it is branch and bound.
pub struct Rules<'a, S, E, F, O, const CYCLES: bool, const IMPROVES: bool> {
    pub space: &'a S,
    pub heuristic: &'a E,
    pub is_goal: F,
    pub options: &'a O,
}

/// Which values of f are searched.
#[derive(Clone, Copy)]
pub struct Bound<M> {
    /// The bound of an iteration, or the value of the incumbent.
    pub value: Option<M>,
    /// In branch and bound: whether a tie with the incumbent counts, and the limit on cost.
    pub admits_ties: bool,
    pub max_cost: Option<M>,
}

/// A state within the bound that waits for its turn.
#[derive(Clone)]
pub struct Pending<T, M> {
    pub state: T,
    pub g: M,
    pub h: M,
    pub depth: u32,
    /// What the space remembers of the moves that led here.
    pub history: u32,
}

pub enum Fate<T, M> {
    Pruned,
    Within(Pending<T, M>),
    /// Its f is past the iteration's bound, or the limit on cost.
    Beyond(M),
    /// Its estimate, given here, is invalid, or its f overflows.
    NoSum(T, M),
}

impl<S, E, F, O, const CYCLES: bool, const IMPROVES: bool> Rules<'_, S, E, F, O, CYCLES, IMPROVES>
where
    S: StateSpace,
    E: Heuristic<S>,
    F: Fn(&S::State) -> bool,
    O: AnyOptions<S::State, S::Cost>,
{
    /// The history after a move from `parent`, which came from `before`. `None` if it is pruned.
    #[inline(always)]
    pub fn history(
        &self,
        parent: &Pending<&S::State, S::Cost>,
        before: &S::State,
        action: &S::Action,
        next: &S::State,
    ) -> Option<u32> {
        // A state that dominates another may have a history that prunes the way on.
        let history =
            if O::HAS_DOMINANCE { 0 } else { self.space.history_after(parent.history, action)? };
        (O::MAXIMIZES || O::HAS_DOMINANCE || next != before).then_some(history)
    }

    /// What happens to a successor.
    #[inline(always)]
    pub fn judge(
        &self,
        bound: &Bound<S::Cost>,
        parent: &Pending<&S::State, S::Cost>,
        history: u32,
        action: S::Action,
        next: Cow<'_, S::State>,
        cost: S::Cost,
    ) -> Fate<S::State, S::Cost> {
        let g = parent.g.checked_add(cost);
        let context = EstimateContext {
            bound: if O::MAXIMIZES { None } else { g.zip(bound.value) },
            ..after_move::<S>(parent.state, parent.h, &action)
        };
        let Some(h) = self.heuristic.estimate_with(&next, context) else { return Fate::Pruned };
        match g {
            Some(g) => {
                self.place(bound, Pending { state: next, g, h, depth: parent.depth + 1, history })
            }
            None => Fate::NoSum(next.into_owned(), h),
        }
    }

    #[inline(always)]
    pub fn place(
        &self,
        bound: &Bound<S::Cost>,
        node: Pending<Cow<'_, S::State>, S::Cost>,
    ) -> Fate<S::State, S::Cost> {
        let Pending { state, g, h, depth, history } = node;
        match O::OBJECTIVE.total(g, h).filter(|_| h.is_valid()) {
            Some(f) if !Self::admits(bound, f) => {
                if IMPROVES {
                    Fate::Pruned
                } else {
                    Fate::Beyond(f)
                }
            }
            Some(f)
                if IMPROVES
                    && !O::MAXIMIZES
                    && bound.max_cost.is_some_and(|max| f.clearly_exceeds(max)) =>
            {
                Fate::Beyond(f)
            }
            Some(_) => Fate::Within(Pending { state: state.into_owned(), g, h, depth, history }),
            None if !O::MAXIMIZES && h.is_valid() && is_infinite(h) => Fate::Pruned,
            None => Fate::NoSum(state.into_owned(), h),
        }
    }

    #[inline(always)]
    pub fn admits(bound: &Bound<S::Cost>, f: S::Cost) -> bool {
        match IMPROVES {
            true => bound.value.is_none_or(|best| {
                if bound.admits_ties {
                    cold_path();
                    return !O::OBJECTIVE.is_better(best, f);
                }
                O::OBJECTIVE.is_better(f, best)
            }),
            false => f <= bound.value.unwrap_or(S::Cost::ZERO),
        }
    }

    /// Whether an incumbent that came after a node was listed has made it useless.
    #[inline(always)]
    pub fn is_outdated(bound: &Bound<S::Cost>, node: &Pending<S::State, S::Cost>) -> bool {
        IMPROVES && O::OBJECTIVE.total(node.g, node.h).is_some_and(|f| !Self::admits(bound, f))
    }

    /// Whether a node ends a path that the search wants.
    #[inline(always)]
    pub fn is_arrival(&self, bound: &Bound<S::Cost>, node: &Pending<S::State, S::Cost>) -> bool {
        (!O::MAXIMIZES || Self::admits(bound, node.g)) && (self.is_goal)(&node.state)
    }
}

/// What a search, or one iteration, has left out.
pub struct Beyond<M> {
    /// The least f past the bound or the limit on cost.
    pub next_bound: Option<M>,
    /// The best f of the nodes that are too deep, or that a stop left half expanded.
    pub unfinished: Option<M>,
    /// The first sum that overflowed.
    pub overflow: Option<Fault>,
}

impl_default!([M] Beyond<M> { next_bound unfinished overflow });
impl_default!([M] Bound<M> { value admits_ties max_cost });

impl<M: Cost> Beyond<M> {
    /// Deals with a move to `state` for which `g` + `price` + `h` has no value.
    #[cold]
    pub fn refuse(
        &mut self,
        objective: Objective,
        state: &impl Debug,
        g: M,
        price: M,
        h: M,
    ) -> Result<(), Fault> {
        let (a, b) = g.checked_add(price).map_or((g, price), |g| (g, h));
        if !b.is_valid() {
            return Err(Error::invalid_estimate(state, h));
        } else if objective == Objective::Maximize || !a.overflows_upward(b) {
            return Err(Error::overflow(state));
        }
        self.overflow.get_or_insert_with(|| Error::overflow(state));
        Ok(())
    }
}
