//! The open list. Entries leave by priority, then by estimate, then in the order of arrival.
//!
//! Only the best few are sorted. The others lie unsorted in two kinds of queue:
//!
//! - **Buckets** divide the priorities ahead into equal ranges. The last takes all that is beyond.
//! - **Parts** divide the current bucket at pivots, as an incremental quicksort does (Navarro and
//!   Paredes's quickheap). They also serve costs that have no magnitude.
//!
//! The widths and pivots decide only the speed. Every long job moves one block at a time, so a
//! search can pause in the middle of it.

use crate::memory::account::{Host, Memory};
use crate::memory::appender::Appender;
use crate::memory::pool::{Exchange, Reusable};
use crate::open_list::entry::Entry;
use crate::open_list::queues::{Queue, Queues};
use crate::open_list::sort::sort;
use crate::tuning::{BLOCK, BUCKET_SPAN, BUCKETS, INSERTION_SORTED, LONGEST_SHIFT};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::stats::StopReason;

pub struct OpenList<P, C> {
    /// The best entries, best last.
    sorted: Vec<Entry<P, C>>,
    /// The rest of the current bucket, best part last.
    parts: Vec<Part<P, C>>,
    buckets: Vec<Queue>,
    current: usize,
    /// Where the first bucket begins, and the buckets per unit.
    origin: f64,
    scale: f64,
    /// The number of the last bucket; 0 while none are in use.
    last: f64,
    queues: Queues<Entry<P, C>>,
    /// The queue that is being divided, and the first of the parts that it goes to. If there are no
    /// parts it goes to the buckets.
    dividing: Option<(Queue, usize)>,
}

/// The entries from `least` up to those of the part before it in the vector.
#[derive(Clone, Copy)]
struct Part<P, C> {
    least: Entry<P, C>,
    holds: Holds,
    queue: Queue,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Ties,
    TiesAndWorse,
    Worse,
}

impl<P: Cost, C: Cost> Part<P, C> {
    /// Whether `entry` belongs in this part or a worse one.
    #[inline]
    fn is_reached_by(&self, entry: &Entry<P, C>) -> bool {
        self.least.precedes(entry) | ((self.holds != Holds::Worse) & !entry.precedes(&self.least))
    }
}

impl<P, C> Default for OpenList<P, C> {
    fn default() -> Self {
        let (sorted, parts, buckets, queues) = Default::default();
        Self {
            sorted,
            parts,
            buckets,
            current: 0,
            origin: 0.0,
            scale: 0.0,
            last: 0.0,
            queues,
            dividing: None,
        }
    }
}

impl<P, C> Reusable for OpenList<P, C> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.sorted);
        exchange.vec(&mut self.parts);
        exchange.vec(&mut self.buckets);
        self.queues.buffers(exchange);
    }
}

impl<P: Cost, C: Cost> OpenList<P, C> {
    /// The fields are passed apart so that they stay in registers.
    #[inline(always)]
    pub fn push(
        &mut self,
        priority: P,
        estimate: C,
        id: u32,
        host: &mut impl Host,
    ) -> Result<(), StopReason> {
        let bucket = self.bucket_of(priority);
        if bucket <= self.current {
            return self.push_near(priority, estimate, id, host);
        }
        let queue = &mut self.buckets[bucket];
        *self.queues.push(queue, &Entry::BLANK, host.memory())? = Entry { priority, estimate, id };
        Ok(())
    }

    /// The best entry, if it is at hand. If not, call `refill`.
    #[inline]
    pub fn best(&self) -> Option<Entry<P, C>> {
        self.sorted.last().map(|&Entry { priority, estimate, id }| Entry { priority, estimate, id })
    }

    /// Up to `count` of the entries that come next.
    #[inline]
    pub fn upcoming(&self, count: usize) -> impl Iterator<Item = &Entry<P, C>> {
        self.sorted.iter().rev().take(count)
    }

    /// Removes the entry that `best` gave.
    #[inline]
    pub fn pop(&mut self) {
        self.sorted.pop();
    }

