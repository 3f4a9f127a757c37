//! A board packed into one integer.

use std::fmt;
use std::hash::Hash;
use std::ops::{Shl, Shr};

use crate::board::{Board, MAX_CELLS};

/// Tables by cell or by tile have this many rows, so that five bits need no bounds check.
pub const SLOTS: usize = 32;

/// The integer that holds a [`Position`]: `u64` for up to 16 cells, `u128` for any board.
pub trait Packing: Word {}

pub trait Word:
    Copy
    + Default
    + Eq
    + Hash
    + fmt::Debug
    + Send
    + Sync
    + From<u64>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
    + 'static
{
    const CELL_BITS: usize;
    const CELLS: usize;

    /// The low 64 bits.
    fn low(self) -> u64;

    /// The first cell that holds 0.
    fn blank(self) -> usize;

    /// What moving a tile of value one between two cells adds, wrapping.
    fn move_delta(from: usize, to: usize) -> Self;

    /// The sum, wrapping.
    fn plus(self, other: Self) -> Self;

    fn times(self, tile: u8) -> Self;
}

macro_rules! packing {
    ($word:ty, $bits:expr, $cells:expr) => {
        impl Packing for $word {}

        /// As the bytes of its integer, highest first.
        #[cfg(feature = "serde")]
        impl serde::Serialize for Position<$word> {
            #[inline]
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.to_be_bytes().serialize(serializer)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for Position<$word> {
            #[inline]
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                serde::Deserialize::deserialize(from).map(<$word>::from_be_bytes).map(Self)
            }
        }

        impl Word for $word {
            const CELL_BITS: usize = $bits;
            const CELLS: usize = $cells;

            #[inline(always)]
            fn low(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn blank(self) -> usize {
                const ONES: $word = (<$word>::MAX >> (<$word>::BITS as usize - $bits * $cells))
                    / ((1 << $bits) - 1);
                // Subtracting one from each cell first borrows at the blank.
                let borrows = self.wrapping_sub(ONES) & !self & ONES << ($bits - 1);
                borrows.trailing_zeros() as usize / $bits
            }

            fn move_delta(from: usize, to: usize) -> Self {
                <$word>::wrapping_sub(1 << ($bits * to), 1 << ($bits * from))
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn times(self, tile: u8) -> Self {
                self.wrapping_mul(tile.into())
            }
        }
    };
}

packing!(u64, 4, 16);
packing!(u128, 5, MAX_CELLS);

/// A state of [`Tiles`](crate::Tiles): a board packed into one integer.
///
/// [`Tiles::position`](crate::Tiles::position) makes one, and
/// [`Tiles::board`](crate::Tiles::board) gives its board back.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position<P = u64>(pub(crate) P);

impl<P: Packing> Position<P> {
    pub(crate) fn of(board: &Board) -> Self {
        Self::pack(board.tiles())
    }

    #[inline(always)]
    pub(crate) fn pack(tiles: &[u8]) -> Self {
        let push = |word, &tile| P::plus(word << P::CELL_BITS, u64::from(tile).into());
        Self(tiles.iter().rev().fold(P::default(), push))
    }

    /// The tile in `cell`, counted from 0 in reading order; 0 for the blank and past the board.
    #[inline(always)]
    pub fn tile(&self, cell: usize) -> u8 {
        if cell < P::CELLS { self.tile_at_bit(cell * P::CELL_BITS) } else { 0 }
    }

    /// The blank's cell.
    #[inline(always)]
    pub fn blank(&self) -> usize {
        self.0.blank()
    }

    #[inline(always)]
    pub(crate) fn tile_at_bit(&self, bit: usize) -> u8 {
        ((self.0 >> bit).low() % (1 << P::CELL_BITS)) as u8
    }

    /// The cells of the board that this was made from.
    pub(crate) fn cells(&self) -> usize {
        1 + (0..P::CELLS).filter(|&cell| self.tile(cell) != 0).count()
    }
}

impl<P: Packing> fmt::Debug for Position<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tiles: Vec<_> = (0..self.cells()).map(|cell| self.tile(cell).to_string()).collect();
        write!(f, "[{}]", tiles.join(" "))
    }
}
