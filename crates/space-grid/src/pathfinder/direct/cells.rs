//! From cell to cell.

use super::buckets::Entry;
use super::{DirectSearch, inverted};
use crate::cell::Cell;
use crate::grid::{Grid, GridPath};
use crate::movement::{DIAGONAL, Direction, Directions};
use crate::pathfinder::spaces::Estimate;

impl DirectSearch {
    /// The cheapest path. The estimate must be consistent.
    pub fn by_cells(
        &mut self,
        grid: &Grid,
        start: Cell,
        target: Cell,
        estimate: &Estimate<'_>,
    ) -> Option<GridPath> {
        self.begin(grid, start);
        // A move raises the cost so far by its own cost, and the estimate by that of the way back.
        let span = 2.0 * DIAGONAL * f64::from(grid.counts().highest_cost());
        self.open.reset(estimate.from(start), span);
        let cost = self.search(grid, start, target, estimate);
        self.open.pushed().for_each(|cell| self.costs[grid.rank(cell)] = 0);

        let (cost, mut cells, mut ways) = (cost?, vec![target], Vec::new());
        while cells[ways.len()] != start {
            let cell = cells[ways.len()];
            let way = Directions(self.arrivals[grid.rank(cell)]).next()?;
            cells.push(cell.offset(way.opposite().offset()));
            ways.push(way);
        }
        cells.reverse();
        ways.reverse();
        GridPath::from_parts(cells, ways, cost)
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
        open.push(start, 0.0, estimate.from(start));
        while let Some(Entry { cell, so_far, .. }) = open.pop() {
            let rank = grid.rank(cell);
            if costs[rank] != inverted(so_far) {
                continue;
            }
            if let Some(best) = best {
                // Only the rest of the target's bucket can still hold a cheaper way.
                if open.is_past(best) {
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
                (costs[next], arrivals[next]) = (inverted(cost), 1 << way as u8);
                open.push(cell, cost, cost + estimate.from(cell));
                estimate.prefetch(next.wrapping_add_signed(offsets[way as usize]));
            }
        }
        best
    }
}
