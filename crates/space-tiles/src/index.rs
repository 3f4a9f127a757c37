//! Numbering the solvable half of the boards of up to 16 cells.
//!
//! A board is the order of its tiles and the cell of its blank. Two orders that differ in their
//! last two tiles have neighbouring ranks and opposite parities, so exactly one of them is solvable
//! and the rank can be halved. The blank is the lowest digit, which keeps moves along a row within
//! one cache line.

use std::cell::Cell;

use search_core::{Permutations, StateIndex};

use crate::board::{Board, is_odd};
use crate::position::{Packing, Position};

const ONES: u64 = 0x1111_1111_1111_1111;

#[derive(Clone, Copy)]
pub struct Numbering {
    cells: usize,
    count: usize,
    /// Bit c says whether the order of the tiles is odd when the blank is in cell c.
    odd_orders: u32,
}

/// Calls a method with the number of tiles as a constant, which unrolls its loops.
macro_rules! unrolled {
    ($index:ident.$method:ident($argument:expr)) => {
        match $index.numbering.cells {
            4 => $index.$method::<3>($argument),
            6 => $index.$method::<5>($argument),
            8 => $index.$method::<7>($argument),
            9 => $index.$method::<8>($argument),
            10 => $index.$method::<9>($argument),
            12 => $index.$method::<11>($argument),
            14 => $index.$method::<13>($argument),
            15 => $index.$method::<14>($argument),
            _ => $index.$method::<15>($argument),
        }
    };
}

/// Each thread of a search has its own.
pub struct SolvableIndex {
    numbering: Numbering,
    /// The last order that was unranked, and its rank with the blank in cell 0. A census asks next
    /// for the ranks of that board's successors, and those along the row share the order.
    recent: Cell<(u64, usize)>,
}

impl Numbering {
    pub fn new(goal: &Board) -> Option<Self> {
        let (cells, parity) = (Some(goal.cells()).filter(|&cells| cells <= 16)?, goal.parity());
        let odd_orders = (0..cells).map(|cell| u32::from(parity ^ goal.row_parity(cell)) << cell);
        Some(Self {
            cells,
            count: Permutations::of(cells)?.count() / 2,
            odd_orders: odd_orders.sum(),
        })
    }

    pub fn index(self) -> SolvableIndex {
        SolvableIndex { numbering: self, recent: Cell::new((u64::MAX, usize::MAX)) }
    }
}

impl SolvableIndex {
    /// The rank of an `order` of the tiles with the blank in cell 0.
    fn rank_of<const TILES: usize>(&self, order: u64) -> Option<usize> {
        let items = Position(order.wrapping_sub(ONES));
        let items: [u8; TILES] = std::array::from_fn(|place| items.tile(place));
        Some(const { Permutations::of(TILES) }?.rank_of(&items)? / 2 * (TILES + 1))
    }

    fn position_of<const TILES: usize>(&self, rank: usize) -> Option<u64> {
        let (pair, blank) = (rank / (TILES + 1), rank % (TILES + 1));
        let mut items = [0; TILES];
        if !const { Permutations::of(TILES) }?.unrank_into(pair * 2, &mut items) {
            return None;
        }
        let is_unsolvable = is_odd(items) != (self.numbering.odd_orders >> blank & 1 == 1);
        let swap = (items[TILES - 2] ^ items[TILES - 1]) * u8::from(is_unsolvable);
        items[TILES - 2] ^= swap;
        items[TILES - 1] ^= swap;
        let order = Position::<u64>::pack(&items).0 + (ONES >> (64 - 4 * TILES));
        self.recent.set((order, rank - blank));
        let later = order & u64::MAX << (4 * blank);
        Some(order ^ later | later << 4)
    }
}

/// Only a space that is packed into a `u64` has this index.
impl<P: Packing> StateIndex<Position<P>> for SolvableIndex {
    #[inline]
    fn count(&self) -> usize {
        self.numbering.count
    }

    #[inline(always)]
    fn rank(&self, position: &Position<P>) -> usize {
        let (word, blank) = (position.0.low(), position.blank() % 16);
        let order = word ^ (word ^ word >> 4) & u64::MAX << (4 * blank);
        match self.recent.get() {
            (recent, rank) if recent == order => rank + blank,
            _ => unrolled!(self.rank_of(order)).map_or(usize::MAX, |rank| rank + blank),
        }
    }

    #[inline]
    fn unrank(&self, rank: usize) -> Option<Position<P>> {
        unrolled!(self.position_of(rank)).map(|word| Position(word.into()))
    }
}
