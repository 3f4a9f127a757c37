//! Dijkstra's algorithm on buckets, which lowers the costs in a table from any cells that have one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::grid::Grid;
use crate::movement::{DIAGONAL, Direction};

/// A cost for each cell of a grid, by rank.
pub trait CostTable {
    fn cost(&self, rank: usize) -> f64;

    /// Sets a lower cost, which comes from the neighbour that lies `back`.
    fn lower(&mut self, rank: usize, cost: f64, back: Direction);
}

/// What a table's costs measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    ToEnds,
    FromEnds,
    /// A lower bound that is the same both ways: see [`symmetric_cost`].
    Symmetric,
}

impl Measure {
    /// The cost of the move between two neighbours, given what the one that is nearer to an end
    /// costs to enter, and what the other does.
    #[inline(always)]
    pub fn step(self, nearer: f64, further: impl Fn() -> f64, way: Direction) -> f64 {
        match self {
            Self::ToEnds => nearer * way.length(),
            Self::FromEnds => further() * way.length(),
            Self::Symmetric => symmetric_cost(nearer, further(), way),
        }
    }
}

/// The cost of a move between cells that cost `a` and `b`, if half of each were paid on leaving it
/// and not on entering. A path then costs the same but for its two ends, and a straight move the
/// same both ways. A diagonal counts at its cheaper direction, with √2 rounded down to 181/128.
#[inline(always)]
fn symmetric_cost(a: f64, b: f64, way: Direction) -> f64 {
    let straight = (a + b) / 2.0;
    if way.is_diagonal() { straight + 53.0 / 128.0 * if a < b { a } else { b } } else { straight }
}

/// The cells whose costs have yet to be passed on to their neighbours.
///
/// Bucket n holds those whose cost rounds down to n. Nearly every move costs at least 1, so a bucket
/// needs no order: a cell that a cheaper move lowers is only queued again.
#[derive(Clone)]
pub struct Frontier {
    pub measure: Measure,
    /// The cost of a cell that has none. Every real cost in the table is lower.
    pub beyond: f64,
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
    pub fn new(measure: Measure, beyond: f64) -> Self {
        let (added, seeds, ring, batch) = Default::default();
        Self { measure, beyond, added, seeds, ring, current: 0, batch }
    }

    /// Has this cell pass on its cost, if it has one by then.
    #[inline]
    pub fn add(&mut self, rank: usize) {
        self.added.push(rank as u32);
    }

    /// Lowers costs until no move can, and then returns true. Each cell that it visits takes one of
    /// `steps`, and without any left it returns false.
    pub fn spread(&mut self, grid: &Grid, table: &mut impl CostTable, steps: &mut u64) -> bool {
        let longest_move = f64::from(grid.counts().highest_cost()) * DIAGONAL;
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
            } else {
                // Each measure gets a loop of its own, in which it is a constant.
                match self.measure {
                    Measure::ToEnds => self.expand(|| Measure::ToEnds, grid, table, steps),
                    Measure::FromEnds => self.expand(|| Measure::FromEnds, grid, table, steps),
                    Measure::Symmetric => self.expand(|| Measure::Symmetric, grid, table, steps),
                }
            }
        }
        false
    }

    fn seed(&mut self, rank: u32, cost: f64) {
        if cost >= self.beyond {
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

    /// Passes on the costs of the batch, as far as the steps last.
    #[inline(never)]
    fn expand(
        &mut self,
        measure: impl Fn() -> Measure,
        grid: &Grid,
        table: &mut impl CostTable,
        steps: &mut u64,
    ) {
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
            let (exits, here) = (grid.exits_at(rank), grid.cost_at(rank));
            exits.for_each_constant(
                #[inline(always)]
                |way| {
                    let next = rank.wrapping_add_signed(offsets[way as usize]);
                    let cost = so_far + measure().step(here, || grid.cost_at(next), way);
                    if cost < table.cost(next) {
                        table.lower(next, cost, way.opposite());
                        ring[cost as i64 as usize & mask].push(next as u32);
                    }
                },
            );
        }
    }
}
