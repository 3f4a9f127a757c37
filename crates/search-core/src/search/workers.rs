//! Expanding a round of nodes on the rayon pool.
//!
//! Threads only read the search. Each lists the successors of a share of the nodes, and the calling
//! thread then stores them in order, by the same function as without threads. So the result does
//! not depend on the threads, and they can be used only where timing shows that they gain.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::search::clock::Stopwatch;
use crate::search::monitor::Monitor;
use crate::tuning::threads::{
    LAYER_ROUND, MOST_SLOWDOWN, RETRY_ROUNDS, ROUND_SHARE, SHARE_BYTES, SHARES, SHORTEST_ROUND,
};
use crate::vocabulary::error::Interrupt;

/// `X` is what a thread notes of a successor.
pub struct Workers<X> {
    shares: Vec<Share<X>>,
    /// The seconds that an expansion took in the latest round without threads, and with.
    pace: [Option<f64>; 2],
    rounds: u32,
    /// How many rounds pass before the slower way is tried again.
    patience: u32,
    clock: Stopwatch,
}

/// The successors of consecutive nodes. It never grows: nodes that do not fit are left undone.
#[repr(align(128))]
pub struct Share<X> {
    nodes: Range<usize>,
    items: Vec<X>,
    /// For each node done, how many items it has and how many moves.
    done: Vec<(usize, u64)>,
    is_full: bool,
}

impl<X> Share<X> {
    /// Runs `list` for each node, with its count of moves, until one fails or does not fit.
    #[inline]
    pub fn fill(
        &mut self,
        mut list: impl FnMut(usize, &mut u64, &mut Self) -> Result<(), Interrupt>,
    ) {
        for node in self.nodes.clone().take(self.done.capacity()) {
            let (before, mut generated) = (self.items.len(), 0);
            if list(node, &mut generated, self).is_err() || self.is_full {
                return;
            }
            self.done.push((self.items.len() - before, generated));
        }
    }

    #[inline]
    pub fn push(&mut self, item: X) {
        if self.items.len() < self.items.capacity() {
            self.items.push(item);
        } else {
            self.is_full = true;
        }
    }
}

impl<X> Default for Workers<X> {
    fn default() -> Self {
        let (shares, clock) = Default::default();
        Self { shares, pace: [None; 2], rounds: 0, patience: RETRY_ROUNDS, clock }
    }
}

impl<X: Send> Workers<X> {
    /// How many nodes of a layer make a round: few enough to fit the shares, and to waste little
    /// work after a goal.
    pub fn layer_round(&self, monitor: &Monitor) -> usize {
        let moves = (monitor.generated / monitor.expanded.max(1)) as usize + 1;
        let room = SHARE_BYTES / size_of::<X>().max(1) * SHARES * rayon::current_num_threads();
        (room / (2 * moves)).min((monitor.expanded / ROUND_SHARE) as usize).clamp(1, LAYER_ROUND)
    }

    /// Begins a round of `count` nodes, and says whether threads should expand them.
    pub fn begin(&mut self, count: usize, monitor: &Monitor) -> bool {
        self.clock = Stopwatch::default();
        self.clock.start();
        if monitor.limits.tuning.forces_threads {
            return true;
        }
        let is_long = |alone| Duration::from_secs_f64(alone * count as f64) >= SHORTEST_ROUND;
        if count < 2 || !self.pace[0].is_some_and(is_long) {
            return false;
        }
        self.rounds += 1;
        let is_retry = self.rounds >= self.patience;
        if is_retry {
            (self.rounds, self.patience) = (0, self.patience.saturating_mul(2));
        }
        rayon::current_num_threads() > 1 && self.do_threads_gain() != is_retry
    }

    /// Ends a round of `count` nodes.
    pub fn end(&mut self, count: usize, was_shared: bool) {
        self.note_pace(self.clock.time().as_secs_f64() / count.max(1) as f64, was_shared);
    }

