//! Numbering the solvable half of the boards of up to 16 cells.
//!
//! A board is the order of its tiles and the cell of its blank. Two orders that differ in their
//! last two tiles have neighbouring ranks and opposite parities, so exactly one of them is solvable
//! and the rank can be halved. The blank is the lowest digit, which keeps moves along a row within
//! one cache line.

use search_core::{Permutations, StateIndex};

use crate::board::{Board, is_odd};
use crate::position::{Packing, Position};

const ONES: u64 = 0x1111_1111_1111_1111;

#[derive(Clone, Copy)]
pub struct SolvableIndex {
    cells: usize,
    count: usize,
    /// Bit c says whether the order of the tiles is odd when the blank is in cell c.
    odd_orders: u32,
}

/// Calls a method with the number of tiles as a constant, which unrolls its loops.
macro_rules! unrolled {
    ($index:ident.$method:ident($argument:expr)) => {
        match $index.cells {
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

impl SolvableIndex {
    pub fn new(goal: &Board) -> Option<Self> {
        let (cells, parity) = (Some(goal.cells()).filter(|&cells| cells <= 16)?, goal.parity());
        let odd_orders = (0..cells).map(|cell| u32::from(parity ^ goal.row_parity(cell)) << cell);
        Some(Self {
            cells,
            count: Permutations::of(cells)?.count() / 2,
            odd_orders: odd_orders.sum(),
        })
    }

    fn rank_of<const TILES: usize>(&self, position: Position) -> Option<usize> {
        let (word, blank) = (position.0, position.blank());
        let order = (word ^ (word ^ word >> 4) & u64::MAX << (4 * blank)).wrapping_sub(ONES);
        let order: [u8; TILES] = std::array::from_fn(|place| Position(order).tile(place));
        let rank = const { Permutations::of(TILES) }?.rank_of(&order)?;
        Some(rank / 2 * (TILES + 1) + blank)
    }

    fn position_of<const TILES: usize>(&self, rank: usize) -> Option<Position> {
        let (pair, blank) = (rank / (TILES + 1), rank % (TILES + 1));
        let mut order = [0; TILES];
        if !const { Permutations::of(TILES) }?.unrank_into(pair * 2, &mut order) {
            return None;
        }
        let is_unsolvable = is_odd(order) != (self.odd_orders >> blank & 1 == 1);
        let swap = (order[TILES - 2] ^ order[TILES - 1]) * u8::from(is_unsolvable);
        order[TILES - 2] ^= swap;
        order[TILES - 1] ^= swap;
        let word = Position::<u64>::pack(&order).0 + (ONES >> (64 - 4 * TILES));
        let later = word & u64::MAX << (4 * blank);
        Some(Position(word ^ later | later << 4))
    }
}

/// Only a space that is packed into a `u64` has this index.
impl<P: Packing> StateIndex<Position<P>> for SolvableIndex {
    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn rank(&self, position: &Position<P>) -> usize {
        unrolled!(self.rank_of(Position(position.0.low()))).unwrap_or(usize::MAX)
    }

    #[inline]
    fn unrank(&self, rank: usize) -> Option<Position<P>> {
        unrolled!(self.position_of(rank)).map(|position| Position(position.0.into()))
    }
}
