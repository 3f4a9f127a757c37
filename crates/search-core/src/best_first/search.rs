//! The bookkeeping of a search by cost: the best way to each state, and which to expand next.

use std::fmt::Debug;
use std::hash::Hash;

use crate::best_first::ties::Ties;
use crate::memory::pool::{Block, Exchange, Reusable};
use crate::open_list::list::{Entry, OpenList};
use crate::registry::cells::Place;
use crate::registry::growth::nodes_worth_ranking;
use crate::registry::keys::Keys;
use crate::registry::table::{Id, NO_PARENT, Node, Table};
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::cost::{Cost, is_infinite, least};
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// A better way to a state than any known.
#[derive(Clone, Copy)]
pub struct Arrival<C> {
    pub g: C,
    parent: Id,
    place: Place,
}

/// How a search estimates and ranks the states that it opens.
pub trait Order<S: StateSpace> {
    /// Whether every estimate is zero.
    const IS_BLIND: bool;

    /// Whether a priority is g + h, and not some other sum.
    fn is_unweighted(&self) -> bool;

    fn is_goal(&self, state: &S::State) -> bool;

    /// The estimate of `child`, given that of `parent`.
    fn estimate(
        &self,
        parent: &S::State,
        h: S::Cost,
        action: &S::Action,
        child: &S::State,
    ) -> S::Cost;

    /// The place in line of a state for which `f` is `g + h`.
    fn priority(&self, g: S::Cost, h: S::Cost, f: S::Cost) -> S::Cost;
}

/// A kept batch larger than this is freed, since the table reserves a node for each of its places.
const MOST_KEPT_BYTES: usize = 32 << 10;

/// A node's data is g, the cost of the best way known to it.
#[derive(Debug)]
pub struct BestFirst<T, C> {
    pub table: Table<T, C, true>,
    pub(crate) open: OpenList<C>,
    pub(crate) ties: Ties<C>,
    /// The node with the lowest estimate, and the one closed last.
    pub(crate) nearest: (C, Id),
    pub latest: (C, Id),
    /// States whose g + h is past this are not expanded.
    pub ceiling: Option<C>,
    /// The limit that has hidden a part of the space. No path there costs less than the ceiling.
    pub hidden: Option<StopReason>,
    /// Each node's depth, kept only under a depth limit.
    depths: Vec<u32>,
    /// States reached at a cost that overflows. They matter only if no other way reaches them.
    overflowed: Vec<T>,
    pub is_seeded: bool,
    /// The memory of a `Vec<Step<S>>`, which a paused search cannot name.
    pub batch: Block,
}

impl<T, C: Cost> Default for BestFirst<T, C> {
    fn default() -> Self {
        let (table, open, depths, overflowed, batch) = Default::default();
        Self {
            table,
            open,
            ties: Ties::default(),
            nearest: (C::ZERO, 0),
            latest: (C::ZERO, NO_PARENT),
            ceiling: None,
            hidden: None,
            depths,
            overflowed,
            is_seeded: false,
            batch,
        }
    }
}

impl<T, C: Cost> Reusable for BestFirst<T, C> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.table.buffers(exchange);
        self.open.buffers(exchange);
        exchange.block(&mut self.batch);
    }
}

impl<T, C: Cost> BestFirst<T, C> {
    #[inline(always)]
    pub fn g(&self, id: Id) -> C {
        self.table.nodes[id as usize].data
    }

    /// The node with the lowest estimate; the last expanded, if it ties.
    pub fn nearest(&self) -> Option<Id> {
        let ((estimate, latest), (lowest, id)) = (self.latest, self.nearest);
        let id = if latest != NO_PARENT && estimate <= lowest { latest } else { id };
        (!self.table.nodes.is_empty()).then_some(id)
    }

    /// Brings the best open state to the front; false if there is none.
    #[inline(always)]
    pub fn has_open(&mut self, monitor: &mut Monitor) -> Result<bool, Interrupt> {
        let is_ready = self.open.is_ready()
            && self.ceiling.is_none()
            && !self.table.nodes[self.front().id as usize].is_closed();
        if is_ready { Ok(true) } else { self.find_open(monitor) }
    }

    #[inline(never)]
    fn find_open(&mut self, monitor: &mut Monitor) -> Result<bool, Interrupt> {
        loop {
            // A cheaper way to a state adds an entry that comes earlier and closes it, so an entry
            // for a closed state is stale.
            let nodes = &self.table.nodes[..];
            let is_open = |id: Id| !nodes[id as usize].is_closed();
            if !self.open.surface(is_open, &mut monitor.memory)? {
                return Ok(false);
            }
            let Entry { estimate, id, .. } = self.front();
            if is_open(id) && self.is_under_ceiling(id, estimate) {
                return Ok(true);
            }
            self.open.remove(1);
            monitor.chore()?;
        }
    }

    /// The best open state, after `has_open`.
    #[inline(always)]
    pub fn front(&self) -> Entry<C> {
        self.open.last()
    }

    #[inline(always)]
    fn is_under_ceiling(&mut self, id: Id, estimate: C) -> bool {
        let Some(ceiling) = self.ceiling else { return true };
        match self.g(id).checked_add(estimate) {
            Some(f) if f.clearly_exceeds(ceiling) => {
                self.hidden.get_or_insert(StopReason::Cost);
                false
            }
            _ => true,
        }
    }

    /// Closes `front`, and takes it off the open list.
    #[inline(always)]
    pub fn close(&mut self, front: Entry<C>) {
        self.open.remove(1);
        self.table.nodes[front.id as usize].close();
        self.latest = (front.estimate, front.id);
    }

    pub fn lower_ceiling(&mut self, ceiling: C) {
        self.ceiling = least(self.ceiling, ceiling);
    }
}

