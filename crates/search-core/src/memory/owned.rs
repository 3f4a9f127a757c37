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
        let inline = start..start + size_of::<T>();
        let is_first = self.addresses.is_empty();
        let mut scale = Scale {
            bytes: 0,
            slices: 0,
            follows_length: false,
            inline,
            addresses: &mut self.addresses,
        };
        state.hash(&mut scale);
        self.each = scale.bytes;
        // A `HashSet` has no `Hash`, so users fold it into one number. Its text still shows its size.
        if scale.slices == 0 && scale.bytes <= 2 * COLLECTION && write!(scale, "{state:?}").is_ok()
        {
            self.each = scale.bytes;
        }
        let stride = (OWNED_SAMPLES.1 / self.each.max(1)).min(OWNED_SAMPLES.0);
        self.next_sample = self.count + if is_first && scale.slices > 0 { 1 } else { stride };
    }
}

/// The bytes that a length stands for: a header, and what the allocator or a tree's node wastes.
const COLLECTION: usize = 40;

/// Weighs what it is fed.
struct Scale<'a> {
    bytes: usize,
    slices: usize,
    follows_length: bool,
    inline: Range<usize>,
    addresses: &'a mut Vec<usize>,
}

impl Scale<'_> {
    /// Items that are hashed one by one lie in a tree or have padding, so they take twice their size.
    fn item(&mut self, bytes: usize) {
        (self.bytes, self.follows_length) = (self.bytes + 2 * bytes, false);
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
        let (address, has_length) =
            (slice.as_ptr().addr(), std::mem::take(&mut self.follows_length));
        if self.slices == self.addresses.len() && self.addresses.try_reserve(1).is_ok() {
            self.addresses.push(0);
        }
        let before = self.addresses.get_mut(self.slices).map(|at| std::mem::replace(at, address));
        self.slices += 1;
        if self.inline.contains(&address) || (before == Some(address) && !slice.is_empty()) {
            self.bytes -= if has_length { COLLECTION } else { 0 };
        } else {
            self.bytes += slice.len() / 4 * 5 + if has_length { 8 } else { COLLECTION + 8 };
        }
    }

    fn write_usize(&mut self, _: usize) {
        (self.bytes, self.follows_length) = (self.bytes + COLLECTION, true);
    }

    items!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128, write_isize: isize);

    fn finish(&self) -> u64 {
        0
    }
}

impl Write for Scale<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.item(text.len());
        Ok(())
    }
}
