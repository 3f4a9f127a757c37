//! The set of codes that may not be entered.

use std::collections::HashSet;

/// Locks with up to this many codes keep a bit for each, in 16 MiB at the most.
const MAX_BITS: u64 = 1 << 27;

#[derive(Clone, Debug)]
pub enum DeadEnds {
    None,
    Bits(Box<[u64]>),
    Hashed(HashSet<u64, ahash::RandomState>),
}

impl DeadEnds {
    /// Adds `code`, which is below `codes`.
    pub fn insert(&mut self, code: u64, codes: u64) {
        match self {
            Self::Bits(bits) => bits[(code / 64) as usize] |= 1 << (code % 64),
            Self::Hashed(set) => _ = set.insert(code),
            Self::None => {
                *self = if codes <= MAX_BITS {
                    Self::Bits(vec![0; codes.div_ceil(64) as usize].into())
                } else {
                    Self::Hashed(HashSet::with_hasher(ahash::RandomState::with_seeds(1, 2, 3, 4)))
                };
                self.insert(code, codes);
            }
        }
    }

    pub fn sorted(&self) -> Vec<u64> {
        let mut codes: Vec<_> = match self {
            Self::None => Vec::new(),
            Self::Bits(bits) => {
                let words = (0..).step_by(64).zip(bits).filter(|&(_, &word)| word != 0);
                let near = words.flat_map(|(first, _)| first..first + 64);
                near.filter(|&code| has_bit(bits, code)).collect()
            }
            Self::Hashed(set) => set.iter().copied().collect(),
        };
        codes.sort_unstable();
        codes
    }

    #[inline]
    pub fn contains(&self, code: u64) -> bool {
        match self {
            Self::None => false,
            Self::Bits(bits) => has_bit(bits, code),
            Self::Hashed(set) => set.contains(&code),
        }
    }
}

#[inline(always)]
pub fn has_bit(bits: &[u64], code: u64) -> bool {
    bits.get((code / 64) as usize).is_some_and(|word| word >> (code % 64) & 1 != 0)
}
