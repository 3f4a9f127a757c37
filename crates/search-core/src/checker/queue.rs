//! The queue of Dijkstra's algorithm. The checker shares none with the engines.

use std::cmp::Ordering;

use crate::vocabulary::cost::Cost;

/// An entry of a `BinaryHeap` that gives the cheapest first.
pub struct Queued<C, D> {
    pub cost: C,
    pub id: usize,
    pub data: D,
}

impl<C: Cost, D> Ord for Queued<C, D> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.cost.partial_cmp(&self.cost).unwrap_or(Ordering::Equal).then(other.id.cmp(&self.id))
    }
}

impl<C: Cost, D> PartialOrd for Queued<C, D> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Cost, D> PartialEq for Queued<C, D> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Cost, D> Eq for Queued<C, D> {}
