//! The landmark heuristic (ALT, Goldberg and Harrelson) for a grid that is edited.
//!
//! A cell's cost to a landmark changes by at most the cost of a move from one cell to the next, so
//! its differences are consistent estimates. That stays true when a wall goes up or a cost rises.
//! Only an edit that opens a cheaper way needs repair.
//!
//! The costs are [symmetric](Measure::Symmetric), so one number serves for the ways to and from a
//! landmark, and a cache line holds twice as many landmarks.

use std::collections::BTreeSet;

use crate::cell::Cell;
use crate::field::flow::Tree;
use crate::field::spread::{CostTable, Frontier, Measure};
use crate::grid::{Grid, block};
use crate::movement::Direction;
use crate::stamps::Stamps;

const LANDMARKS: usize = 16;

/// A greater cost is kept as this one, and so is that of a cell with no way to the landmark.
/// Symmetric costs are multiples of 1/128, so up to here an `f32` holds them exactly.
const BEYOND: f64 = (1 << 17) as f64;

/// Landmarks pay if they raise the estimates of some routes by this factor, in all.
const LEAST_GAIN: f64 = 1.015;
const SAMPLED_ROUTES: usize = 512;

/// One cell's costs to the landmarks, in one cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
struct Row([f32; LANDMARKS]);

impl Row {
    #[inline(always)]
    fn zip(self, other: Self, both: impl Fn(f32, f32) -> f32) -> Self {
        Self(std::array::from_fn(|at| both(self.0[at], other.0[at])))
    }

    /// It halves the row again and again, which compiles to vector instructions.
    #[inline(always)]
    fn highest(self) -> f64 {
        let Self(row) = self;
        let eight: [f32; 8] = std::array::from_fn(|at| larger(row[at], row[at + 8]));
        let four: [f32; 4] = std::array::from_fn(|at| larger(eight[at], eight[at + 4]));
        larger(larger(four[0], four[2]), larger(four[1], four[3])).into()
    }
}

/// Quicker than `f32::max`, which must allow for NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[derive(Clone)]
pub struct Landmarks {
    rows: Vec<Row>,
    /// The edits that have opened a cheaper way, and have not been looked at.
    cheapened: BTreeSet<Cell>,
    /// Each landmark's unfinished repair.
    frontiers: [Frontier; LANDMARKS],
    is_sound: bool,
    pub stamps: Stamps,
}

impl Landmarks {
    /// Places landmarks among `cells`, which are connected, each as far as can be from the others.
    /// `None` if they would cost a search more than they save.
    pub fn place(grid: &Grid, cells: &[Cell]) -> Option<Self> {
        let mut frontier = Frontier::new(Measure::Symmetric, BEYOND);
        let frontiers = std::array::from_fn(|_| frontier.clone());
        let mut costs_to = |end: Cell| {
            let mut tree = Tree::new(grid, BEYOND);
            tree.root(grid.rank(end));
            frontier.add(grid.rank(end));
            frontier.spread(grid, &mut tree, &mut { u64::MAX });
            tree.costs
        };
        let mut rows = vec![Row([0.0; LANDMARKS]); grid.cell_count()];
        // The cost to the nearest landmark so far, and at first to any cell.
        let mut nearest = costs_to(*cells.first()?);
        for landmark in 0..LANDMARKS {
            let apart = |cell: &&Cell| nearest[grid.rank(**cell)].to_bits();
            let costs = costs_to(*cells.iter().max_by_key(apart)?);
            for ((row, nearest), cost) in rows.iter_mut().zip(&mut nearest).zip(costs) {
                row.0[landmark] = cost as f32;
                *nearest = if landmark == 0 { cost } else { nearest.min(cost) };
            }
        }
        let (cheapened, stamps) = (BTreeSet::new(), Stamps::new(grid));
        let landmarks = Self { rows, cheapened, frontiers, is_sound: true, stamps };
        landmarks.pay(grid, cells).then_some(landmarks)
    }

    fn pay(&self, grid: &Grid, cells: &[Cell]) -> bool {
        // Multiples of an irrational number scatter evenly.
        let pick = |at: usize, step: f64| {
            cells[((at as f64 * step).fract() * cells.len() as f64) as usize]
        };
        let (mut plain, mut raised) = (0.0, 0.0);
        for route in 0..SAMPLED_ROUTES {
            let [start, target] = [2_f64, 3.0].map(|number| pick(route, number.sqrt()));
            let open = grid.distance_to(target).from(start);
            plain += open;
            raised +=
                self.bound_to(grid, [target]).map_or(open, |it| it.from(grid, start).max(open));
        }
        raised > LEAST_GAIN * plain
    }

