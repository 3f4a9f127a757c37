//! The one door through which an engine's buffers grow.

use crate::memory::hints::{use_huge_pages, whole_huge_pages};
use crate::memory::pool::Block;
use crate::vocabulary::stats::StopReason;

/// From this size a buffer grows by about a fifth, not fourfold or double: the allocator then moves
/// pages instead of bytes, so small steps are cheap and waste little.
const LARGE: usize = 4 << 20;
const SMALL: usize = 64 << 10;

/// The account of an engine's memory.
#[derive(Debug)]
pub struct Memory {
    held: usize,
    pub peak: usize,
    pub limit: usize,
    /// A paused search does without huge pages, since faulting one in can take milliseconds.
    pub is_paused: bool,
}

impl Memory {
    pub fn new(held: usize, limit: usize) -> Self {
        Self { held, peak: held, limit, is_paused: false }
    }

    /// The size of the largest new block. A buffer's old block counts until the new one exists.
    pub fn available(&self) -> usize {
        self.limit.saturating_sub(self.held)
    }

    /// Makes room for `more` items, and for further ones as far as the limit allows.
    #[inline(always)]
    pub fn reserve<T>(&mut self, buffer: &mut Vec<T>, more: usize) -> Result<(), StopReason> {
        if buffer.capacity() - buffer.len() >= more { Ok(()) } else { self.grow(buffer, more) }
    }

    #[inline(always)]
    pub fn push<T>(&mut self, buffer: &mut Vec<T>, item: T) -> Result<(), StopReason> {
        self.reserve(buffer, 1)?;
        buffer.push(item);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn grow<T>(&mut self, buffer: &mut Vec<T>, more: usize) -> Result<(), StopReason> {
        let (size, capacity) = (size_of::<T>().max(1), buffer.capacity());
        let generous = match capacity * size {
            0 => (512 / size).min(32),
            1..SMALL => capacity * 4,
            SMALL..LARGE => capacity * 2,
            _ => whole_huge_pages(capacity * size / 5 * 6) / size,
        };
        let needed = buffer.len().saturating_add(more);
        self.resize(buffer, generous.min(self.available() / size).max(needed))
    }

    /// Makes the capacity at least `capacity`, and no larger than it must be.
    #[inline]
    pub fn resize<T>(&mut self, buffer: &mut Vec<T>, capacity: usize) -> Result<(), StopReason> {
        let before = buffer.capacity();
        if capacity <= before {
            return Ok(());
        }
        let bytes = capacity.saturating_mul(size_of::<T>());
        if bytes > self.available() && self.limit != usize::MAX {
            return Err(StopReason::Bytes);
        }
        buffer.try_reserve_exact(capacity - buffer.len()).map_err(|_| StopReason::OutOfMemory)?;
        self.held += (buffer.capacity() - before) * size_of::<T>();
        self.peak = self.peak.max(self.held);
        if bytes >= LARGE && !self.is_paused {
            use_huge_pages(buffer);
        }
        Ok(())
    }

    /// Empties `buffer`, and swaps it for a new one if it is large: one that has been moved has
    /// lost its huge pages.
    pub fn renew<T>(&mut self, buffer: &mut Vec<T>) -> Result<(), StopReason> {
        let capacity = buffer.capacity();
        buffer.clear();
        if capacity * size_of::<T>() >= LARGE && !self.is_paused {
            self.free(std::mem::take(buffer));
            self.resize(buffer, capacity)?;
        }
        Ok(())
    }

    /// A buffer of `len` copies of `value`.
    pub fn filled<T: Clone>(&mut self, len: usize, value: T) -> Result<Vec<T>, StopReason> {
        let mut buffer = Vec::new();
        self.resize(&mut buffer, len)?;
        buffer.resize(len, value);
        Ok(buffer)
    }

    pub fn free<T>(&mut self, buffer: Vec<T>) {
        self.held -= buffer.capacity() * size_of::<T>();
    }

    /// Moves `bytes` of this account's allowance to a thread's, until `reclaim`.
    #[cfg(feature = "parallel")]
    pub fn lend(&mut self, thread: &mut Memory, bytes: usize) {
        self.held -= thread.held;
        thread.limit = if self.limit == usize::MAX { usize::MAX } else { thread.held + bytes };
    }

    /// Counts what a thread's account now holds.
    #[cfg(feature = "parallel")]
    pub fn reclaim(&mut self, thread: &Memory) {
        self.held += thread.held;
        self.peak = self.peak.max(self.held);
    }

    /// Notes that every buffer was dropped.
    pub fn start_over(&mut self, limit: usize) {
        (self.held, self.limit) = (0, limit);
    }

    /// `block` as a buffer. It is freed if it last served a type that does not suit `T`.
    #[inline]
    pub fn retype<T>(&mut self, block: &mut Block) -> Vec<T> {
        let buffer = block.take_vec();
        self.free_block(block);
        buffer
    }

    #[inline]
    pub fn free_block(&mut self, block: &mut Block) {
        self.held -= std::mem::take(block).bytes();
    }
}

/// Appends copies of `states` to a path. A path is the caller's, so it is on no account, but it
/// may be long enough for the allocator to refuse.
#[inline]
pub fn extend_path<'a, T: Clone + 'a>(
    mut path: Vec<T>,
    states: impl Iterator<Item = &'a T>,
) -> Result<Vec<T>, StopReason> {
    for state in states {
        if path.len() == path.capacity() {
            path.try_reserve(16).map_err(|_| StopReason::OutOfMemory)?;
        }
        path.push(state.clone());
    }
    Ok(path)
}
