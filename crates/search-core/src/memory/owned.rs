//! Estimating the heap memory that states own, from what a sample of them feeds to a `Hasher`.
//!
//! Unlike the growth of the process, that is the same on every run and beside other threads.

use std::fmt::{self, Debug, Write};
use std::hash::{Hash, Hasher};
use std::mem::needs_drop;
use std::ops::Range;

use crate::memory::account::Memory;
use crate::tuning::OWNED_SAMPLES;
use crate::vocabulary::stats::StopReason;

/// What the states of one store own.
#[derive(Debug, Default)]
pub struct Owned {
    count: usize,
    bytes: usize,
    /// The size of the latest sample, which stands for the states up to the next.
    each: usize,
    next_sample: usize,
    /// Where that sample's slices lay. A slice in the same place in two states is shared.
    addresses: Vec<usize>,
}

impl Owned {
    /// Puts one more state on the account.
    #[inline]
    pub fn add<T: Hash + Debug>(
        &mut self,
        state: &T,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        if !needs_drop::<T>() {
            return Ok(());
        }
        // A tiny search with no limit takes no sample.
        let first = if memory.limit == usize::MAX { OWNED_SAMPLES.0 } else { 0 };
        if self.count >= self.next_sample.max(first) {
            self.sample(state);
        }
        memory.charge(self.each)?;
        (self.count, self.bytes) = (self.count + 1, self.bytes + self.each);
        Ok(())
    }

    /// Takes `count` states off the account.
    pub fn remove(&mut self, count: usize, memory: &mut Memory) {
        let bytes = if count < self.count { self.bytes / self.count * count } else { self.bytes };
        memory.release(bytes);
        (self.count, self.bytes) = (self.count.saturating_sub(count), self.bytes - bytes);
        self.next_sample = 0;
        self.addresses.clear();
    }

    #[cold]
    fn sample<T: Hash + Debug>(&mut self, state: &T) {
        let start = std::ptr::from_ref(state).addr();
        let is_first = self.addresses.is_empty();
        let hash = |scale: &mut Scale<'_>| state.hash(scale);
        let mut scale = Scale::new(start..start + size_of::<T>(), &mut self.addresses, &hash);
        hash(&mut scale);
        // A `HashSet` has no `Hash`, so users fold it into one number. Its text still shows its size.
        if scale.slices == 0 && scale.bytes <= 2 * COLLECTION {
            _ = write!(scale, "{state:?}");
        }
        self.each = scale.bytes;
        // A tree with few items still has a node for eleven. Only its text tells it from a list.
        let mut sets = Sets { count: 0, room: 4 * FEW_ITEMS };
        if scale.bytes < FEW_ITEMS && write!(sets, "{state:?}").is_ok() {
            self.each += (2 * scale.bytes).min(sets.count * TREE_NODE);
        }
        let stride = (OWNED_SAMPLES.1 / self.each.max(1)).min(OWNED_SAMPLES.0);
        self.next_sample = self.count + if is_first && scale.slices > 0 { 1 } else { stride };
    }
}

/// The bytes that a length stands for: a header, and what the allocator or a tree's node wastes.
const COLLECTION: usize = 40;

/// The bytes of a `BTreeSet`'s node, and those of a state for which unfilled nodes no longer matter.
const TREE_NODE: usize = 250;
const FEW_ITEMS: usize = 1024;

/// Counts the sets and maps in a text that fits its `room`.
struct Sets {
    count: usize,
    room: usize,
}

impl Write for Sets {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.count += usize::from(text == "{");
        self.room = self.room.checked_sub(text.len()).ok_or(fmt::Error)?;
        Ok(())
    }
}

/// Weighs what it is fed.
struct Scale<'a> {
    bytes: usize,
    slices: usize,
    /// What the latest item weighed, if it may have been the length of a slice.
    length: Option<usize>,
    inline: Range<usize>,
    addresses: &'a mut Vec<usize>,
    hash: &'a dyn Fn(&mut Scale<'_>),
    /// Whether the slices outlast the hashing, once that is known.
    are_lasting: Option<bool>,
}

impl<'a> Scale<'a> {
    fn new(
        inline: Range<usize>,
        addresses: &'a mut Vec<usize>,
        hash: &'a dyn Fn(&mut Scale<'_>),
    ) -> Self {
        Self { bytes: 0, slices: 0, length: None, inline, addresses, hash, are_lasting: None }
    }

    /// Items that are hashed one by one lie in a tree or have padding, so they take twice their size.
    fn item(&mut self, bytes: usize) {
        (self.bytes, self.length) = (self.bytes + 2 * bytes, None);
    }

    /// A copy that is made for hashing, such as a set's sorted items, tends to lie in one place too.
    /// But a second copy cannot lie there while the first is in use.
    fn is_lasting(&mut self, slice: usize, address: usize) -> bool {
        *self.are_lasting.get_or_insert_with(|| {
            let mut again = Vec::new();
            (self.hash)(&mut Scale::new(0..0, &mut again, self.hash));
            again.get(slice) == Some(&address)
        })
    }
}

macro_rules! items {
    ($($method:ident: $int:ty),*) => {$(
        fn $method(&mut self, _: $int) {
            self.item(size_of::<$int>());
        }
    )*};
}

impl Hasher for Scale<'_> {
    fn write(&mut self, slice: &[u8]) {
        let (address, length) = (slice.as_ptr().addr(), self.length.take());
        if self.slices == self.addresses.len() && self.addresses.try_reserve(1).is_ok() {
            self.addresses.push(0);
        }
        let before = self.addresses.get_mut(self.slices).map(|at| std::mem::replace(at, address));
        let is_shared =
            before == Some(address) && !slice.is_empty() && self.is_lasting(self.slices, address);
        self.slices += 1;
        self.bytes -= length.unwrap_or(0);
        if !is_shared && !self.inline.contains(&address) {
            // A vector that was cloned and then pushed to has twice the room that it needs.
            self.bytes += slice.len() / 2 * 3 + COLLECTION + 8;
        }
    }

    /// Several in a row are more likely to be numbers than lengths.
    fn write_usize(&mut self, _: usize) {
        let bytes = if self.length.is_some() { 2 * size_of::<usize>() } else { COLLECTION };
        (self.bytes, self.length) = (self.bytes + bytes, Some(bytes));
    }

    items!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128, write_isize: isize);

    fn finish(&self) -> u64 {
        0
    }
}

impl Write for Scale<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // Each string or list has a mark at both ends.
        let marks = text.matches(['"', '[', ']']).count();
        self.item(text.len() + marks * COLLECTION / 4);
        Ok(())
    }
}
