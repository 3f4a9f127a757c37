//! Expanding a round of nodes on the rayon pool.
//!
//! Threads only read the search. Each lists the successors of a share of the nodes, and the calling
//! thread then stores them in order, by the same function as without threads. So the result does
//! not depend on the threads, and they need be used only where there is enough work to share.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::memory::defaults::impl_default;
use crate::search::monitor::{Monitor, Slice};
use crate::tuning::threads::{LAYER_ROUND, ROUND_SHARE, SHARE_BYTES, SHARES, SHORTEST_ROUND};
use crate::vocabulary::error::Interrupt;

/// Runs `work` on this thread, for as long as a search may be too small to share. `None` if there
/// is more to do.
pub fn while_small<R>(
    monitor: &mut Monitor,
    expansions: u64,
    work: impl FnOnce(&mut Monitor) -> Result<R, Interrupt>,
) -> Result<Option<R>, Interrupt> {
    let expansions = if rayon::current_num_threads() == 1 { u64::MAX } else { expansions };
    monitor.begin(Slice { expansions, ..Slice::WHOLE });
    let result = work(monitor);
    monitor.begin(Slice::WHOLE);
    match result {
        Err(Interrupt::Pause) => Ok(None),
        other => other.map(Some),
    }
}

/// Runs `work` on up to `most` threads at once, this one among them.
pub fn on_threads(most: usize, work: impl Fn() + Sync) {
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads().min(most)).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}

/// The seconds that an expansion has taken on average, and when to work that out again.
#[derive(Default)]
pub struct Pace {
    seconds: f64,
    next_timing: u64,
}

impl Pace {
    /// Whether threads should expand a round of `count` nodes. It must outlast their waking, and a
    /// move must take as long as `costly`, so that storing it is a small part of the work.
    pub fn would_gain(&mut self, count: usize, costly: Duration, monitor: &Monitor) -> bool {
        if monitor.expanded >= self.next_timing.max(ROUND_SHARE) {
            self.seconds = monitor.stats().time.as_secs_f64() / monitor.expanded as f64;
            self.next_timing = monitor.expanded + monitor.expanded / ROUND_SHARE;
        }
        let is_long = count > 1 && self.seconds * count as f64 >= SHORTEST_ROUND.as_secs_f64();
        let is_costly = self.seconds * monitor.expanded as f64
            >= costly.as_secs_f64() * monitor.generated as f64;
        monitor.limits.tuning.forces_threads
            || is_long && is_costly && rayon::current_num_threads() > 1
    }
}

/// `X` is what a thread notes of a successor, and `N` of all the moves in a share.
pub struct Workers<X, N = ()> {
    pub shares: Vec<Share<X, N>>,
    pub pace: Pace,
}

/// The successors of consecutive nodes. It never grows: nodes that do not fit are left undone.
#[repr(align(128))]
pub struct Share<X, N> {
    pub nodes: Range<usize>,
    pub items: Vec<X>,
    pub notes: N,
    /// For each node done, how many items it has and how many moves.
    done: Vec<(usize, u64)>,
    is_full: bool,
}

impl<X, N> Share<X, N> {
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

impl_default!([X, N] Workers<X, N> { shares pace });

impl<X: Send, N: Send + Default> Workers<X, N> {
    /// How many nodes of a layer make a round: few enough to fit the shares, and to waste little
    /// work after a goal.
    pub fn layer_round(&self, monitor: &Monitor) -> usize {
        let moves = (monitor.generated / monitor.expanded.max(1)) as usize + 1;
        let room = SHARE_BYTES / size_of::<X>().max(1) * SHARES * rayon::current_num_threads();
        monitor.allowed(
            (room / (2 * moves))
                .min((monitor.expanded / ROUND_SHARE) as usize)
                .clamp(1, LAYER_ROUND),
        )
    }

    /// Has the threads `fill` shares that cover the nodes `0..count`.
    pub fn share_out(
        &mut self,
        count: usize,
        monitor: &mut Monitor,
        fill: impl Fn(&mut Share<X, N>) + Sync,
    ) -> Result<(), Interrupt> {
        if self.shares.is_empty() {
            self.allocate(rayon::current_num_threads() * SHARES, monitor)?;
        }
        let size = count.div_ceil(self.shares.len());
        for (share, at) in self.shares.iter_mut().zip(0..) {
            share.nodes = count.min(at * size)..count.min((at + 1) * size);
            share.items.clear();
            share.done.clear();
            (share.notes, share.is_full) = (N::default(), false);
        }
        let waiting = Mutex::new(self.shares.iter_mut().filter(|share| !share.nodes.is_empty()));
        let take = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        on_threads(count, || std::iter::from_fn(take).for_each(&fill));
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
            let mut share = Share {
                nodes: 0..0,
                items: Vec::new(),
                notes: N::default(),
                done: Vec::new(),
                is_full: false,
            };
            monitor.memory.resize(&mut share.items, bytes / size_of::<X>().max(1))?;
            monitor.memory.resize(&mut share.done, LAYER_ROUND.div_ceil(shares).min(bytes / 16))?;
            self.shares.push(share);
        }
        Ok(())
    }
}
