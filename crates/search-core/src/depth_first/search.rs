//! The depth-first loop of both deepening engines.
//!
//! It keeps its own stack, so no path is too deep and no space is entered twice at once.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::hint::cold_path;

use crate::depth_first::bound::{Beyond, Fate, Parent, Pending, Rules};
use crate::depth_first::path::CurrentPath;
use crate::memory::account::extend_path;
use crate::memory::pool::{Exchange, Reusable};
use crate::search::engine::Run;
use crate::search::monitor::Monitor;
use crate::tuning::MANY_SIBLINGS;
use crate::vocabulary::HASHER;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::heuristic::estimate_of;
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
    /// The most moves that any state has had.
    most_moves: usize,
}

impl<T: Clone + Eq + Hash + Debug, M: Cost> Deepening<T, M> {
    /// Follows every path within the bound, depth first, and gives the first that ends at a goal.
    ///
    /// With `CYCLES` a path never returns to one of its own states; without, only the move back
    /// to the parent is left out.
    pub fn descend<const CYCLES: bool, S: StateSpace<State = T, Cost = M>>(
        &mut self,
        space: &S,
        heuristic: &impl Heuristic<S>,
        is_goal: impl Fn(&T) -> bool,
        monitor: &mut Monitor,
    ) -> Result<Option<Vec<T>>, Interrupt> {
        let Some(bound) = self.bound else { return Ok(None) };
        let rules = Rules { space, heuristic, bound };
        while let Some(Pending { state, depth, .. }) = self.pending.last() {
            self.path.truncate(*depth as usize);
            let has_room = (*depth as usize) < self.path.longest();
            let is_followed = has_room || self.lengthen::<CYCLES>(state.clone(), monitor)?;
            let Some(node) = self.pending.pop().filter(|_| is_followed) else { continue };
            let Some(slot) = self.path.vacancy::<CYCLES>(&node.state) else { continue };
            if is_goal(&node.state) {
                self.path.push::<CYCLES>(node.state, slot);
                return Ok(Some(self.path.to_vec()?));
            }
            if let Err(interrupt) = monitor.grant_at(|| bound.magnitude()) {
                self.pending.push(node);
                return Err(interrupt);
            }
            self.expand::<CYCLES, S>(&rules, node, slot, monitor)?;
            self.expand_in_place::<CYCLES, S>(&rules, &is_goal, monitor);
        }
        Ok(None)
    }

    /// Puts a node on the path, and those of its successors that are within the bound on the stack.
    fn expand<const CYCLES: bool, S: StateSpace<State = T, Cost = M>>(
        &mut self,
        rules: &Rules<'_, S, impl Heuristic<S>>,
        Pending { state, g, h, depth, history }: Pending<T, M>,
        slot: u32,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let Self { path, pending, beyond, lowest, .. } = self;
        path.push::<CYCLES>(state, slot);
        if lowest.is_none_or(|lowest| h < lowest) {
            *lowest = Some(h);
            path.mark();
        }
        let (parent, first) = (Parent::on(path, depth, (g, h, history)), pending.len());
        let (mut crowded, mut generated) = (first + MANY_SIBLINGS, 0);
        let result = expand(rules.space, parent.state, &mut generated, |action, next, cost| {
            match rules.judge(&parent, action, next, cost) {
                Fate::Pruned => {}
                Fate::Within(node) => monitor.memory.push(pending, node)?,
                Fate::Beyond(f) => beyond.next_bound = least(beyond.next_bound, f),
                Fate::NoSum(next, h) => {
                    beyond.refuse((next, cost, h), g, |next| {
                        path.states().any(|earlier| earlier == next)
                    })?;
                }
            }
            if pending.len() == crowded {
                crowded = drop_repeats(pending, first)?;
            }
            Ok(())
        });
        monitor.count_expansion(generated);
        self.most_moves = self.most_moves.max(usize::try_from(generated).unwrap_or(usize::MAX));
        result
    }

    /// Does as `descend` for as long as nothing must grow and no limit is due. A call, even one that
    /// is never made, would cost this loop its registers. So it leaves all that is rare to
    /// `descend`, which may then ask for one state's moves again.
    #[inline(never)]
    fn expand_in_place<const CYCLES: bool, S: StateSpace<State = T, Cost = M>>(
        &mut self,
        rules: &Rules<'_, S, impl Heuristic<S>>,
        is_goal: &impl Fn(&T) -> bool,
        monitor: &mut Monitor,
    ) {
        let (Some(mut next_bound), Some(lowest)) = (self.beyond.next_bound, self.lowest) else {
            return;
        };
        let (path, most_moves) = (&mut self.path, self.most_moves);
        if most_moves >= MANY_SIBLINGS
            || monitor.memory.reserve(&mut self.pending, most_moves).is_err()
        {
            return;
        }
        let mut pending = std::mem::take(&mut self.pending);
        let (most, mut expanded, mut generated) = (monitor.granted(), 0, 0);
        while expanded < most
            && pending.capacity() - pending.len() >= most_moves
            && let Some(next) = pending.last()
            && path.is_ready_for(next.depth as usize)
            && next.h >= lowest
            && !is_goal(&next.state)
            && let Some(Pending { state, g, h, depth, history }) = pending.pop()
        {
            path.back_up(depth as usize);
            let Some(slot) = path.vacancy::<CYCLES>(&state) else { continue };
            path.push::<CYCLES>(state, slot);
            let (parent, first) = (Parent::on(path, depth, (g, h, history)), pending.len());
            let (mut moves, mut is_rare) = (0, false);
            let result = expand(
                rules.space,
                parent.state,
                &mut moves,
                #[inline(always)]
                |action, next, cost| {
                    match rules.judge(&parent, action, next, cost) {
                        Fate::Within(node) if pending.len() < pending.capacity() => {
                            pending.push(node)
                        }
                        Fate::Beyond(f) if f < next_bound => {
                            cold_path();
                            next_bound = f;
                        }
                        Fate::Beyond(_) | Fate::Pruned => {}
                        Fate::Within(_) | Fate::NoSum(..) => {
                            cold_path();
                            is_rare = true;
                        }
                    }
                    Ok(())
                },
            );
            if is_rare || result.is_err() || moves >= MANY_SIBLINGS as u64 {
                pending.truncate(first);
                pending.push(Pending { state: parent.state.clone(), g, h, depth, history });
                break;
            }
            (expanded, generated) = (expanded + 1, generated + moves);
        }
        (self.pending, self.beyond.next_bound) = (pending, Some(next_bound));
        monitor.expanded += expanded;
        monitor.generated += generated;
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
        Self { path, pending, bound: None, beyond, lowest: None, most_moves: 0 }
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
