//! Holds the work before a search to the limits on time and memory.

use search_core::{Budget, Limits, Stats, StopReason};

/// Why the work ended early. It is boxed to keep the results of inner loops small.
pub type Stop = Box<search_core::Error>;

impl From<Stop> for crate::Error {
    fn from(stop: Stop) -> Self {
        Self::Search(*stop)
    }
}

/// Small steps between two looks at the clock.
const STEPS_PER_POLL: usize = 1 << 14;
/// Below this many bytes, every table's indices fit in 32 bits.
const MOST_BYTES: u64 = 1 << 34;

/// Counts steps and bytes, and now and then asks the budget about them.
pub struct Meter {
    budget: Budget,
    steps: usize,
    /// The steps before the last poll.
    earlier_steps: u64,
    bytes: usize,
}

impl Meter {
    pub fn new(limits: Limits) -> Self {
        Self { budget: Budget::new(limits), steps: STEPS_PER_POLL, earlier_steps: 0, bytes: 0 }
    }

    /// Counts small steps of work.
    #[inline]
    pub fn work(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps;
        if self.steps >= STEPS_PER_POLL { self.poll() } else { Ok(()) }
    }

    /// Counts memory that is taken, and the work of filling it.
    #[inline]
    pub fn hold(&mut self, bytes: usize) -> Result<(), Stop> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.work(bytes / 8)
    }

    #[cfg_attr(not(feature = "pddl"), allow(dead_code))]
    pub fn release(&mut self, bytes: usize) {
        self.bytes -= bytes;
    }

    /// The limits for the work that follows.
    pub fn remaining(&self) -> Limits {
        self.budget.remaining()
    }

    /// A count that rises by one with each step.
    pub fn done(&self) -> u64 {
        self.earlier_steps + self.steps as u64
    }

    /// Counts a search that ran under [`remaining`](Self::remaining).
    pub fn charge(&mut self, stats: &Stats) {
        let mut stats = *stats;
        stats.peak_bytes += self.bytes;
        self.budget.charge(&stats);
    }

    pub fn stats(&self) -> Stats {
        self.budget.stats()
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stop> {
        self.earlier_steps += std::mem::take(&mut self.steps) as u64;
        if self.bytes as u64 > MOST_BYTES {
            return Err(Box::new(self.budget.stop(StopReason::OutOfIds)));
        }
        self.budget.hold(0, self.bytes)?;
        Ok(self.budget.poll()?)
    }
}
