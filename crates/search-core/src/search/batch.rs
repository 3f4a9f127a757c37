//! Successors that wait between the space and the registry, so that their cache misses overlap.

use std::mem::needs_drop;

use crate::memory::account::Memory;
use crate::tuning::{BATCH, SMALL_BATCH, SMALL_STATE};
use crate::vocabulary::stats::StopReason;

/// Gives an empty batch its capacity, which is at least 1.
#[inline]
pub fn reserve<M>(
    batch: &mut Vec<M>,
    is_large: bool,
    memory: &mut Memory,
) -> Result<(), StopReason> {
    let (items, bytes) = if is_large { BATCH } else { SMALL_BATCH };
    let capacity = items.min(bytes / size_of::<M>()).max(1);
    if batch.capacity() >= capacity {
        return Ok(());
    }
    memory.resize(batch, capacity).or_else(|_| memory.resize(batch, 1))
}

/// Whether a batch should be looked up before the next expansion. Near the limit on states it
/// always should, so that the limit is met at the same state however the work is sliced.
#[inline]
pub fn is_due<M>(batch: &Vec<M>, states_left: usize) -> bool {
    // An allocator is quickest at handing back the few blocks that were freed last.
    needs_drop::<M>() || batch.len() >= states_left.min(batch.capacity() / 2)
}

/// Whether copying or comparing two states is likely to cost less than a mispredicted branch.
pub const fn is_small<T>() -> bool {
    !needs_drop::<T>() && size_of::<T>() <= SMALL_STATE
}
