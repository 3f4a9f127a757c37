//! The loop of all depth-first engines.
//!
//! It keeps its own stack, so no path is too deep and no space is entered twice at once.

use std::borrow::Cow;
use std::hint::cold_path;
use std::mem::{needs_drop, take};

use crate::depth_first::path::CurrentPath;
use crate::depth_first::rules::{Beyond, Bound, Fate, Pending, Rules};
use crate::depth_first::siblings::{best_last, drop_repeats};
use crate::depth_first::transpositions::Transpositions;
use crate::memory::account::{Host, Memory, extend_path};
use crate::memory::defaults::impl_default;
use crate::memory::owned::Owned;
use crate::memory::pool::{Exchange, Reusable};
use crate::search::engine::Run;
use crate::search::monitor::Monitor;
use crate::tuning::MANY_SIBLINGS;
use crate::vocabulary::State;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::heuristic::estimate_of;
use crate::vocabulary::options::AnyOptions;
use crate::vocabulary::space::{Heuristic, StateSpace};
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::{expand, representative};

pub struct DepthFirst<T, M> {
    pub path: CurrentPath<T, M>,
    pub stack: Stack<T, M>,
    pub bound: Bound<M>,
    pub table: Transpositions<T, M>,
    /// How many starts are not yet on the stack.
    pub starts_left: usize,
    /// The estimate at the end of the marked path.
    pub lowest: Option<M>,
    /// The most moves that any state has had.
    most_moves: usize,
}

/// The nodes that wait, and what was left out.
pub struct Stack<T, M> {
    pub pending: Vec<Pending<T, M>>,
    pub beyond: Beyond<M>,
    /// What the states own when the stack is at its highest so far.
    owned: Owned,
    highest: usize,
}

impl<T: State, M: Cost> Stack<T, M> {
    #[inline]
    pub fn push(&mut self, node: Pending<T, M>, memory: &mut Memory) -> Result<(), StopReason> {
        if needs_drop::<T>() && self.pending.len() == self.highest {
            self.highest += 1;
            self.owned.add(&node.state, memory)?;
        }
        memory.push(&mut self.pending, node)
    }
}

type Node<S> = Pending<<S as StateSpace>::State, <S as StateSpace>::Cost>;
type Search<S> = DepthFirst<<S as StateSpace>::State, <S as StateSpace>::Cost>;

