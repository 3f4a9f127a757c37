//! Comparing costs, or gains.

use super::cost::{Cost, Sum};

/// Whether a search wants the least cost or the most gain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Objective {
    #[default]
    Minimize,
    Maximize,
}

impl Objective {
    #[inline]
    pub fn is_better<C: Cost>(self, a: C, b: C) -> bool {
        if self == Self::Minimize { a < b } else { a > b }
    }

    /// Whether `value` is better than `incumbent` by more than that path's rounding.
    #[inline]
    pub fn beats<C: Cost>(self, value: C, incumbent: Sum<C>) -> bool {
        let value = Sum::exactly(value);
        if self == Self::Minimize { incumbent.exceeds(value) } else { value.exceeds(incumbent) }
    }

    /// The best of some values.
    #[inline]
    pub fn best<C: Cost>(self, values: impl IntoIterator<Item = Option<C>>) -> Option<C> {
        values.into_iter().flatten().reduce(|a, b| if self.is_better(b, a) { b } else { a })
    }

    /// Of two bounds on the best path, the one that says more.
    pub fn tighter<C: Cost>(self, a: Option<C>, b: Option<C>) -> Option<C> {
        if a.zip(b).is_some_and(|(a, b)| self.is_better(a, b)) { b } else { a.or(b) }
    }

    /// f, which is `g + h`. An upper bound too large for the type becomes its highest value.
    #[inline]
    pub fn total<C: Cost>(self, g: C, h: C) -> Option<C> {
        match g.checked_add(h) {
            None if self == Self::Maximize => C::HIGHEST,
            f => f,
        }
    }
}
