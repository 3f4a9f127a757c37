//! The states of searches that must know how a cell was reached.

use std::fmt::Debug;
use std::hash::Hash;

use crate::cell::Cell;
use crate::movement::Direction;

/// A state that lies on a cell. The one made from a cell is that of a start or a target there.
pub trait OnCell: Copy + Eq + Hash + Debug + From<Cell> {
    fn cell(self) -> Cell;
}

impl OnCell for Cell {
    #[inline]
    fn cell(self) -> Cell {
        self
    }
}

/// A cell and the direction of the move that led to it. The start and the target have no
/// direction. It is one word, to hash and compare quickly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node(u64);

impl Node {
    #[inline]
    pub fn new(cell: Cell, arrival: Option<Direction>) -> Self {
        let arrival = arrival.map_or(8, |way| way as u64);
        Self(arrival << 32 | u64::from(cell.y) << 16 | u64::from(cell.x))
    }

    #[inline]
    pub fn arrival(self) -> Option<Direction> {
        Direction::ALL.get((self.0 >> 32) as usize).copied()
    }
}

impl OnCell for Node {
    #[inline]
    fn cell(self) -> Cell {
        Cell::new(self.0 as u16, (self.0 >> 16) as u16)
    }
}

impl From<Cell> for Node {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self::new(cell, None)
    }
}