impl<T: Clone + Eq + Hash + Debug, C: Cost> BestFirst<T, C> {
    /// Makes room for `starts` states, which the caller then opens without pausing.
    pub fn prepare(
        &mut self,
        starts: usize,
        max_cost: Option<C>,
        index: Option<&impl StateIndex<T>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if self.batch.bytes() > MOST_KEPT_BYTES {
            monitor.memory.free_block(&mut self.batch);
        }
        self.table.reserve(starts, index, monitor)?;
        self.ties.guided_until =
            index.map_or(usize::MAX, |index| nodes_worth_ranking(index.count(), false));
        (self.ceiling, self.is_seeded) = (max_cost, true);
        Ok(())
    }

    /// The way to `start` by no moves, unless it is already stored.
    pub fn depart(
        &mut self,
        start: &T,
        estimate: C,
        index: Option<&impl StateIndex<T>>,
    ) -> Result<Option<Arrival<C>>, Fault> {
        if self.table.nodes.is_empty() {
            self.nearest = (estimate, 0);
        }
        let place = self.table.probe(self.table.key(index, start), start)?;
        Ok(place.is_free().then_some(Arrival { g: C::ZERO, parent: NO_PARENT, place }))
    }

    /// Calls `improve` with the way to `state` by a move from `parent`, if no known way is as cheap.
    #[inline(always)]
    pub fn relax<K: Keys<T>>(
        &mut self,
        (parent, so_far): (Id, C),
        (state, cost, key): (T, C, u64),
        monitor: &mut Monitor,
        improve: impl FnOnce(&mut Self, T, Arrival<C>, &mut Monitor) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        let Some(place) = K::probe(&self.table, key, &state) else {
            return Err(
                Error::rank_out_of_range(state, key as usize, self.table.cells.len()).into()
            );
        };
        let known = self.table.nodes.get((place.taken as usize).wrapping_sub(1));
        match so_far.checked_add(cost) {
            Some(g) if known.is_some_and(|known| g >= known.data) => Ok(()),
            Some(g) => improve(self, state, Arrival { g, parent, place }, monitor),
            None if known.is_some_and(|known| so_far >= known.data) => Ok(()),
            None => self.set_aside(state, so_far, cost, monitor),
        }
    }

    /// Stores the arrival and queues it by `priority(g + estimate)`, unless it is pruned. Then
    /// it calls `opened` with the id.
    #[inline(always)]
    pub fn open(
        &mut self,
        (state, Arrival { g, parent, place }): (T, Arrival<C>),
        estimate: C,
        priority: impl FnOnce(C) -> C,
        opened: impl FnOnce(Id),
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let Some(f) = g.checked_add(estimate).filter(|_| estimate.is_valid()) else {
            return self.refuse(state, g, estimate, monitor);
        };
        if monitor.limits.depth != usize::MAX && !self.note_depth(parent, place.id(), f, monitor)? {
            return Ok(());
        }
        let id = match self.table.nodes.get_mut((place.taken as usize).wrapping_sub(1)) {
            Some(node) => {
                node.reopen(parent, g);
                place.taken - 1
            }
            None => {
                monitor.store()?;
                self.table.add(place, Node::new(state, parent, g), &mut monitor.memory)?
            }
        };
        if estimate < self.nearest.0 {
            self.nearest = (estimate, id);
        }
        self.open.push(priority(f), estimate, id, &mut monitor.memory)?;
        opened(id);
        Ok(())
    }

    /// Deals with a state for which g + `estimate` has no value.
    #[cold]
    #[inline(never)]
    fn refuse(
        &mut self,
        state: T,
        g: C,
        estimate: C,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if !estimate.is_valid() {
            return Err(Error::invalid_estimate(state, estimate).into());
        }
        if is_infinite(estimate) { Ok(()) } else { self.set_aside(state, g, estimate, monitor) }
    }

    /// Records an arrival's depth. One that is too deep is refused, and since the cheapest path
    /// might go through it, nothing dearer than its `f` can be proved any more.
    #[inline(never)]
    fn note_depth(
        &mut self,
        parent: Id,
        known: Option<Id>,
        f: C,
        monitor: &mut Monitor,
    ) -> Result<bool, Interrupt> {
        let depth = self.depths.get(parent as usize).map_or(0, |depth| depth + 1);
        if depth as usize > monitor.limits.depth {
            if self.ceiling.is_none_or(|ceiling| !f.clearly_exceeds(ceiling)) {
                self.lower_ceiling(f);
                self.hidden = Some(StopReason::Depth);
            } else {
                self.hidden.get_or_insert(StopReason::Cost);
            }
            return Ok(false);
        }
        match known {
            Some(id) => self.depths[id as usize] = depth,
            None => monitor.memory.push(&mut self.depths, depth)?,
        }
        Ok(true)
    }

    /// Notes that `a + b` overflowed on the way through `state`.
    #[cold]
    #[inline(never)]
    fn set_aside(&mut self, state: T, a: C, b: C, monitor: &mut Monitor) -> Result<(), Interrupt> {
        if !a.overflows_upward(b) {
            return Err(Error::overflow(&state).into());
        }
        Ok(monitor.memory.push(&mut self.overflowed, state)?)
    }

    /// Whether an empty open list proves that every reachable state was seen.
    pub fn check_exhausted(
        &self,
        index: Option<&impl StateIndex<T>>,
        max_cost: Option<C>,
    ) -> Result<(), Interrupt> {
        if let Some(reason) = self.hidden {
            return Err(reason.into());
        }
        for state in &self.overflowed {
            if self.table.find(index, state)?.is_none() {
                return Err(if max_cost.is_some() {
                    StopReason::Cost.into()
                } else {
                    Error::overflow(state).into()
                });
            }
        }
        Ok(())
    }
}