    /// A lower bound on the cost to the nearest of `targets`, if there is one. All must be open.
    pub fn bound_to(
        &self,
        grid: &Grid,
        targets: impl IntoIterator<Item = Cell>,
    ) -> Option<LandmarkBound<'_>> {
        let each = targets.into_iter().map(|cell| {
            let (row, cost) = (self.rows[grid.rank(cell)], grid.cost_at(grid.rank(cell)));
            Targets { lowest: row, highest: row, cost }
        });
        let targets = each.reduce(|a, b| Targets {
            lowest: a.lowest.zip(b.lowest, f32::min),
            highest: a.highest.zip(b.highest, f32::max),
            cost: a.cost.min(b.cost),
        })?;
        Some(LandmarkBound { rows: &self.rows, targets })
    }

    /// Whether the bounds hold for the grid with every edit so far.
    pub fn is_sound(&self) -> bool {
        self.is_sound
    }

    /// Whether the bounds hold across every move that an edit of this cell can change. They do when
    /// a door opens that has been open before.
    pub fn hold_around(&self, grid: &Grid, edited: Cell) -> bool {
        let holds = |cell: Cell, way: Direction| {
            let (from, to) = (grid.rank(cell), grid.rank(cell.offset(way.offset())));
            let step = Measure::Symmetric.step(grid.cost_at(from), || grid.cost_at(to), way);
            let falls = self.rows[from].zip(self.rows[to], |from, to| from - to);
            falls.highest() <= step
        };
        block(edited).all(|cell| grid.exits(cell).all(|way| holds(cell, way)))
    }

    /// Notes an edit around which the bounds do not hold.
    pub fn cheapen(&mut self, cell: Cell) {
        self.cheapened.insert(cell);
        self.is_sound = false;
    }

    /// Goes on with the repair, for about `steps` cells.
    pub fn repair(&mut self, grid: &Grid, mut steps: u64) {
        self.stamps.renew();
        // Taking in an edit leads to a step for each cell around it, for each landmark.
        let edits = (steps / (9 * LANDMARKS as u64)) as usize;
        for edited in std::iter::from_fn(|| self.cheapened.pop_first()).take(edits) {
            for cell in block(edited).filter(|&cell| grid.contains(cell)) {
                self.frontiers.iter_mut().for_each(|frontier| frontier.add(grid.rank(cell)));
            }
        }
        let Self { rows, stamps, frontiers, .. } = self;
        let is_spread = frontiers.iter_mut().enumerate().all(|(column, frontier)| {
            frontier.spread(grid, &mut Column { grid, rows, stamps, column }, &mut steps)
        });
        self.is_sound = is_spread && self.cheapened.is_empty();
    }
}

/// The range of some targets' costs to each landmark, and the least that one costs to enter.
#[derive(Debug, PartialEq)]
pub struct Targets {
    lowest: Row,
    highest: Row,
    cost: f64,
}

/// The estimate to the nearest of some targets.
pub struct LandmarkBound<'a> {
    rows: &'a [Row],
    pub targets: Targets,
}

impl LandmarkBound<'_> {
    /// Says that the estimate of the cell of this rank, if there is one, may be asked for soon.
    #[inline(always)]
    pub fn prefetch(&self, rank: usize) {
        search_core::prefetch(self.rows, rank);
    }

    /// It may be negative.
    #[inline(always)]
    pub fn from(&self, grid: &Grid, cell: Cell) -> f64 {
        let (rank, Targets { lowest, highest, cost }) = (grid.rank(cell), &self.targets);
        let above = self.rows[rank].zip(*highest, |here, highest| here - highest);
        let below = self.rows[rank].zip(*lowest, |here, lowest| lowest - here);
        let symmetric = above.zip(below, larger).highest();
        symmetric + (cost - grid.cost_at(rank)) / 2.0
    }
}

struct Column<'a> {
    grid: &'a Grid,
    rows: &'a mut [Row],
    stamps: &'a mut Stamps,
    column: usize,
}

impl CostTable for Column<'_> {
    #[inline(always)]
    fn cost(&self, rank: usize) -> f64 {
        self.rows[rank].0[self.column].into()
    }

    fn lower(&mut self, rank: usize, cost: f64, _: Direction) {
        self.rows[rank].0[self.column] = cost as f32;
        // Expanding a neighbour reads this cell's estimate.
        self.stamps.mark_around(self.grid, self.grid.cell_at(rank));
    }
}
