//! A map with terrain as a game programmer searches it: arrays by cell, A* on a binary heap, and a
//! flow field on buckets.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use search_core::for_each_successor;
use space_grid::{Cell, Direction, Grid, Movement, Terrain};

/// Costs are integers in units of 2⁻³², so that they equal the grid's exactly.
const UNIT: u64 = 1 << 32;
const DIAGONAL: u64 = 6_074_001_000;

/// More than the longest move, of 8√2.
const BUCKETS: usize = 16;

/// The moves, stored as the grid stores them: a bit for each way out of a cell.
pub struct Terrains {
    width: usize,
    exits: Vec<u8>,
    costs: Vec<u8>,
    offsets: [(i16, i16); 8],
    lengths: [u64; 8],
    across_corner: u64,
}

impl Terrains {
    /// The grid's costs must be from 1 to 8.
    pub fn of(grid: &Grid) -> Self {
        let (width, cells) = (grid.width(), grid.width() * grid.height());
        let (mut exits, mut costs, mut offsets) = (vec![0; cells], vec![1; cells], [(0, 0); 8]);
        for at in 0..cells {
            let cell = Cell::new((at % width) as u16, (at / width) as u16);
            if let Some(Terrain::Ground(cost)) = grid.get(cell) {
                costs[at] = cost;
            }
            let note = |way: Direction, _, _| {
                exits[at] |= 1 << way as u8;
                offsets[way as usize] = way.offset();
            };
            for_each_successor(grid, &cell, note).expect("a sound space");
        }
        let lengths = offsets.map(|(dx, dy)| if dx != 0 && dy != 0 { DIAGONAL } else { UNIT });
        let across_corner = if grid.movement() == Movement::FourWay { 2 * UNIT } else { DIAGONAL };
        Self { width, exits, costs, offsets, lengths, across_corner }
    }

    #[inline]
    pub fn place(&self, cell: Cell) -> usize {
        usize::from(cell.y) * self.width + usize::from(cell.x)
    }

    #[inline]
    fn ways(&self, at: usize) -> impl Iterator<Item = usize> {
        let mut exits = self.exits[at];
        std::iter::from_fn(move || {
            let way = std::num::NonZero::new(exits)?.trailing_zeros();
            exits &= exits - 1;
            Some(way as usize)
        })
    }

    /// Each cell's cost to `target`, and the way from its next cell to it.
    pub fn field(&self, target: Cell) -> (Vec<u64>, Vec<u8>) {
        let (mut costs, mut ways) = (vec![u64::MAX; self.exits.len()], vec![0; self.exits.len()]);
        let steps = self.offsets.map(|(dx, dy)| dy as isize * self.width as isize + dx as isize);
        let mut buckets: [Vec<u32>; BUCKETS] = Default::default();
        costs[self.place(target)] = 0;
        buckets[0].push(self.place(target) as u32);
        let mut current = 0;
        while buckets.iter().any(|bucket| !bucket.is_empty()) {
            let mut bucket = std::mem::take(&mut buckets[current % BUCKETS]);
            for at in bucket.drain(..).map(|at| at as usize) {
                let (so_far, price) = (costs[at], u64::from(self.costs[at]));
                if (so_far / UNIT) as usize != current {
                    continue;
                }
                for way in self.ways(at) {
                    let next = at.wrapping_add_signed(steps[way]);
                    let cost = so_far + price * self.lengths[way];
                    if cost < costs[next] {
                        (costs[next], ways[next]) = (cost, way as u8);
                        buckets[(cost / UNIT) as usize % BUCKETS].push(next as u32);
                    }
                }
            }
            buckets[current % BUCKETS] = bucket;
            current += 1;
        }
        (costs, ways)
    }
}

/// A cost in the grid's own terms.
pub fn real_cost(cost: u64) -> f64 {
    cost as f64 / UNIT as f64
}

#[derive(Clone, Copy, Default)]
struct Visit {
    cost: u64,
    parent: Cell,
    /// The query that wrote this, so that nothing is cleared between queries.
    query: u32,
}

/// A* with the octile or Manhattan distance, and ties to the lower estimate.
#[derive(Default)]
pub struct HeapSearch {
    visits: Vec<Visit>,
    open: BinaryHeap<Reverse<u128>>,
    query: u32,
}

impl HeapSearch {
    /// The cheapest path and its cost.
    pub fn path(&mut self, map: &Terrains, start: Cell, target: Cell) -> Option<(Vec<Cell>, f64)> {
        let estimate = |cell: Cell| {
            let (dx, dy) = (cell.x.abs_diff(target.x), cell.y.abs_diff(target.y));
            u64::from(dx.abs_diff(dy)) * UNIT + u64::from(dx.min(dy)) * map.across_corner
        };
        let entry = |cost: u64, cell: Cell| {
            let (left, place) = (estimate(cell), u64::from(cell.y) << 16 | u64::from(cell.x));
            Reverse(u128::from(cost + left) << 64 | u128::from(left >> 16 << 32 | place))
        };
        self.visits.resize(map.exits.len(), Visit::default());
        self.open.clear();
        self.query += 1;
        let query = self.query;
        self.visits[map.place(start)] = Visit { cost: 0, parent: start, query };
        self.open.push(entry(0, start));
        while let Some(Reverse(best)) = self.open.pop() {
            let cell = Cell::new(best as u16, (best >> 16) as u16);
            let so_far = self.visits[map.place(cell)].cost;
            if so_far + estimate(cell) != (best >> 64) as u64 {
                continue;
            }
            if cell == target {
                let back = |&at: &Cell| (at != start).then(|| self.visits[map.place(at)].parent);
                let mut cells: Vec<_> = std::iter::successors(Some(target), back).collect();
                cells.reverse();
                return Some((cells, real_cost(so_far)));
            }
            for way in map.ways(map.place(cell)) {
                let (dx, dy) = map.offsets[way];
                let next =
                    Cell::new(cell.x.wrapping_add_signed(dx), cell.y.wrapping_add_signed(dy));
                let cost = so_far + u64::from(map.costs[map.place(next)]) * map.lengths[way];
                let visit = &mut self.visits[map.place(next)];
                if visit.query != query || cost < visit.cost {
                    *visit = Visit { cost, parent: cell, query };
                    self.open.push(entry(cost, next));
                }
            }
        }
        None
    }
}
