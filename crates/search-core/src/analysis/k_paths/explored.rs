//! The graph that an A* search has explored, and the distances to the goals within it.

use std::cell::Cell;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Range;

use crate::best_first::evaluator::Weighted;
use crate::best_first::relax::{Expander, Move};
use crate::best_first::search::BestFirst;
use crate::memory::account::Host;
use crate::open_list::entry::Entry;
use crate::open_list::list::OpenList;
use crate::registry::node::{Id, NO_PARENT};
use crate::search::monitor::Monitor;
use crate::tuning::EXPLORED_GROWTH;
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::Goal;
use crate::vocabulary::space::{Heuristic, StateSpace};
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::expand;

/// A node that is no state, with a free move to each start.
pub const SOURCE: Id = NO_PARENT;

#[derive(Clone, Copy)]
pub struct Edge<C> {
    pub to: Id,
    pub cost: C,
    /// If parallel moves count apart: how many between the same states come before it, by cost.
    pub nth: u32,
}

pub struct Explored<T, C> {
    pub counts_moves_apart: bool,
    pub search: BestFirst<T, C>,
    /// Those of [`SOURCE`] come first.
    moves: Vec<Edge<C>>,
    starts: usize,
    /// Where each node's moves lie. Only expanded nodes have any, and goals are not expanded.
    ranges: Vec<Range<usize>>,
    goals: Vec<Id>,
    /// Each node's least cost to a goal by the recorded moves.
    distances: Vec<Option<C>>,
    /// No path that is missing from the graph costs less. `None` if none is missing.
    bound: Option<C>,
    /// A node on a path whose cost overflows.
    overflowed: Cell<Option<Id>>,
    expansions: usize,
}

impl<T: Clone + Eq + Hash + Debug, C: Cost> Explored<T, C> {
    pub fn new(search: BestFirst<T, C>) -> Self {
        let (moves, ranges, goals, distances, overflowed) = Default::default();
        let bound = Some(C::ZERO);
        Self {
            counts_moves_apart: false,
            search,
            moves,
            starts: 0,
            ranges,
            goals,
            distances,
            bound,
            overflowed,
            expansions: 0,
        }
    }

    #[inline]
    pub fn moves(&self, id: Id) -> &[Edge<C>] {
        let range =
            if id == SOURCE { Some(0..self.starts) } else { self.ranges.get(id as usize).cloned() };
        range.map_or(&[], |range| &self.moves[range])
    }

    #[inline]
    pub fn distance(&self, id: Id) -> Option<C> {
        self.distances[id as usize]
    }

    pub fn has_goal(&self) -> bool {
        !self.goals.is_empty()
    }

    /// Whether a node that has a distance is a goal.
    #[inline]
    pub fn is_goal(&self, id: Id) -> bool {
        self.moves(id).is_empty()
    }

    /// Whether no path outside the graph costs less than `cost`.
    #[inline]
    pub fn covers(&self, cost: C) -> bool {
        self.bound.is_none_or(|bound| cost <= bound)
    }

    /// The sum of two costs on a path through `id`. If it overflows, the path comes after all others.
    #[inline]
    pub fn add(&self, a: C, b: C, id: Id) -> Result<Option<C>, Interrupt> {
        let sum = a.checked_add(b);
        if sum.is_none() {
            if !a.overflows_upward(b) {
                return Err(Error::overflow(self.search.registry.state(id)).into());
            }
            self.overflowed.set(Some(id));
        }
        Ok(sum)
    }

    /// Fails if a path may have been left out because its cost overflows.
    pub fn check_overflow(&self, max_cost: Option<C>) -> Result<(), Interrupt> {
        let inside = self.overflowed.get().map(|id| self.search.registry.state(id));
        match inside.or(self.search.overflowed.first()) {
            None => Ok(()),
            Some(_) if max_cost.is_some() => Err(StopReason::Cost.into()),
            Some(state) => Err(Error::overflow(state).into()),
        }
    }