    fn note_pace(&mut self, pace: f64, was_shared: bool) {
        let did_gain = self.do_threads_gain();
        let known = &mut self.pace[usize::from(was_shared)];
        // A page fault, a rebuild or the start of the pool can only slow a round. So a quick one is
        // believed at once, and a slow one counts for little.
        *known = Some(known.map_or(pace, |known| pace.min(MOST_SLOWDOWN * known)));
        if self.do_threads_gain() != did_gain {
            (self.rounds, self.patience) = (0, RETRY_ROUNDS);
        }
    }

    /// True also while they are untried.
    fn do_threads_gain(&self) -> bool {
        let [alone, shared] = self.pace;
        alone.zip(shared).is_none_or(|(alone, shared)| shared < alone)
    }

    /// Has the threads `fill` shares that cover the nodes `0..count`.
    pub fn share_out(
        &mut self,
        count: usize,
        monitor: &mut Monitor,
        fill: impl Fn(&mut Share<X>) + Sync,
    ) -> Result<(), Interrupt> {
        let threads = rayon::current_num_threads();
        if self.shares.is_empty() {
            self.allocate(threads * SHARES, monitor)?;
        }
        let size = count.div_ceil(self.shares.len());
        for (share, at) in self.shares.iter_mut().zip(0..) {
            share.nodes = count.min(at * size)..count.min((at + 1) * size);
            share.items.clear();
            share.done.clear();
            share.is_full = false;
        }
        let waiting = Mutex::new(self.shares.iter_mut().filter(|share| !share.nodes.is_empty()));
        let take = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || std::iter::from_fn(take).for_each(&fill);
        rayon::in_place_scope(|scope| {
            (1..threads.min(count)).for_each(|_| scope.spawn(|_| work()));
            work();
        });
        Ok(())
    }

    /// Hands `store` each node in order, with its successors and its count of moves if it was done.
    #[inline]
    pub fn collect(
        &mut self,
        mut store: impl FnMut(
            usize,
            Option<(&mut dyn Iterator<Item = X>, u64)>,
        ) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        for Share { nodes, items, done, .. } in &mut self.shares {
            let (mut items, mut done) = (items.drain(..), done.iter());
            for node in nodes.clone() {
                match done.next() {
                    Some(&(count, moves)) => {
                        store(node, Some((&mut items.by_ref().take(count), moves)))?
                    }
                    None => store(node, None)?,
                }
            }
        }
        Ok(())
    }

    /// Takes the shares off the account.
    pub fn free(&mut self, monitor: &mut Monitor) {
        for Share { items, done, .. } in self.shares.drain(..) {
            monitor.memory.free(items);
            monitor.memory.free(done);
        }
    }

    fn allocate(&mut self, shares: usize, monitor: &mut Monitor) -> Result<(), Interrupt> {
        let bytes = SHARE_BYTES.min(monitor.memory.available() / (32 * shares));
        for _ in 0..shares {
            let mut share =
                Share { nodes: 0..0, items: Vec::new(), done: Vec::new(), is_full: false };
            monitor.memory.resize(&mut share.items, bytes / size_of::<X>().max(1))?;
            monitor.memory.resize(&mut share.done, LAYER_ROUND.div_ceil(shares).min(bytes / 16))?;
            self.shares.push(share);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocabulary::limits::Limits;

    /// How many of 100 rounds are shared, if an expansion takes 5 µs alone and `shared` on threads.
    fn shared_rounds(mut shared: impl FnMut() -> f64 + Send) -> usize {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        pool.install(|| {
            let (mut workers, monitor) =
                (Workers::<u8>::default(), Monitor::new(Limits::none(), 0));
            let round = |_: &u8| {
                let is_shared = workers.begin(256, &monitor);
                workers.note_pace(if is_shared { shared() } else { 5e-6 }, is_shared);
                is_shared
            };
            (0..100).filter(round).count()
        })
    }

    #[test]
    fn threads_are_used_where_they_gain_even_after_a_slow_start() {
        let mut first = Some(1e-4);
        assert!(shared_rounds(|| first.take().unwrap_or(3e-6)) > 85);
        assert!(shared_rounds(|| 8e-6) < 10);
    }
}
