//! The depth-first loop of both deepening engines.
//!
//! It keeps its own stack, so no path is too deep and no space is entered twice at once.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use crate::depth_first::bound::{Beyond, Pending, sums};
use crate::depth_first::path::CurrentPath;
use crate::memory::account::extend_path;
use crate::memory::pool::{Exchange, Reusable};
use crate::search::engine::Run;
use crate::search::monitor::Monitor;
use crate::tuning::MANY_SIBLINGS;
use crate::vocabulary::HASHER;
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::heuristic::{after_move, estimate_of};
use crate::vocabulary::space::{Heuristic, StateSpace};
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::{expand, representative};

pub struct Deepening<T, M> {
    pub path: CurrentPath<T>,
    pub pending: Vec<Pending<T, M>>,
    /// `None` until the first iteration.
    pub bound: Option<M>,
    pub beyond: Beyond<M>,
    /// The estimate at the end of the marked path.
    pub lowest: Option<M>,
}

impl<T: Clone + Eq + Hash + Debug, M: Cost> Deepening<T, M> {
    /// Follows every path within the bound, depth first, and gives the first that ends at a goal.
    ///
    /// With `CYCLES` a path never returns to one of its own states; without, only the move back
    /// to the parent is left out.
    #[inline(never)]
    pub fn descend<const CYCLES: bool, S: StateSpace<State = T, Cost = M>>(
        &mut self,
        space: &S,
        heuristic: &impl Heuristic<S>,
        is_goal: impl Fn(&T) -> bool,
        monitor: &mut Monitor,
    ) -> Result<Option<Vec<T>>, Interrupt> {
        let Some(bound) = self.bound else { return Ok(None) };
        while let Some(Pending { state, g, h, depth, history }) = self.pending.pop() {
            let depth = depth as usize;
            self.path.truncate(depth);
            if depth == self.path.longest() && !self.lengthen::<CYCLES>(state.clone(), monitor)? {
                continue;
            }
            let Some(slot) = self.path.vacancy::<CYCLES>(&state) else { continue };
            if is_goal(&state) {
                self.path.push::<CYCLES>(state, slot);
                return Ok(Some(self.path.to_vec()?));
            }
            if let Err(interrupt) = monitor.grant_at(|| bound.magnitude()) {
                self.pending.push(Pending { state, g, h, depth: depth as u32, history });
                return Err(interrupt);
            }
            self.path.push::<CYCLES>(state, slot);
            if self.lowest.is_none_or(|lowest| h < lowest) {
                self.lowest = Some(h);
                self.path.mark();
            }

            let Self { path, pending, beyond, .. } = self;
            let (state, before) = (path.state(depth), path.state(depth.saturating_sub(1)));
            let first = pending.len();
            let (mut crowded, mut generated) = (first + MANY_SIBLINGS, 0);
            // What happens to a successor: unless it is pruned, it waits its turn or sets the next bound.
            let result = expand(
                space,
                state,
                &mut generated,
                #[inline(always)]
                |action, next, cost| {
                    let history =
                        space.history_after(history, &action).filter(|_| *next != *before);
                    let Some(history) = history else { return Ok(()) };
                    let so_far = g.checked_add(cost).map(|g| (g, bound));
                    let context =
                        EstimateContext { bound: so_far, ..after_move::<S>(state, h, &action) };
                    let Some(estimate) = heuristic.estimate_with(&next, context) else {
                        return Ok(());
                    };
                    match sums(g, cost, estimate) {
                        Some((g, f)) if f <= bound => {
                            let (state, depth) = (next.into_owned(), depth as u32 + 1);
                            monitor
                                .memory
                                .push(pending, Pending { state, g, h: estimate, depth, history })?;
                            if pending.len() == crowded {
                                crowded = drop_repeats(pending, first)?;
                            }
                        }
                        Some((_, f)) if beyond.next_bound.is_some_and(|next| next <= f) => {}
                        Some((_, f)) => {
                            std::hint::cold_path();
                            beyond.next_bound = Some(f);
                        }
                        None => beyond.refuse((next.into_owned(), cost, estimate), g, |next| {
                            path.states().any(|earlier| earlier == next)
                        })?,
                    }
                    Ok(())
                },
            );
            monitor.count_expansion(generated);
            result?;
        }
        Ok(None)
    }

