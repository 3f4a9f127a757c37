//! Sorting a state's successors into those within a deepening search's bound and those beyond.

use std::fmt::Debug;
use std::hint::select_unpredictable;

use crate::storage::appender::Appender;
use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::Collect;

/// What the bound measures, and how the rest of the way is estimated.
pub trait Gauge<S: StateSpace> {
    type Measure: Cost;

    fn is_goal(&self, state: &S::State) -> bool;
    fn price(&self, cost: S::Cost) -> Self::Measure;
    fn estimate(&self, state: &S::State) -> Self::Measure;
    fn update(
        &self,
        parent: &S::State,
        h: Self::Measure,
        action: &S::Action,
        child: &S::State,
    ) -> Self::Measure;
}

/// A state within the bound that waits for its turn.
#[derive(Clone)]
pub struct Pending<T, M> {
    pub state: T,
    pub g: M,
    pub h: M,
    pub depth: u32,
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
    /// Deals with a move to `state` for which g + price + h has no value. A return to
    /// the trail leads nowhere new, whatever it costs.
    #[cold]
    #[inline(never)]
    fn refuse<T: Eq + Debug>(
        &mut self,
        state: T,
        trail: &[(T, u32)],
        g: M,
        price: M,
        h: M,
    ) -> Result<(), Fault> {
        match g.checked_add(price) {
            _ if trail.iter().any(|(earlier, _)| *earlier == state) => Ok(()),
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

/// A running minimum that is updated without a branch.
#[derive(Clone, Copy)]
pub struct Least<M> {
    value: M,
    is_unset: bool,
}

impl<M: Cost> Least<M> {
    #[inline(always)]
    pub fn new(value: Option<M>) -> Self {
        Self { value: value.unwrap_or(M::ZERO), is_unset: value.is_none() }
    }

    #[inline(always)]
    pub fn get(self) -> Option<M> {
        (!self.is_unset).then_some(self.value)
    }

    #[inline(always)]
    fn offer_unless(&mut self, is_ignored: bool, value: M) {
        if self.is_unset {
            std::hint::cold_path();
            *self = Self { value, is_unset: is_ignored };
        } else {
            let lower = if value < self.value { value } else { self.value };
            self.value = select_unpredictable(is_ignored, self.value, lower);
        }
    }
}

/// Keeps the successors within the bound, without a branch on whether each is.
pub struct Bounded<'a, 'b, T, M, Y> {
    pub gauge: &'a Y,
    pub state: &'a T,
    pub parent: &'a T,
    pub trail: &'a [(T, u32)],
    pub g: M,
    pub h: M,
    /// That of the successors.
    pub depth: u32,
    pub bound: M,
    pub next_bound: Least<M>,
    pub beyond: &'a mut Beyond<M>,
    pub out: &'a mut Appender<'b, Pending<T, M>>,
}

impl<S: StateSpace, Y: Gauge<S>> Collect<S> for Bounded<'_, '_, S::State, Y::Measure, Y> {
    #[inline(always)]
    fn take(&mut self, action: S::Action, next: S::State, cost: S::Cost) -> Result<(), Fault> {
        if next == *self.parent {
            return Ok(());
        }
        let price = self.gauge.price(cost);
        let h = self.gauge.update(self.state, self.h, &action, &next);
        let sums = self.g.checked_add(price).and_then(|g| Some((g, g.checked_add(h)?)));
        let Some((g, f)) = sums.filter(|_| h.is_valid()) else {
            return self.beyond.refuse(next, self.trail, self.g, price, h);
        };
        let is_within = f <= self.bound;
        self.next_bound.offer_unless(is_within, f);
        self.out.push_if(is_within, Pending { state: next, g, h, depth: self.depth });
        Ok(())
    }
}
