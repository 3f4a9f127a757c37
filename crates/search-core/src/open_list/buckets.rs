//! A ring of unsorted buckets in one arena.

use crate::memory::account::Memory;
use crate::memory::appender::extend_if;
use crate::memory::pool::{Exchange, Reusable};
use crate::vocabulary::stats::StopReason;

pub const RING: usize = 1024;
/// Items are stored in chunks of this many, so a bucket is read in runs and not item by item.
const CHUNK: usize = 16;

#[derive(Debug)]
pub struct Buckets<E> {
    items: Vec<E>,
    /// For each chunk, the end of the one before it in its bucket or in the free list; 0 if none.
    links: Vec<usize>,
    /// For each bucket, where its next item goes; 0 if it is empty.
    ends: Vec<usize>,
    free: usize,
    occupied: [u64; RING / 64],
    len: usize,
}

impl<E> Default for Buckets<E> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            links: Vec::new(),
            ends: Vec::new(),
            free: 0,
            occupied: [0; RING / 64],
            len: 0,
        }
    }
}

impl<E> Reusable for Buckets<E> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.items);
        exchange.vec(&mut self.links);
        exchange.vec(&mut self.ends);
    }
}

impl<E: Copy> Buckets<E> {
    /// Lays out the ring, which a small search never needs.
    pub fn open(&mut self, memory: &mut Memory) -> Result<(), StopReason> {
        memory.resize(&mut self.ends, RING)?;
        self.ends.resize(RING, 0);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The place for one more item in `bucket`. New chunks are filled with `blank`.
    #[inline(always)]
    pub fn push(
        &mut self,
        bucket: u64,
        blank: impl Fn() -> E,
        memory: &mut Memory,
    ) -> Result<&mut E, StopReason> {
        let bucket = bucket as usize % RING;
        let end = &mut self.ends[bucket];
        let mut at = *end;
        if at.is_multiple_of(CHUNK) {
            if self.free == 0 {
                self.free = add_chunk(&mut self.items, &mut self.links, blank, memory)?;
            }
            let chunk = self.free / CHUNK - 1;
            self.free = std::mem::replace(&mut self.links[chunk], at);
            self.occupied[bucket / 64] |= 1 << (bucket % 64);
            at = chunk * CHUNK;
        }
        *end = at + 1;
        self.len += 1;
        Ok(&mut self.items[at])
    }

    /// How many buckets past `current` the furthest occupied one lies.
    pub fn reach(&self, current: u64) -> usize {
        let is_occupied =
            |&ahead: &usize| self.ends[(current as usize).wrapping_add(ahead) % RING] != 0;
        if self.len == 0 { 0 } else { (1..RING).rfind(is_occupied).unwrap_or(0) }
    }

    /// The first occupied bucket after `current`, counting on round the ring.
    #[inline]
    pub fn next_after(&self, current: u64) -> Option<u64> {
        if self.len == 0 {
            return None;
        }
        let mut bucket = current + 1;
        loop {
            let ahead = self.occupied[bucket as usize % RING / 64] >> (bucket % 64);
            if ahead != 0 {
                return Some(bucket + u64::from(ahead.trailing_zeros()));
            }
            bucket = (bucket | 63) + 1;
        }
    }

    /// Empties a bucket, moving the items that are `wanted` to the end of `out`.
    #[inline(always)]
    pub fn drain(
        &mut self,
        bucket: u64,
        out: &mut Vec<E>,
        is_wanted: impl Fn(&E) -> bool,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        let bucket = bucket as usize % RING;
        let end = &mut self.ends[bucket];
        while let Some(last) = end.checked_sub(1) {
            let chunk = last / CHUNK;
            let items = &self.items[chunk * CHUNK..=last];
            memory.reserve(out, CHUNK)?;
            extend_if(out, items, &is_wanted);
            self.len -= items.len();
            *end = std::mem::replace(&mut self.links[chunk], self.free);
            self.free = (chunk + 1) * CHUNK;
        }
        self.occupied[bucket / 64] &= !(1 << (bucket % 64));
        Ok(())
    }
}

/// Gives the end of the new chunk.
#[cold]
#[inline(never)]
fn add_chunk<E: Copy>(
    items: &mut Vec<E>,
    links: &mut Vec<usize>,
    blank: impl Fn() -> E,
    memory: &mut Memory,
) -> Result<usize, StopReason> {
    memory.reserve(items, CHUNK)?;
    memory.push(links, 0)?;
    items.extend([blank(); CHUNK]);
    Ok(items.len())
}
