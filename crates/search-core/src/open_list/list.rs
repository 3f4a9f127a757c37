//! The states waiting to be expanded, best first.
//!
//! Three parts share the entries. Those a little ahead of the search lie unsorted in a ring of
//! buckets. The bucket being served is sorted into a stack, whose top takes new entries that
//! belong near it. Whatever fits neither goes to a heap: a move of cost 10¹², or any cost without
//! a magnitude. The order of pops is exact; the width of the buckets, which follows the costs
//! seen, decides only the speed.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::memory::account::Memory;
use crate::memory::pool::{Exchange, Reusable};
use crate::open_list::buckets::{Buckets, RING};
use crate::registry::table::Id;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::stats::StopReason;

/// How far below the top of the stack a new entry may be sorted in.
const REACH: usize = 12;

/// From here on floats are whole numbers, so adding it leaves the rounded number in the low bits.
const BASE: f64 = (1_u64 << 52) as f64;

#[derive(Clone, Copy, Debug)]
pub struct Entry<C> {
    pub priority: C,
    pub estimate: C,
    pub id: Id,
}

impl<C: Cost> Entry<C> {
    #[inline(always)]
    fn blank() -> Self {
        Self { priority: C::ZERO, estimate: C::ZERO, id: 0 }
    }

    /// Of equal priorities the lower estimate, which is the larger g, goes first.
    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        (self.priority < other.priority)
            | ((self.priority <= other.priority) & (self.estimate < other.estimate))
    }
}

/// The entry that goes first is the greatest, as a `BinaryHeap` and a stack both want.
impl<C: Cost> Ord for Entry<C> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        if other.precedes(self) { Ordering::Less } else { self.precedes(other).cmp(&false) }
    }
}

#[allow(clippy::non_canonical_partial_ord_impl)]
impl<C: Cost> PartialOrd for Entry<C> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline(always)]
    fn lt(&self, other: &Self) -> bool {
        other.precedes(self)
    }

    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        !self.precedes(other)
    }
}

impl<C: Cost> PartialEq for Entry<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Cost> Eq for Entry<C> {}

#[derive(Debug)]
pub struct OpenList<C> {
    /// Sorted, best last. No entry's bucket is past `current`.
    stack: Vec<Entry<C>>,
    /// Every entry's bucket is past `current`, by less than the ring.
    ring: Buckets<Entry<C>>,
    heap: BinaryHeap<Entry<C>>,
    current: u64,
    /// Buckets per unit of cost; 0 until the list has outgrown the stack.
    scale: f64,
    heap_pushes: usize,
}

impl<C: Cost> Default for OpenList<C> {
    fn default() -> Self {
        let (stack, ring, heap) = Default::default();
        Self { stack, ring, heap, current: BASE.to_bits(), scale: 0.0, heap_pushes: 0 }
    }
}

impl<C: Cost> Reusable for OpenList<C> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.stack);
        self.ring.buffers(exchange);
        self.with_heap_buffer(|buffer| exchange.vec(buffer));
    }
}

impl<C: Cost> OpenList<C> {
    /// The parts are passed apart so that they stay in registers: an entry that is written to the
    /// stack field by field and then copied whole stalls the processor.
    #[inline(always)]
    pub fn push(
        &mut self,
        priority: C,
        estimate: C,
        id: Id,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        let entry = || Entry { priority, estimate, id };
        let bucket = self.bucket(priority);
        if bucket.wrapping_sub(self.current + 1) < RING as u64 - 1 {
            *self.ring.push(bucket, Entry::blank, memory)? = entry();
            return Ok(());
        } else if bucket <= self.current
            && (self.stack.len() < REACH
                || !self.stack[self.stack.len() - REACH].precedes(&entry()))
        {
            memory.push(&mut self.stack, Entry::blank())?;
            sink(&mut self.stack, priority, estimate, id);
            return Ok(());
        }
        self.push_to_heap(priority, estimate, id, memory)
    }

    /// Whether the best entry is at the end of `best`.
    #[inline(always)]
    pub fn is_ready(&self) -> bool {
        !self.stack.is_empty() && self.heap.peek().is_none_or(|far| !far.precedes(&self.last()))
    }

    /// Brings the best entry to the end of `best`; false if there is none. Entries whose id is no
    /// longer wanted may be dropped on the way.
    #[inline(always)]
    pub fn surface(
        &mut self,
        is_wanted: impl Fn(Id) -> bool,
        memory: &mut Memory,
    ) -> Result<bool, StopReason> {
        if self.is_ready() {
            return Ok(true);
        }
        self.refill(is_wanted, memory)?;
        Ok(!self.stack.is_empty())
    }

    /// Some of the best entries, best last. Those that tie with the last are next in line.
    #[inline(always)]
    pub fn best(&self) -> &[Entry<C>] {
        &self.stack
    }

    /// The last of `best`, copied field by field.
    #[inline(always)]
    pub fn last(&self) -> Entry<C> {
        let Entry { priority, estimate, id } = self.stack[self.stack.len() - 1];
        Entry { priority, estimate, id }
    }

    /// Removes the last `count` of `best`.
    #[inline(always)]
    pub fn remove(&mut self, count: usize) {
        self.stack.truncate(self.stack.len() - count);
    }

    #[inline(never)]
    fn refill(
        &mut self,
        is_wanted: impl Fn(Id) -> bool,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        if self.stack.is_empty() {
            self.advance(is_wanted, memory)?;
        }
        if self
            .heap
            .peek()
            .is_some_and(|far| self.stack.last().is_none_or(|near| far.precedes(near)))
        {
            memory.reserve(&mut self.stack, 1)?;
            self.stack.extend(self.heap.pop());
        }
        Ok(())
    }

