//! What the improving engines share: passes that each look for a path better than the best so far.

use crate::memory::defaults::impl_default;
use crate::memory::pool::{Exchange, Reusable};
use crate::search::engine::{Claim, Ending, Run, Verdict};
use crate::search::monitor::Monitor;
use crate::search::replay::{Replay, Replayed, check_no_cycle};
use crate::vocabulary::State;
use crate::vocabulary::cost::{Cost, Sum};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::objective::Objective;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// The pass under way, and what the earlier ones found.
pub struct Improving<T, C, P> {
    pub pass: P,
    pub passes_done: usize,
    pub incumbent: Incumbent<T, C>,
    /// No path is better than both this and the incumbent.
    bound: Option<C>,
    /// The lowest estimate of the earlier passes, and the way there.
    closest: Option<(C, Vec<T>)>,
}

/// The best path so far, and its cost.
pub struct Incumbent<T, C> {
    best: Option<(Vec<T>, Sum<C>)>,
    /// Whether the monitor has yet to hear of it.
    pub is_news: bool,
}

impl<T: State, C: Cost> Incumbent<T, C> {
    pub fn sum(&self) -> Option<Sum<C>> {
        self.best.as_ref().map(|&(_, sum)| sum)
    }

    pub fn states(&self) -> Option<Vec<T>> {
        self.best.as_ref().map(|(states, _)| states.clone())
    }

    /// Takes a path that was `found` at some cost, if it is better. It is replayed, since a cheaper
    /// way to one of its states may have changed its cost and its length. Gives the limit that it
    /// passes, if it does.
    pub fn offer<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        states: Vec<T>,
        found: C,
        replay: &Replay<'_, S>,
    ) -> Result<Option<StopReason>, Interrupt> {
        if replay.objective == Objective::Maximize {
            check_no_cycle(replay.space, &states)?;
        }
        match replay.run(states.clone())? {
            Replayed { cut: Some(Interrupt::Stop(reason)), .. } => return Ok(Some(reason)),
            Replayed { cut: Some(overflow), .. } => return Err(overflow),
            Replayed { path, sum, cut: None } => {
                replay.confirm(&path, Claim::OrBetter(found))?;
                if self.sum().is_none_or(|best| replay.objective.is_better(sum.value, best.value)) {
                    self.best = Some((states, sum));
                }
            }
        }
        Ok(None)
    }
}

/// How a pass ended.
pub struct PassEnd<C> {
    /// The best f of all that it left unexplored; `None` if it left nothing.
    pub unexplored: Option<C>,
    /// Why no further pass can do better, if none can.
    pub is_last: Option<StopReason>,
}

/// One pass of an improving engine.
pub trait Pass<T, C>: Run<T> {
    /// The best f of all that it has not explored yet, if that is known.
    fn bound(&self) -> Option<C>;

    /// Its lowest estimate, and the way there.
    fn closest(&self, is_exhausted: bool) -> Option<(C, Vec<T>)>;

    fn clear(&mut self, monitor: &mut Monitor);
}

impl<T: State, C: Cost, P: Pass<T, C>> Improving<T, C, P> {
    /// Runs passes until the incumbent is proved or a limit is met.
    pub fn improve<S: StateSpace<State = T>>(
        &mut self,
        objective: Objective,
        monitor: &mut Monitor,
        mut run_pass: impl FnMut(&mut Self, &mut Monitor) -> Result<PassEnd<C>, Interrupt>,
    ) -> Verdict<S> {
        let is_proved = |run: &Self| {
            run.bound
                .zip(run.incumbent.sum())
                .is_some_and(|(bound, best)| !objective.beats(bound, best))
        };
        let stop = loop {
            if std::mem::take(&mut self.incumbent.is_news) {
                monitor.improve(self.incumbent.sum().and_then(|best| best.value.magnitude()))?;
            }
            let end = match run_pass(self, monitor) {
                Ok(end) => end,
                Err(Interrupt::Stop(reason)) => break Some(reason),
                Err(other) => return Err(other),
            };
            self.bound = objective.tighter(self.bound, end.unexplored);
            if end.unexplored.is_none() || is_proved(self) {
                break None;
            } else if end.is_last.is_some() {
                break end.is_last;
            } else if self.incumbent.best.is_none() {
                self.closest = self.nearer(self.pass.closest(false));
            }
            self.pass.clear(monitor);
            self.passes_done += 1;
        };
        match (self.incumbent.states(), stop) {
            (Some(states), _) => Ok(Ending::Found {
                states,
                cost: Claim::Unknown,
                optimal: stop.is_none() || is_proved(self),
            }),
            (None, Some(reason)) => Err(reason.into()),
            (None, None) => Ok(Ending::Exhausted),
        }
    }

    pub fn bound(&self, objective: Objective) -> Option<C> {
        let bound = objective.tighter(self.bound, self.pass.bound())?;
        objective.best([self.incumbent.sum().map(|best| best.value), Some(bound)])
    }

    pub fn closest(&self, is_exhausted: bool) -> Option<Vec<T>> {
        self.nearer(self.pass.closest(is_exhausted)).map(|(_, states)| states)
    }

    fn nearer(&self, latest: Option<(C, Vec<T>)>) -> Option<(C, Vec<T>)> {
        let is_nearer =
            |&(h, _): &(C, _)| self.closest.as_ref().is_none_or(|(lowest, _)| h <= *lowest);
        latest.filter(is_nearer).or_else(|| self.closest.clone())
    }
}

impl_default!([T, C, P: Default] Improving<T, C, P> { pass passes_done incumbent bound closest });
impl_default!([T, C] Incumbent<T, C> { best is_news });

impl<T, C, P: Reusable> Reusable for Improving<T, C, P> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.pass.buffers(exchange);
    }
}

impl<T, C, P: Run<T>> Run<T> for Improving<T, C, P> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self.pass.frontier()
    }
}