impl<S, E, F, O, const CYCLES: bool, const IMPROVES: bool> Rules<'_, S, E, F, O, CYCLES, IMPROVES>
where
    S: StateSpace,
    E: Heuristic<S>,
    F: Fn(&S::State) -> bool,
    O: AnyOptions<S::State, S::Cost>,
{
    /// Follows every path within the bound, depth first, until one ends at a goal. That is then the
    /// search's path, and its node is given. It deals with one node, and leaves the ordinary ones
    /// that follow to the kernel.
    pub fn descend(
        &self,
        search: &mut Search<S>,
        monitor: &mut Monitor,
    ) -> Result<Option<Node<S>>, Interrupt> {
        while let Some(node) = search.stack.pending.last() {
            let (depth, is_outdated) =
                (node.depth as usize, Self::is_outdated(&search.bound, node));
            search.table.prepare(monitor)?;
            search.path.truncate(depth);
            let is_followed =
                !is_outdated && (depth < search.path.longest() || Self::lengthen(search, monitor)?);
            let Some(node) = search.stack.pending.pop().filter(|_| is_followed) else { continue };
            let slot = match search.path.vacancy::<CYCLES>(&node.state) {
                Ok(slot) => slot,
                Err(g) if O::MAXIMIZES && node.g > g => {
                    return Err(Error::gaining_cycle(&node.state).into());
                }
                Err(g) => {
                    search.table.has_free_cycles |= node.g == g;
                    continue;
                }
            };
            if self.is_arrival(&search.bound, &node) {
                search.path.push::<CYCLES>(node.state.clone(), node.g, slot);
                return Ok(Some(node));
            }
            let f = O::OBJECTIVE.total(node.g, node.h);
            if let Err(interrupt) =
                monitor.grant_at(|| if IMPROVES { f } else { search.bound.value }?.magnitude())
            {
                search.stack.pending.push(node);
                return Err(interrupt);
            }
            self.expand_carefully(search, node, slot, monitor).inspect_err(|_| {
                search.stack.beyond.unfinished =
                    O::OBJECTIVE.best([search.stack.beyond.unfinished, f]);
            })?;
            if !needs_drop::<S::State>() && search.table.capacity == 0 {
                self.kernel(search, monitor);
            }
        }
        Ok(None)
    }

    fn expand_carefully(
        &self,
        search: &mut Search<S>,
        node: Pending<S::State, S::Cost>,
        slot: u32,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let DepthFirst { path, stack, bound, lowest, table, .. } = search;
        if table.capacity > 0 && !table.admit(self.options, &node, path, monitor)? {
            return Ok(());
        }
        let (Pending { state, g, h, depth, history }, first) = (node, stack.pending.len());
        path.push::<CYCLES>(state, g, slot);
        if lowest.is_none_or(|lowest| h < lowest) {
            *lowest = Some(h);
            path.mark();
        }
        let mut crowded = first + MANY_SIBLINGS;
        let parent = Pending { state: path.state(depth as usize), g, h, depth, history };
        let before = path.state(depth.saturating_sub(1) as usize);
        let (generated, skipped, result) = self.expand(&parent, before, bound, |fate, cost| {
            match fate {
                Fate::Pruned => {}
                Fate::Within(node) => stack.push(node, &mut monitor.memory)?,
                Fate::Beyond(f) => stack.beyond.next_bound = least(stack.beyond.next_bound, f),
                // A return to the path leads nowhere new, whatever it costs.
                Fate::NoSum(next, _)
                    if !O::MAXIMIZES && path.states().any(|earlier| *earlier == next) => {}
                Fate::NoSum(next, h) => stack.beyond.refuse(O::OBJECTIVE, &next, g, cost, h)?,
            }
            if stack.pending.len() == crowded {
                crowded = drop_repeats(&mut stack.pending, first, O::OBJECTIVE)?;
            }
            Ok(())
        });
        if IMPROVES {
            best_last(&mut stack.pending[first..], O::OBJECTIVE);
        }
        monitor.count_expansion(generated);
        monitor.evaluated += generated - skipped;
        search.most_moves = search.most_moves.max(usize::try_from(generated).unwrap_or(usize::MAX));
        result
    }

    /// Hands `take` the fate and the cost of each move from `parent`, which came from `before`. Gives
    /// the number of moves, and of those that it did not evaluate.
    #[inline(always)]
    fn expand(
        &self,
        parent: &Pending<&S::State, S::Cost>,
        before: &S::State,
        bound: &Bound<S::Cost>,
        mut take: impl FnMut(Fate<S::State, S::Cost>, S::Cost) -> Result<(), Interrupt>,
    ) -> (u64, u64, Result<(), Interrupt>) {
        let (mut generated, mut skipped) = (0, 0);
        let result = expand(
            self.space,
            parent.state,
            &mut generated,
            #[inline(always)]
            |action, next, cost| {
                let Some(history) = self.history(parent, before, &action, &next) else {
                    skipped += 1;
                    return Ok(());
                };
                take(self.judge(bound, parent, history, action, next, cost), cost)
            },
        );
        (generated, skipped, result)
    }

    /// Does as `descend` for as long as nothing must grow and no limit is due. A call, even one that
    /// is never made, would cost this loop its registers. So it leaves all that is rare to
    /// `descend`, which may then ask for one state's moves again.
    #[inline(never)]
    fn kernel(&self, search: &mut Search<S>, monitor: &mut Monitor) {
        let (Some(lowest), next_bound) = (search.lowest, search.stack.beyond.next_bound) else {
            return;
        };
        if search.most_moves >= MANY_SIBLINGS || !IMPROVES && next_bound.is_none() {
            return;
        }
        let value =
            if IMPROVES { search.bound.value } else { search.bound.value.or(Some(S::Cost::ZERO)) };
        let bound = Bound { value, ..search.bound };
        // Locals stay in registers, and fields do not.
        let (mut path, mut pending) = (take(&mut search.path), take(&mut search.stack.pending));
        let (mut turns, mut generated, mut skipped) = (monitor.granted(), 0, 0);
        while let Some(node) = pending.pop_if(|next| {
            turns > 0
                && path.is_ready_for(next.depth as usize)
                && next.h >= lowest
                && !self.is_arrival(&bound, next)
        }) {
            if Self::is_outdated(&bound, &node) {
                continue;
            }
            let (Pending { state, g, h, depth, history }, first) = (node, pending.len());
            path.back_up(depth as usize);
            let slot = match path.vacancy::<CYCLES>(&state) {
                Ok(slot) => slot,
                Err(earlier) if O::MAXIMIZES && g > earlier => {
                    pending.push(Pending { state, g, h, depth, history });
                    break;
                }
                Err(_) => continue,
            };
            let (parent, mut is_rare) = (Pending { state: &state, g, h, depth, history }, false);
            let (moves, unrated, result) = self.expand(
                &parent,
                path.state(depth as usize - 1),
                &bound,
                #[inline(always)]
                |fate, _| {
                    match fate {
                        Fate::Within(node) if pending.len() < pending.capacity() => {
                            pending.push(node)
                        }
                        Fate::Beyond(f) if next_bound.is_some_and(|least| f >= least) => {}
                        Fate::Pruned => {}
                        _ => {
                            cold_path();
                            is_rare = true;
                        }
                    }
                    Ok(())
                },
            );
            if is_rare || result.is_err() || moves >= MANY_SIBLINGS as u64 {
                pending.truncate(first);
                pending.push(Pending { state, g, h, depth, history });
                break;
            }
            // It joins the path last, so that no move waits for the hash.
            path.push::<CYCLES>(state, g, slot);
            if IMPROVES {
                best_last(&mut pending[first..], O::OBJECTIVE);
            }
            (turns, generated, skipped) = (turns - 1, generated + moves, skipped + unrated);
        }
        (search.path, search.stack.pending) = (path, pending);
        monitor.expanded += monitor.granted() - turns;
        monitor.generated += generated;
        monitor.evaluated += generated - skipped;
    }

    /// Makes room for the next node, which is deeper than any before. False if it is not to be followed.
    #[cold]
    fn lengthen(search: &mut Search<S>, monitor: &mut Monitor) -> Result<bool, Interrupt> {
        let (DepthFirst { path, stack: Stack { pending, beyond, .. }, .. }, limit) =
            (search, monitor.limits.depth);
        let Some(node) = pending.last() else { return Ok(false) };
        if node.depth > 0 && path.vacancy::<CYCLES>(&node.state).is_err() {
            // It needs no room: the caller finds the cycle too.
            return Ok(true);
        } else if node.depth as usize > limit {
            beyond.unfinished =
                O::OBJECTIVE.best([beyond.unfinished, O::OBJECTIVE.total(node.g, node.h)]);
            return Ok(false);
        }
        monitor.store()?;
        path.lengthen(&node.state, &mut monitor.memory)?;
        Ok(true)
    }

    /// Puts the starts that are left on the stack, the first on top.
    pub fn push_starts(
        &self,
        search: &mut Search<S>,
        starts: &[S::State],
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        while let Some(start) = starts[..search.starts_left].last() {
            let (state, stack, zero) = (
                representative(self.space, Cow::Borrowed(start)),
                &mut search.stack,
                S::Cost::ZERO,
            );
            let node = estimate_of(self.heuristic, &state).map(|h| Pending {
                state,
                g: zero,
                h,
                depth: 0,
                history: 0,
            });
            match node.map_or(Fate::Pruned, |node| self.place(&search.bound, node)) {
                Fate::Pruned => {}
                Fate::Within(node) => stack.push(node, &mut monitor.memory)?,
                Fate::Beyond(f) => stack.beyond.next_bound = least(stack.beyond.next_bound, f),
                Fate::NoSum(state, h) => {
                    stack.beyond.refuse(O::OBJECTIVE, &state, zero, zero, h)?
                }
            }
            search.starts_left -= 1;
            monitor.evaluated += 1;
            monitor.handle(1)?;
        }
        Ok(())
    }
}

