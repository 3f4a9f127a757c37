//! Dijkstra's algorithm on buckets, which lowers the costs in a table from any cells that have one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::grid::Grid;
use crate::movement::Direction;

/// A cost for each cell of a grid, by rank.
pub trait CostTable {
    fn cost(&self, rank: usize) -> f64;

    /// Sets a lower cost, which comes from the neighbour that lies `back`.
    fn lower(&mut self, rank: usize, cost: f64, back: Direction);
}

/// What a table's costs measure.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    /// Whether they are for paths from the ends, not to them.
    pub is_outward: bool,
    /// The length of a diagonal move.
    pub diagonal: f64,
    /// The cost of a cell that has none. Every real cost in the table is lower.
    pub beyond: f64,
}

impl Measure {
    /// The cost of the move between two neighbours, of which `nearer` is the nearer to an end.
    #[inline(always)]
    pub fn step(&self, grid: &Grid, nearer: usize, further: usize, way: Direction) -> f64 {
        let cost = grid.cost_at(if self.is_outward { further } else { nearer });
        if way.is_diagonal() { cost * self.diagonal } else { cost }
    }
}

/// The cells whose costs have yet to be passed on to their neighbours.
///
/// Bucket n holds those whose cost rounds down to n. A move costs 0 or at least 1, so a bucket
/// needs no order: a cell that a free move lowers is only queued again.
#[derive(Clone)]
pub struct Frontier {
    pub measure: Measure,
    /// Cells to spread from, whose costs have not been read yet.
    added: Vec<u32>,
    /// Those that had one, with their buckets, which may be any distance apart.
    seeds: BinaryHeap<Reverse<(i64, u32)>>,
    /// The buckets within one move of the current one, in a ring whose length is a power of two.
    ring: Vec<Vec<u32>>,
    current: i64,
    /// The cells of the current bucket that are being worked through.
    batch: Vec<u32>,
}

impl Frontier {
    pub fn new(measure: Measure) -> Self {
        let (added, seeds, ring, batch) = Default::default();
        Self { measure, added, seeds, ring, current: 0, batch }
    }

    /// Has this cell pass on its cost, if it has one by then.
    #[inline]
    pub fn add(&mut self, rank: usize) {
        self.added.push(rank as u32);
    }

    /// Lowers costs until no move can, and then returns true. Each cell that it visits takes one of
    /// `steps`, and without any left it returns false.
    pub fn spread(&mut self, grid: &Grid, table: &mut impl CostTable, steps: &mut u64) -> bool {
        let longest_move = f64::from(grid.counts().highest_cost()) * self.measure.diagonal;
        if self.ring.len() < longest_move as usize + 2 {
            self.empty_ring();
            self.ring.resize((longest_move as usize + 2).next_power_of_two(), Vec::new());
        }
        while *steps > 0 {
            if let Some(rank) = self.added.pop() {
                *steps -= 1;
                self.seed(rank, table.cost(rank as usize));
            } else if self.batch.is_empty() && !self.take_batch() {
                return true;
            } else if self.measure.is_outward {
                self.expand_batch::<true>(grid, table, steps);
            } else {
                self.expand_batch::<false>(grid, table, steps);
            }
        }
        false
    }

    fn seed(&mut self, rank: u32, cost: f64) {
        if cost >= self.measure.beyond {
            return;
        }
        if (cost as i64) < self.current {
            // An edit has come behind the frontier, and the ring cannot turn back.
            self.empty_ring();
        }
        self.seeds.push(Reverse((cost as i64, rank)));
    }

    fn empty_ring(&mut self) {
        self.added.append(&mut self.batch);
        self.ring.iter_mut().for_each(|bucket| self.added.append(bucket));
        self.current = 0;
    }

    /// Fills the batch from the lowest bucket. False if all are empty.
    fn take_batch(&mut self) -> bool {
        let mask = self.ring.len() - 1;
        let mut in_reach = self.current..=self.current + mask as i64;
        let queued = in_reach.find(|&bucket| !self.ring[bucket as usize & mask].is_empty());
        let seeded = self.seeds.peek().map(|&Reverse((bucket, _))| bucket);
        let Some(lowest) = queued.into_iter().chain(seeded).min() else { return false };
        self.current = lowest;
        std::mem::swap(&mut self.batch, &mut self.ring[lowest as usize & mask]);
        while let Some(&Reverse((bucket, rank))) = self.seeds.peek()
            && bucket == lowest
        {
            self.seeds.pop();
            if self.batch.last() != Some(&rank) {
                self.batch.push(rank);
            }
        }
        true
    }

    #[inline(never)]
    fn expand_batch<const IS_OUTWARD: bool>(
        &mut self,
        grid: &Grid,
        table: &mut impl CostTable,
        steps: &mut u64,
    ) {
        let measure = Measure { is_outward: IS_OUTWARD, ..self.measure };
        let (offsets, bucket) =
            (grid.rank_offsets(), self.current as f64..(self.current + 1) as f64);
        let (mask, ring) = (self.ring.len() - 1, &mut self.ring[..]);
        let count = (self.batch.len() as u64).min(*steps);
        *steps -= count;
        for rank in self.batch.drain(self.batch.len() - count as usize..) {
            let (rank, so_far) = (rank as usize, table.cost(rank as usize));
            if !bucket.contains(&so_far) {
                // It was lowered or cleared after it was queued.
                continue;
            }
            grid.exits_at(rank).for_each_unrolled(
                #[inline(always)]
                |way| {
                    let next = rank.wrapping_add_signed(offsets[way as usize]);
                    let cost = so_far + measure.step(grid, rank, next, way);
                    if cost < table.cost(next) {
                        table.lower(next, cost, way.opposite());
                        ring[cost as i64 as usize & mask].push(next as u32);
                    }
                },
            );
        }
    }
}
