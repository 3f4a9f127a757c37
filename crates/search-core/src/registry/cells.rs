//! Finding a state among hashed cells.
//!
//! A cell holds an id plus one and, in the bits that ids do not need, a tag from the hash; 0 is
//! empty. Probing is linear from the start of a group of four cells, which are compared at once,
//! so that a collision seldom costs a branch or a second cache line.

use crate::memory::words::{four_at, matching};

pub const GROUP: usize = 4;

/// Where a state is, or would go.
#[derive(Clone, Copy)]
pub struct Place {
    pub(crate) cell: usize,
    /// The tag, or the mark to set.
    pub(crate) mark: u32,
    /// One more than the id, or 0 if the place is free.
    pub(crate) taken: u32,
}

impl Place {
    /// The id means nothing in a ranked table without ids.
    #[inline]
    pub fn id(self) -> Option<u32> {
        self.taken.checked_sub(1)
    }

    #[inline]
    pub fn is_free(self) -> bool {
        self.taken == 0
    }

    /// Writes `id` into this free place of `cells`, which hold ids.
    #[inline]
    pub(crate) fn fill(self, cells: &mut [u32], id: u32) {
        cells[self.cell] = self.mark | (id + 1);
    }
}

/// Among `size` cells: the one where a probe starts, the tag to look for, and the mask of a cell's id.
#[inline]
pub fn home(hash: u64, size: usize) -> (usize, u32, u32) {
    let mask = size.wrapping_sub(1);
    (hash as usize & size.wrapping_sub(GROUP), (hash >> 32) as u32 & !(mask as u32), mask as u32)
}

/// The place of the node with this hash, whose id `is_sought` recognises.
#[inline(always)]
pub fn probe(cells: &[u32], hash: u64, is_sought: impl Fn(usize) -> bool) -> Place {
    if cells.len() < GROUP {
        return Place { cell: 0, mark: 0, taken: 0 };
    }
    let (mut at, tag, mask) = home(hash, cells.len());
    loop {
        let group = four_at(cells, at);
        let mut tagged = matching(group, !mask, tag);
        while tagged != 0 {
            let step = tagged.trailing_zeros() as usize % GROUP;
            // An empty cell has the tag 0, and gives an id that no node has.
            let taken = group[step] & mask;
            if is_sought((taken as usize).wrapping_sub(1)) {
                return Place { cell: at + step, mark: tag, taken };
            }
            tagged &= tagged - 1;
        }
        let empty = matching(group, !0, 0);
        if empty != 0 {
            return Place { cell: at + empty.trailing_zeros() as usize, mark: tag, taken: 0 };
        }
        at = (at + GROUP) & (cells.len() - GROUP);
    }
}

/// The id that a probe would most likely find, or else 0. It takes no branch.
#[inline]
pub fn guess(cells: &[u32], hash: u64) -> u32 {
    let (at, tag, mask) = home(hash, cells.len());
    let group = four_at(cells, at);
    let tagged = matching(group, !mask, tag);
    let cell = group[(tagged | 1 << GROUP).trailing_zeros() as usize % GROUP];
    std::hint::select_unpredictable(tagged == 0, 0, cell & mask).saturating_sub(1)
}
