//! Short lists of moves, held between asking the space and looking them up.

use crate::memory::account::Memory;
use crate::vocabulary::stats::StopReason;

/// Enough for most spaces. A state with more moves is expanded again, with a longer list.
const FIRST_CAPACITY: usize = 16;
/// Moves looked up together in a large table, so that their cache misses overlap.
pub const LARGE_BATCH: usize = 256;

/// Gives an empty batch its first capacity.
#[inline(always)]
pub fn ready<M>(batch: &mut Vec<M>, memory: &mut Memory) -> Result<(), StopReason> {
    batch.clear();
    memory.resize(batch, FIRST_CAPACITY)
}

/// Makes a batch that overflowed four times as long.
#[cold]
pub fn lengthen<M>(batch: &mut Vec<M>, memory: &mut Memory) -> Result<(), StopReason> {
    memory.resize(batch, batch.capacity().saturating_mul(4))
}
