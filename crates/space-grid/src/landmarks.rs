//! The landmark heuristic (ALT, Goldberg and Harrelson) for a grid that is edited.
//!
//! A cell's costs to and from a landmark change by at most the cost of a move from one cell to the
//! next, so their differences are consistent estimates. That stays true when a wall goes up or a
//! cost rises. Only an edit that opens a cheaper way needs repair.

use std::collections::BTreeSet;

use crate::cell::Cell;
use crate::field::flow::Tree;
use crate::field::spread::{CostTable, Frontier, Measure};
use crate::grid::{Grid, block};
use crate::movement::Direction;
use crate::stamps::Stamps;

const LANDMARKS: usize = 8;

/// Each landmark has a column of costs to it, and one of costs from it.
const COLUMNS: usize = 2 * LANDMARKS;

/// Costs are kept in whole parts of this size, with √2 rounded down. Rounding each move, not each
/// sum, keeps the estimates consistent.
const PART: f64 = 1.0 / 128.0;
const DIAGONAL: f64 = 181.0 * PART;

/// A greater cost is kept as this one, and so is that of a cell with no way to the landmark.
const BEYOND: f64 = (1 << 30) as f64 * PART;

/// Landmarks pay if they raise the estimates of some routes by this factor, in all.
const LEAST_GAIN: f64 = 1.015;
const SAMPLED_ROUTES: usize = 512;

/// One cell's costs, in one cache line. Those from a landmark are negated, so that in every column
/// the start's entry less the target's is a lower bound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Row([i32; COLUMNS]);

#[derive(Clone)]
pub struct Landmarks {
    rows: Vec<Row>,
    /// The edits that may have opened a cheaper way, and have not been looked at.
    cheapened: BTreeSet<Cell>,
    /// Each column's unfinished repair.
    frontiers: [Frontier; COLUMNS],
    is_sound: bool,
    pub stamps: Stamps,
}

impl Landmarks {
    /// Places landmarks among `cells`, which are connected, each as far as can be from the others.
    /// `None` if they would cost a search more than they save.
    pub fn place(grid: &Grid, cells: &[Cell]) -> Option<Self> {
        let mut frontiers = std::array::from_fn(|column| {
            let is_outward = column >= LANDMARKS;
            Frontier::new(Measure { is_outward, diagonal: DIAGONAL, beyond: BEYOND })
        });
        let mut costs = |column: usize, end: Cell| {
            let frontier: &mut Frontier = &mut frontiers[column];
            let mut tree = Tree::new(grid, frontier.measure);
            tree.root(grid.rank(end));
            frontier.add(grid.rank(end));
            frontier.spread(grid, &mut tree, &mut { u64::MAX });
            tree.costs
        };
        let mut rows = vec![Row([0; COLUMNS]); grid.cell_count()];
        // The cost to the nearest landmark so far, and at first to any cell.
        let mut nearest = costs(0, *cells.first()?);
        for landmark in 0..LANDMARKS {
            let apart = |cell: &&Cell| nearest[grid.rank(**cell)].to_bits();
            let farthest = *cells.iter().max_by_key(apart)?;
            let (to, from) = (costs(landmark, farthest), costs(LANDMARKS + landmark, farthest));
            for (rank, Row(row)) in rows.iter_mut().enumerate() {
                (row[landmark], row[LANDMARKS + landmark]) = (parts(to[rank]), -parts(from[rank]));
                nearest[rank] = if landmark == 0 { to[rank] } else { nearest[rank].min(to[rank]) };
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
            let bound = LandmarkBound { rows: &self.rows, target: self.rows[grid.rank(target)] };
            raised += open.max(bound.from(grid.rank(start)));
        }
        raised > LEAST_GAIN * plain
    }

    /// A lower bound on the cost to the nearest of the cells of these ranks, if there is one.
    pub fn bound_to(&self, targets: impl IntoIterator<Item = usize>) -> Option<LandmarkBound<'_>> {
        let highest = |a: Row, b: Row| Row(std::array::from_fn(|at| a.0[at].max(b.0[at])));
        let target = targets.into_iter().map(|rank| self.rows[rank]).reduce(highest)?;
        Some(LandmarkBound { rows: &self.rows, target })
    }

    /// Whether the bounds hold for the grid with every edit so far.
    pub fn is_sound(&self) -> bool {
        self.is_sound
    }

    /// Notes an edit that may have added moves or lowered their costs.
    pub fn cheapen(&mut self, cell: Cell) {
        self.cheapened.insert(cell);
        self.is_sound = false;
    }

    /// Goes on with the repair, for about `steps` cells.
    pub fn repair(&mut self, grid: &Grid, mut steps: u64) {
        self.stamps.renew();
        // Taking in an edit leads to a step for each cell around it, in each column.
        let edits = (steps / (9 * COLUMNS as u64)) as usize;
        for edited in std::iter::from_fn(|| self.cheapened.pop_first()).take(edits) {
            for cell in block(edited).filter(|&cell| grid.contains(cell)) {
                self.frontiers.iter_mut().for_each(|frontier| frontier.add(grid.rank(cell)));
            }
        }
        let Self { rows, stamps, frontiers, .. } = self;
        let is_spread = frontiers.iter_mut().enumerate().all(|(column, frontier)| {
            let sign = if frontier.measure.is_outward { -1 } else { 1 };
            frontier.spread(grid, &mut Column { grid, rows, stamps, column, sign }, &mut steps)
        });
        self.is_sound = is_spread && self.cheapened.is_empty();
    }
}

/// The estimate to one target.
pub struct LandmarkBound<'a> {
    rows: &'a [Row],
    pub target: Row,
}

impl LandmarkBound<'_> {
    #[inline(always)]
    pub fn from(&self, rank: usize) -> f64 {
        let differences = self.rows[rank].0.iter().zip(self.target.0).map(|(at, to)| at - to);
        f64::from(differences.fold(0, i32::max)) * PART
    }
}

struct Column<'a> {
    grid: &'a Grid,
    rows: &'a mut [Row],
    stamps: &'a mut Stamps,
    column: usize,
    sign: i32,
}

impl CostTable for Column<'_> {
    #[inline(always)]
    fn cost(&self, rank: usize) -> f64 {
        f64::from(self.sign * self.rows[rank].0[self.column]) * PART
    }

    fn lower(&mut self, rank: usize, cost: f64, _: Direction) {
        self.rows[rank].0[self.column] = self.sign * parts(cost);
        // Expanding a neighbour reads this cell's estimate.
        self.stamps.mark_around(self.grid, self.grid.cell_at(rank));
    }
}

#[inline]
fn parts(cost: f64) -> i32 {
    (cost / PART) as i32
}
