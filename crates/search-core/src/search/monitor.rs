//! Limits, statistics, progress and pauses, written once for all engines.
//!
//! An expansion costs one comparison here. Everything else waits until `expanded` reaches
//! `next_check`, which without limits is never.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::memory::account::{Host, Memory};
use crate::search::clock::{HAS_CLOCK, Stopwatch};
use crate::tuning::{MOST_STRIDE, STRIDE_MICROS, Tuning};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::limits::Limits;
use crate::vocabulary::stats::{Progress, Stats, StopReason};

/// How long a search may run before it pauses.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub time: Option<Duration>,
    pub expansions: u64,
    /// Whether it ends when an improving search finds a better path.
    pub ends_on_improvement: bool,
}

impl Slice {
    pub const WHOLE: Self = Self { time: None, expansions: u64::MAX, ends_on_improvement: false };
}

#[derive(Debug)]
pub struct Monitor {
    pub limits: Limits,
    pub memory: Memory,
    pub expanded: u64,
    pub generated: u64,
    pub evaluated: u64,
    pub reopened: u64,
    /// The states held now.
    pub stored: usize,
    /// The most states held before the last call to `forget`.
    most_stored: usize,
    pub depth: Option<usize>,
    pub bound: Option<f64>,
    /// The cost of an improving search's best path.
    best: Option<f64>,
    next_check: u64,
    stride: u64,
    /// The items handled by long jobs that expand nothing, since the last look at the clock.
    handled: usize,
    clock: Stopwatch,
    last_check: Duration,
    last_report: Duration,
    pause_after: Option<Duration>,
    pause_at: u64,
    pauses_on_improvement: bool,
    /// Every slice does some work, however short it is.
    has_worked: bool,
}

impl Monitor {
    /// A monitor for an engine that already holds `held` bytes. Its clock is not yet running.
    #[inline]
    pub fn new(limits: Limits, held: usize) -> Self {
        Self {
            memory: Memory::new(held, limits.bytes),
            limits,
            expanded: 0,
            generated: 0,
            evaluated: 0,
            reopened: 0,
            stored: 0,
            most_stored: 0,
            depth: None,
            bound: None,
            best: None,
            next_check: 0,
            stride: 1,
            handled: 0,
            clock: Stopwatch::default(),
            last_check: Duration::ZERO,
            last_report: Duration::ZERO,
            pause_after: None,
            pause_at: u64::MAX,
            pauses_on_improvement: false,
            has_worked: false,
        }
    }

    pub fn running(limits: Limits) -> Self {
        let mut monitor = Self::new(limits, 0);
        monitor.begin(Slice::WHOLE);
        monitor
    }

    #[inline]
    pub fn begin(&mut self, slice: Slice) {
        self.pause_after = slice.time.map(|time| self.clock.time().saturating_add(time));
        self.pause_at = self.expanded.saturating_add(slice.expansions);
        self.has_worked = false;
        self.next_check = self.expanded;
        self.pauses_on_improvement = slice.ends_on_improvement;
        self.clock.start();
    }

    /// Stops the clock.
    #[inline]
    pub fn end(&mut self) {
        self.clock.stop();
    }

    #[inline]
    pub fn stats(&self) -> Stats {
        Stats {
            expanded: self.expanded,
            generated: self.generated,
            evaluated: self.evaluated,
            reopened: self.reopened,
            stored: self.stored.max(self.most_stored),
            peak_bytes: self.memory.peak,
            time: self.clock.time(),
        }
    }

    /// The error for a call that cannot pause and has no outcome to hold a stop.
    pub fn error(&self, interrupt: Interrupt) -> Error {
        interrupt.into_error(self.stats())
    }

    /// How many of `wanted` expansions may happen before asking again; at least one.
    #[inline]
    pub fn grant(&mut self, wanted: usize) -> Result<usize, Interrupt> {
        if self.is_due() {
            self.check()?;
        }
        Ok((self.next_check - self.expanded).min(wanted as u64) as usize)
    }

    /// How many expansions may happen before the limits are due to be checked; perhaps none.
    #[inline]
    pub fn granted(&self) -> u64 {
        self.next_check.saturating_sub(self.expanded)
    }

    /// Checks the limits before one expansion, in a search that has reached the cost `bound`.
    #[inline]
    pub fn grant_at(&mut self, bound: impl FnOnce() -> Option<f64>) -> Result<(), Interrupt> {
        if self.is_due() {
            self.bound = bound();
            self.check()?;
        }
        Ok(())
    }

    #[inline]
    fn is_due(&self) -> bool {
        self.expanded >= self.next_check
    }

    #[inline]
    pub fn count_expansion(&mut self, generated: u64) {
        self.expanded += 1;
        self.generated += generated;
    }

    /// Notes that an improving search has found a path of this cost.
    #[inline]
    pub fn improve(&mut self, cost: Option<f64>) -> Result<(), Interrupt> {
        self.best = cost;
        if self.pauses_on_improvement { Err(Interrupt::Pause) } else { Ok(()) }
    }

    #[inline(never)]
    fn check(&mut self) -> Result<(), Interrupt> {
        if self.expanded >= self.limits.expansions {
            return Err(StopReason::Expansions.into());
        }
        if self.expanded >= self.pause_at {
            return Err(Interrupt::Pause);
        }
        let stride = if self.watches_clock() || self.limits.cancel.is_some() {
            self.poll()?;
            self.stride
        } else {
            u64::MAX
        };
        self.next_check =
            self.expanded.saturating_add(stride).min(self.limits.expansions).min(self.pause_at);
        Ok(())
    }

