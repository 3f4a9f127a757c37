//! A vector that can fill a byte limit.
//!
//! Moving a vector to a larger block needs both blocks at once, so it can use only half of a limit.
//! This one moves while both blocks fit, and from then on adds segments.

use std::hint::cold_path;
use std::ops::{Index, IndexMut};

use crate::memory::account::Memory;
use crate::memory::defaults::impl_default;
use crate::memory::pool::{Exchange, Reusable};
use crate::vocabulary::stats::StopReason;

#[derive(Debug)]
pub struct Segmented<T> {
    /// All the items, unless the limit is near. It is full if there are later segments.
    pub first: Vec<T>,
    later: Vec<Vec<T>>,
    later_len: usize,
}

impl_default!([T] Segmented<T> { first later later_len });

impl<T> Reusable for Segmented<T> {
    #[inline]
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.first);
    }
}

impl<T> Segmented<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.first.len() + self.later_len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first.is_empty()
    }

    /// Whether all the items are in `first`.
    #[inline]
    pub fn is_contiguous(&self) -> bool {
        self.later.is_empty()
    }

    /// The items from `at` to the end of its segment; none if `at` is out of range.
    #[inline]
    pub fn run_from(&self, at: usize) -> &[T] {
        if at < self.first.len() { &self.first[at..] } else { self.later_run(at) }
    }

    /// As `run_from`, for an item that exists.
    #[inline(always)]
    pub fn run_from_mut(&mut self, at: usize) -> &mut [T] {
        if at < self.first.len() { &mut self.first[at..] } else { self.later_run_mut(at) }
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<&T> {
        if at < self.first.len() { Some(&self.first[at]) } else { self.later_run(at).first() }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.first.iter().chain(self.later.iter().flatten())
    }

    #[inline(always)]
    pub fn push(&mut self, item: T, memory: &mut Memory) -> Result<(), StopReason> {
        if self.first.len() < self.first.capacity() {
            self.first.push(item);
        } else {
            self.room_for(1, memory)?.push(item);
        }
        Ok(())
    }

    /// Appends `count` copies of `value` in one segment, and lends them out. A vector that
    /// uses this must not use `push`.
    #[inline]
    pub fn push_run(
        &mut self,
        count: usize,
        value: T,
        memory: &mut Memory,
    ) -> Result<&mut [T], StopReason>
    where
        T: Clone,
    {
        let fits = self.later.is_empty() && self.first.capacity() - self.first.len() >= count;
        let segment = if fits { &mut self.first } else { self.room_for(count, memory)? };
        let start = segment.len();
        segment.resize(start + count, value);
        Ok(&mut segment[start..])
    }

    /// How many items fit in `first`, having tried to make room for `more` if that can still move.
    #[inline]
    pub fn make_room(&mut self, more: usize, memory: &mut Memory) -> usize {
        if self.first.capacity() - self.first.len() < more
            && self.is_contiguous()
            && memory.can_move(&self.first)
        {
            // If it fails, a later push reports that.
            let _ = memory.reserve(&mut self.first, more);
        }
        self.first.capacity()
    }

    /// Makes room for little more than `len` items in `first`, if that can still move.
    pub fn reserve_tightly(&mut self, len: usize, memory: &mut Memory) {
        if len > self.first.capacity() && self.is_contiguous() && memory.can_move(&self.first) {
            // If it fails, a later push reports that.
            let _ = memory.resize(&mut self.first, len + len / 16);
        }
    }

    /// Drops all the items, and keeps the first segment's memory.
    pub fn clear(&mut self, memory: &mut Memory) {
        self.first.clear();
        self.later.drain(..).for_each(|segment| memory.free(segment));
        self.later_len = 0;
    }

    /// Drops the first `count` items.
    pub fn remove_first(&mut self, mut count: usize, memory: &mut Memory) {
        while count >= self.first.len() && !self.later.is_empty() {
            count -= self.first.len();
            self.later_len -= self.later[0].len();
            memory.free(std::mem::replace(&mut self.first, self.later.remove(0)));
        }
        self.first.drain(..count);
        while let Some(next) = self.later.first_mut()
            && self.first.len() < self.first.capacity()
        {
            let moved = next.len().min(self.first.capacity() - self.first.len());
            self.first.extend(next.drain(..moved));
            if next.is_empty() {
                memory.free(self.later.remove(0));
            }
        }
        self.later_len = self.later.iter().map(Vec::len).sum();
    }

    /// The segment that takes the next `count` items, which the caller must then append.
    #[cold]
    fn room_for(&mut self, count: usize, memory: &mut Memory) -> Result<&mut Vec<T>, StopReason> {
        if self.later.is_empty() && (self.first.is_empty() || memory.can_move(&self.first)) {
            memory.reserve(&mut self.first, count)?;
            return Ok(&mut self.first);
        }
        if self.later.last().is_none_or(|last| last.capacity() - last.len() < count) {
            memory.reserve(&mut self.later, 1)?;
            // Other buffers grow too, so a segment leaves them most of what is available.
            let share = self.len().min(memory.available() / size_of::<T>().max(1)) / 4;
            let mut segment = Vec::new();
            memory.resize(&mut segment, share.max(count))?;
            self.later.push(segment);
        }
        self.later_len += count;
        let last = self.later.len() - 1;
        Ok(&mut self.later[last])
    }

    /// These two are inlined though they are cold: a call would cost the hot loops their registers.
    #[inline(always)]
    fn later_run(&self, at: usize) -> &[T] {
        cold_path();
        let mut place = at.wrapping_sub(self.first.len());
        for segment in &self.later {
            match place.checked_sub(segment.len()) {
                Some(rest) => place = rest,
                None => return &segment[place..],
            }
        }
        &[]
    }

    #[inline(always)]
    fn later_run_mut(&mut self, at: usize) -> &mut [T] {
        cold_path();
        let mut place = at.wrapping_sub(self.first.len());
        for segment in &mut self.later {
            match place.checked_sub(segment.len()) {
                Some(rest) => place = rest,
                None => return &mut segment[place..],
            }
        }
        unreachable!("no item has this number")
    }
}

impl<T> Index<usize> for Segmented<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        if at < self.first.len() { &self.first[at] } else { &self.later_run(at)[0] }
    }
}

impl<T> IndexMut<usize> for Segmented<T> {
    #[inline(always)]
    fn index_mut(&mut self, at: usize) -> &mut T {
        if at < self.first.len() { &mut self.first[at] } else { &mut self.later_run_mut(at)[0] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_a_limit_and_stays_in_order() {
        let (mut items, mut memory) = (Segmented::default(), Memory::new(0, 80_000));
        let mut pushed = 0_u64;
        while items.push(pushed, &mut memory).is_ok() {
            pushed += 1;
        }
        assert!(pushed > 9_000 && !items.is_contiguous(), "{pushed}");
        let mut first = 0;
        for count in [0, 10, 6_000, 2_500] {
            items.remove_first(count, &mut memory);
            first += count as u64;
            if items.push(pushed, &mut memory).is_ok() {
                pushed += 1;
            }
            assert!(items.iter().copied().eq(first..pushed));
            assert!((0..items.len()).map(|at| items[at]).eq(first..pushed));
        }
    }
}