    /// It never decreases as the priority grows, which is all that the order of pops relies on.
    #[inline(always)]
    fn bucket(&self, priority: C) -> u64 {
        (magnitude(priority) * self.scale + BASE).to_bits()
    }

    /// Moves on to the next bucket that holds anything wanted.
    #[inline(always)]
    fn advance(
        &mut self,
        is_wanted: impl Fn(Id) -> bool,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        let far = self.heap.peek().map(|entry| self.bucket(entry.priority));
        while self.stack.is_empty() {
            let next = self
                .ring
                .next_after(self.current)
                .filter(|&next| far.is_none_or(|far| next <= far));
            let Some(next) = next else {
                self.current = self.current.max(far.unwrap_or(0));
                return Ok(());
            };
            self.current = next;
            self.ring.drain(next, &mut self.stack, |entry| is_wanted(entry.id), memory)?;
        }
        sort(&mut self.stack);
        Ok(())
    }

    #[inline(never)]
    fn push_to_heap(
        &mut self,
        priority: C,
        estimate: C,
        id: Id,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        if self.heap.len() == self.heap.capacity() {
            self.with_heap_buffer(|buffer| memory.reserve(buffer, 1))?;
        }
        self.heap.push(Entry { priority, estimate, id });
        self.heap_pushes += 1;
        // Rescaling moves every entry, so it waits until the misses have cost about as much.
        let entries = self.ring.len() + self.stack.len() + self.heap.len();
        if self.heap_pushes >= 16 + entries / 2 { self.rescale(memory) } else { Ok(()) }
    }

    /// Fits the ring to twice the spread of the entries, if it is far from that now. The highest
    /// few in the heap do not count, so that one huge cost does not blunt the buckets.
    #[cold]
    fn rescale(&mut self, memory: &mut Memory) -> Result<(), StopReason> {
        let heap = self.heap.as_slice();
        let mut sample: [f64; 16] =
            std::array::from_fn(|at| magnitude(heap[at * heap.len() / 16].priority));
        sample.sort_unstable_by(f64::total_cmp);
        let lowest =
            self.stack.last().map_or(sample[0], |near| magnitude(near.priority).min(sample[0]));
        let spread = (sample[13] - lowest).max(self.ring.reach(self.current) as f64 / self.scale);
        let scale = RING as f64 / (2.0 * spread);
        self.heap_pushes = 0;
        if !scale.is_normal() || (self.scale * 0.6..self.scale * 2.0).contains(&scale) {
            return Ok(());
        }
        self.ring.open(memory)?;
        let mut entries = std::mem::take(&mut self.heap).into_vec();
        while let Some(bucket) = self.ring.next_after(self.current) {
            self.ring.drain(bucket, &mut entries, |_| true, memory)?;
        }
        memory.reserve(&mut entries, self.stack.len())?;
        entries.append(&mut self.stack);
        self.heap = entries.into();
        self.scale = scale;
        self.current = self.heap.peek().map_or(0, |entry| self.bucket(entry.priority));
        Ok(())
    }

    fn with_heap_buffer<R>(&mut self, change: impl FnOnce(&mut Vec<Entry<C>>) -> R) -> R {
        let mut buffer = std::mem::take(&mut self.heap).into_vec();
        let result = change(&mut buffer);
        self.heap = buffer.into();
        result
    }
}

/// Most buckets are short, and their entries often tie.
#[inline(always)]
fn sort<C: Cost>(entries: &mut [Entry<C>]) {
    if entries.len() > 32 {
        let (first, mut is_level) = (entries[0], true);
        for entry in &*entries {
            is_level &= (entry.priority == first.priority) & (entry.estimate == first.estimate);
        }
        if is_level {
            return;
        }
        return entries.sort_unstable_by(
            #[inline(always)]
            |a, b| if b.precedes(a) { Ordering::Less } else { a.precedes(b).cmp(&false) },
        );
    }
    for next in 1..entries.len() {
        let Entry { priority, estimate, id } = entries[next];
        sink(&mut entries[..=next], priority, estimate, id);
    }
}

/// Sorts an entry in from the last place, which it need not hold.
#[inline(always)]
fn sink<C: Cost>(entries: &mut [Entry<C>], priority: C, estimate: C, id: Id) {
    let mut at = entries.len() - 1;
    while let Some(below) = entries.get(at.wrapping_sub(1))
        && below.precedes(&Entry { priority, estimate, id })
    {
        entries[at] = *below;
        at -= 1;
    }
    entries[at] = Entry { priority, estimate, id };
}

#[inline(always)]
fn magnitude<C: Cost>(priority: C) -> f64 {
    priority.magnitude().unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;

    #[test]
    fn pops_in_the_order_of_a_plain_heap() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut memory = Memory::new(0, usize::MAX);
            let (mut list, mut oracle) = (OpenList::<u64>::default(), BinaryHeap::new());
            let (mut level, mut spread) = (0_u64, 3);
            for id in 0..4000 {
                if random.u32(..500) == 0 {
                    spread = 10_u64.pow(random.u32(0..13));
                }
                if random.u32(..5) < 3 {
                    let priority = (level + random.u64(..=spread)).saturating_sub(seed % 3);
                    let estimate = random.u64(..4);
                    list.push(priority, estimate, id, &mut memory).unwrap();
                    oracle.push(Reverse((priority, estimate)));
                } else {
                    let is_there = list.surface(|_| true, &mut memory).unwrap();
                    let popped = list.best().last().map(|entry| (entry.priority, entry.estimate));
                    list.remove(is_there.into());
                    assert_eq!(popped, oracle.pop().map(|entry| entry.0), "seed {seed}");
                    level = popped.map_or(level, |entry| entry.0);
                }
            }
        }
    }
}
