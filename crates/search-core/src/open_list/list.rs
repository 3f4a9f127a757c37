//! The open list, a ladder queue (Tang, Goh and Thng 2005). Entries leave by priority, then by
//! estimate unless the list is lax, and then the older first.
//!
//! Most lie unsorted in buckets. When a bucket's turn comes it is sorted if it is small, and else
//! divided into a finer rung of buckets. A heap takes what neither way suits: costs that have no
//! magnitude, and entries that come after their bucket and would pass many sorted ones.

use std::collections::BinaryHeap;
use std::hint::cold_path;

use crate::memory::account::{Host, Memory};
use crate::memory::appender::Appender;
use crate::memory::defaults::impl_default;
use crate::memory::pool::{Exchange, Reusable};
use crate::open_list::entry::Entry;
use crate::open_list::rung::Rung;
use crate::open_list::stacks::{Stack, Stacks};
use crate::tuning::{BLOCK, BUCKET_SPAN, BUCKETS, LAX_SHARE};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::stats::StopReason;

pub struct OpenList<P, C> {
    /// The entries of the bucket whose turn it is, best last.
    sorted: Vec<Entry<P, C>>,
    heap: BinaryHeap<Entry<P, C>>,
    /// No entry in a bucket precedes this one, and it precedes none in `sorted` or `heap`.
    threshold: Entry<P, C>,
    /// Any higher priority belongs in the outer rung.
    horizon: P,
    /// It divides by priority, and its last bucket takes all that lies beyond it.
    outer: Rung<P, C>,
    /// Each divides a bucket of the rung before it.
    inner: Vec<Rung<P, C>>,
    buckets: Vec<Stack>,
    stacks: Stacks<Entry<P, C>>,
    job: Job<P, C>,
    /// Whether ties in priority may go out of the order of their estimates, where that is quicker.
    /// It suits a large A* search: only among the ties of its last f does that order save work.
    pub may_be_lax: bool,
    is_lax: bool,
    /// How many entries have been loaded.
    loaded: usize,
}

/// What is being done with the entries of one bucket. It may take more than one slice.
#[derive(Clone, Copy)]
enum Job<P, C> {
    Serving,
    /// Moving the rest to `sorted`. The best so far is here, and the worst is the threshold.
    Loading(Stack, Entry<P, C>),
    ToBuckets,
    ToHeap,
}

impl_default!([P: Cost, C: Cost] OpenList<P, C> {
    sorted heap inner buckets stacks may_be_lax is_lax loaded; threshold: Entry::BLANK,
    horizon: P::ZERO, outer: Rung::WHOLE, job: Job::Serving
});

impl<P: Cost, C: Cost> Reusable for OpenList<P, C> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.sorted);
        exchange.vec(&mut self.inner);
        exchange.vec(&mut self.buckets);
        self.stacks.buffers(exchange);
    }
}