impl<T: State, M: Cost> DepthFirst<T, M> {
    /// Begins the next iteration and gives its bound; `None` if the last one saw every path.
    pub fn raise_bound(
        &mut self,
        starts: usize,
        has_cost_limit: bool,
    ) -> Result<Option<M>, Interrupt> {
        let next = match std::mem::take(&mut self.stack.beyond) {
            _ if self.bound.value.is_none() => Some(M::ZERO),
            // A path too deep may be the cheapest, so none that costs more can be proved.
            Beyond { unfinished: Some(_), .. } => return Err(StopReason::Depth.into()),
            Beyond { next_bound: None, overflow: Some(fault), .. } => {
                return Err(if has_cost_limit { StopReason::Cost.into() } else { fault.into() });
            }
            Beyond { next_bound, .. } => next_bound,
        };
        (self.bound.value, self.starts_left) = (next.or(self.bound.value), starts);
        self.table.iteration = self.table.iteration.wrapping_add(1);
        Ok(next)
    }

    pub fn marked(&self) -> Result<Vec<T>, StopReason> {
        extend_path(Vec::new(), self.path.marked().cloned().map(Ok))
    }

    /// The way to the lowest estimate. If the search was stopped and no estimate has beaten the
    /// start's, the present path says more.
    pub fn closest(&self, is_exhausted: bool) -> Option<Vec<T>> {
        if is_exhausted || self.path.marked().nth(1).is_some() {
            self.marked().ok()
        } else {
            self.path.to_vec().ok()
        }
    }
}

impl_default!([T, M] DepthFirst<T, M> { path stack bound table starts_left lowest most_moves });
impl_default!([T, M] Stack<T, M> { pending beyond owned highest });

impl<T, M> Reusable for DepthFirst<T, M> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.path.buffers(exchange);
        self.table.buffers(exchange);
        exchange.vec(&mut self.stack.pending);
    }
}

impl<T, M> Run<T> for DepthFirst<T, M> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self.stack.pending.iter().map(|pending| &pending.state)
    }
}
