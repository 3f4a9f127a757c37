//! A grid that records which cells a search expands.

use std::fmt;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use search_core::{Heuristic, Informed, Moves, Reversible, StateIndex, StateSpace};

use crate::cell::Cell;
use crate::grid::Grid;
use crate::movement::Direction;

pub const FORWARD: u8 = 1;
pub const BACKWARD: u8 = 2;

/// A [`Grid`] that records which cells are expanded. Search it in place of the grid, then add it to
/// a [`Picture`](crate::Picture). Use a new one for each search.
///
/// Engines replay the path that they return, so its cells count as expanded too.
pub struct Recorder<'a> {
    grid: &'a Grid,
    /// Atomic, so that the threaded engines can share it.
    sides: Vec<AtomicU8>,
}

impl<'a> Recorder<'a> {
    /// A view of `grid` in which nothing is expanded yet. It takes a byte a cell.
    pub fn new(grid: &'a Grid) -> Self {
        let sides = (0..grid.width() * grid.height()).map(|_| AtomicU8::new(0)).collect();
        Self { grid, sides }
    }

    /// Whether the moves from or into `cell` were asked for.
    pub fn is_expanded(&self, cell: Cell) -> bool {
        self.sides(cell) != 0
    }

    /// The sides of the search that expanded `cell`: `FORWARD`, `BACKWARD`, both or neither.
    pub(crate) fn sides(&self, cell: Cell) -> u8 {
        self.slot(cell).map_or(0, |sides| sides.load(Relaxed))
    }

    #[inline]
    fn slot(&self, cell: Cell) -> Option<&AtomicU8> {
        self.grid.contains(cell).then(|| &self.sides[self.grid.rank(cell)])
    }

    #[inline]
    pub(crate) fn record(&self, cell: Cell, side: u8) {
        if let Some(sides) = self.slot(cell).filter(|sides| sides.load(Relaxed) & side == 0) {
            sides.fetch_or(side, Relaxed);
        }
    }
}

impl StateSpace for Recorder<'_> {
    type State = Cell;
    type Action = Direction;
    type Cost = f64;

    #[inline]
    fn successors(&self, cell: &Cell, out: &mut impl Moves<Self>) {
        self.record(*cell, FORWARD);
        self.grid.successors(cell, &mut out.forward());
    }

    fn allows(&self, cell: &Cell) -> bool {
        self.grid.allows(cell)
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<Cell>> {
        self.grid.state_index()
    }

    fn is_undirected(&self) -> bool {
        self.grid.is_undirected()
    }
}

impl Reversible for Recorder<'_> {
    #[inline]
    fn predecessors(&self, cell: &Cell, out: &mut impl Moves<Self>) {
        self.record(*cell, BACKWARD);
        self.grid.predecessors(cell, &mut out.forward());
    }
}

impl Informed for Recorder<'_> {
    fn heuristic(&self, &target: &Cell) -> impl Heuristic<Self> {
        self.grid.distance_to(target)
    }

    fn heuristic_from(&self, &start: &Cell) -> impl Heuristic<Self> {
        self.grid.distance_to(start)
    }
}

impl fmt::Debug for Recorder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("grid", self.grid).finish_non_exhaustive()
    }
}
