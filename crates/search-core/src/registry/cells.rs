//! Finding a state among hashed cells.
//!
//! A cell holds an id plus one and, in the bits that ids do not need, a tag from the hash; 0 is
//! empty. Probing is linear from the start of a group of four cells, which are compared at once,
//! so that a collision seldom costs a branch or a second cache line.
#![allow(unsafe_code)]

const GROUP: usize = 4;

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
    #[inline(always)]
    pub fn id(self) -> Option<u32> {
        self.taken.checked_sub(1)
    }

    #[inline(always)]
    pub fn is_free(self) -> bool {
        self.taken == 0
    }

    /// Writes `id` into this free place of `cells`, which hold ids.
    #[inline(always)]
    pub(crate) fn fill(self, cells: &mut [u32], id: u32) {
        cells[self.cell] = self.mark | (id + 1);
    }
}

/// Among `size` cells: the one where a probe starts, the tag to look for, and the mask of a cell's id.
#[inline(always)]
pub fn home(hash: u64, size: usize) -> (usize, u32, u32) {
    let mask = size.wrapping_sub(1);
    (hash as usize & size.wrapping_sub(GROUP), (hash >> 32) as u32 & !(mask as u32), mask as u32)
}

/// The place of the node with this hash, which `is_sought` recognises among `nodes`.
#[inline(always)]
pub fn probe<N>(cells: &[u32], hash: u64, nodes: &[N], is_sought: impl Fn(&N) -> bool) -> Place {
    let (mut at, tag, mask) = home(hash, cells.len());
    loop {
        let group = group_at(cells, at);
        let mut tagged = matching(group, !mask, tag);
        while tagged != 0 {
            let step = tagged.trailing_zeros() as usize % GROUP;
            // An empty cell has the tag 0, and names no node.
            let taken = group[step] & mask;
            if nodes.get((taken as usize).wrapping_sub(1)).is_some_and(&is_sought) {
                // SAFETY: 0 would have wrapped to an id that no slice has.
                unsafe { std::hint::assert_unchecked(taken != 0) };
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
#[inline(always)]
pub fn guess(cells: &[u32], hash: u64) -> u32 {
    let (at, tag, mask) = home(hash, cells.len());
    let group = group_at(cells, at);
    let tagged = matching(group, !mask, tag);
    let cell = group[(tagged | 1 << GROUP).trailing_zeros() as usize % GROUP];
    std::hint::select_unpredictable(tagged == 0, 0, cell & mask).saturating_sub(1)
}

/// The group that starts at the cell `at`, of a number of cells that is a power of two.
#[inline(always)]
fn group_at(cells: &[u32], at: usize) -> &[u32; GROUP] {
    let last = cells.len().checked_sub(GROUP).expect("a table has cells");
    // SAFETY: the masked position is at most `last`, so a whole group follows it.
    unsafe { &*cells.as_ptr().add(at & last).cast() }
}

/// A bit for each cell of the group whose `bits` equal `value`.
#[inline(always)]
fn matching(group: &[u32; GROUP], bits: u32, value: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE2, and the load, which needs no alignment, reads just the group.
    unsafe {
        use std::arch::x86_64::*;
        let cells =
            _mm_and_si128(_mm_loadu_si128(group.as_ptr().cast()), _mm_set1_epi32(bits as i32));
        _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(cells, _mm_set1_epi32(value as i32))))
            as u32
    }
    #[cfg(not(target_arch = "x86_64"))]
    matching_one_by_one(group, bits, value)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn matching_one_by_one(group: &[u32; GROUP], bits: u32, value: u32) -> u32 {
    group.iter().rev().fold(0, |found, cell| found << 1 | u32::from(cell & bits == value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_matching_agree() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..1000 {
            let group = [(); GROUP].map(|()| random.u32(..8) << 29);
            let (bits, value) = (random.u32(..8) << 29, random.u32(..4) << 29);
            assert_eq!(matching(&group, bits, value), matching_one_by_one(&group, bits, value));
        }
    }
}
