//! Filling and filtering a vector without a branch on whether an item stays.
//!
//! Whether a successor is new is close to random, so a branch on it is mispredicted often enough
//! to be most of a small search's time.
#![allow(unsafe_code)]

use std::hint::cold_path;
use std::mem::needs_drop;

/// The spare capacity of a vector. It never allocates: when it is full it says so.
pub struct Appender<'a, T> {
    items: &'a mut Vec<T>,
    start: *mut T,
    /// The items below this are lent out.
    floor: *mut T,
    next: *mut T,
    end: *mut T,
    overflowed: bool,
}

impl<'a, T> Appender<'a, T> {
    /// The items so far, and room for at most `most` more behind them.
    #[inline(always)]
    pub fn split(items: &'a mut Vec<T>, most: usize) -> (&'a [T], Self) {
        const { assert!(size_of::<T>() > 0) };
        let (start, len) = (items.as_mut_ptr(), items.len());
        let next = start.wrapping_add(len);
        let end = next.wrapping_add(most.min(items.capacity() - len));
        // SAFETY: the first `len` items are initialised. For all of 'a the vector is borrowed by
        // the appender, which neither moves its buffer nor touches what lies below `floor`.
        let earlier = unsafe { std::slice::from_raw_parts(start, len) };
        (earlier, Self { items, start, floor: next, next, end, overflowed: false })
    }

    #[inline(always)]
    pub fn new(items: &'a mut Vec<T>) -> Self {
        let mut whole = Self::split(items, usize::MAX).1;
        whole.floor = whole.start;
        whole
    }

    /// Appends `item` if `wanted`. False if there is no room, wanted or not.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, item: T) -> bool {
        if self.next >= self.end {
            cold_path();
            self.overflowed |= wanted;
            return false;
        }
        if wanted || !needs_drop::<T>() {
            // SAFETY: `next` is before `end`, so within the capacity, and holds no live item. An
            // unwanted item needs no drop, so it may be overwritten.
            unsafe { self.next.write(item) };
        }
        self.next = self.next.wrapping_add(usize::from(wanted));
        true
    }

    /// Every item of the vector.
    #[inline(always)]
    pub fn items(&self) -> &[T] {
        // SAFETY: the items from `start` to `next` are initialised, and only `&mut self` changes them.
        unsafe { std::slice::from_raw_parts(self.start, self.len()) }
    }

    /// The last item, unless it is lent out.
    #[inline(always)]
    pub fn last(&self) -> Option<&T> {
        // SAFETY: the item before `next` is initialised.
        (self.next > self.floor).then(|| unsafe { &*self.next.sub(1) })
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.last()?;
        self.next = self.next.wrapping_sub(1);
        // SAFETY: the item is initialised, nothing borrows it since it is not below `floor`, and
        // it no longer counts as part of the vector.
        Some(unsafe { self.next.read() })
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

/// Hands each item to `take` in order, and leaves the vector empty.
#[inline(always)]
pub fn take_each<T, E>(
    items: &mut Vec<T>,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    if needs_drop::<T>() {
        return items.drain(..).try_for_each(take);
    }
    let (start, len) = (items.as_ptr(), items.len());
    // SAFETY: shortening only forgets the items, which need no drop.
    unsafe { items.set_len(0) };
    for at in 0..len {
        // SAFETY: the item was initialised and is read once, from a buffer that is still borrowed.
        take(unsafe { start.add(at).read() })?;
    }
    Ok(())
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
