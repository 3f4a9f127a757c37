//! What the improving engines share: passes that each look for a path better than the best so far.

use crate::memory::pool::{Exchange, Reusable};
use crate::search::engine::{Ending, Run, Verdict};
use crate::search::monitor::Monitor;
use crate::search::replay::replay_found;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::query::ProblemOf;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// The pass under way, and what the earlier ones found.
pub struct Improving<T, C, P> {
    pub pass: P,
    pub passes_done: usize,
    pub incumbent: Incumbent<T, C>,
    /// No path costs less than this, unless it costs as much as the incumbent.
    bound: Option<C>,
    /// The lowest estimate of the earlier passes, and the way there.
    closest: Option<(C, Vec<T>)>,
}

/// The best path so far, and its cost.
pub struct Incumbent<T, C> {
    best: Option<(Vec<T>, C)>,
    is_news: bool,
}

impl<T: Clone, C: Cost> Incumbent<T, C> {
    pub fn cost(&self) -> Option<C> {
        self.best.as_ref().map(|&(_, cost)| cost)
    }

    /// Takes a path if it keeps to the limits and is better. It is replayed, since a cheaper way to
    /// one of its states may have changed its cost and its length. False if it passes a limit.
    pub fn offer<S: StateSpace<State = T, Cost = C>, G, H, O>(
        &mut self,
        states: Vec<T>,
        (space, problem): (&S, &ProblemOf<S, G, H, O>),
        monitor: &Monitor,
    ) -> Result<bool, Interrupt> {
        let limits = (monitor.limits.depth, problem.max_cost);
        let (path, cut) = replay_found(space, &problem.starts, states.clone(), limits)?;
        if cut.is_none() && self.cost().is_none_or(|best| path.cost() < best) {
            (self.best, self.is_news) = (Some((states, path.cost())), true);
        }
        Ok(cut.is_none())
    }

    /// Tells the monitor of a new path, which may pause the search.
    pub fn announce(&mut self, monitor: &mut Monitor) -> Result<(), Interrupt> {
        match std::mem::take(&mut self.is_news) {
            true => monitor.improve(self.cost().and_then(C::magnitude)),
            false => Ok(()),
        }
    }
}

/// How a pass ended.
pub struct PassEnd<C> {
    /// The least f of all that it left unexplored; `None` if it left nothing.
    pub unexplored: Option<C>,
    /// Why no further pass can do better, if none can.
    pub is_last: Option<StopReason>,
}

/// One pass of an improving engine.
pub trait Pass<T, C>: Run<T> {
    /// The least f of all that it has not explored yet, if that is known.
    fn lower_bound(&self) -> Option<C>;

    /// Its lowest estimate, and the way there.
    fn closest(&self, is_exhausted: bool) -> Option<(C, Vec<T>)>;

    fn clear(&mut self, monitor: &mut Monitor);
}

impl<T: Clone, C: Cost, P: Pass<T, C>> Improving<T, C, P> {
    /// Runs passes until the incumbent is proved or a limit is met.
    pub fn improve<S: StateSpace<State = T>>(
        &mut self,
        monitor: &mut Monitor,
        mut run_pass: impl FnMut(&mut Self, &mut Monitor) -> Result<PassEnd<C>, Interrupt>,
    ) -> Verdict<S> {
        let stop = loop {
            let end = match self.incumbent.announce(monitor).and_then(|()| run_pass(self, monitor))
            {
                Ok(end) => end,
                Err(Interrupt::Stop(reason)) => break reason,
                Err(other) => return Err(other),
            };
            let Some(unexplored) = end.unexplored else {
                let best = self.incumbent.best.clone();
                return Ok(best.map_or(Ending::Exhausted, |(states, _)| Ending::Best(states)));
            };
            self.bound = higher(self.bound, Some(unexplored));
            if let Some(reason) = end.is_last.or(self.is_proved().then_some(StopReason::Cost)) {
                break reason;
            }
            if self.incumbent.best.is_none() {
                self.closest = self.nearer(self.pass.closest(false));
            }
            self.pass.clear(monitor);
            self.passes_done += 1;
        };
        match self.incumbent.best.clone() {
            Some((states, _)) if self.is_proved() => Ok(Ending::Best(states)),
            Some((states, _)) => Ok(Ending::Goal(states)),
            None => Err(stop.into()),
        }
    }

    fn is_proved(&self) -> bool {
        self.incumbent
            .cost()
            .zip(self.bound)
            .is_some_and(|(cost, bound)| !cost.clearly_exceeds(bound))
    }

    pub fn lower_bound(&self) -> Option<C> {
        let bound = higher(self.bound, self.pass.lower_bound())?;
        least(self.incumbent.cost(), bound)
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

fn higher<C: Cost>(a: Option<C>, b: Option<C>) -> Option<C> {
    if a.is_none() || b > a { b } else { a }
}

impl<T, C, P: Default> Default for Improving<T, C, P> {
    fn default() -> Self {
        let incumbent = Incumbent { best: None, is_news: false };
        Self { pass: P::default(), passes_done: 0, incumbent, bound: None, closest: None }
    }
}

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

    fn incumbent(&self) -> Option<&[T]> {
        self.incumbent.best.as_ref().map(|(states, _)| &states[..])
    }
}
