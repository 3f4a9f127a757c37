//! Filling and filtering a vector without a branch on whether an item stays.
//!
//! Whether a successor is new is close to random, so a branch on it is mispredicted often enough
//! to be most of a small search's time.
#![allow(unsafe_code)]

use std::hint::{cold_path, select_unpredictable};
use std::mem::needs_drop;

/// The spare capacity of a vector. It never allocates: when it is full it says so.
pub struct Appender<'a, T> {
    items: &'a mut Vec<T>,
    start: *mut T,
    next: *mut T,
    end: *mut T,
    overflowed: bool,
}

impl<'a, T> Appender<'a, T> {
    #[inline(always)]
    pub fn new(items: &'a mut Vec<T>) -> Self {
        const { assert!(size_of::<T>() > 0) };
        let start = items.as_mut_ptr();
        let (next, end) = (start.wrapping_add(items.len()), start.wrapping_add(items.capacity()));
        Self { items, start, next, end, overflowed: false }
    }

    /// Appends `item` if `wanted`.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, item: T) {
        if self.next >= self.end {
            cold_path();
            self.overflowed |= wanted;
            return;
        }
        if wanted || !needs_drop::<T>() {
            // SAFETY: `next` is before `end`, so within the capacity, and holds no live item. An
            // unwanted item needs no drop, so it may be overwritten.
            unsafe { self.next.write(item) };
        }
        self.next = select_unpredictable(wanted, self.next.wrapping_add(1), self.next);
    }

    /// As `Vec::pop_if`.
    #[inline(always)]
    pub fn pop_if(&mut self, is_wanted: impl FnOnce(&T) -> bool) -> Option<T> {
        let last = self.next.wrapping_sub(1);
        // SAFETY: the item before `next` is initialised.
        if self.next == self.start || !is_wanted(unsafe { &*last }) {
            return None;
        }
        self.next = last;
        // SAFETY: the item is initialised, and no longer counts as part of the vector.
        Some(unsafe { last.read() })
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.next >= self.end
    }

    /// Makes it full for good.
    #[inline(always)]
    pub fn seal(&mut self) {
        self.end = std::ptr::null_mut();
    }

    /// Whether a wanted item was lost for lack of room.
    #[inline(always)]
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        // SAFETY: `next` lies a whole number of items past `start`, within the same buffer.
        unsafe { self.next.offset_from_unsigned(self.start) }
    }
}

impl<T> Drop for Appender<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        let len = self.len();
        // SAFETY: `next` is within the capacity, and moved only past slots that `push_if` wrote.
        unsafe { self.items.set_len(len) };
    }
}

/// As `Vec::drain(..)`, with less to do at the end.
#[inline(always)]
pub fn take_all<T>(items: &mut Vec<T>) -> impl Iterator<Item = T> {
    let len = items.len();
    // SAFETY: shortening hands the items over to `Taken`, which borrows the buffer.
    unsafe {
        items.set_len(0);
        Taken(std::slice::from_raw_parts_mut(items.as_mut_ptr(), len).iter_mut())
    }
}

/// It owns the items that it has not yet passed.
struct Taken<'a, T>(std::slice::IterMut<'a, T>);

impl<T> Iterator for Taken<'_, T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        // SAFETY: the item is initialised, is passed only once, and belongs to no vector.
        self.0.next().map(|item| unsafe { std::ptr::read(item) })
    }
}

impl<T> Drop for Taken<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        if needs_drop::<T>() {
            self.for_each(drop);
        }
    }
}

/// Appends the wanted `items`, last first. There must be room for all.
#[inline(always)]
pub fn extend_if<T: Copy>(vector: &mut Vec<T>, items: &[T], is_wanted: impl Fn(&T) -> bool) {
    let (start, mut len) = (vector.as_mut_ptr(), vector.len());
    assert!(items.len() <= vector.capacity() - len);
    for item in items.iter().rev() {
        // SAFETY: `len` has grown by less than the number of items, for which there is room.
        unsafe { start.add(len).write(*item) };
        len += usize::from(is_wanted(item));
    }
    // SAFETY: `len` grew only past slots that were written.
    unsafe { vector.set_len(len) };
}

/// As `Vec::retain`.
#[inline(always)]
pub fn keep_if<T>(items: &mut Vec<T>, mut is_wanted: impl FnMut(&T) -> bool) {
    if needs_drop::<T>() {
        return items.retain(is_wanted);
    }
    let len = items.len();
    // SAFETY: shortening only forgets the items, which need no drop.
    unsafe { items.set_len(0) };
    let mut out = Appender::new(items);
    for at in 0..len {
        // SAFETY: the item was initialised, and is read once. The appender has written only to
        // earlier slots, since it gains at most one item a turn.
        let item = unsafe { out.start.add(at).read() };
        out.push_if(is_wanted(&item), item);
    }
}
