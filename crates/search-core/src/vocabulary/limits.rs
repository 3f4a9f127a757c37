//! Bounds on a search.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::stats::{Progress, Stats};
use crate::tuning::Tuning;

type Report = Arc<Mutex<dyn FnMut(&Progress) + Send>>;

/// When a search gives up, and who hears of its progress. A limit of 0 means 0.
///
/// The clock and the cancel flag are read between expansions: after each one while they are slow,
/// and after 128 at the most. The limit on cost is [`Query::max_cost`](crate::Query::max_cost).
///
/// ```
/// use search_core::{Bfs, Limits, Outcome, Query, StopReason, space_from_fn};
///
/// let evens = space_from_fn(|&n: &u64, out| out.push((), n + 2));
/// let query = Query::new(0, 1).limits(Limits::none().max_expansions(1000));
/// let outcome = Bfs::new().search(&evens, query)?;
/// assert!(matches!(outcome, Outcome::Stopped { reason: StopReason::Expansions, .. }));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Limits {
    pub(crate) expansions: u64,
    pub(crate) states: usize,
    pub(crate) bytes: usize,
    pub(crate) depth: usize,
    pub(crate) time: Option<Duration>,
    pub(crate) deadline: Option<Instant>,
    pub(crate) cancel: Option<Arc<AtomicBool>>,
    pub(crate) progress: Option<(Duration, Report)>,
    pub(crate) tuning: &'static Tuning,
}

impl Limits {
    /// No limits of your own. A search still stops with
    /// [`OutOfMemory`](crate::StopReason::OutOfMemory) before it has taken all the memory there is.
    #[inline]
    pub const fn none() -> Self {
        Self {
            expansions: u64::MAX,
            states: usize::MAX,
            bytes: usize::MAX,
            depth: usize::MAX,
            time: None,
            deadline: None,
            cancel: None,
            progress: None,
            tuning: &Tuning::DEFAULT,
        }
    }

    /// Expands at most this many states.
    pub fn max_expansions(self, expansions: u64) -> Self {
        Self { expansions, ..self }
    }

    /// Stores at most this many states.
    pub fn max_states(self, states: usize) -> Self {
        Self { states, ..self }
    }

    /// Holds at most this much memory, even while a table grows. Heap memory that states own is
    /// estimated from a sample, to within a factor of two; packed states are counted exactly.
    pub fn max_bytes(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    /// Returns no path of more moves than this. An engine that promises the cheapest path stops
    /// as soon as a longer one might be the cheapest.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Searches for at most this long. Pauses do not count.
    pub fn max_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Stops at this moment, so that several searches can share one budget.
    pub fn deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Stops once `flag` is true. Any thread can set it.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Calls `report` each time the search has run for another `interval`. Clones of these limits
    /// share the callback.
    pub fn on_progress(
        self,
        interval: Duration,
        report: impl FnMut(&Progress) + Send + 'static,
    ) -> Self {
        Self { progress: Some((interval, Arc::new(Mutex::new(report)))), ..self }
    }

    /// Lowers the sizes at which engines change their method, so that tests reach every one.
    #[doc(hidden)]
    pub fn with_low_thresholds(self) -> Self {
        Self { tuning: &Tuning::LOW, ..self }
    }

    /// What is left of the expansions and the time after the work `spent`.
    pub fn after(self, spent: &Stats) -> Self {
        let expansions = match self.expansions {
            u64::MAX => u64::MAX,
            most => most.saturating_sub(spent.expanded),
        };
        Self { expansions, time: self.time.map(|time| time.saturating_sub(spent.time)), ..self }
    }

    /// The limit on expansions, if there is one.
    pub fn expansions(&self) -> Option<u64> {
        (self.expansions != u64::MAX).then_some(self.expansions)
    }

    /// The limit on states, if there is one.
    pub fn states(&self) -> Option<usize> {
        (self.states != usize::MAX).then_some(self.states)
    }

    /// The limit on bytes, if there is one.
    pub fn bytes(&self) -> Option<usize> {
        (self.bytes != usize::MAX).then_some(self.bytes)
    }

    /// The limit on depth, if there is one.
    pub fn depth(&self) -> Option<usize> {
        (self.depth != usize::MAX).then_some(self.depth)
    }

    /// How long a search that began now could run, if its time or a deadline limits that.
    pub fn time(&self) -> Option<Duration> {
        let left = self.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        self.time.into_iter().chain(left).min()
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::none()
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("expansions", &self.expansions())
            .field("states", &self.states())
            .field("bytes", &self.bytes())
            .field("depth", &self.depth())
            .field("time", &self.time)
            .field("deadline", &self.deadline)
            .finish_non_exhaustive()
    }
}
