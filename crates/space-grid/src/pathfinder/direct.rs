//! A* for the commonest query: one target, no limits and no pauses. With arrays by cell and an open
//! list of buckets, it takes about a third of the time of the general engine.

use super::spaces::Estimate;
use crate::cell::Cell;
use crate::grid::{Grid, GridPath, path_from_parts};
use crate::movement::{DIAGONAL, Direction, Directions};

/// The buckets for each unit of cost. A bucket has no order, so a cell may be expanded twice if two
/// ways to it differ by less than a bucket. That takes a dozen diagonals, and is rare.
const BUCKETS_PER_COST: f64 = 16.0;

const NONE: u32 = u32::MAX;

/// The memory of the search, kept between queries. A clone starts without any.
#[derive(Default)]
pub struct DirectSearch {
    /// Each cell's cost so far, [inverted](inverted).
    costs: Vec<u64>,
    /// The direction of the move that gave each cell that cost.
    arrivals: Vec<u8>,
    open: Buckets,
    pub expanded: u64,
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

impl DirectSearch {
    /// The cheapest path. The estimate must be consistent.
    pub fn path(
        &mut self,
        grid: &Grid,
        start: Cell,
        target: Cell,
        estimate: &Estimate<'_>,
    ) -> Option<GridPath> {
        if self.costs.len() != grid.cell_count() {
            (self.costs, self.arrivals) = (vec![0; grid.cell_count()], vec![0; grid.cell_count()]);
        }
        // A move raises the cost so far by its own cost, and the estimate by that of the way back.
        self.open.reset(2.0 * DIAGONAL * f64::from(grid.counts().highest_cost()));
        let cost = self.search(grid, start, target, estimate);
        self.open.entries.iter().for_each(|entry| self.costs[grid.rank(entry.cell)] = 0);

        let (cost, mut cells, mut ways) = (cost?, vec![target], Vec::new());
        while cells[ways.len()] != start {
            let cell = cells[ways.len()];
            let way = Direction::ALL[usize::from(self.arrivals[grid.rank(cell)])];
            cells.push(cell.offset(way.opposite().offset()));
            ways.push(way);
        }
        cells.reverse();
        ways.reverse();
        path_from_parts(cells, ways, cost)
    }

    #[inline(never)]
    fn search(
        &mut self,
        grid: &Grid,
        start: Cell,
        target: Cell,
        estimate: &Estimate<'_>,
    ) -> Option<f64> {
        let (costs, arrivals, open) = (&mut self.costs[..], &mut self.arrivals[..], &mut self.open);
        let (offsets, mut best) = (grid.rank_offsets(), None);
        self.expanded = 0;
        costs[grid.rank(start)] = inverted(0.0);
        open.current = bucket_of(estimate.from(start));
        open.push(start, 0.0, estimate.from(start));
        while let Some(Entry { cell, so_far, .. }) = open.pop() {
            let rank = grid.rank(cell);
            if costs[rank] != inverted(so_far) {
                continue;
            }
            if let Some(best) = best {
                // Only the rest of the target's bucket can still hold a cheaper way.
                if open.current > bucket_of(best) {
                    break;
                } else if so_far + estimate.from(cell) >= best {
                    continue;
                }
            }
            if cell == target {
                best = Some(so_far);
                continue;
            }
            self.expanded += 1;
            // Few moves are improvements, and which they are is hard to predict: so no branches.
            let (exits, mut improving) = (grid.exits_at(rank), 0);
            let cost_to = |way: Direction| {
                let next = rank.wrapping_add_signed(offsets[way as usize]);
                (next, so_far + grid.cost_at(next) * way.length())
            };
            exits.for_each_constant(
                #[inline(always)]
                |way| {
                    let (next, cost) = cost_to(way);
                    improving |= u8::from(inverted(cost) > costs[next]) << way as u8;
                },
            );
            for way in Directions(improving) {
                let ((next, cost), cell) = (cost_to(way), cell.offset(way.offset()));
                (costs[next], arrivals[next]) = (inverted(cost), way as u8);
                open.push(cell, cost, cost + estimate.from(cell));
                estimate.prefetch(next.wrapping_add_signed(offsets[way as usize]));
            }
        }
        best
    }
}

#[derive(Clone, Copy)]
struct Entry {
    so_far: f64,
    cell: Cell,
    /// The entry below this one in its bucket.
    below: u32,
}

/// A ring of stacks, by priority. The last in is the first out, which favours the deepest of a tie.
#[derive(Default)]
struct Buckets {
    /// Every entry of this query.
    entries: Vec<Entry>,
    /// The top entry of each bucket that has one.
    tops: Vec<u32>,
    /// A bit for each bucket, which says whether it has one.
    is_filled: Vec<u64>,
    current: usize,
}

#[inline(always)]
fn bucket_of(priority: f64) -> usize {
    (priority * BUCKETS_PER_COST) as i64 as usize
}

impl Buckets {
    /// Empties the ring, and sizes it for priorities up to `span` above the lowest.
    fn reset(&mut self, span: f64) {
        let buckets = (bucket_of(span) + 2).next_power_of_two().max(64);
        self.entries.clear();
        self.tops.clear();
        self.tops.resize(buckets, NONE);
        self.is_filled.clear();
        self.is_filled.resize(buckets / 64, 0);
    }

    #[inline(always)]
    fn push(&mut self, cell: Cell, so_far: f64, priority: f64) {
        // Rounding can take a priority above two million just below its parent's.
        let slot = bucket_of(priority).max(self.current) & (self.tops.len() - 1);
        let below = std::mem::replace(&mut self.tops[slot], self.entries.len() as u32);
        self.entries.push(Entry { so_far, cell, below });
        self.is_filled[slot / 64] |= 1 << (slot % 64);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry> {
        for _ in 0..=self.is_filled.len() {
            let slot = self.current & (self.tops.len() - 1);
            let ahead = self.is_filled[slot / 64] >> (slot % 64);
            if ahead == 0 {
                self.current += 64 - slot % 64;
                continue;
            }
            self.current += ahead.trailing_zeros() as usize;
            let slot = slot + ahead.trailing_zeros() as usize;
            let entry = self.entries[self.tops[slot] as usize];
            self.tops[slot] = entry.below;
            self.is_filled[slot / 64] ^= u64::from(entry.below == NONE) << (slot % 64);
            return Some(entry);
        }
        None
    }
}
