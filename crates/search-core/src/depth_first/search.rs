//! The depth-first loop of both deepening engines.
//!
//! It keeps its own stack, so no path is too deep and no space is entered twice at once.

use std::fmt::Debug;
use std::hash::Hash;

use crate::depth_first::bound::{Beyond, Gauge, Pending, sums};
use crate::depth_first::fast_loop::dive;
use crate::depth_first::path::Trail;
use crate::memory::account::extend_path;
use crate::memory::pool::{Exchange, Reusable};
use crate::search::engine::Run;
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::for_each_successor;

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
    pub fn next_bound(&mut self, has_cost_limit: bool) -> Result<Option<M>, Interrupt> {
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
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        self.bound = Some(bound);
        for start in starts.iter().rev() {
            let (g, h) = (M::ZERO, gauge.estimate(start));
            match self.beyond.total(start, g, h)? {
                Some(f) if f <= bound => monitor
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
        monitor: &mut Monitor,
    ) -> Result<bool, Interrupt> {
        while let (Some(bound), Some(next)) = (self.bound, self.pending.last()) {
            let (depth, state) = (next.depth as usize, &next.state);
            self.trail.truncate(depth);
            let is_cycle =
                depth > 0 && self.trail.steps().vacancy::<CYCLES>(depth, state).is_none();
            if is_cycle || depth > monitor.limits.depth {
                self.beyond.is_too_deep |= !is_cycle;
                self.pending.pop();
                continue;
            }
            if depth == self.trail.longest() {
                monitor.store()?;
                self.trail.lengthen(state, &mut monitor.memory)?;
            }
            if gauge.is_goal(state) {
                self.trail.push::<false>(state.clone());
                return Ok(true);
            }
            monitor.grant_at(|| bound.magnitude())?;
            let Some(lowest) = self.lowest.filter(|&lowest| next.h >= lowest) else {
                // The path to a state nearer the goal than any before is marked.
                self.lowest = Some(next.h);
                self.expand::<CYCLES, S>(space, gauge, bound, monitor)?;
                self.trail.mark();
                continue;
            };
            let Self { trail, pending, beyond, .. } = self;
            let run = (bound, lowest, usize::MAX);
            if !dive::<CYCLES, S, M>(space, gauge, trail, pending, run, beyond, monitor)? {
                self.expand::<CYCLES, S>(space, gauge, bound, monitor)?;
            }
        }
        Ok(false)
    }

    /// Moves the next state to the trail, and puts those of its successors that are within `bound`
    /// in its place.
    #[inline(never)]
    fn expand<const CYCLES: bool, S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        gauge: &impl Gauge<S, Measure = M>,
        bound: M,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let Some(next) = self.pending.pop() else { return Ok(()) };
        self.trail.push::<CYCLES>(next.state.clone());
        let Self { trail, pending, beyond, .. } = self;
        let parent = trail.state(next.depth.saturating_sub(1) as usize);
        let mut follow = |action, state: T, cost| {
            let (price, h) =
                (gauge.price(cost), gauge.update(&next.state, next.h, &action, &state));
            match sums(next.g, price, h) {
                Some((g, f)) if f <= bound => {
                    monitor.memory.push(pending, Pending { state, g, h, depth: next.depth + 1 })?
                }
                Some((_, f)) => beyond.next_bound = least(beyond.next_bound, f),
                None => beyond.refuse((state, price, h), next.g, |state| {
                    trail.states().any(|earlier| earlier == state)
                })?,
            }
            Ok::<_, Interrupt>(())
        };
        let (mut followed, mut generated) = (Ok(()), 0);
        for_each_successor(space, &next.state, |action, state, cost| {
            generated += 1;
            if followed.is_ok() && state != *parent {
                followed = follow(action, state, cost);
            }
        })?;
        monitor.expanded += 1;
        monitor.generated += generated;
        followed
    }
}

impl<T, M> Reusable for Deepening<T, M> {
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
