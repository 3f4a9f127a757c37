//! Sorting a state's successors into those within a deepening search's bound and those beyond.

use std::fmt::Debug;

use crate::vocabulary::cost::{Cost, is_infinite};
use crate::vocabulary::error::{Error, Fault};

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

/// g and f after a move, if both have a value.
#[inline]
pub fn sums<M: Cost>(g: M, price: M, h: M) -> Option<(M, M)> {
    let g = g.checked_add(price).filter(|_| h.is_valid())?;
    Some((g, g.checked_add(h)?))
}
