//! Telling a fault from float rounding.

use crate::vocabulary::cost::{Cost, least};

#[derive(Clone, Copy)]
pub struct Rounding<C> {
    /// What the user allows.
    tolerance: C,
    /// The size of the numbers in play. An error that is small beside them is rounding, even in a
    /// result that should be zero.
    scale: C,
}

impl<C: Cost> Rounding<C> {
    /// For a space whose moves have these costs.
    pub fn new(tolerance: C, costs: impl Iterator<Item = C>) -> Self {
        let cheapest = costs.filter(|&cost| cost > C::ZERO).fold(None, least);
        Self { tolerance, scale: cheapest.unwrap_or(C::ZERO) }
    }

    /// For results that were worked out from `operand`.
    pub fn beside(self, operand: C) -> Self {
        Self { scale: if operand > self.scale { operand } else { self.scale }, ..self }
    }

    /// Without the user's tolerance.
    pub fn strict(self) -> Self {
        Self { tolerance: C::ZERO, ..self }
    }

    pub fn exceeds(self, cost: C, bound: C) -> bool {
        let Some(bound) = bound.checked_add(self.tolerance) else { return false };
        let shifted = cost.checked_add(self.scale).zip(bound.checked_add(self.scale));
        cost.clearly_exceeds(bound)
            && shifted.is_none_or(|(cost, bound)| cost.clearly_exceeds(bound))
    }

    pub fn differ(self, a: C, b: C) -> bool {
        self.exceeds(a, b) || self.exceeds(b, a)
    }
}
