//! A vector's items, used by number while more arrive.
#![allow(unsafe_code)]

use std::mem::needs_drop;

/// It keeps the vector's length in a local and never allocates. With `SHARED`, the items that the
/// vector had at first are lent out.
pub struct Numbered<'a, T, const SHARED: bool> {
    vector: &'a mut Vec<T>,
    start: *mut T,
    len: usize,
    /// At most the capacity.
    room: usize,
}

impl<'a, T> Numbered<'a, T, false> {
    /// It is full at `room` items, or sooner if the capacity is less.
    #[inline(always)]
    pub fn new(vector: &'a mut Vec<T>, room: usize) -> Self {
        Self::over(vector, room)
    }

    #[inline(always)]
    pub fn items_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` items are initialised, and none is lent out.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

impl<'a, T> Numbered<'a, T, true> {
    /// The items so far, and the rest as from `new`.
    #[inline(always)]
    pub fn split(vector: &'a mut Vec<T>, room: usize) -> (&'a [T], Self) {
        let numbered = Self::over(vector, room);
        // SAFETY: the first `len` items are initialised. For all of 'a the vector is borrowed, and
        // this form neither moves its buffer nor writes below `len`, which only grows.
        (unsafe { std::slice::from_raw_parts(numbered.start, numbered.len) }, numbered)
    }
}

impl<'a, T, const SHARED: bool> Numbered<'a, T, SHARED> {
    #[inline(always)]
    fn over(vector: &'a mut Vec<T>, room: usize) -> Self {
        let (start, len, room) = (vector.as_mut_ptr(), vector.len(), room.min(vector.capacity()));
        Self { vector, start, len, room }
    }

    #[inline(always)]
    pub fn items(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised, and only `&mut self` changes them.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len >= self.room
    }

    /// Makes it full.
    #[inline(always)]
    pub fn seal(&mut self) {
        self.room = 0;
    }

    /// Appends `item` if `wanted`, without a branch on that. It must not be full.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, item: T) {
        assert!(!self.is_full());
        if wanted || !needs_drop::<T>() {
            // SAFETY: the slot is within the capacity, and holds no live item. An unwanted item
            // needs no drop, so it may be overwritten.
            unsafe { self.start.add(self.len).write(item) };
        }
        self.len += usize::from(wanted);
    }
}

impl<T, const SHARED: bool> Drop for Numbered<'_, T, SHARED> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `len` is within the capacity, and grew only past slots that `push_if` wrote.
        unsafe { self.vector.set_len(self.len) };
    }
}
