//! Appending to a vector without a branch on whether an item is wanted.
//!
//! Whether a successor is new is close to random, so a branch on it is mispredicted often enough
//! to be most of a small search's time.
#![allow(unsafe_code)]

use std::mem::needs_drop;

/// The spare capacity of a vector. It never allocates, so the earlier items can be read meanwhile.
pub struct Appender<'a, T> {
    vector: &'a mut Vec<T>,
    start: *mut T,
    len: usize,
    /// At most the capacity.
    room: usize,
}

impl<'a, T> Appender<'a, T> {
    /// The items so far, and an appender that is full at `room` items or at the capacity.
    #[inline]
    pub fn split(vector: &'a mut Vec<T>, room: usize) -> (&'a [T], Self) {
        let (start, len, room) = (vector.as_mut_ptr(), vector.len(), room.min(vector.capacity()));
        // SAFETY: the first `len` items are initialised. The vector is borrowed for all of 'a, and
        // the appender neither moves its buffer nor writes below `len`, which only grows.
        (unsafe { std::slice::from_raw_parts(start, len) }, Self { vector, start, len, room })
    }

    #[inline]
    pub fn items(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised, and are never written again.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len >= self.room
    }

    /// Appends `item` if `is_wanted`. The appender must not be full.
    #[inline]
    pub fn push_if(&mut self, is_wanted: bool, item: T) {
        assert!(!self.is_full());
        if is_wanted || !needs_drop::<T>() {
            // SAFETY: the slot is within the capacity, and holds no live item. An unwanted item
            // needs no drop, so it may be overwritten.
            unsafe { self.start.add(self.len).write(item) };
        }
        self.len += usize::from(is_wanted);
    }
}

/// Keeps the items from `first` on that are wanted, in order. It keeps all that need a drop.
#[inline]
pub fn keep_if<T>(vector: &mut Vec<T>, first: usize, is_wanted: impl Fn(&T) -> bool) {
    if needs_drop::<T>() {
        return;
    }
    let (count, mut kept) = (vector[first..].len(), 0);
    // SAFETY: `first + count` items are initialised, and `kept <= at < count`. No item needs a drop.
    // The vector ends at `first` meanwhile, so a panic in `is_wanted` leaves no item in it twice.
    unsafe {
        vector.set_len(first);
        let start = vector.as_mut_ptr().add(first);
        for at in 0..count {
            let is_kept = is_wanted(&*start.add(at));
            start.add(kept).copy_from(start.add(at), 1);
            kept += usize::from(is_kept);
        }
        vector.set_len(first + kept);
    }
}

impl<T> Drop for Appender<'_, T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `len` is within the capacity, and grew only past slots that `push_if` wrote.
        unsafe { self.vector.set_len(self.len) };
    }
}