    /// Goes on with the search: to the first goal, and after that by a share of the work so far.
    /// Gives whether there is more to explore. After an interrupt the graph and its bound still hold.
    pub fn grow<S, E: Heuristic<S>, G: Goal<T>, H>(
        &mut self,
        expander: &Expander<'_, S, Weighted<E>, G, H>,
        monitor: &mut Monitor,
    ) -> Result<bool, Interrupt>
    where
        S: StateSpace<State = T, Cost = C>,
    {
        if !self.search.is_seeded {
            expander.seed(&mut self.search, monitor)?;
            for start in 0..self.search.registry.len() as Id {
                monitor.memory.push(&mut self.moves, Edge { to: start, cost: C::ZERO, nth: 0 })?;
            }
            self.starts = self.moves.len();
        }
        let (space, index) = (expander.space, expander.space.state_index());
        let enough = self.expansions + self.expansions / EXPLORED_GROWTH + 1;
        let is_first = !self.has_goal();
        while let Some(best) = self.search.peek(monitor)? {
            // An inconsistent heuristic lets f fall, but a bound that held once still does.
            let least_f = least(self.search.pruning.dropped, best.priority);
            self.bound = if least_f > self.bound { least_f } else { self.bound };
            if !is_first && self.expansions >= enough {
                return Ok(true);
            }
            let parent = self.search.close(best);
            let state = self.search.registry.state(parent.id).clone();
            if expander.problem.is_goal(&state) {
                monitor.memory.push(&mut self.goals, parent.id)?;
                if is_first {
                    return Ok(true);
                }
                continue;
            }
            monitor.grant_at(|| best.priority.magnitude())?;
            let Self { search, moves, .. } = self;
            search.registry.prepare(index.as_ref(), monitor)?;
            let ranking = search.registry.ranking(index.as_ref())?;
            let (first, mut generated) = (moves.len(), 0);
            let result = expand(space, &state, &mut generated, |action, next, cost| {
                let known = search.registry.find(index.as_ref(), &next)?;
                let fresh = search.registry.len() as Id;
                expander.relax(
                    search,
                    ranking,
                    Move { parent, from: Some(&state), action: Some(&action), state: next, cost },
                    monitor,
                )?;
                let is_stored = search.registry.len() as Id > fresh;
                if let Some(id) = known.or(is_stored.then_some(fresh)) {
                    monitor.memory.push(moves, Edge { to: id, cost, nth: 0 })?;
                }
                Ok(())
            });
            search.count_expansion(parent, generated, monitor);
            result?;
            self.record(parent.id, first, monitor)?;
        }
        self.bound =
            self.search.pruning.dropped.map(|f| self.bound.filter(|&bound| bound > f).unwrap_or(f));
        self.search.pruning.hidden.map_or(Ok(false), |reason| Err(reason.into()))
    }

    /// Notes that the moves from `first` on are those of `id`.
    fn record(&mut self, id: Id, first: usize, monitor: &mut Monitor) -> Result<(), StopReason> {
        if self.counts_moves_apart {
            let moves = &mut self.moves[first..];
            moves.sort_unstable_by_key(|edge| edge.to);
            for parallel in moves.chunk_by_mut(|a, b| a.to == b.to) {
                sort_by_cost(parallel, |edge| edge.cost);
                parallel.iter_mut().zip(0..).for_each(|(edge, nth)| edge.nth = nth);
            }
        }
        let missing = (id as usize + 1).saturating_sub(self.ranges.len());
        monitor.memory.reserve(&mut self.ranges, missing)?;
        self.ranges.resize(self.ranges.len() + missing, 0..0);
        self.ranges[id as usize] = first..self.moves.len();
        self.expansions += 1;
        Ok(())
    }

    /// Finds the distances, by Dijkstra's algorithm backward from the goals.
    pub fn measure(
        &mut self,
        open: &mut OpenList<C, C>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let count = self.search.registry.len();
        monitor.memory.free(std::mem::take(&mut self.distances));
        self.distances = monitor.memory.filled(count, None)?;
        self.overflowed.set(None);

        // A counting sort puts the moves into `id` at `firsts[id]..firsts[id + 1]`.
        let mut firsts = monitor.memory.filled(count + 1, 0_usize)?;
        for from in 0..count as Id {
            monitor.handle(1)?;
            self.moves(from).iter().for_each(|edge| firsts[edge.to as usize] += 1);
        }
        (0..count).for_each(|id| firsts[id + 1] += firsts[id]);
        let mut incoming = monitor.memory.filled(firsts[count], (0, C::ZERO))?;
        for from in 0..count as Id {
            monitor.handle(1)?;
            for &Edge { to, cost, .. } in self.moves(from) {
                firsts[to as usize] -= 1;
                incoming[firsts[to as usize]] = (from, cost);
            }
        }

        open.clear(&mut monitor.memory);
        for &goal in &self.goals {
            self.distances[goal as usize] = Some(C::ZERO);
            open.push(Entry { id: goal, ..Entry::BLANK }, monitor)?;
        }
        while let Some(best) = open.peek(|_| true, monitor)? {
            open.pop();
            monitor.handle(1)?;
            if self.distance(best.id) < Some(best.priority) {
                continue;
            }
            for &(from, cost) in &incoming[firsts[best.id as usize]..firsts[best.id as usize + 1]] {
                let known = self.distance(from);
                if known.is_none_or(|known| known > best.priority)
                    && let Some(distance) = self.add(best.priority, cost, from)?
                    && known.is_none_or(|known| distance < known)
                {
                    self.distances[from as usize] = Some(distance);
                    open.push(Entry { priority: distance, estimate: C::ZERO, id: from }, monitor)?;
                }
            }
        }
        monitor.memory.free(firsts);
        monitor.memory.free(incoming);
        Ok(())
    }
}

/// A stable sort by insertion. The standard one may panic if a cost type lies about its order.
pub fn sort_by_cost<E, C: Cost>(items: &mut [E], cost: impl Fn(&E) -> C) {
    for next in 1..items.len() {
        let at = items[..next].partition_point(|earlier| cost(earlier) <= cost(&items[next]));
        items[at..=next].rotate_right(1);
    }
}
