//! The states waiting to be expanded, best first.
//!
//! Three parts share the entries. Those a little ahead of the search lie unsorted in a ring of
//! buckets. The bucket being served is sorted into a stack, whose top takes new entries that
//! belong near it. Whatever fits neither goes to a heap: a move of cost 10¹², or any cost without
//! a magnitude. The order of pops is exact; the width of the buckets, which follows the costs
//! seen, decides only the speed.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::buckets::{Buckets, RING};
use super::memory::Memory;
use super::pool::{Exchange, Scratch};
use super::table::Id;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::stats::StopReason;

/// How far below the top of the stack a new entry may be sorted in.
const REACH: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Entry<C> {
    pub priority: C,
    pub estimate: C,
    pub id: Id,
}

impl<C: Cost> Entry<C> {
    /// Of equal priorities the lower estimate, which is the larger g, goes first.
    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        (self.priority < other.priority)
            | ((self.priority == other.priority) & (self.estimate < other.estimate))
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
    /// The priority last popped, and the furthest past it that a push has landed lately.
    level: f64,
    widest_step: f64,
    heap_pushes: usize,
}

impl<C: Cost> Default for OpenList<C> {
    fn default() -> Self {
        let (stack, ring, heap) = Default::default();
        Self {
            stack,
            ring,
            heap,
            current: 0,
            scale: 0.0,
            level: f64::INFINITY,
            widest_step: 0.0,
            heap_pushes: 0,
        }
    }
}

impl<C: Cost> Scratch for OpenList<C> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.stack);
        self.ring.buffers(exchange);
        self.with_heap_buffer(|buffer| exchange.vec(buffer));
    }
}

impl<C: Cost> OpenList<C> {
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<C>, memory: &mut Memory) -> Result<(), StopReason> {
        let step = magnitude(&entry) - self.level;
        self.widest_step = if step > self.widest_step { step } else { self.widest_step };
        let bucket = self.bucket(&entry);
        if bucket > self.current {
            if bucket - self.current < RING as u64 {
                return self.ring.push(bucket, entry, memory);
            }
        } else if self.stack.len() < REACH || !self.stack[self.stack.len() - REACH].precedes(&entry)
        {
            let mut at = self.stack.len();
            memory.push(&mut self.stack, entry)?;
            while at > 0 && self.stack[at - 1].precedes(&entry) {
                self.stack[at] = self.stack[at - 1];
                at -= 1;
            }
            self.stack[at] = entry;
            return Ok(());
        }
        self.push_to_heap(entry, memory)
    }

    #[inline(always)]
    pub fn pop(&mut self, memory: &mut Memory) -> Result<Option<Entry<C>>, StopReason> {
        if self.stack.is_empty() {
            self.advance(memory)?;
        }
        let entry = match (self.heap.peek(), self.stack.last()) {
            (Some(far), near) if near.is_none_or(|near| far.precedes(near)) => self.heap.pop(),
            _ => self.stack.pop(),
        };
        self.level = entry.as_ref().map_or(self.level, magnitude);
        Ok(entry)
    }

    /// The id of the entry that may be popped after `skip` others, for prefetching.
    #[inline(always)]
    pub fn upcoming(&self, skip: usize) -> Option<Id> {
        self.stack.get(self.stack.len().wrapping_sub(skip + 1)).map(|entry| entry.id)
    }

    #[inline(always)]
    fn bucket(&self, entry: &Entry<C>) -> u64 {
        // The cast saturates, and a signed one is the quicker.
        ((magnitude(entry) * self.scale) as i64).max(0) as u64
    }

    /// Moves on to the next bucket that holds anything.
    #[inline]
    fn advance(&mut self, memory: &mut Memory) -> Result<(), StopReason> {
        let far = self.heap.peek().map(|entry| self.bucket(entry));
        match self.ring.next_after(self.current) {
            Some(next) if far.is_none_or(|far| next <= far) => {
                self.current = next;
                self.ring.drain(next, &mut self.stack, memory)?;
                self.stack.sort_unstable();
            }
            _ => self.current = self.current.max(far.unwrap_or(0)),
        }
        Ok(())
    }

    #[inline(never)]
    fn push_to_heap(&mut self, entry: Entry<C>, memory: &mut Memory) -> Result<(), StopReason> {
        if self.heap.len() == self.heap.capacity() {
            self.with_heap_buffer(|buffer| memory.reserve(buffer, 1))?;
        }
        self.heap.push(entry);
        self.heap_pushes += 1;
        // Rescaling moves the whole ring, so it waits until the misses have cost as much.
        if self.heap_pushes >= 16 + self.ring.len() { self.rescale(memory) } else { Ok(()) }
    }

    /// Fits the ring to twice the widest step seen, if it is far from that now.
    #[cold]
    fn rescale(&mut self, memory: &mut Memory) -> Result<(), StopReason> {
        let scale = RING as f64 / (2.0 * std::mem::take(&mut self.widest_step));
        self.heap_pushes = 0;
        if !scale.is_normal() || (self.scale * 0.6..self.scale * 2.0).contains(&scale) {
            return Ok(());
        }
        self.ring.open(memory)?;
        let mut entries = std::mem::take(&mut self.heap).into_vec();
        while let Some(bucket) = self.ring.next_after(self.current) {
            self.ring.drain(bucket, &mut entries, memory)?;
        }
        memory.reserve(&mut entries, self.stack.len())?;
        entries.append(&mut self.stack);
        self.heap = entries.into();
        self.scale = scale;
        self.current = self.heap.peek().map_or(0, |entry| self.bucket(entry));
        Ok(())
    }

    fn with_heap_buffer<R>(&mut self, change: impl FnOnce(&mut Vec<Entry<C>>) -> R) -> R {
        let mut buffer = std::mem::take(&mut self.heap).into_vec();
        let result = change(&mut buffer);
        self.heap = buffer.into();
        result
    }
}

#[inline(always)]
fn magnitude<C: Cost>(entry: &Entry<C>) -> f64 {
    entry.priority.magnitude().unwrap_or(0.0)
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
                    list.push(Entry { priority, estimate, id }, &mut memory).unwrap();
                    oracle.push(Reverse((priority, estimate)));
                } else {
                    let popped = list
                        .pop(&mut memory)
                        .unwrap()
                        .map(|entry| (entry.priority, entry.estimate));
                    assert_eq!(popped, oracle.pop().map(|entry| entry.0), "seed {seed}");
                    level = popped.map_or(level, |entry| entry.0);
                }
            }
        }
    }
}
