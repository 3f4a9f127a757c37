//! An open list for priorities that never fall, and lie close together.

use crate::cell::Cell;

/// The buckets for each unit of cost. A bucket has no order, so a cell may be expanded twice if two
/// ways to it differ by less than a bucket. That takes a dozen diagonals, and is rare.
const BUCKETS_PER_COST: f64 = 16.0;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Entry {
    pub so_far: f64,
    pub cell: Cell,
    /// The entry below this one in its bucket.
    below: u32,
}

/// A ring of stacks, by priority. The last in is the first out, which favours the deepest of a tie.
#[derive(Default)]
pub struct Buckets {
    /// Every entry of this query.
    entries: Vec<Entry>,
    /// The top entry of each bucket that has one.
    tops: Vec<u32>,
    /// A bit for each bucket, which says whether it has one.
    is_filled: Vec<u64>,
    current: usize,
}

#[inline(always)]
fn bucket_of(priority: f64) -> usize {
    (priority * BUCKETS_PER_COST) as i64 as usize
}

impl Buckets {
    /// Empties the ring, and sizes it for priorities from `first`, each at most `span` above the last
    /// that was taken.
    pub fn reset(&mut self, first: f64, span: f64) {
        let buckets = (bucket_of(span) + 2).next_power_of_two().max(64);
        self.entries.clear();
        self.tops.clear();
        self.tops.resize(buckets, NONE);
        self.is_filled.clear();
        self.is_filled.resize(buckets / 64, 0);
        self.current = bucket_of(first);
    }

    /// Every cell that was pushed since the reset.
    pub fn pushed(&self) -> impl Iterator<Item = Cell> {
        self.entries.iter().map(|entry| entry.cell)
    }

    /// Whether the entry that was taken last, and so each one left, has a higher priority.
    #[inline]
    pub fn is_past(&self, priority: f64) -> bool {
        self.current > bucket_of(priority)
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Cell, so_far: f64, priority: f64) {
        // Rounding can take a priority above two million just below its parent's.
        let slot = bucket_of(priority).max(self.current) & (self.tops.len() - 1);
        let below = std::mem::replace(&mut self.tops[slot], self.entries.len() as u32);
        self.entries.push(Entry { so_far, cell, below });
        self.is_filled[slot / 64] |= 1 << (slot % 64);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry> {
        for _ in 0..=self.is_filled.len() {
            let slot = self.current & (self.tops.len() - 1);
            let ahead = self.is_filled[slot / 64] >> (slot % 64);
            if ahead == 0 {
                self.current += 64 - slot % 64;
                continue;
            }
            self.current += ahead.trailing_zeros() as usize;
            let slot = slot + ahead.trailing_zeros() as usize;
            let entry = self.entries[self.tops[slot] as usize];
            self.tops[slot] = entry.below;
            self.is_filled[slot / 64] ^= u64::from(entry.below == NONE) << (slot % 64);
            return Some(entry);
        }
        None
    }
}
