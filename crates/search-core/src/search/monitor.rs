//! Limits, statistics, progress and pauses, written once for all engines.
//!
//! An expansion costs one comparison here. Everything else waits until `expanded` reaches
//! `next_check`, which without limits is never.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::memory::account::Memory;
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::limits::Limits;
use crate::vocabulary::stats::{Progress, Stats, StopReason};

/// The most expansions between two looks at the clock.
const MAX_STRIDE: u64 = 128;

/// Why an engine returns before it has an answer.
#[derive(Debug)]
pub enum Interrupt {
    Stop(StopReason),
    Pause,
    Fault(Fault),
}

impl From<StopReason> for Interrupt {
    fn from(reason: StopReason) -> Self {
        Self::Stop(reason)
    }
}

impl From<Fault> for Interrupt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Interrupt {
    fn from(error: Error) -> Self {
        Self::Fault(Box::new(error))
    }
}

/// How long a search may run before it pauses.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub time: Option<Duration>,
    pub expansions: u64,
}

impl Slice {
    pub const WHOLE: Self = Self { time: None, expansions: u64::MAX };
}

#[derive(Debug)]
pub struct Monitor {
    pub limits: Limits,
    pub memory: Memory,
    pub expanded: u64,
    pub generated: u64,
    /// The states held now.
    pub stored: usize,
    /// The most states held before the last call to `forget`.
    most_stored: usize,
    pub depth: Option<usize>,
    pub bound: Option<f64>,
    next_check: u64,
    stride: u64,
    chores: u32,
    /// When this slice began, unless the search is paused.
    began: Option<Instant>,
    earlier_time: Duration,
    last_check: Duration,
    last_report: Duration,
    pause_after: Option<Duration>,
    pause_at: u64,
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
            stored: 0,
            most_stored: 0,
            depth: None,
            bound: None,
            next_check: 0,
            stride: 1,
            chores: 0,
            began: None,
            earlier_time: Duration::ZERO,
            last_check: Duration::ZERO,
            last_report: Duration::ZERO,
            pause_after: None,
            pause_at: u64::MAX,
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
        self.pause_after = slice.time.map(|time| self.time().saturating_add(time));
        self.pause_at = self.expanded.saturating_add(slice.expansions);
        self.has_worked = false;
        self.next_check = self.expanded;
        self.began.get_or_insert_with(Instant::now);
    }

    /// Stops the clock.
    #[inline]
    pub fn end(&mut self) {
        self.earlier_time = self.time();
        self.began = None;
    }

    fn time(&self) -> Duration {
        self.began.map_or(self.earlier_time, |began| self.earlier_time + began.elapsed())
    }

    #[inline]
    pub fn stats(&self) -> Stats {
        Stats {
            expanded: self.expanded,
            generated: self.generated,
            stored: self.stored.max(self.most_stored),
            peak_bytes: self.memory.peak,
            time: self.time(),
        }
    }

    /// The error for a call that cannot pause and has no outcome to hold a stop.
    pub fn error(&self, interrupt: Interrupt) -> Error {
        match interrupt {
            Interrupt::Stop(reason) => Error::Stopped { reason, stats: self.stats() },
            Interrupt::Fault(fault) => *fault,
            Interrupt::Pause => unreachable!("only a search that runs in slices pauses"),
        }
    }

    /// How many of `wanted` expansions may happen before asking again; at least one.
    #[inline(always)]
    pub fn grant(&mut self, wanted: usize) -> Result<usize, Interrupt> {
        if self.is_due() {
            self.check()?;
        }
        Ok((self.next_check - self.expanded).min(wanted as u64) as usize)
    }

    /// Asks leave for one expansion of a search that has reached the cost `bound`.
    #[inline(always)]
    pub fn grant_at(&mut self, bound: impl FnOnce() -> Option<f64>) -> Result<(), Interrupt> {
        if self.is_due() {
            self.bound = bound();
            self.check()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn is_due(&self) -> bool {
        self.expanded >= self.next_check
    }

    /// Notes a small step that expands nothing, so that a long run of them can be interrupted.
    #[inline(always)]
    pub fn chore(&mut self) -> Result<(), Interrupt> {
        self.chores = self.chores.wrapping_add(1);
        if self.chores.is_multiple_of(1024) { self.poll() } else { Ok(()) }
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
        match &self.limits.cancel {
            Some(flag) if flag.load(Ordering::Relaxed) => return Err(StopReason::Cancelled.into()),
            None if !self.watches_clock() => return Ok(()),
            _ => {}
        }
        let now = Instant::now();
        let time = self.earlier_time + self.began.map_or(Duration::ZERO, |began| now - began);
        if self.limits.time.is_some_and(|max| time >= max)
            || self.limits.deadline.is_some_and(|end| now >= end)
        {
            return Err(StopReason::Time.into());
        }
        if std::mem::replace(&mut self.has_worked, true)
            && self.pause_after.is_some_and(|end| time >= end)
        {
            return Err(Interrupt::Pause);
        }
        // Quick expansions earn a longer stride; a slow stretch takes it back at once.
        self.stride =
            match time.saturating_sub(std::mem::replace(&mut self.last_check, time)).as_micros() {
                ..25 => (self.stride * 2).min(MAX_STRIDE),
                25..250 => self.stride,
                _ => 1,
            };
        self.report(time);
        Ok(())
    }

    fn report(&mut self, time: Duration) {
        if let Some((interval, report)) = &self.limits.progress
            && time.saturating_sub(self.last_report) >= *interval
        {
            self.last_report = time;
            let progress = Progress { stats: self.stats(), depth: self.depth, bound: self.bound };
            // A panic in an earlier report has already reached its caller.
            report.lock().unwrap_or_else(|poisoned| poisoned.into_inner())(&progress);
        }
    }

    /// What is left of the limits on expansions, states and time.
    pub fn remaining(&self) -> Limits {
        Limits {
            expansions: self.limits.expansions.saturating_sub(self.expanded),
            states: self.states_left(),
            time: self.limits.time.map(|max| max.saturating_sub(self.time())),
            ..self.limits.clone()
        }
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

    /// Takes over a thread's counts.
    #[cfg(feature = "parallel")]
    pub fn collect(&mut self, thread: &mut Self) {
        self.expanded += std::mem::take(&mut thread.expanded);
        self.generated += std::mem::take(&mut thread.generated);
        self.most_stored = self.most_stored.max(thread.stored);
        thread.next_check = 0;
    }

    /// Adds the work done under another monitor.
    pub fn absorb(&mut self, stats: &Stats) {
        self.expanded += stats.expanded;
        self.generated += stats.generated;
        self.most_stored = self.most_stored.max(self.stored + stats.stored);
        self.memory.peak = self.memory.peak.max(stats.peak_bytes);
    }

    /// How many more states may be stored.
    #[inline(always)]
    pub fn states_left(&self) -> usize {
        self.limits.states.saturating_sub(self.stored)
    }

    /// Asks leave to store one more state.
    #[inline(always)]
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

    /// Asks leave to look at paths of `depth` moves.
    #[inline]
    pub fn descend(&mut self, depth: usize) -> Result<(), StopReason> {
        if depth > self.limits.depth {
            return Err(StopReason::Depth);
        }
        self.depth = Some(depth);
        Ok(())
    }
}