impl<P: Cost, C: Cost> OpenList<P, C> {
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<P, C>, host: &mut impl Host) -> Result<(), StopReason> {
        if entry.priority > self.horizon {
            self.push_into(self.outer.bucket_of(entry.priority), entry, host.memory())
        } else if self.is_lax
            && entry.precedes(&self.threshold)
            && self.sorted.last().is_none_or(|best| entry.priority <= best.priority)
        {
            host.memory().push(&mut self.sorted, entry)
        } else {
            self.push_near(entry.priority, entry.estimate, entry.id, host)
        }
    }

    /// The best entry, if it is at hand. It never pauses.
    #[inline(always)]
    pub fn best(&self) -> Option<Entry<P, C>> {
        let &Entry { priority, estimate, id } = self.sorted.last()?;
        let best = Entry { priority, estimate, id };
        (matches!(self.job, Job::Serving)
            && self.heap.peek().is_none_or(|far| !far.precedes(&best)))
        .then_some(best)
    }

    /// The best entry, if there is any. Entries whose id is no longer wanted may be dropped on the
    /// way. After an interrupt it must be called again before any push.
    #[inline(always)]
    pub fn peek(
        &mut self,
        is_wanted: impl Fn(u32) -> bool,
        host: &mut impl Host,
    ) -> Result<Option<Entry<P, C>>, Interrupt> {
        if self.best().is_none() {
            self.refill(is_wanted, host)?;
            self.horizon = self.inner.first().map_or(self.threshold, |rung| rung.worst).priority;
        }
        Ok(self.sorted.last().map(|&Entry { priority, estimate, id }| Entry {
            priority,
            estimate,
            id,
        }))
    }

    /// Removes the entry that `best` or `peek` gave.
    #[inline]
    pub fn pop(&mut self) {
        self.sorted.pop();
    }

    /// Removes up to `most` entries of this priority that are at hand, and gives them, the best last.
    #[inline]
    pub fn pop_ties(&mut self, priority: P, most: usize) -> impl Iterator<Item = Entry<P, C>> {
        let ties = self.sorted.iter().rev().take(most).take_while(|next| next.priority <= priority);
        self.sorted.drain(self.sorted.len() - ties.count()..)
    }

    /// The ids that are likely to come next.
    #[inline]
    pub fn upcoming(&self) -> impl Iterator<Item = u32> {
        self.sorted.iter().rev().map(|entry| entry.id)
    }

    /// All the entries, in roughly the order of their turns.
    #[cfg(feature = "parallel")]
    pub fn soon(&self) -> impl Iterator<Item = Entry<P, C>> {
        let rungs = self.inner.iter().rev().chain([&self.outer]);
        let buckets = rungs.filter_map(|rung| self.buckets.get(rung.current..=rung.last)).flatten();
        let unsorted =
            buckets.filter(|bucket| bucket.len > 0).flat_map(|&bucket| self.stacks.iter(bucket));
        self.sorted.iter().rev().chain(&self.heap).chain(unsorted).copied()
    }

    pub fn clear(&mut self, memory: &mut Memory) {
        self.sorted.clear();
        self.heap.clear();
        self.inner.clear();
        self.buckets.clear();
        self.stacks.clear(memory);
        (self.horizon, self.is_lax, self.loaded) = (P::ZERO, false, 0);
        (self.threshold, self.outer, self.job) = (Entry::BLANK, Rung::WHOLE, Job::Serving);
    }

    #[inline(always)]
    fn push_into(
        &mut self,
        bucket: usize,
        entry: Entry<P, C>,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        if bucket >= self.buckets.len() {
            cold_path();
            memory.push(&mut self.buckets, Stack::default())?;
        }
        *self.stacks.push(&mut self.buckets[bucket], || Entry::BLANK, memory)? = entry;
        Ok(())
    }

    /// The fields are passed apart so that they stay in registers.
    #[inline(never)]
    fn push_near(
        &mut self,
        priority: P,
        estimate: C,
        id: u32,
        host: &mut impl Host,
    ) -> Result<(), StopReason> {
        let entry = Entry { priority, estimate, id };
        if !entry.precedes(&self.threshold) {
            let finest =
                self.inner.partition_point(|rung| entry.precedes(&rung.worst)).checked_sub(1);
            let bucket =
                finest.map_or(self.outer.bucket_of(priority), |at| self.inner[at].bucket(&entry));
            return self.push_into(bucket, entry, host.memory());
        }
        let reach = self.sorted.len().checked_sub(2 * host.tuning().sorted_entries);
        if reach.is_some_and(|at| !entry.precedes(&self.sorted[at])) {
            return host.memory().push_heap(&mut self.heap, entry);
        }
        host.memory().push(&mut self.sorted, Entry::BLANK)?;
        sink(&mut self.sorted, entry, |other| !entry.precedes(other));
        Ok(())
    }

    #[inline(never)]
    fn refill(
        &mut self,
        is_wanted: impl Fn(u32) -> bool,
        host: &mut impl Host,
    ) -> Result<(), Interrupt> {
        loop {
            match self.job {
                Job::Serving if self.best().is_some() => return Ok(()),
                Job::Serving if !self.heap.is_empty() => {
                    host.memory().reserve(&mut self.sorted, 1)?;
                    self.sorted.extend(self.heap.pop());
                    return Ok(());
                }
                Job::Serving => {
                    let Some(bucket) = self.next_bucket() else { return Ok(()) };
                    self.load(bucket, Entry::BLANK, &is_wanted, host)?;
                }
                Job::Loading(rest, best) => self.load(rest, best, &is_wanted, host)?,
                Job::ToBuckets | Job::ToHeap => self.distribute(host)?,
            }
        }
    }

    /// Takes the first bucket that has entries, and drops the rungs that it passes or ends.
    #[inline]
    fn next_bucket(&mut self) -> Option<Stack> {
        loop {
            let rung = self.inner.last_mut().unwrap_or(&mut self.outer);
            let ahead = self.buckets.get_mut(rung.current..)?;
            if let Some(passed) = ahead.iter().position(|bucket| bucket.len > 0) {
                let bucket = std::mem::take(&mut ahead[passed]);
                rung.current += passed;
                if rung.current == rung.last && self.inner.is_empty() {
                    self.outer = Rung::WHOLE;
                    self.buckets.truncate(1);
                }
                return Some(bucket);
            }
            self.inner.pop()?;
            self.buckets.truncate(self.inner.last().unwrap_or(&self.outer).last + 1);
        }
    }

    /// Moves a bucket's entries to `sorted`, the oldest last, and decides what to do with them.
    #[inline(always)]
    fn load(
        &mut self,
        mut rest: Stack,
        mut best: Entry<P, C>,
        is_wanted: impl Fn(u32) -> bool,
        host: &mut impl Host,
    ) -> Result<(), Interrupt> {
        let (count, tuning) = (self.sorted.len() + rest.len as usize, host.tuning());
        let is_one_step = count <= tuning.step;
        host.memory().reserve(&mut self.sorted, rest.len as usize)?;
        while rest.len > 0 && is_one_step {
            self.take_block(&mut rest, &is_wanted);
        }
        // To look at the nodes of a large bucket would miss the cache.
        while rest.len > 0 {
            let before = self.sorted.len();
            self.take_block(&mut rest, |_| true);
            let so_far =
                if before == 0 { (self.sorted[0], self.sorted[0]) } else { (best, self.threshold) };
            (best, self.threshold) = range(&self.sorted[before..], so_far);
            self.job = Job::Loading(rest, best);
            host.handle(BLOCK)?;
        }
        (self.job, self.loaded) = (Job::Serving, self.loaded + count);
        self.is_lax = self.may_be_lax && self.loaded >= tuning.lax_ties;
        let Some(&first) = self.sorted.first() else { return host.handle(count) };
        let is_few = self.sorted.len() <= tuning.sorted_entries;
        let may_skip = self.is_lax && is_one_step && count * LAX_SHARE <= self.loaded;
        if may_skip && self.sorted.iter().all(|entry| entry.priority == first.priority) {
            let estimates = self.sorted.iter().map(|entry| entry.estimate);
            self.threshold = Entry {
                estimate: estimates.fold(C::ZERO, |a, b| if a > b { a } else { b }),
                ..first
            };
            return Ok(());
        } else if is_few && self.outer.last > 0 {
            self.sort();
            return Ok(());
        } else if is_one_step {
            (best, self.threshold) = range(&self.sorted, (first, first));
        }
        if best.precedes(&self.threshold) {
            self.divide(best, is_few, host.memory())?;
        }
        Ok(())
    }

    #[inline(always)]
    fn take_block(&mut self, stack: &mut Stack, is_wanted: impl Fn(u32) -> bool) {
        let (_, mut sorted) = Appender::split(&mut self.sorted, usize::MAX);
        for entry in self.stacks.pop_block(stack).iter().rev() {
            sorted.push_if(is_wanted(entry.id), *entry);
        }
    }

    /// An insertion sort. The standard one may panic if a cost type lies about its order.
    #[inline]
    fn sort(&mut self) {
        for next in 1..self.sorted.len() {
            let entry = self.sorted[next];
            sink(&mut self.sorted[..=next], entry, |below| below.precedes(&entry));
        }
        self.threshold = self.sorted[0];
    }

    /// Makes a rung for the loaded entries, which lie between `best` and the threshold.
    #[inline(never)]
    fn divide(
        &mut self,
        best: Entry<P, C>,
        is_few: bool,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        let is_outer = self.outer.last == 0
            && self.inner.is_empty()
            && best.priority < self.threshold.priority;
        let (first, span) = if is_outer { (0, BUCKET_SPAN) } else { (self.buckets.len(), 1.0) };
        let count = if is_outer {
            self.sorted.len().saturating_mul(BUCKETS.0)
        } else {
            self.sorted.len() / 4 + 2
        };
        let end = first + count.min(BUCKETS.1);
        match Rung::new(best, self.threshold, span, first..end).filter(|_| is_outer || !is_few) {
            Some(rung) => {
                memory.reserve(&mut self.buckets, end - first)?;
                self.buckets.resize(end, Stack::default());
                if is_outer {
                    self.outer = rung
                } else {
                    memory.push(&mut self.inner, rung)?
                }
                (self.job, self.threshold) = (Job::ToBuckets, best);
            }
            None if is_few => self.sort(),
            None => self.job = Job::ToHeap,
        }
        Ok(())
    }

    /// Moves the loaded entries to the new rung, or to the heap.
    #[inline(never)]
    fn distribute(&mut self, host: &mut impl Host) -> Result<(), Interrupt> {
        let rung = *self.inner.last().unwrap_or(&self.outer);
        while let Some(entry) = self.sorted.pop() {
            match self.job {
                Job::ToHeap => host.memory().push_heap(&mut self.heap, entry)?,
                _ => self.push_into(rung.bucket(&entry), entry, host.memory())?,
            }
            if self.sorted.len().is_multiple_of(BLOCK) {
                host.handle(BLOCK)?;
            }
        }
        self.job = Job::Serving;
        Ok(())
    }
}

