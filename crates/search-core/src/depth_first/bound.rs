//! Sorting a state's successors into those within a deepening search's bound and those beyond.

use std::borrow::Cow;
use std::fmt::Debug;

use crate::depth_first::path::CurrentPath;
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::heuristic::after_move;
use crate::vocabulary::space::{Heuristic, StateSpace};

/// What decides the fate of a successor in one iteration.
pub struct Rules<'a, S: StateSpace, E> {
    pub space: &'a S,
    pub heuristic: &'a E,
    pub bound: S::Cost,
}

/// The node at the end of the path, and the state before it.
pub struct Parent<'a, T, M> {
    pub state: &'a T,
    before: &'a T,
    g: M,
    h: M,
    depth: u32,
    history: u32,
}

impl<'a, T, M> Parent<'a, T, M> {
    #[inline]
    pub fn on(path: &'a CurrentPath<T>, depth: u32, (g, h, history): (M, M, u32)) -> Self {
        let (state, before) =
            (path.state(depth as usize), path.state(depth.saturating_sub(1) as usize));
        Self { state, before, g, h, depth, history }
    }
}

pub enum Fate<T, M> {
    Pruned,
    Within(Pending<T, M>),
    /// Its f is past the bound.
    Beyond(M),
    /// Its estimate, given here, is invalid, or its f overflows.
    NoSum(T, M),
}

impl<S: StateSpace, E: Heuristic<S>> Rules<'_, S, E> {
    /// What happens to a successor.
    #[inline(always)]
    pub fn judge(
        &self,
        parent: &Parent<'_, S::State, S::Cost>,
        action: S::Action,
        next: Cow<'_, S::State>,
        cost: S::Cost,
    ) -> Fate<S::State, S::Cost> {
        let history = self.space.history_after(parent.history, &action);
        let Some(history) = history.filter(|_| *next != *parent.before) else {
            return Fate::Pruned;
        };
        let g = parent.g.checked_add(cost);
        let context = after_move::<S>(parent.state, parent.h, &action);
        let context = EstimateContext { bound: g.map(|g| (g, self.bound)), ..context };
        let Some(h) = self.heuristic.estimate_with(&next, context) else { return Fate::Pruned };
        match g.filter(|_| h.is_valid()).and_then(|g| Some((g, g.checked_add(h)?))) {
            Some((g, f)) if f <= self.bound => Fate::Within(Pending {
                state: next.into_owned(),
                g,
                h,
                depth: parent.depth + 1,
                history,
            }),
            Some((_, f)) => Fate::Beyond(f),
            None if g.is_some() && h.is_valid() && is_infinite(h) => Fate::Pruned,
            None => Fate::NoSum(next.into_owned(), h),
        }
    }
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

/// What an iteration has left out.
pub struct Beyond<M> {
    /// The least f past the bound.
    pub next_bound: Option<M>,
    pub is_too_deep: bool,
    /// The first sum that overflowed.
    pub overflow: Option<Fault>,
}

impl<M> Default for Beyond<M> {
    fn default() -> Self {
        Self { next_bound: None, is_too_deep: false, overflow: None }
    }
}

impl<M: Cost> Beyond<M> {
    /// Deals with a move to `state` for which `g` + price + h has no value. A return to the path
    /// leads nowhere new, whatever it costs.
    #[cold]
    pub fn refuse<T: Debug>(
        &mut self,
        (state, price, h): (T, M, M),
        g: M,
        is_on_path: impl Fn(&T) -> bool,
    ) -> Result<(), Fault> {
        match g.checked_add(price) {
            _ if is_on_path(&state) => Ok(()),
            Some(g) => self.total(&state, g, h).map(drop),
            None => self.set_aside(&state, g, price),
        }
    }

    /// g + h, unless it overflows or h says that the state leads nowhere.
    pub fn total(&mut self, state: &impl Debug, g: M, h: M) -> Result<Option<M>, Fault> {
        if !h.is_valid() {
            return Err(Error::invalid_estimate(state, h));
        }
        let f = g.checked_add(h);
        if f.is_none() && !is_infinite(h) {
            self.set_aside(state, g, h)?;
        }
        Ok(f)
    }

    fn set_aside(&mut self, state: &impl Debug, a: M, b: M) -> Result<(), Fault> {
        if !a.overflows_upward(b) {
            return Err(Error::overflow(state));
        }
        self.overflow.get_or_insert_with(|| Error::overflow(state));
        Ok(())
    }
}
