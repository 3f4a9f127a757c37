//! A* for the commonest query: one target, no limits and no pauses. With arrays by cell, and nothing
//! to count or replay, it takes about half the time of the general engine.

mod buckets;
mod cells;
mod jumps;

use self::buckets::Buckets;
use self::jumps::JumpList;
use crate::cell::Cell;
use crate::grid::Grid;

/// The memory of the search, kept between queries. A clone starts without any.
#[derive(Default)]
pub struct DirectSearch {
    /// Each cell's cost so far, [inverted]. Between queries they are all 0.
    costs: Vec<u64>,
    /// The directions of the moves that gave each cell that cost, a bit for each.
    arrivals: Vec<u8>,
    open: Buckets,
    jumps: JumpList,
    /// The cells that the last search expanded, unless it jumped.
    pub expanded: u64,
}

impl DirectSearch {
    fn begin(&mut self, grid: &Grid, start: Cell) {
        if self.costs.len() != grid.cell_count() {
            (self.costs, self.arrivals) = (vec![0; grid.cell_count()], vec![0; grid.cell_count()]);
        }
        (self.costs[grid.rank(start)], self.expanded) = (inverted(0.0), 0);
    }
}

impl Clone for DirectSearch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A number that falls as the cost rises, so that 0 can mean none. The system then supplies only
/// those pages of a zeroed array that a search touches.
#[inline(always)]
fn inverted(cost: f64) -> u64 {
    !cost.to_bits()
}
