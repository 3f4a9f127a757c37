//! The depth-first loop of both deepening engines.
//!
//! It keeps its own stack, so no path is too deep and no space is entered twice at once.

use std::fmt::Debug;
use std::hash::Hash;

use super::driver::Run;
use crate::storage::appender::Appender;
use crate::storage::memory::extend_path;
use crate::storage::meter::{Halt, Meter};
use crate::storage::pool::{Exchange, Scratch};
use crate::storage::trail::Trail;
use crate::vocabulary::cost::{Cost, is_infinite, least};
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::{Collect, Sink};

/// What the bound measures, and how the rest of the way is estimated.
pub trait Gauge<S: StateSpace> {
    type Measure: Cost;

    fn is_goal(&self, state: &S::State) -> bool;
    fn price(&self, cost: S::Cost) -> Self::Measure;
    fn estimate(&self, state: &S::State) -> Self::Measure;
    fn update(
        &self,
        parent: &S::State,
        h: Self::Measure,
        action: &S::Action,
        child: &S::State,
    ) -> Self::Measure;
}

/// A state within the bound that waits for its turn.
#[derive(Clone)]
pub struct Pending<T, M> {
    pub state: T,
    pub g: M,
    pub h: M,
    pub depth: u32,
}

/// What an iteration has left out.
pub struct Beyond<M> {
    /// The least f past the bound.
    pub next_bound: Option<M>,
    pub is_too_deep: bool,
    /// The first sum that overflowed.
    pub overflow: Option<Fault>,
}

impl<M> Default for Beyond<M> {
    fn default() -> Self {
        Self { next_bound: None, is_too_deep: false, overflow: None }
    }
}

impl<M: Cost> Beyond<M> {
    /// g + h, unless it overflows or h says that the state leads nowhere.
    #[inline(always)]
    fn total(&mut self, state: &impl Debug, g: M, h: M) -> Result<Option<M>, Fault> {
        if !h.is_valid() {
            return Err(Error::invalid_estimate(state, h));
        }
        let f = g.checked_add(h);
        if f.is_none() && !is_infinite(h) {
            self.set_aside(state, g, h)?;
        }
        Ok(f)
    }

    #[cold]
    #[inline(never)]
    fn set_aside(&mut self, state: &impl Debug, a: M, b: M) -> Result<(), Fault> {
        if !a.overflows_upward(b) {
            return Err(Error::overflow(state));
        }
        self.overflow.get_or_insert_with(|| Error::overflow(state));
        Ok(())
    }
}

pub struct Deepening<T, M> {
    pub trail: Trail<T>,
    pub pending: Vec<Pending<T, M>>,
    /// `None` until the first iteration.
    pub bound: Option<M>,
    pub beyond: Beyond<M>,
    /// The estimate at the end of the trail's marked path.
    pub lowest: Option<M>,
    /// The longest the trail has been, which is what it has room for.
    pub longest: usize,
}

impl<T, M> Default for Deepening<T, M> {
    fn default() -> Self {
        Self {
            trail: Trail::default(),
            pending: Vec::new(),
            bound: None,
            beyond: Beyond::default(),
            lowest: None,
            longest: 0,
        }
    }
}

impl<T: Clone + Eq + Hash + Debug, M: Cost> Deepening<T, M> {
    /// The bound of the next iteration, or `None` if the last one saw every path.
    pub fn next_bound(&mut self, has_cost_limit: bool) -> Result<Option<M>, Halt> {
        match std::mem::take(&mut self.beyond) {
            _ if self.bound.is_none() => Ok(Some(M::ZERO)),
            // A path too deep may be the cheapest, so no dearer one can be proved.
            Beyond { is_too_deep: true, .. } => Err(StopReason::Depth.into()),
            Beyond { next_bound: None, overflow: Some(_), .. } if has_cost_limit => {
                Err(StopReason::Cost.into())
            }
            Beyond { next_bound: None, overflow: Some(fault), .. } => Err(fault.into()),
            Beyond { next_bound, .. } => Ok(next_bound),
        }
    }

    /// Begins an iteration.
    pub fn restart<S: StateSpace<State = T>>(
        &mut self,
        bound: M,
        starts: &[T],
        gauge: &impl Gauge<S, Measure = M>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        self.bound = Some(bound);
        for start in starts.iter().rev() {
            let (g, h) = (M::ZERO, gauge.estimate(start));
            match self.beyond.total(start, g, h)? {
                Some(f) if f <= bound => meter
                    .memory
                    .push(&mut self.pending, Pending { state: start.clone(), g, h, depth: 0 })?,
                Some(f) => self.beyond.next_bound = least(self.beyond.next_bound, f),
                None => {}
            }
        }
        Ok(())
    }

