//! A flow field: each cell's cost and next move.

use std::collections::VecDeque;
use std::fmt;

use search_core::StateSpace;

use super::spread::{CostTable, Frontier, Measure};
use crate::cell::Cell;
use crate::grid::{Grid, GridPath};
use crate::movement::Direction;
use crate::stamps::Stamps;

/// The cost and the next move from every cell to the nearest of some targets, for any number of
/// units to follow. [`Pathfinder::flow_field`](crate::Pathfinder::flow_field) makes one.
///
/// It borrows nothing, and takes under 10 bytes a cell. Its answers are for the grid as it was at
/// the last [`update`](Self::update). A target that an edit has made a wall counts again once it
/// is opened.
///
/// ```
/// use space_grid::{Cell, Grid, Movement, Pathfinder, Terrain};
///
/// let mut finder = Pathfinder::new(Grid::from_fn(9, 2, Movement::FourWay, |_| Terrain::OPEN)?);
/// let (unit, gate) = (Cell::new(0, 0), Cell::new(8, 0));
/// let mut field = finder.flow_field([gate])?;
/// assert_eq!((field.next(unit), field.cost(unit)), (Some(Cell::new(1, 0)), Some(8.0)));
///
/// finder.set(Cell::new(1, 0), Terrain::Wall)?;
/// field.update(&mut finder)?;
/// assert_eq!((field.next(unit), field.cost(unit)), (Some(Cell::new(0, 1)), Some(10.0)));
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Clone)]
pub struct FlowField {
    pub(crate) unit_size: usize,
    /// Sorted.
    ends: Vec<Cell>,
    width: usize,
    tree: Tree,
    /// Those of the grid whose edits have been taken in.
    stamps: Stamps,
    /// Cells that have lost their cost, while those that lead to them still have theirs.
    cleared: VecDeque<u32>,
    frontier: Frontier,
    is_ready: bool,
}

/// The cheapest paths between the cells and the ends.
#[derive(Clone)]
pub struct Tree {
    pub costs: Vec<f64>,
    /// Where each cell's neighbour on the way to an end lies.
    ways: Vec<Option<Direction>>,
}

impl Tree {
    pub fn new(grid: &Grid, beyond: f64) -> Self {
        Self { costs: vec![beyond; grid.cell_count()], ways: vec![None; grid.cell_count()] }
    }

    /// Makes the cell of this rank an end.
    pub fn root(&mut self, rank: usize) {
        (self.costs[rank], self.ways[rank]) = (0.0, None);
    }
}

impl CostTable for Tree {
    #[inline(always)]
    fn cost(&self, rank: usize) -> f64 {
        self.costs[rank]
    }

    #[inline(always)]
    fn lower(&mut self, rank: usize, cost: f64, back: Direction) {
        (self.costs[rank], self.ways[rank]) = (cost, Some(back));
    }
}

