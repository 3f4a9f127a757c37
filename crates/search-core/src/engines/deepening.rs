//! The depth-first loop of both deepening engines.
//!
//! It keeps its own stack, so no path is too deep and no space is entered twice at once.

use std::fmt::Debug;
use std::hash::Hash;

use super::driver::Run;
use crate::storage::bounding::{Beyond, Gauge, Pending, sums};
use crate::storage::dive::dive;
use crate::storage::memory::extend_path;
use crate::storage::meter::{Halt, Meter};
use crate::storage::pool::{Exchange, Scratch};
use crate::storage::sweep::{Ordinary, Sweep};
use crate::storage::trail::Trail;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::for_each_successor;

pub struct Deepening<T, M> {
    pub trail: Trail<T>,
    pub pending: Vec<Pending<T, M>>,
    /// A subtree that comes before all of `pending`, if one is being swept.
    pub sweep: Sweep<T, M>,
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
            sweep: Sweep::default(),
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
        if !CYCLES && self.sweep.is_under_way() {
            self.finish_sweep(space, gauge, meter)?;
        }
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
                self.trail.push::<false>(state.clone());
                return Ok(true);
            }
            meter.grant_at(|| bound.magnitude())?;
            let Some(lowest) = self.lowest.filter(|&lowest| next.h >= lowest) else {
                // The path to a state nearer the goal than any before is marked.
                self.lowest = Some(next.h);
                self.expand::<CYCLES, S>(space, gauge, bound, meter)?;
                self.trail.mark();
                continue;
            };
            let Self { trail, pending, sweep, beyond, .. } = self;
            let wait = if CYCLES { usize::MAX } else { sweep.wait::<S::Action>(meter) };
            if wait == 0
                && beyond.next_bound.is_some()
                && sweep.begin(trail, pending, &mut meter.memory)
            {
                self.finish_sweep(space, gauge, meter)?;
                continue;
            }
            let (before, run) = (meter.expanded, (bound, lowest, wait.max(1)));
            if !dive::<CYCLES, S, M>(space, gauge, trail, pending, run, beyond, meter)? {
                self.expand::<CYCLES, S>(space, gauge, bound, meter)?;
            }
            self.sweep.earn(meter.expanded - before);
        }
        Ok(false)
    }

    /// Sweeps as far as that goes, and takes back what is left.
    #[inline(never)]
    fn finish_sweep<S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        gauge: &impl Gauge<S, Measure = M>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        if let (Some(bound), Some(lowest), Some(next_bound)) =
            (self.bound, self.lowest, &mut self.beyond.next_bound)
        {
            let ordinary = Ordinary { bound, lowest, depth: self.trail.longest() };
            self.sweep.advance(space, gauge, ordinary, next_bound, meter)?;
        }
        Ok(self.sweep.hand_back(&mut self.trail, &mut self.pending, &mut meter.memory)?)
    }

    /// Moves the next state to the trail, and puts those of its successors that are within `bound`
    /// in its place.
    #[inline(never)]
    fn expand<const CYCLES: bool, S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        gauge: &impl Gauge<S, Measure = M>,
        bound: M,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let Some(next) = self.pending.pop() else { return Ok(()) };
        self.trail.push::<CYCLES>(next.state.clone());
        let Self { trail, pending, beyond, .. } = self;
        let parent = trail.state(next.depth.saturating_sub(1) as usize);
        let mut follow = |action, state: T, cost| {
            let (price, h) =
                (gauge.price(cost), gauge.update(&next.state, next.h, &action, &state));
            match sums(next.g, price, h) {
                Some((g, f)) if f <= bound => {
                    meter.memory.push(pending, Pending { state, g, h, depth: next.depth + 1 })?
                }
                Some((_, f)) => beyond.next_bound = least(beyond.next_bound, f),
                None => beyond.refuse((state, price, h), next.g, |state| {
                    trail.states().any(|earlier| earlier == state)
                })?,
            }
            Ok::<_, Halt>(())
        };
        let (mut followed, mut generated) = (Ok(()), 0);
        for_each_successor(space, &next.state, |action, state, cost| {
            generated += 1;
            if followed.is_ok() && state != *parent {
                followed = follow(action, state, cost);
            }
        })?;
        meter.expanded += 1;
        meter.generated += generated;
        followed
    }
}

impl<T, M> Scratch for Deepening<T, M> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.trail.buffers(exchange);
        exchange.vec(&mut self.pending);
        self.sweep.buffers(exchange);
    }
}

impl<T, M> Run<T> for Deepening<T, M> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self.pending.iter().map(|pending| &pending.state).chain(self.sweep.frontier())
    }

    fn partial(&self) -> Option<Vec<T>>
    where
        T: Clone,
    {
        // If no estimate has beaten the start's, the present path says more.
        if self.trail.marked().nth(1).is_some() {
            extend_path(Vec::new(), self.trail.marked()).ok()
        } else {
            let mut path = extend_path(self.trail.path().ok()?, self.sweep.ancestry()).ok()?;
            path[self.trail.len..].reverse();
            Some(path)
        }
    }
}
