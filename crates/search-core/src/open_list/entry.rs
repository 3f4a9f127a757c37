//! A node's place in the open list.

use crate::vocabulary::cost::Cost;

/// `P` is the priority, which is the cost type `C` unless a score sets it.
#[derive(Clone, Copy, Debug)]
pub struct Entry<P, C> {
    pub priority: P,
    pub estimate: C,
    pub id: u32,
}

impl<P: Cost, C: Cost> Entry<P, C> {
    pub const BLANK: Self = Self { priority: P::ZERO, estimate: C::ZERO, id: 0 };

    /// Of equal priorities the lower estimate, which is the larger g, goes first.
    #[inline]
    pub fn precedes(&self, other: &Self) -> bool {
        (self.priority < other.priority)
            | ((self.priority <= other.priority) & (self.estimate < other.estimate))
    }

    #[inline]
    pub fn magnitude(&self) -> f64 {
        self.priority.magnitude().unwrap_or(0.0)
    }
}
