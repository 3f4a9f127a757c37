//! A node's place in the open list.

use std::cmp::Ordering;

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
}

/// The order of a `BinaryHeap`, in which the best entry is the greatest. Ties go to the older node.
impl<P: Cost, C: Cost> Ord for Entry<P, C> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.precedes(other).cmp(&other.precedes(self)).then(other.id.cmp(&self.id))
    }
}

impl<P: Cost, C: Cost> PartialOrd for Entry<P, C> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<P: Cost, C: Cost> PartialEq for Entry<P, C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<P: Cost, C: Cost> Eq for Entry<P, C> {}
