//! Counting an engine's memory. Every buffer grows through here.

use std::collections::BinaryHeap;

use crate::memory::hints::{use_huge_pages, whole_huge_pages};
use crate::memory::pool::Block;
use crate::memory::system;
use crate::tuning::{FIRST_BUFFER, FIRST_INQUIRY, LARGE_BUFFER, SMALL_BUFFER, Tuning};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::stats::StopReason;

/// What a data structure needs of the search that it serves.
pub trait Host {
    fn memory(&mut self) -> &mut Memory;

    fn tuning(&self) -> &'static Tuning;

    /// Counts `items` of a long job that expands nothing, and may interrupt it.
    fn handle(&mut self, items: usize) -> Result<(), Interrupt>;
}

/// The account of an engine's memory.
#[derive(Debug)]
pub struct Memory {
    held: usize,
    pub peak: usize,
    pub limit: usize,
    /// The most that the system could spare for this account, when it was last asked.
    spared: usize,
    /// The system is asked again before this much is held.
    next_inquiry: usize,
    /// A paused search does without huge pages, since faulting one in can take milliseconds.
    pub is_paused: bool,
}

impl Memory {
    pub fn new(held: usize, limit: usize) -> Self {
        let next_inquiry = held + FIRST_INQUIRY;
        Self { held, peak: held, limit, spared: usize::MAX, next_inquiry, is_paused: false }
    }

    pub fn held(&self) -> usize {
        self.held
    }

    /// The size of the largest new block. A buffer's old block counts until the new one exists.
    pub fn available(&self) -> usize {
        self.limit.min(self.spared).saturating_sub(self.held)
    }

    /// Whether `bytes` more fit the limit, and leave the system its reserve.
    #[inline]
    fn afford(&mut self, bytes: usize) -> Result<(), StopReason> {
        let total = self.held.saturating_add(bytes);
        if total > self.limit {
            return Err(StopReason::Bytes);
        }
        if total < self.next_inquiry { Ok(()) } else { self.ask_system(total) }
    }

    /// Other threads and processes take memory too, and what states own is only estimated. So the
    /// system is asked again long before its answer is used up.
    #[cold]
    fn ask_system(&mut self, total: usize) -> Result<(), StopReason> {
        let headroom = system::headroom().unwrap_or(usize::MAX);
        self.spared = self.held.saturating_add(headroom);
        self.next_inquiry = self.held + (headroom / 16).min(self.held).max(FIRST_INQUIRY / 16);
        if total <= self.spared { Ok(()) } else { Err(StopReason::OutOfMemory) }
    }

    /// Counts memory that lies in none of the engine's buffers.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result<(), StopReason> {
        self.afford(bytes)?;
        self.held += bytes;
        self.peak = self.peak.max(self.held);
        Ok(())
    }

    pub fn release(&mut self, bytes: usize) {
        self.held -= bytes;
    }

    /// Makes room for `more` items, and for further ones as far as the limit allows.
    #[inline]
    pub fn reserve<T>(&mut self, buffer: &mut Vec<T>, more: usize) -> Result<(), StopReason> {
        if buffer.capacity() - buffer.len() >= more { Ok(()) } else { self.grow(buffer, more) }
    }

    #[inline]
    pub fn push<T>(&mut self, buffer: &mut Vec<T>, item: T) -> Result<(), StopReason> {
        self.reserve(buffer, 1)?;
        buffer.push(item);
        Ok(())
    }

    /// Sets an item. If the buffer is too short, the gap gets the same value.
    #[inline]
    pub fn set<T: Copy>(
        &mut self,
        buffer: &mut Vec<T>,
        at: usize,
        item: T,
    ) -> Result<(), StopReason> {
        while buffer.len() <= at {
            self.push(buffer, item)?;
        }
        buffer[at] = item;
        Ok(())
    }

    #[inline]
    pub fn push_heap<T: Ord>(
        &mut self,
        heap: &mut BinaryHeap<T>,
        item: T,
    ) -> Result<(), StopReason> {
        if heap.len() == heap.capacity() {
            let bytes = heap.capacity() * size_of::<T>();
            let next = next_bytes(bytes, size_of::<T>()).max(size_of::<T>());
            self.afford(next)?;
            heap.try_reserve_exact(next / size_of::<T>() - heap.len())
                .map_err(|_| StopReason::OutOfMemory)?;
            self.held += heap.capacity() * size_of::<T>() - bytes;
            self.peak = self.peak.max(self.held);
        }
        heap.push(item);
        Ok(())
    }

    #[cold]
    fn grow<T>(&mut self, buffer: &mut Vec<T>, more: usize) -> Result<(), StopReason> {
        let size = size_of::<T>().max(1);
        let generous = next_bytes(buffer.capacity() * size, size).min(self.available()) / size;
        self.resize(buffer, generous.max(buffer.len().saturating_add(more)))
    }

    /// Whether `buffer` can take its next step in size, and leave room for other buffers.
    pub fn can_move<T>(&self, buffer: &Vec<T>) -> bool {
        let size = size_of::<T>().max(1);
        let (bytes, next) = (buffer.capacity() * size, next_bytes(buffer.capacity() * size, size));
        next <= self.available() && next - bytes <= self.available() / 4
    }

    /// Makes the capacity at least `capacity`, and no larger than it must be.
    pub fn resize<T>(&mut self, buffer: &mut Vec<T>, capacity: usize) -> Result<(), StopReason> {
        let before = buffer.capacity();
        if capacity <= before {
            return Ok(());
        }
        let bytes = capacity.saturating_mul(size_of::<T>());
        self.afford(bytes)?;
        buffer.try_reserve_exact(capacity - buffer.len()).map_err(|_| StopReason::OutOfMemory)?;
        self.held += (buffer.capacity() - before) * size_of::<T>();
        self.peak = self.peak.max(self.held);
        if bytes >= LARGE_BUFFER && !self.is_paused {
            use_huge_pages(buffer);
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
        self.held -= std::mem::take(block).bytes();
        buffer
    }
}

/// The size that follows `bytes` for a buffer of items of `size` bytes.
fn next_bytes(bytes: usize, size: usize) -> usize {
    match bytes {
        0 => FIRST_BUFFER.0.min(FIRST_BUFFER.1.saturating_mul(size)),
        1..SMALL_BUFFER => bytes * 4,
        SMALL_BUFFER..LARGE_BUFFER => bytes * 2,
        _ => whole_huge_pages(bytes / 5 * 6),
    }
}

/// Appends `states` to a path. A path is the caller's, so it is on no account, but it may be long
/// enough for the allocator to refuse.
#[inline]
pub fn extend_path<T, E: From<StopReason>>(
    mut path: Vec<T>,
    states: impl Iterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    for state in states {
        if path.len() == path.capacity() {
            path.try_reserve(16).map_err(|_| StopReason::OutOfMemory)?;
        }
        path.push(state?);
    }
    Ok(path)
}