    /// Brings the best entries to hand, if there are any. Those whose id is no longer wanted may
    /// be dropped on the way. After an interrupt it must be called again before any push.
    #[inline(never)]
    pub fn refill(
        &mut self,
        is_wanted: impl Fn(u32) -> bool,
        host: &mut impl Host,
    ) -> Result<(), Interrupt> {
        while self.sorted.is_empty() {
            if self.dividing.is_some() {
                self.divide(host)?;
            }
            let part = self.parts.pop().or_else(|| self.next_bucket());
            let Some(mut part) = part else { break };
            // If memory runs out below, the entries still count as open.
            self.dividing = Some((part.queue, 0));
            // With no buckets in use, sorting all that is left would put off making them.
            let is_all = self.parts.is_empty() && self.buckets.is_empty();
            let most = if is_all { 0 } else { host.tuning().sorted_entries };
            if part.queue.len() <= most.max(2 * BLOCK) {
                self.take_blocks(&mut part.queue, usize::MAX, &is_wanted, host.memory())?;
                self.dividing = None;
                self.sort(host.memory())?;
            } else if part.holds == Holds::Ties {
                self.take_blocks(&mut part.queue, 2, &is_wanted, host.memory())?;
                self.sorted.reverse();
                self.parts.push(part);
                self.dividing = None;
            } else {
                self.plan_division(part, host.memory())?;
            }
            if self.sorted.is_empty() {
                host.handle(BLOCK)?;
            }
        }
        Ok(())
    }

    /// Every entry, in no stated order.
    pub fn iter(&self) -> impl Iterator<Item = &Entry<P, C>> {
        let parts = self.parts.iter().map(|part| &part.queue);
        let queues = parts.chain(&self.buckets).chain(self.dividing.iter().map(|(queue, _)| queue));
        queues.flat_map(|queue| self.queues.iter(queue)).chain(&self.sorted)
    }

    pub fn clear(&mut self, memory: &mut Memory) {
        self.sorted.clear();
        self.parts.clear();
        self.buckets.clear();
        self.queues.clear(memory);
        (self.current, self.last, self.dividing) = (0, 0.0, None);
    }

    /// It never decreases as the priority grows, which is all that the order relies on.
    #[inline]
    fn bucket_of(&self, priority: P) -> usize {
        /// Floats from here on are whole, so adding it leaves the rounded number in the low bits.
        const WHOLE: f64 = (1_u64 << 52) as f64;
        let place = (priority.magnitude().unwrap_or(0.0) - self.origin) * self.scale;
        let place = if place > 0.0 { place } else { 0.0 };
        let place = if place < self.last { place } else { self.last };
        (place + WHOLE).to_bits() as u32 as usize
    }

    /// Adds an entry of the current bucket.
    #[inline(never)]
    fn push_near(
        &mut self,
        priority: P,
        estimate: C,
        id: u32,
        host: &mut impl Host,
    ) -> Result<(), StopReason> {
        let entry = Entry { priority, estimate, id };
        if self.parts.last().is_some_and(|best| best.is_reached_by(&entry)) {
            let queue = &mut part_for(&mut self.parts, &entry).queue;
            *self.queues.push(queue, &Entry::BLANK, host.memory())? = entry;
            return Ok(());
        }
        host.memory().reserve(&mut self.sorted, 1)?;
        let mut at = self.sorted.len();
        self.sorted.push(Entry::BLANK);
        // One step of an insertion sort. Most entries pass too few others to pay for a `memmove`.
        let sorted = &mut self.sorted[..];
        while at > 0 && !entry.precedes(&sorted[at - 1]) {
            sorted[at] = sorted[at - 1];
            at -= 1;
        }
        sorted[at] = entry;
        if self.sorted.len() - at > LONGEST_SHIFT
            || self.sorted.len() > host.tuning().sorted_entries
        {
            self.spill(host.memory())?;
        }
        Ok(())
    }

    /// Moves the worse half of the sorted entries to a new part.
    #[cold]
    fn spill(&mut self, memory: &mut Memory) -> Result<(), StopReason> {
        let (half, mut queue) = (self.sorted.len() / 2, Queue::default());
        for entry in self.sorted[..half].iter().rev() {
            *self.queues.push(&mut queue, &Entry::BLANK, memory)? = *entry;
        }
        let least = self.sorted[half - 1];
        memory.push(&mut self.parts, Part { least, holds: Holds::TiesAndWorse, queue })?;
        self.sorted.drain(..half);
        Ok(())
    }

