//! The depth-first loop of both deepening engines.
//!
//! It keeps its own stack, so no path is too deep and no space is entered twice at once.

use std::fmt::Debug;
use std::hash::Hash;

use super::bounding::{Beyond, Bounded, Gauge, Least, Pending};
use super::driver::Run;
use crate::storage::appender::Appender;
use crate::storage::memory::extend_path;
use crate::storage::meter::{Halt, Meter};
use crate::storage::pool::{Exchange, Scratch};
use crate::storage::trail::Trail;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::Sink;

pub struct Deepening<T, M> {
    pub trail: Trail<T>,
    pub pending: Vec<Pending<T, M>>,
    /// `None` until the first iteration.
    pub bound: Option<M>,
    pub beyond: Beyond<M>,
    /// The estimate at the end of the trail's marked path.
    pub lowest: Option<M>,
}

impl<T, M> Default for Deepening<T, M> {
    fn default() -> Self {
        Self {
            trail: Trail::default(),
            pending: Vec::new(),
            bound: None,
            beyond: Beyond::default(),
            lowest: None,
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
    pub fn descend<const CYCLES: bool, S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        gauge: &impl Gauge<S, Measure = M>,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        // This loop does all that is rare for the next state, and `sprint` goes on from there.
        while let (Some(bound), Some(next)) = (self.bound, self.pending.last()) {
            let (depth, state) = (next.depth as usize, &next.state);
            self.trail.truncate(depth);
            let is_cycle =
                depth > 0 && self.trail.steps().vacancy::<CYCLES>(depth, state).is_none();
            if is_cycle || depth > meter.limits.depth {
                self.beyond.is_too_deep |= !is_cycle;
                self.pending.pop();
                continue;
            }
            if depth == self.trail.longest() {
                meter.store()?;
                self.trail.lengthen(state, &mut meter.memory)?;
            }
            if gauge.is_goal(state) {
                self.trail.steps().set::<false>(depth, state.clone(), 0);
                self.trail.len += 1;
                return Ok(true);
            }
            meter.grant_at(|| bound.magnitude())?;
            // A state nearer the goal than any before is expanded alone, so that its path can be marked.
            let (is_nearest, lowest, most) = match self.lowest {
                Some(lowest) if next.h >= lowest => (false, lowest, meter.grant(usize::MAX)?),
                _ => (true, next.h, 1),
            };
            self.lowest = Some(lowest);
            self.sprint::<CYCLES, S>(space, gauge, (bound, lowest), most, meter)?;
            if is_nearest {
                self.trail.mark();
            }
        }
        Ok(false)
    }

    /// Expands the next state, and then others, up to `most`, for as long as they are ordinary.
    #[inline(never)]
    fn sprint<const CYCLES: bool, S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        gauge: &impl Gauge<S, Measure = M>,
        (bound, lowest): (M, M),
        most: usize,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (mut steps, mut out) = (self.trail.steps(), Appender::new(&mut self.pending));
        let (mut next_bound, beyond) = (Least::new(self.beyond.next_bound), &mut self.beyond);
        let (mut left, mut generated, mut len, mut fault, mut redo) = (most, 0, 0, None, None);
        while let Some(Pending { state, g, h, depth }) = out.pop() {
            let at = depth as usize;
            if let Some(slot) = steps.vacancy::<CYCLES>(at, &state) {
                steps.set::<CYCLES>(at, state, slot);
                let (state, parent) = (steps.state(at), steps.state(at.saturating_sub(1)));
                let out = &mut out;
                let bounded = Bounded {
                    gauge,
                    state,
                    parent,
                    trail: steps.first(at + 1),
                    g,
                    h,
                    depth: depth + 1,
                    bound,
                    next_bound,
                    beyond,
                    out,
                };
                let mut sink = Sink::new(bounded, &mut fault);
                sink.expand(space, state)?;
                (next_bound, len) = (sink.collector.next_bound, at + 1);
                if sink.collector.out.overflowed() {
                    redo = Some(Pending { state: state.clone(), g, h, depth });
                    break;
                }
                (left, generated) = (left - 1, generated + sink.generated);
            }
            let is_ordinary = |next: &Pending<T, M>| {
                steps.is_ready_for(next.depth as usize)
                    && next.h >= lowest
                    && !gauge.is_goal(&next.state)
            };
            if left == 0 || !out.last().is_some_and(is_ordinary) {
                break;
            }
        }
        drop(out);
        (self.trail.len, self.beyond.next_bound) = (len, next_bound.get());
        meter.expanded += (most - left) as u64;
        meter.generated += generated;
        // The stack was too short for a state's successors, so that state goes back on a longer one.
        if let Some(again) = redo {
            meter.memory.reserve(&mut self.pending, 1)?;
            while self.pending.pop_if(|next| next.depth > again.depth).is_some() {}
            self.pending.push(again);
        }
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
