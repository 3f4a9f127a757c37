//! A byte for each rank, which holds the least distance found so far.

use std::fmt::Debug;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::search::monitor::Monitor;
use crate::tuning::PATTERN_CELLS;
use crate::vocabulary::error::{Error, Interrupt};

/// Unreached so far. What stays so is at least this far from the targets.
pub const FAR: u8 = u8::MAX;

/// The cells that are compared at once: one for each bit of a word.
pub const BLOCK: usize = u64::BITS as usize;

pub fn far_cells(count: usize, monitor: &mut Monitor) -> Result<Vec<AtomicU8>, Interrupt> {
    let mut cells = Vec::new();
    monitor.memory.resize(&mut cells, count)?;
    while cells.len() < count {
        monitor.poll()?;
        cells.resize_with(count.min(cells.len() + PATTERN_CELLS), || AtomicU8::new(FAR));
    }
    Ok(cells)
}

/// The cell of `state`, which has this `rank`.
#[inline]
pub fn cell<'a>(
    cells: &'a [AtomicU8],
    rank: usize,
    state: &impl Debug,
) -> Result<&'a AtomicU8, Interrupt> {
    cells.get(rank).ok_or_else(|| Error::rank_out_of_range(state, rank, cells.len()).into())
}

/// Lowers `cell` to `distance` if it holds more, and returns what it held. `SHARED` says whether
/// other threads are at work.
#[inline]
pub fn lower<const SHARED: bool>(cell: &AtomicU8, distance: u8) -> u8 {
    let known = cell.load(Relaxed);
    if !SHARED {
        // Storing either way costs less than a mispredicted branch.
        cell.store(known.min(distance), Relaxed);
    } else if distance < known {
        return cell.fetch_min(distance, Relaxed);
    }
    known
}

/// Lists the ranks from `first` on that hold `distance`, while `ranks` has room for a block of them
/// and for no longer than the limits can wait. Returns the first rank that it did not look at.
pub fn scan(cells: &mut [AtomicU8], first: usize, distance: u8, ranks: &mut Vec<usize>) -> usize {
    let (end, mut next) = (cells.len().min(first + PATTERN_CELLS), first);
    for block in cells[first..end].chunks_mut(BLOCK) {
        if ranks.capacity() - ranks.len() < BLOCK {
            break;
        }
        let mut matches = matches(block, distance);
        while matches != 0 {
            ranks.push(next + matches.trailing_zeros() as usize);
            matches &= matches - 1;
        }
        next += block.len();
    }
    next
}

/// A bit for each cell of `block` that holds `distance`. Plain reads compile to vector code.
fn matches(block: &mut [AtomicU8], distance: u8) -> u64 {
    let mut flags = [0; BLOCK];
    for (flag, cell) in flags.iter_mut().zip(block) {
        *flag = u8::from(*cell.get_mut() == distance);
    }
    // The product gathers the lowest bit of each of eight bytes in its highest byte.
    let gather = |&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |high, eight| high << 8 | gather(eight))
}

/// The least distance above `distance` that a cell holds, or `FAR`.
pub fn next_distance(
    cells: &mut [AtomicU8],
    distance: u8,
    monitor: &mut Monitor,
) -> Result<u8, Interrupt> {
    let (least, mut gap) = (distance + 1, FAR - distance - 1);
    for part in cells.chunks_mut(PATTERN_CELLS) {
        monitor.poll()?;
        // Lower distances wrap round to gaps that are too large to count.
        gap = part.iter_mut().fold(gap, |gap, cell| gap.min(cell.get_mut().wrapping_sub(least)));
        if gap == 0 {
            break;
        }
    }
    Ok(least + gap)
}