    /// Makes the next occupied bucket current, and gives its entries.
    #[inline]
    fn next_bucket(&mut self) -> Option<Part<P, C>> {
        self.current +=
            self.buckets.get(self.current..)?.iter().position(|each| !each.is_empty())?;
        let queue = std::mem::take(&mut self.buckets[self.current]);
        if self.current == self.buckets.len() - 1 {
            (self.current, self.last) = (0, 0.0);
            self.buckets.clear();
        }
        Some(Part { least: Entry::BLANK, holds: Holds::TiesAndWorse, queue })
    }

    /// Moves the wanted entries of up to `blocks` blocks of `queue` to the end of `sorted`.
    #[inline]
    fn take_blocks(
        &mut self,
        queue: &mut Queue,
        blocks: usize,
        is_wanted: impl Fn(u32) -> bool,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        let blocks = blocks.min(queue.len().div_ceil(BLOCK));
        memory.reserve(&mut self.sorted, blocks * BLOCK)?;
        let (_, mut sorted) = Appender::split(&mut self.sorted, usize::MAX);
        for _ in 0..blocks {
            self.queues
                .front(queue)
                .iter()
                .for_each(|entry| sorted.push_if(is_wanted(entry.id), *entry));
            self.queues.pop_front(queue);
        }
        Ok(())
    }

    /// Sorts entries that are in the order of arrival.
    #[inline]
    fn sort(&mut self, memory: &mut Memory) -> Result<(), StopReason> {
        let count = self.sorted.len();
        if !self.sorted.is_sorted_by(|earlier, later| !later.precedes(earlier)) {
            if count > INSERTION_SORTED {
                memory.reserve(&mut self.sorted, count / 2)?;
                self.sorted.extend_from_within(..count / 2);
            }
            let (entries, scratch) = self.sorted.split_at_mut(count);
            sort(entries, scratch, Entry::precedes);
            self.sorted.truncate(count);
        }
        self.sorted.reverse();
        Ok(())
    }

    /// Chooses how to divide a large part: into buckets if it is all that is left, else at pivots.
    #[cold]
    fn plan_division(&mut self, part: Part<P, C>, memory: &mut Memory) -> Result<(), StopReason> {
        let (front, back) = (self.queues.front(&part.queue), self.queues.back(&part.queue));
        let mut sample = [front[0]; 9];
        for (at, picked) in sample.iter_mut().enumerate() {
            let block = if at % 2 == 0 { front } else { back };
            *picked = block[at * block.len() / 9];
        }
        sort(&mut sample, &mut [], Entry::precedes);
        // The highest do not count, so that one huge cost does not widen the buckets.
        let (origin, spread) =
            (sample[0].magnitude(), sample[6].magnitude() - sample[0].magnitude());
        let count = part.queue.len().saturating_mul(8).clamp(BUCKETS.0, BUCKETS.1);
        let scale = count as f64 / (BUCKET_SPAN * spread);
        if self.parts.is_empty() && self.buckets.is_empty() && scale.is_normal() && scale > 0.0 {
            memory.resize(&mut self.buckets, count)?;
            self.buckets.resize(count, Queue::default());
            (self.origin, self.scale, self.last) = (origin - spread, scale, (count - 1) as f64);
            return Ok(());
        }
        self.dividing = Some((part.queue, self.parts.len()));
        memory.reserve(&mut self.parts, 2 * sample.len() + 1)?;
        let queue = Queue::default();
        for ties in sample.chunk_by(|a, b| !a.precedes(b)).rev() {
            self.parts.push(Part { least: ties[0], holds: Holds::Worse, queue });
            self.parts.push(Part { least: ties[0], holds: Holds::Ties, queue });
        }
        self.parts.push(Part { queue, ..part });
        Ok(())
    }