    /// Follows every path within the bound, depth first. True if the trail now ends at a goal.
    ///
    /// With `CYCLES` a path never returns to one of its own states; without, only the move back
    /// to the parent is left out.
    #[inline(never)]
    pub fn descend<const CYCLES: bool, S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        gauge: &impl Gauge<S, Measure = M>,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let Some(bound) = self.bound else { return Ok(false) };
        while let Some(next) = self.pending.pop() {
            let depth = next.depth as usize;
            self.trail.truncate(depth);
            if depth >= self.longest && !self.lengthen::<CYCLES>(&next.state, meter)? {
                continue;
            }
            let Some(slot) = self.trail.vacancy::<CYCLES>(&next.state) else { continue };
            if gauge.is_goal(&next.state) {
                self.trail.push::<CYCLES>(next.state, slot);
                return Ok(true);
            }
            if let Err(halt) = meter.grant_at(|| bound.magnitude()) {
                self.pending.push(next);
                return Err(halt);
            }
            self.trail.push::<CYCLES>(next.state, slot);
            if self.lowest.is_none_or(|lowest| next.h < lowest) {
                self.lowest = Some(next.h);
                self.trail.mark();
            }
            self.expand(space, gauge, (next.g, next.h, next.depth), bound, meter)?;
        }
        Ok(false)
    }

    /// Puts the successors of the trail's last state that are within `bound` on the stack.
    #[inline(always)]
    fn expand<S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        gauge: &impl Gauge<S, Measure = M>,
        (g, h, depth): (M, M, u32),
        bound: M,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (state, parent) =
            (self.trail.state(depth as usize), self.trail.state(depth.saturating_sub(1) as usize));
        let waiting = self.pending.len();
        loop {
            let (out, beyond, mut fault) =
                (Appender::new(&mut self.pending), &mut self.beyond, None);
            let mut sink = Sink::new(
                Bounded { gauge, state, parent, g, h, depth: depth + 1, bound, beyond, out },
                &mut fault,
            );
            sink.expand(space, state)?;
            if !sink.collector.out.overflowed() {
                meter.expanded += 1;
                meter.generated += sink.generated;
                return Ok(());
            }
            drop(sink);
            meter.memory.reserve(&mut self.pending, 1)?;
            self.pending.truncate(waiting);
        }
    }

    /// Makes room for `state` on a trail longer than any before. False if it may not go there.
    #[cold]
    #[inline(never)]
    pub fn lengthen<const CYCLES: bool>(
        &mut self,
        state: &T,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        if self.longest > 0 && self.trail.vacancy::<CYCLES>(state).is_none() {
            return Ok(false);
        }
        if self.longest > meter.limits.depth {
            self.beyond.is_too_deep = true;
            return Ok(false);
        }
        meter.store()?;
        self.longest += 1;
        self.trail.reserve(self.longest, &mut meter.memory)?;
        Ok(true)
    }
}

/// Keeps the successors within the bound, without a branch on whether each is.
struct Bounded<'a, T, M, Y> {
    gauge: &'a Y,
    state: &'a T,
    parent: &'a T,
    g: M,
    h: M,
    depth: u32,
    bound: M,
    beyond: &'a mut Beyond<M>,
    out: Appender<'a, Pending<T, M>>,
}

impl<S: StateSpace, Y: Gauge<S>> Collect<S> for Bounded<'_, S::State, Y::Measure, Y> {
    #[inline(always)]
    fn take(&mut self, action: S::Action, next: S::State, cost: S::Cost) -> Result<(), Fault> {
        if next == *self.parent {
            return Ok(());
        }
        let price = self.gauge.price(cost);
        let Some(g) = self.g.checked_add(price) else {
            return self.beyond.set_aside(&next, self.g, price);
        };
        let h = self.gauge.update(self.state, self.h, &action, &next);
        let Some(f) = self.beyond.total(&next, g, h)? else { return Ok(()) };
        let is_within = f <= self.bound;
        if !is_within & self.beyond.next_bound.is_none_or(|least| f < least) {
            std::hint::cold_path();
            self.beyond.next_bound = Some(f);
        }
        self.out.push_if(is_within, Pending { state: next, g, h, depth: self.depth });
        Ok(())
    }
}

impl<T, M> Scratch for Deepening<T, M> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.trail.buffers(exchange);
        exchange.vec(&mut self.pending);
    }
}

impl<T, M> Run<T> for Deepening<T, M> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self.pending.iter().map(|pending| &pending.state)
    }

    fn partial(&self) -> Option<Vec<T>>
    where
        T: Clone,
    {
        // If no estimate has beaten the start's, the present path says more.
        if self.trail.marked().nth(1).is_some() {
            extend_path(Vec::new(), self.trail.marked()).ok()
        } else {
            self.trail.path().ok()
        }
    }
}
