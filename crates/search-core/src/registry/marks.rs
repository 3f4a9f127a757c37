//! One mark for each rank, in a registry's cells.
//!
//! A mark is a byte while all of them fit the cache, since setting one is then a plain store, and
//! a bit beyond that.

use crate::memory::words::as_bytes_mut;

/// The cells that hold `ranks` marks.
pub fn cells_for(ranks: usize, are_bytes: bool) -> usize {
    ranks.div_ceil(if are_bytes { 4 } else { 32 })
}

/// The cell that holds the mark of `rank`, and the mark's bit in it.
#[inline]
pub fn locate(rank: usize, are_bytes: bool) -> (usize, u32) {
    let bit = if are_bytes { rank * 8 } else { rank };
    (bit / 32, (1_u32 << (bit % 32)).to_le())
}

/// A view of the marks, for a loop that is compiled for one size of mark.
pub struct Marks<'a, const ARE_BYTES: bool> {
    bytes: &'a mut [u8],
    ranks: usize,
}

impl<'a, const ARE_BYTES: bool> Marks<'a, ARE_BYTES> {
    #[inline]
    pub fn new(cells: &'a mut [u32], ranks: usize) -> Self {
        let bytes = &mut as_bytes_mut(cells)[..if ARE_BYTES { ranks } else { ranks.div_ceil(8) }];
        Self { bytes, ranks }
    }

    /// Sets the mark of `rank`, and says whether it was clear. `None` if the rank is out of range.
    #[inline]
    pub fn set(&mut self, rank: usize) -> Option<bool> {
        if ARE_BYTES {
            return self.bytes.get_mut(rank).map(|byte| std::mem::replace(byte, 1) == 0);
        }
        let (byte, bit) = (self.bytes.get_mut(rank / 8).filter(|_| rank < self.ranks)?, rank % 8);
        let was_clear = *byte >> bit & 1 == 0;
        *byte |= 1 << bit;
        Some(was_clear)
    }
}
