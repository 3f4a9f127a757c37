//! The two ways to find a state's cell, as types, so that an inner loop is compiled for one of them.

use std::fmt::Debug;
use std::hash::Hash;

use crate::registry::cells::{Place, guess, home};
use crate::registry::hash::hash_of;
use crate::registry::table::Table;
use crate::vocabulary::index::StateIndex;

/// The keys of a table with ids. They hold until the table turns ranked.
pub trait Keys<T>: Copy {
    const ARE_RANKS: bool;

    fn of(self, state: &T) -> u64;

    /// Where a probe starts. It may be out of range.
    fn first_cell(key: u64, cells: &[u32]) -> usize;

    /// The node that a probe will most likely read. It may be out of range.
    fn likely_node(key: u64, cells: &[u32]) -> usize;

    /// `None` if the key is out of range.
    fn probe<D>(table: &Table<T, D, true>, key: u64, state: &T) -> Option<Place>;
}

#[derive(Clone, Copy)]
pub struct Hashes;

impl<T: Clone + Eq + Hash + Debug> Keys<T> for Hashes {
    const ARE_RANKS: bool = false;

    #[inline(always)]
    fn of(self, state: &T) -> u64 {
        hash_of(state)
    }

    #[inline(always)]
    fn first_cell(hash: u64, cells: &[u32]) -> usize {
        home(hash, cells.len()).0
    }

    #[inline(always)]
    fn likely_node(hash: u64, cells: &[u32]) -> usize {
        guess(cells, hash) as usize
    }

    #[inline(always)]
    fn probe<D>(table: &Table<T, D, true>, hash: u64, state: &T) -> Option<Place> {
        Some(table.probe_hashed(hash, state))
    }
}

/// An index gives ranks.
impl<T, I: StateIndex<T>> Keys<T> for &I {
    const ARE_RANKS: bool = true;

    #[inline(always)]
    fn of(self, state: &T) -> u64 {
        self.rank(state) as u64
    }

    #[inline(always)]
    fn first_cell(rank: u64, _: &[u32]) -> usize {
        rank as usize
    }

    #[inline(always)]
    fn likely_node(rank: u64, cells: &[u32]) -> usize {
        cells.get(rank as usize).map_or(0, |&cell| (cell as usize).wrapping_sub(1))
    }

    #[inline(always)]
    fn probe<D>(table: &Table<T, D, true>, rank: u64, _: &T) -> Option<Place> {
        let cell = rank as usize;
        table.cells.get(cell).map(|&taken| Place { cell, mark: 0, taken })
    }
}
