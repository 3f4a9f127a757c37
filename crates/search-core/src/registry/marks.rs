//! One mark for each rank, in a registry's cells.
//!
//! A mark is a byte while all of them fit the cache, since setting one is then a plain store, and
//! a bit beyond that.

use std::hash::Hash;

use crate::memory::words::as_bytes_mut;
use crate::registry::hash::hash_of;

/// The byte that marks `state`. In a debug build it depends on the state, so that two states with
/// one rank come to light.
#[inline]
pub fn byte_for(state: &impl Hash) -> u8 {
    if cfg!(debug_assertions) { (hash_of(state) % 255) as u8 + 1 } else { 1 }
}

/// The cells that hold `ranks` marks.
pub fn cells_for(ranks: usize, are_bytes: bool) -> usize {
    ranks.div_ceil(if are_bytes { 4 } else { 32 })
}

/// The cell that holds the mark of `rank`, and `byte` or a bit at the mark's place in it.
#[inline]
pub fn locate(rank: usize, are_bytes: bool, byte: u8) -> (usize, u32) {
    let (bit, mark) = if are_bytes { (rank * 8, byte.into()) } else { (rank, 1_u32) };
    (bit / 32, (mark << (bit % 32)).to_le())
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

    /// The mark of `rank`, which is 0 if clear; `None` if the rank lies past the last byte.
    #[inline]
    pub fn get(&self, rank: usize) -> Option<u8> {
        if ARE_BYTES {
            return self.bytes.get(rank).copied();
        }
        self.bytes.get(rank / 8).map(|&byte| (u32::from(byte) >> (rank % 8) & 1) as u8)
    }

    /// Whether a rank that `get` has taken is out of range all the same. Its mark is then clear.
    #[inline]
    pub fn is_past_end(&self, rank: usize) -> bool {
        !ARE_BYTES && rank >= self.ranks
    }

    #[inline]
    pub fn set(&mut self, rank: usize, byte: u8) {
        if ARE_BYTES { self.bytes[rank] = byte } else { self.bytes[rank / 8] |= 1 << (rank % 8) }
    }
}