impl FlowField {
    /// The neighbour of `cell` on a cheapest path to a target. `None` at a target, or with no way.
    ///
    /// In an [outward](crate::FieldBuilder::outward) field it is the cell before, on the path from
    /// a start.
    #[inline]
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        Some(cell.offset(self.way(cell)?.offset()))
    }

    /// The cost of a cheapest path between `cell` and the nearest end. `None` if there is no way,
    /// if the cell is a wall or outside the grid, or if it is beyond the field's range.
    #[inline]
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        let cost = *self.tree.costs.get(self.rank(cell)?)?;
        (cost < self.frontier.beyond).then_some(cost)
    }

    /// The whole path from `cell` to a target, or in an outward field from a start to `cell`.
    /// `None` where [`cost`](Self::cost) is, and while the field is not [ready](Self::is_ready).
    pub fn path(&self, cell: Cell) -> Option<GridPath> {
        if !self.is_ready {
            return None;
        }
        let cost = self.cost(cell)?;
        let mut cells: Vec<_> = std::iter::successors(Some(cell), |&at| self.next(at)).collect();
        if self.frontier.measure == Measure::FromEnds {
            cells.reverse();
        }
        let offsets = cells.windows(2).map(|pair| pair[0].offset_to(pair[1]));
        let ways = offsets.map(|(dx, dy)| Direction::of_signs(dx, dy)).collect();
        GridPath::from_parts(cells, ways, cost)
    }

    /// Every cell that has a cost, with that cost, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, f64)> {
        let costs = self.tree.costs.iter().enumerate();
        costs.filter(|&(_, &cost)| cost < self.frontier.beyond).map(|(rank, &cost)| {
            (Cell::new((rank % self.width) as u16, (rank / self.width) as u16), cost)
        })
    }

    /// Whether the last update was finished. Until then a cell may have no answer or an outdated
    /// one, but `next` is always a move of the grid as that update saw it, and leads in no circle.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// A field on which no work is done yet.
    pub(crate) fn new(
        grid: &Grid,
        stamps: &Stamps,
        mut ends: Vec<Cell>,
        unit_size: usize,
        mut frontier: Frontier,
    ) -> Self {
        ends.sort_unstable();
        let mut tree = Tree::new(grid, frontier.beyond);
        for &end in ends.iter().filter(|end| grid.allows(end)) {
            tree.root(grid.rank(end));
            frontier.add(grid.rank(end));
        }
        let (width, stamps, cleared) = (grid.width(), stamps.clone(), VecDeque::new());
        Self { unit_size, ends, width, tree, stamps, cleared, frontier, is_ready: false }
    }

    /// Looks again at each cell that is near an edit.
    pub(crate) fn take_in_edits(&mut self, grid: &Grid, stamps: &Stamps) {
        if (self.width, self.tree.costs.len()) != (grid.width(), grid.cell_count()) {
            let ends = std::mem::take(&mut self.ends);
            let frontier = Frontier::new(self.frontier.measure, self.frontier.beyond);
            *self = Self::new(grid, stamps, ends, self.unit_size, frontier);
        }
        let offsets = grid.rank_offsets();
        for cell in self.stamps.catch_up(stamps).filter(|&cell| grid.contains(cell)) {
            let rank = grid.rank(cell);
            if grid.allows(&cell) && self.ends.binary_search(&cell).is_ok() {
                self.tree.root(rank);
            } else if self.cost(cell).is_some() && !self.is_supported(grid, cell) {
                self.reroute(grid, &offsets, rank);
            }
            self.frontier.add(rank);
            self.is_ready = false;
        }
    }

    /// Visits at most `steps` cells, and says whether the field is ready.
    pub(crate) fn advance(&mut self, grid: &Grid, mut steps: u64) -> bool {
        if self.is_ready {
            return true;
        }
        let offsets = grid.rank_offsets();
        while steps > 0
            && let Some(rank) = self.cleared.pop_front()
        {
            steps -= 1;
            for way in grid.exits_at(rank as usize) {
                let next = (rank as usize).wrapping_add_signed(offsets[way as usize]);
                if self.tree.ways[next] == Some(way.opposite()) {
                    self.reroute(grid, &offsets, next);
                }
                if self.tree.costs[next] < self.frontier.beyond {
                    self.frontier.add(next);
                }
            }
        }
        self.is_ready = self.frontier.spread(grid, &mut self.tree, &mut steps);
        self.is_ready
    }

    /// Whether the next move from `cell` still exists, and is still worth the cell's cost.
    fn is_supported(&self, grid: &Grid, cell: Cell) -> bool {
        self.way(cell).is_some_and(|way| {
            let (rank, next) = (grid.rank(cell), grid.rank(cell.offset(way.offset())));
            let step =
                || self.frontier.measure.step(grid.cost_at(next), || grid.cost_at(rank), way);
            grid.exits(cell).contains(way)
                && self.tree.costs[next] + step() <= self.tree.costs[rank]
        })
    }

    /// Gives a cell that has lost its next move another of the same cost, or else clears it.
    #[inline]
    fn reroute(&mut self, grid: &Grid, offsets: &[isize; 8], rank: usize) {
        let Tree { costs, ways } = &mut self.tree;
        ways[rank] = grid.exits_at(rank).find(|&way| {
            let next = rank.wrapping_add_signed(offsets[way as usize]);
            let step = self.frontier.measure.step(grid.cost_at(next), || grid.cost_at(rank), way);
            // A neighbour that costs less cannot be one that leads here.
            costs[next] < costs[rank] && costs[next] + step <= costs[rank]
        });
        if ways[rank].is_none() {
            costs[rank] = self.frontier.beyond;
            self.cleared.push_back(rank as u32);
        }
    }

    #[inline]
    fn way(&self, cell: Cell) -> Option<Direction> {
        *self.tree.ways.get(self.rank(cell)?)?
    }

    #[inline]
    fn rank(&self, Cell { x, y }: Cell) -> Option<usize> {
        (usize::from(x) < self.width).then(|| usize::from(y) * self.width + usize::from(x))
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlowField")
            .field("ends", &self.ends)
            .field("is_ready", &self.is_ready)
            .finish_non_exhaustive()
    }
}
