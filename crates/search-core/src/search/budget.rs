//! Limits for work that the engines do not do.

use crate::search::monitor::Monitor;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::limits::Limits;
use crate::vocabulary::stats::{Stats, StopReason};

/// Holds a loop of your own, or a series of searches, to one set of [`Limits`].
///
/// Its clock starts when it is made. Each method fails with [`Error::Stopped`] once its limit is passed.
///
/// ```
/// use search_core::{Bfs, Budget, Limits, Query, space_from_fn};
///
/// let counting = space_from_fn(|&n: &u32, out| out.push((), n + 1));
/// let mut budget = Budget::new(Limits::none().max_expansions(25));
/// let mut solved = 0;
/// loop {
///     let outcome = Bfs::new().search(&counting, Query::new(0, 10).limits(budget.remaining()))?;
///     budget.charge(outcome.stats());
///     match outcome.path() {
///         Some(_) => solved += 1,
///         None => break,
///     }
/// }
/// assert_eq!(solved, 2);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Budget {
    monitor: Monitor,
    bytes: usize,
}

impl Budget {
    /// Starts the clock.
    pub fn new(limits: Limits) -> Self {
        Self { monitor: Monitor::running(limits), bytes: 0 }
    }

    /// Counts one expansion. Like an engine, it now and then looks at the clock and the cancel
    /// flag and reports progress.
    #[inline]
    pub fn expand(&mut self) -> Result<(), Error> {
        self.monitor.grant(1).map_err(|interrupt| self.monitor.error(interrupt))?;
        self.monitor.expanded += 1;
        Ok(())
    }

    /// Looks at the clock and the cancel flag now, and reports progress. It is for work that expands nothing.
    pub fn poll(&mut self) -> Result<(), Error> {
        self.monitor.poll().map_err(|interrupt| self.monitor.error(interrupt))
    }

    /// Says how many states and bytes the loop is about to hold in all.
    #[inline]
    pub fn hold(&mut self, states: usize, bytes: usize) -> Result<(), Error> {
        if states > self.monitor.limits.states {
            return Err(self.stop(StopReason::States));
        }
        self.monitor.memory.release(self.bytes.saturating_sub(bytes));
        let more = bytes.saturating_sub(self.bytes);
        self.monitor.memory.charge(more).map_err(|reason| self.stop(reason))?;
        self.monitor.forget(self.monitor.stored);
        (self.monitor.stored, self.bytes) = (states, bytes);
        Ok(())
    }

    /// Says that the loop is about to look at paths of `depth` moves.
    pub fn descend(&mut self, depth: usize) -> Result<(), Error> {
        self.monitor.descend(depth).map_err(|reason| self.stop(reason))
    }

    /// Limits for a search that is part of the work: what is left of each.
    pub fn remaining(&self) -> Limits {
        let mut limits = self.monitor.remaining();
        if limits.bytes != usize::MAX {
            limits.bytes -= self.bytes;
        }
        limits
    }

    /// Counts the work of a search that ran under [`remaining`](Self::remaining).
    pub fn charge(&mut self, stats: &Stats) {
        self.monitor.absorb(stats);
    }

    /// The error for a stop that the loop itself has met.
    pub fn stop(&self, reason: StopReason) -> Error {
        self.monitor.error(Interrupt::Stop(reason))
    }

    /// The work so far.
    pub fn stats(&self) -> Stats {
        self.monitor.stats()
    }
}