/// The best and the worst of `entries` and those so far.
#[inline]
fn range<P: Cost, C: Cost>(
    entries: &[Entry<P, C>],
    (mut best, mut worst): (Entry<P, C>, Entry<P, C>),
) -> (Entry<P, C>, Entry<P, C>) {
    for &entry in entries {
        best = if entry.precedes(&best) { entry } else { best };
        worst = if worst.precedes(&entry) { entry } else { worst };
    }
    (best, worst)
}

/// One step of an insertion sort. `entry` takes the last place, and sinks past what `goes_first`.
#[inline(always)]
fn sink<E: Copy>(entries: &mut [E], entry: E, goes_first: impl Fn(&E) -> bool) {
    let mut at = entries.len() - 1;
    while at > 0 && goes_first(&entries[at - 1]) {
        entries[at] = entries[at - 1];
        at -= 1;
    }
    entries[at] = entry;
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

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

    fn assert_pops_as_a_heap_does<P: Cost + Ord>(is_lax: bool, price: impl Fn(u64) -> P) {
        for seed in 0..100 {
            let mut random = fastrand::Rng::with_seed(seed);
            let tuning = if seed % 2 == 0 { &Tuning::LOW } else { &Tuning::DEFAULT };
            let mut host = Impatient(Memory::new(0, usize::MAX), tuning);
            let (mut list, mut oracle) = (OpenList::<P, u64>::default(), BinaryHeap::new());
            list.may_be_lax = is_lax;
            let order = |priority, estimate| (priority, if is_lax { 0 } else { estimate });
            let (mut level, mut spread) = (0_u64, seed % 4);
            for id in 0..5000 {
                if random.u32(..500) == 0 {
                    spread = 10_u64.pow(random.u32(0..13)) / 2;
                }
                if random.u32(..5) < if id < 2500 { 3 + seed as u32 % 7 / 3 } else { 1 } {
                    let priority = (level + random.u64(..=spread)).saturating_sub(seed % 3);
                    let estimate = random.u64(..=seed % 5);
                    list.push(Entry { priority: price(priority), estimate, id }, &mut host)
                        .unwrap();
                    oracle.push(Reverse((priority, estimate)));
                } else {
                    let best = std::iter::repeat_with(|| list.peek(|_| true, &mut host))
                        .find_map(Result::ok);
                    let expected = oracle.pop().map(|entry| entry.0);
                    list.pop();
                    assert_eq!(
                        best.flatten().map(|best| order(best.priority, best.estimate)),
                        expected.map(|(priority, estimate)| order(price(priority), estimate)),
                        "seed {seed}"
                    );
                    level = expected.map_or(level, |entry| entry.0);
                }
            }
        }
    }

    #[test]
    fn pops_in_the_order_of_a_plain_heap() {
        assert_pops_as_a_heap_does(false, |priority| priority);
        assert_pops_as_a_heap_does(false, |priority| (priority / 1000, priority % 1000));
    }

    #[test]
    fn a_lax_list_still_pops_by_priority() {
        assert_pops_as_a_heap_does(true, |priority| priority);
    }
}