    /// Makes room for a path longer than any before. False if `state` is not to be followed.
    #[cold]
    fn lengthen<const CYCLES: bool>(
        &mut self,
        state: T,
        monitor: &mut Monitor,
    ) -> Result<bool, Interrupt> {
        let depth = self.path.longest();
        if depth > 0 && self.path.vacancy::<CYCLES>(&state).is_none() {
            return Ok(false);
        } else if depth > monitor.limits.depth {
            self.beyond.is_too_deep = true;
            return Ok(false);
        }
        monitor.store()?;
        self.path.lengthen(&state, &mut monitor.memory)?;
        Ok(true)
    }

    /// Sets the bound of the next iteration and gives it; `None` if the last one saw every path.
    pub fn raise_bound(&mut self, has_cost_limit: bool) -> Result<Option<M>, Interrupt> {
        let next = match std::mem::take(&mut self.beyond) {
            _ if self.bound.is_none() => Some(M::ZERO),
            // A path too deep may be the cheapest, so none that costs more can be proved.
            Beyond { is_too_deep: true, .. } => return Err(StopReason::Depth.into()),
            Beyond { next_bound: None, overflow: Some(fault), .. } => {
                return Err(if has_cost_limit { StopReason::Cost.into() } else { fault.into() });
            }
            Beyond { next_bound, .. } => next_bound,
        };
        self.bound = next.or(self.bound);
        Ok(next)
    }

    /// Begins an iteration.
    pub fn restart<S: StateSpace<State = T, Cost = M>>(
        &mut self,
        bound: M,
        starts: &[T],
        (space, heuristic): (&S, &impl Heuristic<S>),
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        for start in starts.iter().rev() {
            let state = representative(space, Cow::Borrowed(start));
            let Some(h) = estimate_of(heuristic, &state) else { continue };
            match self.beyond.total(&state, M::ZERO, h)? {
                Some(f) if f <= bound => {
                    let start =
                        Pending { state: state.into_owned(), g: M::ZERO, h, depth: 0, history: 0 };
                    monitor.memory.push(&mut self.pending, start)?;
                }
                Some(f) => self.beyond.next_bound = least(self.beyond.next_bound, f),
                None => {}
            }
        }
        Ok(())
    }

    /// The way to the lowest estimate. If the search was stopped and no estimate has beaten the
    /// start's, the present path says more.
    pub fn closest(&self, is_exhausted: bool) -> Option<Vec<T>> {
        if is_exhausted || self.path.marked().nth(1).is_some() {
            extend_path::<_, StopReason>(Vec::new(), self.path.marked().cloned().map(Ok)).ok()
        } else {
            self.path.to_vec().ok()
        }
    }
}

/// Keeps only the cheapest of the successors, from `first` on, that have one state and one history.
/// Gives the length at which to do so again.
#[cold]
fn drop_repeats<T: Eq + Hash, M: Cost>(
    pending: &mut Vec<Pending<T, M>>,
    first: usize,
) -> Result<usize, StopReason> {
    let (siblings, mut cheapest, mut kept) =
        (&pending[first..], HashMap::with_hasher(HASHER), Vec::new());
    cheapest
        .try_reserve(siblings.len())
        .and(kept.try_reserve(siblings.len()))
        .map_err(|_| StopReason::OutOfMemory)?;
    for (at, sibling) in siblings.iter().enumerate() {
        let best = cheapest.entry((&sibling.state, sibling.history)).or_insert(at);
        if sibling.g <= siblings[*best].g {
            *best = at;
        }
    }
    kept.extend(cheapest.into_values());
    kept.sort_unstable();
    kept.iter().enumerate().for_each(|(to, &from)| pending.swap(first + to, first + from));
    pending.truncate(first + kept.len());
    Ok(pending.len() + kept.len().max(MANY_SIBLINGS))
}

impl<T, M> Default for Deepening<T, M> {
    fn default() -> Self {
        let (path, pending, beyond) = Default::default();
        Self { path, pending, bound: None, beyond, lowest: None }
    }
}

impl<T, M> Reusable for Deepening<T, M> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.path.buffers(exchange);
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
}
