//! A table's hashed cells, written by many threads at once.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::memory::hints::prefetch;
use crate::registry::cells::home;
use crate::registry::table::Id;

#[derive(Clone, Copy)]
pub struct SharedCells<'a>(&'a [AtomicU32]);

impl<'a> SharedCells<'a> {
    pub fn new(cells: &'a mut [u32]) -> Self {
        const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
        // SAFETY: the two types have the same size, alignment and valid values, and the exclusive
        // borrow rules out any plain access while the atomics live.
        Self(unsafe { &*(std::ptr::from_mut(cells) as *const [AtomicU32]) })
    }

    #[inline(always)]
    pub fn prefetch(self, hash: u64) {
        prefetch(self.0, home(hash, self.0.len()).0);
    }

    /// Enters `id`, and returns its cell. Of ids that are `same`, the lowest keeps the cell,
    /// whichever comes first.
    #[inline(always)]
    pub fn claim(self, hash: u64, id: Id, same: impl Fn(Id) -> bool) -> usize {
        let (mut at, tag, mask) = home(hash, self.0.len());
        let claim = tag | (id + 1);
        loop {
            let cell = match self.0[at].load(Relaxed) {
                0 => self.0[at]
                    .compare_exchange(0, claim, Relaxed, Relaxed)
                    .unwrap_or_else(|cell| cell),
                cell => cell,
            };
            if cell == 0 {
                return at;
            }
            if cell & !mask == tag && same((cell & mask) - 1) {
                if claim < cell {
                    self.0[at].fetch_min(claim, Relaxed);
                }
                return at;
            }
            at = (at + 1) & mask as usize;
        }
    }

    #[inline(always)]
    pub fn holds(self, at: usize, id: Id) -> bool {
        self.0[at].load(Relaxed) & self.mask() == id + 1
    }

    /// Gives the state in a cell another id. Only one thread may do so for each cell.
    #[inline(always)]
    pub fn renumber(self, at: usize, id: Id) {
        self.0[at].store(self.0[at].load(Relaxed) & !self.mask() | (id + 1), Relaxed);
    }

    fn mask(self) -> u32 {
        (self.0.len() - 1) as u32
    }
}
