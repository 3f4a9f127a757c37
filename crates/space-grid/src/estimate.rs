//! The estimate that needs no table: the octile distance, or with four-way moves the Manhattan.

use search_core::{Heuristic, StateSpace};

use crate::cell::Cell;
use crate::movement::Movement;

/// The cost to one cell on a grid without walls whose every cell costs the same.
#[derive(Clone, Copy)]
pub struct OpenDistance {
    end: Cell,
    straight: f64,
    /// What a diagonal costs on top of a straight move.
    sideways: f64,
}

impl OpenDistance {
    #[inline]
    pub fn new(movement: Movement, cost: u8, end: Cell) -> Self {
        let straight = f64::from(cost);
        Self { end, straight, sideways: straight * (movement.across_corner() - 1.0) }
    }

    #[inline(always)]
    pub fn from(&self, cell: Cell) -> f64 {
        let (dx, dy) = cell.offset_to(self.end);
        let (dx, dy) = (dx.abs(), dy.abs());
        self.straight * f64::from(dx.max(dy)) + self.sideways * f64::from(dx.min(dy))
    }
}

impl<S: StateSpace<State = Cell, Cost = f64>> Heuristic<S> for OpenDistance {
    #[inline(always)]
    fn estimate(&self, &cell: &Cell) -> f64 {
        self.from(cell)
    }

    fn is_consistent(&self) -> bool {
        true
    }
}