    #[inline(never)]
    fn divide(&mut self, host: &mut impl Host) -> Result<(), Interrupt> {
        while let Some((mut source, first)) = self.dividing.filter(|(source, _)| !source.is_empty())
        {
            self.divide_block(&mut source, first, host.memory())?;
            self.dividing = Some((source, first));
            host.handle(BLOCK)?;
        }
        let Some((_, first)) = self.dividing.take().filter(|_| !self.parts.is_empty()) else {
            return Ok(());
        };
        let (older, new) = self.parts.split_at_mut(first);
        // A pivot ties with itself. If the cost type denies that, dividing again would never end.
        if new.iter().all(|part| part.holds != Holds::Ties || part.queue.is_empty()) {
            new.iter_mut().for_each(|part| part.holds = Holds::Ties);
        }
        // New ties belong after any older ones that lie further back.
        if new[0].queue.is_empty()
            && older.last().is_some_and(|part| part.is_reached_by(&new[0].least))
        {
            self.parts.remove(first);
        }
        Ok(())
    }

    /// Moves the first block of `source` to the parts from `first` on, or to the buckets.
    #[inline]
    fn divide_block(
        &mut self,
        source: &mut Queue,
        first: usize,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        let block = *self.queues.front_block(source);
        let block = &block[..source.len().min(BLOCK)];
        for ties in block.chunk_by(|a, b| a.priority == b.priority && a.estimate == b.estimate) {
            let bucket = self.bucket_of(ties[0].priority);
            let queue = match &mut self.parts[first..] {
                [] => &mut self.buckets[bucket],
                parts => &mut part_for(parts, &ties[0]).queue,
            };
            if ties.len() == block.len() && self.queues.move_front(source, queue) {
                return Ok(());
            }
            for entry in ties {
                *self.queues.push(queue, &Entry::BLANK, memory)? = *entry;
            }
        }
        self.queues.pop_front(source);
        Ok(())
    }
}

/// The worst of `parts` that `entry` reaches, or else the best.
#[inline]
fn part_for<'a, P: Cost, C: Cost>(
    parts: &'a mut [Part<P, C>],
    entry: &Entry<P, C>,
) -> &'a mut Part<P, C> {
    let best = parts.len() - 1;
    // Most new entries belong among the best.
    let near = best.saturating_sub(4);
    let at = match parts[near..best].iter().rposition(|part| !part.is_reached_by(entry)) {
        Some(unreached) => near + unreached + 1,
        None => parts[..near].partition_point(|part| !part.is_reached_by(entry)),
    };
    &mut parts[at]
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BinaryHeap;

    use super::*;
    use crate::tuning::Tuning;

    /// It interrupts every long job at once.
    struct Impatient(Memory, &'static Tuning);

    impl Host for Impatient {
        fn memory(&mut self) -> &mut Memory {
            &mut self.0
        }

        fn tuning(&self) -> &'static Tuning {
            self.1
        }

        fn handle(&mut self, _: usize) -> Result<(), Interrupt> {
            Err(Interrupt::Pause)
        }
    }

    #[test]
    fn pops_in_the_order_of_a_plain_heap() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let tuning = if seed % 2 == 0 { &Tuning::LOW } else { &Tuning::DEFAULT };
            let mut host = Impatient(Memory::new(0, usize::MAX), tuning);
            let (mut list, mut oracle) = (OpenList::<u64, u64>::default(), BinaryHeap::new());
            let (mut level, mut spread) = (0_u64, seed % 4);
            for id in 0..4000 {
                if random.u32(..500) == 0 {
                    spread = 10_u64.pow(random.u32(0..13)) / 2;
                }
                if random.u32(..5) < if id < 2500 { 3 } else { 1 } {
                    let priority = (level + random.u64(..=spread)).saturating_sub(seed % 3);
                    let estimate = random.u64(..=seed % 5);
                    list.push(priority, estimate, id, &mut host).unwrap();
                    oracle.push(Reverse((priority, estimate, id)));
                } else {
                    while list.refill(|_| true, &mut host).is_err() {}
                    let popped = list.best().map(|best| (best.priority, best.estimate, best.id));
                    list.pop();
                    assert_eq!(popped, oracle.pop().map(|entry| entry.0), "seed {seed}");
                    level = popped.map_or(level, |entry| entry.0);
                }
            }
        }
    }
}
