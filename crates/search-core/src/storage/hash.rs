//! The hash of a state.

use std::hash::{BuildHasher, Hash, Hasher};

use crate::vocabulary::HASHER;

#[inline(always)]
pub fn hash_of(state: &impl Hash) -> u64 {
    let mut packer = Packer { hasher: HASHER.build_hasher(), word: 0, bits: 0, is_long: false };
    state.hash(&mut packer);
    packer.finish()
}

/// Packs small fields into whole words, since each write costs the hasher a multiplication. For a
/// state of fixed shape the packing is worked out at compile time.
struct Packer {
    hasher: ahash::AHasher,
    word: u64,
    bits: u32,
    /// Whether anything has gone to the hasher.
    is_long: bool,
}

impl Packer {
    #[inline(always)]
    fn pack(&mut self, field: u64, bits: u32) {
        if self.bits + bits > u64::BITS {
            self.hasher.write_u64(self.word);
            (self.word, self.bits, self.is_long) = (0, 0, true);
        }
        self.word |= field << self.bits;
        self.bits += bits;
    }
}

impl Hasher for Packer {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.hasher.write(bytes);
        self.is_long = true;
    }

    #[inline(always)]
    fn write_u8(&mut self, field: u8) {
        self.pack(field.into(), u8::BITS);
    }

    #[inline(always)]
    fn write_u16(&mut self, field: u16) {
        self.pack(field.into(), u16::BITS);
    }

    #[inline(always)]
    fn write_u32(&mut self, field: u32) {
        self.pack(field.into(), u32::BITS);
    }

    #[inline(always)]
    fn write_u64(&mut self, field: u64) {
        self.pack(field, u64::BITS);
    }

    #[inline(always)]
    fn write_usize(&mut self, field: usize) {
        self.pack(field as u64, usize::BITS);
    }

    #[inline(always)]
    fn write_u128(&mut self, field: u128) {
        self.hasher.write_u128(field);
        self.is_long = true;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        if !self.is_long {
            let product = u128::from(self.word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
            return product as u64 ^ (product >> 64) as u64;
        }
        let mut hasher = self.hasher.clone();
        if self.bits > 0 {
            hasher.write_u64(self.word);
        }
        hasher.finish()
    }
}
