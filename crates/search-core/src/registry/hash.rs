//! The hash of a state.

use std::hash::{BuildHasher, Hash, Hasher};

use crate::vocabulary::HASHER;

#[inline]
pub fn hash_of(state: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = WordHasher { hasher: HASHER.build_hasher(), word: 0, bits: 0, is_long: false };
    state.hash(&mut hasher);
    hasher.finish()
}

/// Packs small fields into whole words, since each write costs the hasher a multiplication. For a
/// state of fixed shape the packing is worked out at compile time.
struct WordHasher {
    hasher: ahash::AHasher,
    word: u64,
    bits: u32,
    /// Whether anything has gone to the hasher.
    is_long: bool,
}

impl WordHasher {
    #[inline]
    fn pack(&mut self, field: u64, bits: u32) {
        if self.bits + bits > u64::BITS {
            self.hasher.write_u64(self.word);
            (self.word, self.bits, self.is_long) = (0, 0, true);
        }
        self.word |= field << self.bits;
        self.bits += bits;
    }
}

impl Hasher for WordHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.hasher.write(bytes);
        self.is_long = true;
    }

    #[inline]
    fn write_u8(&mut self, field: u8) {
        self.pack(field.into(), u8::BITS);
    }

    #[inline]
    fn write_u16(&mut self, field: u16) {
        self.pack(field.into(), u16::BITS);
    }

    #[inline]
    fn write_u32(&mut self, field: u32) {
        self.pack(field.into(), u32::BITS);
    }

    #[inline]
    fn write_u64(&mut self, field: u64) {
        self.pack(field, u64::BITS);
    }

    #[inline]
    fn write_usize(&mut self, field: usize) {
        self.pack(field as u64, usize::BITS);
    }

    #[inline]
    fn write_u128(&mut self, field: u128) {
        self.hasher.write_u128(field);
        self.is_long = true;
    }

    #[inline]
    fn finish(&self) -> u64 {
        // One word needs only one multiplication, if every quarter of the product reaches the
        // low bits, which pick the cell.
        if !self.is_long {
            let product = u128::from(self.word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
            let folded = product as u64 ^ (product >> 64) as u64;
            return folded ^ folded >> 32;
        }
        let mut hasher = self.hasher.clone();
        if self.bits > 0 {
            hasher.write_u64(self.word);
        }
        hasher.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::registry::cells::probe;

    /// How many cells a lookup passes on average, in a half-full table of these states.
    fn displacement<T: Hash>(state: impl Fn(u64) -> T) -> f64 {
        const SIZE: usize = 1 << 17;
        let (mut cells, mut passed) = (vec![0; SIZE], 0);
        for id in 0..SIZE as u32 / 2 {
            let hash = hash_of(&state(id.into()));
            let place = probe(&cells, hash, |_| false);
            place.fill(&mut cells, id);
            passed += place.cell.wrapping_sub(hash as usize & !3) % SIZE;
        }
        passed as f64 / (SIZE / 2) as f64
    }

    /// Random hashes pass about 1.1 cells.
    #[test]
    fn regular_states_spread_as_random_ones_do() {
        for shift in 0..=48 {
            assert!(displacement(|n| n << shift) < 2.0, "a counter at bit {shift}");
        }
        for shift in 8..=56 {
            assert!(
                displacement(|n| (n / 256) << shift | (n % 256)) < 2.0,
                "a pair at bit {shift}"
            );
        }
        for step in [3, 10, 1000, 1_000_000, 0xffff_ffff] {
            assert!(displacement(|n| n * step) < 2.0, "steps of {step}");
        }
        assert!(displacement(|n| (n as i32 / 256 - 128, n as i32 % 256 - 128)) < 2.0);
        assert!(displacement(|n| (n / 256, n % 256)) < 2.0);
        assert!(displacement(|n| n.to_string()) < 2.0);
    }
}
