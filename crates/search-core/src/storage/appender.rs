//! Appending to a vector without a branch on whether to.
//!
//! Whether a successor is new is close to random, so a branch on it is mispredicted often enough
//! to be most of a small search's time.
#![allow(unsafe_code)]

/// The spare capacity of a vector. It never allocates: when it is full it says so.
pub struct Appender<'a, T> {
    items: &'a mut Vec<T>,
    start: *mut T,
    len: usize,
    end: usize,
    overflowed: bool,
}

impl<'a, T> Appender<'a, T> {
    /// The items so far, and room for at most `most` more behind them.
    #[inline(always)]
    pub fn split(items: &'a mut Vec<T>, most: usize) -> (&'a [T], Self) {
        let (start, len) = (items.as_mut_ptr(), items.len());
        let end = len + most.min(items.capacity() - len);
        // SAFETY: the first `len` items are initialised. For all of 'a the vector is borrowed by
        // the appender, which neither moves its buffer nor writes below `len`.
        let earlier = unsafe { std::slice::from_raw_parts(start, len) };
        (earlier, Self { items, start, len, end, overflowed: false })
    }

    #[inline(always)]
    pub fn new(items: &'a mut Vec<T>) -> Self {
        Self::split(items, usize::MAX).1
    }

    /// Appends `item` if `wanted`. False if there is no room, wanted or not.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, item: T) -> bool {
        if self.len >= self.end {
            std::hint::cold_path();
            self.overflowed |= wanted;
            return false;
        }
        if wanted || !std::mem::needs_drop::<T>() {
            // SAFETY: `len < end <= capacity`, and the slot holds no live item. An unwanted item
            // needs no drop, so it may be overwritten.
            unsafe { self.start.add(self.len).write(item) };
        }
        self.len += usize::from(wanted);
        true
    }

    /// Whether a wanted item was lost for lack of room.
    #[inline(always)]
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }
}

impl<T> Drop for Appender<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `len` is within the capacity, and grew only past slots that `push_if` wrote.
        unsafe { self.items.set_len(self.len) };
    }
}
