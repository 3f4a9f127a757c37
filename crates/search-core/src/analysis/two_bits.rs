//! Breadth-first layers in two bits a state, over an index that goes both ways.
//!
//! A rank is unseen, done, or in a layer of even or odd depth. Within a layer bits are only ever
//! set, so threads can share the array without locks.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::memory::hints::prefetch;
use crate::search::monitor::Monitor;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::expand;

const PER_WORD: usize = 32;
const DONE: u64 = 0b11;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

pub struct TwoBits {
    words: Vec<AtomicU64>,
    count: usize,
    /// The code of the present layer; the next layer has the other of 1 and 2.
    code: u64,
}

impl TwoBits {
    pub fn bytes_for(count: usize) -> usize {
        count.div_ceil(PER_WORD) * size_of::<AtomicU64>()
    }

    pub fn new(count: usize, monitor: &mut Monitor) -> Result<Self, Interrupt> {
        let (mut words, len) = (Vec::new(), count.div_ceil(PER_WORD));
        monitor.memory.resize(&mut words, len)?;
        while words.len() < len {
            monitor.poll()?;
            words.resize_with(len.min(words.len() + (1 << 18)), AtomicU64::default);
        }
        Ok(Self { words, count, code: 1 })
    }

    pub fn words(&self) -> usize {
        self.words.len()
    }

    pub fn next_layer(&mut self) {
        self.code ^= DONE;
    }

    /// The ranks of the present layer that lie in `words`.
    #[inline]
    pub fn layer(&self, words: Range<usize>) -> impl Iterator<Item = usize> {
        let pattern = LOW_BITS * self.code;
        let mut words = self.words[words.clone()].iter().zip(words);
        let (mut base, mut matches) = (0, 0_u64);
        std::iter::from_fn(move || {
            while matches == 0 {
                let (word, at) = words.next()?;
                let differs = word.load(Relaxed) ^ pattern;
                (base, matches) = (at * PER_WORD, !(differs | differs >> 1) & LOW_BITS);
            }
            let rank = base + matches.trailing_zeros() as usize / 2;
            matches &= matches - 1;
            Some(rank)
        })
    }

    /// Puts `rank` in the next layer if it is unseen, and says whether it was.
    #[inline]
    pub fn reach<const SHARED: bool>(&self, rank: usize) -> bool {
        let (word, shift) = (&self.words[rank / PER_WORD], rank % PER_WORD * 2);
        let (bits, code) = (word.load(Relaxed), (self.code ^ DONE) << shift);
        let is_unseen = bits >> shift & DONE == 0;
        if SHARED {
            return is_unseen && word.fetch_or(code, Relaxed) >> shift & DONE == 0;
        }
        word.store(bits | (code * u64::from(is_unseen)), Relaxed);
        is_unseen
    }

    /// Expands `group`, ranks of the present layer, into `ranks`, and puts the unseen ones in
    /// the next layer. With `keep_new` only those stay in `ranks`. `SHARED` says whether other
    /// threads are at work.
    #[inline(never)]
    pub fn expand<const SHARED: bool, S: StateSpace>(
        &self,
        space: &S,
        index: &impl StateIndex<S::State>,
        group: &[usize],
        ranks: &mut Vec<usize>,
        keep_new: bool,
    ) -> Result<Reached, Interrupt> {
        ranks.clear();
        let mut generated = 0;
        for &rank in group {
            let Some(state) = index.unrank(rank) else {
                return Err(Error::broken_index(rank, &[]).into());
            };
            expand(
                space,
                &state,
                &mut generated,
                #[inline(always)]
                |_, next, _| {
                    let rank = index.rank(&next);
                    if rank >= self.count {
                        return Err(
                            Error::rank_out_of_range(next.into_owned(), rank, self.count).into()
                        );
                    }
                    if cfg!(debug_assertions)
                        && let Some(other) = index.unrank(rank).filter(|other| *other != *next)
                    {
                        return Err(Error::broken_index(rank, &[&other, &next]).into());
                    }
                    prefetch(&self.words, rank / PER_WORD);
                    ranks.push(rank);
                    Ok(())
                },
            )?;
        }
        let new = if keep_new {
            ranks.retain(|&rank| self.reach::<SHARED>(rank));
            ranks.len()
        } else {
            ranks.iter().filter(|&&rank| self.reach::<SHARED>(rank)).count()
        };
        let done = |rank: usize| DONE << (rank % PER_WORD * 2);
        if SHARED {
            for neighbours in group.chunk_by(|a, b| a / PER_WORD == b / PER_WORD) {
                let bits = neighbours.iter().fold(0, |bits, &rank| bits | done(rank));
                self.words[neighbours[0] / PER_WORD].fetch_or(bits, Relaxed);
            }
        } else {
            for &rank in group {
                let word = &self.words[rank / PER_WORD];
                word.store(word.load(Relaxed) | done(rank), Relaxed);
            }
        }
        Ok(Reached { generated, new })
    }
}

pub struct Reached {
    pub generated: u64,
    pub new: usize,
}