    fn watches_clock(&self) -> bool {
        let limits = &self.limits;
        self.pause_after.is_some()
            || limits.time.is_some()
            || limits.deadline.is_some()
            || limits.progress.is_some()
    }

    /// Looks at the cancel flag and the clock, and reports progress.
    #[inline(never)]
    pub fn poll(&mut self) -> Result<(), Interrupt> {
        if self.limits.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(StopReason::Cancelled.into());
        } else if !self.watches_clock() {
            return Ok(());
        } else if !HAS_CLOCK {
            return Err(Error::NoClock.into());
        }
        let time = self.clock.time();
        if self.limits.time.is_some_and(|max| time >= max)
            || self.limits.deadline.is_some_and(|end| Instant::now() >= end)
        {
            return Err(StopReason::Time.into());
        }
        if std::mem::replace(&mut self.has_worked, true)
            && self.pause_after.is_some_and(|end| time >= end)
        {
            return Err(Interrupt::Pause);
        }
        // Quick expansions get a longer stride, and one slow stretch resets it.
        let micros = time.saturating_sub(std::mem::replace(&mut self.last_check, time)).as_micros();
        if micros < STRIDE_MICROS.0 {
            self.stride = (self.stride * 2).min(MOST_STRIDE);
        } else if micros >= STRIDE_MICROS.1 {
            self.stride = 1;
        }
        self.report(time);
        Ok(())
    }

    fn report(&mut self, time: Duration) {
        if let Some((interval, report)) = &self.limits.progress
            && time.saturating_sub(self.last_report) >= *interval
        {
            self.last_report = time;
            let Self { depth, bound, best, .. } = *self;
            let progress = Progress { stats: self.stats(), depth, bound, best };
            // A panic in an earlier report has already reached its caller.
            report.lock().unwrap_or_else(|poisoned| poisoned.into_inner())(&progress);
        }
    }

    /// What is left of the limits on expansions, states and time.
    pub fn remaining(&self) -> Limits {
        Limits { states: self.states_left(), ..self.limits.clone().after(&self.stats()) }
    }

    /// A monitor for one thread of this search. It watches the clock and the cancel flag.
    #[cfg(feature = "parallel")]
    pub fn for_thread(&self) -> Self {
        Self::running(Limits {
            progress: None,
            expansions: u64::MAX,
            states: self.limits.states,
            ..self.remaining()
        })
    }

    /// How many of `wanted` expansions the limit allows.
    #[cfg(feature = "parallel")]
    pub fn allowed(&self, wanted: usize) -> usize {
        self.limits.expansions.saturating_sub(self.expanded).min(wanted as u64) as usize
    }

    /// Takes over a thread's counts.
    #[cfg(feature = "parallel")]
    pub fn collect(&mut self, thread: &mut Self) {
        self.expanded += std::mem::take(&mut thread.expanded);
        self.generated += std::mem::take(&mut thread.generated);
        self.evaluated += std::mem::take(&mut thread.evaluated);
        self.most_stored = self.most_stored.max(thread.stored);
        thread.next_check = 0;
    }

    /// Adds the work done under another monitor.
    pub fn absorb(&mut self, stats: &Stats) {
        self.expanded += stats.expanded;
        self.generated += stats.generated;
        self.evaluated += stats.evaluated;
        self.reopened += stats.reopened;
        self.most_stored = self.most_stored.max(self.stored + stats.stored);
        self.memory.peak = self.memory.peak.max(stats.peak_bytes);
    }

    /// How many more states may be stored.
    #[inline]
    pub fn states_left(&self) -> usize {
        self.limits.states.saturating_sub(self.stored)
    }

    /// Counts one more state, if the limit allows.
    #[inline]
    pub fn store(&mut self) -> Result<(), StopReason> {
        if self.stored >= self.limits.states {
            return Err(StopReason::States);
        }
        self.stored += 1;
        Ok(())
    }

    /// Counts `count` more states, as far as the limit allows.
    #[inline]
    pub fn store_many(&mut self, count: usize) -> Result<(), StopReason> {
        let allowed = count.min(self.states_left());
        self.stored += allowed;
        if allowed < count { Err(StopReason::States) } else { Ok(()) }
    }

    /// Notes that the work so far was dropped with all its memory, to be done another way.
    pub fn start_over(&mut self) {
        self.memory.start_over(self.limits.bytes);
        (self.expanded, self.generated, self.stored, self.next_check) = (0, 0, 0, 0);
    }

    /// Notes that `count` states were dropped.
    pub fn forget(&mut self, count: usize) {
        self.most_stored = self.most_stored.max(self.stored);
        self.stored -= count;
    }

    /// Checks the depth limit before a search looks at paths of `depth` moves.
    #[inline]
    pub fn descend(&mut self, depth: usize) -> Result<(), StopReason> {
        if depth > self.limits.depth {
            return Err(StopReason::Depth);
        }
        self.depth = Some(depth);
        Ok(())
    }
}

impl Host for Monitor {
    #[inline]
    fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }

    #[inline]
    fn tuning(&self) -> &'static Tuning {
        self.limits.tuning
    }

    #[inline]
    fn handle(&mut self, items: usize) -> Result<(), Interrupt> {
        self.handled = self.handled.saturating_add(items);
        if self.handled < self.limits.tuning.step {
            return Ok(());
        }
        self.handled = 0;
        self.poll()
    }
}
