//! The bookkeeping of a search by cost: the best way to each state, and which to expand next.

use std::fmt::Debug;
use std::hash::Hash;

use super::appender::Appender;
use super::batch;
use super::hints::prefetch;
use super::meter::{Halt, Meter};
use super::open_list::{Entry, OpenList};
use super::pool::{Block, Exchange, Scratch};
use super::table::{Id, NO_PARENT, Node, Place, Table};
use crate::vocabulary::HASHER;
use crate::vocabulary::cost::{Cost, is_infinite, least};
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::{Collect, Sink};

/// A move waiting to be looked up.
pub struct Step<S: StateSpace> {
    pub action: S::Action,
    pub state: S::State,
    pub cost: S::Cost,
    pub key: u64,
}

/// A better way to a state than any known.
pub struct Arrival<T, C> {
    pub state: T,
    pub g: C,
    parent: Id,
    place: Place,
}

/// A node's data is g, the cost of the best way known to it.
#[derive(Debug)]
pub struct BestFirst<T, C> {
    pub table: Table<T, C, true>,
    open: OpenList<C>,
    /// Popped, and not yet expanded.
    front: Option<Entry<C>>,
    /// The node with the lowest estimate.
    nearest: Option<(C, Id)>,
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
            front: None,
            nearest: None,
            ceiling: None,
            hidden: None,
            depths,
            overflowed,
            is_seeded: false,
            batch,
        }
    }
}

impl<T, C: Cost> Scratch for BestFirst<T, C> {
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

    /// The node with the lowest estimate; of equals, the last expanded.
    pub fn nearest(&self) -> Option<Id> {
        self.nearest.map(|(_, id)| id)
    }

    /// The best open state, which stays at the front until it is closed.
    #[inline(always)]
    pub fn front(&mut self, meter: &mut Meter) -> Result<Option<Entry<C>>, Halt> {
        while self.front.is_none() {
            let Some(entry) = self.open.pop(&mut meter.memory)? else { break };
            // A cheaper way to a state adds an entry that pops earlier and closes it, so an entry
            // for a closed state is stale.
            if !self.table.nodes[entry.id as usize].is_closed() && self.is_under_ceiling(entry) {
                self.front = Some(entry);
            } else {
                meter.chore()?;
            }
        }
        Ok(self.front)
    }

    #[inline(always)]
    fn is_under_ceiling(&mut self, entry: Entry<C>) -> bool {
        let Some(ceiling) = self.ceiling else { return true };
        match self.g(entry.id).checked_add(entry.estimate) {
            Some(f) if f.clearly_exceeds(ceiling) => {
                self.hidden.get_or_insert(StopReason::Cost);
                false
            }
            _ => true,
        }
    }

    #[inline(always)]
    pub fn close(&mut self, entry: Entry<C>) {
        self.front = None;
        self.table.nodes[entry.id as usize].close();
        if self.nearest.is_some_and(|(lowest, _)| entry.estimate <= lowest) {
            self.nearest = Some((entry.estimate, entry.id));
        }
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
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        self.table.reserve(starts, index, meter)?;
        (self.ceiling, self.is_seeded) = (max_cost, true);
        Ok(())
    }

    /// The way to `start` by no moves, unless it is already stored.
    pub fn depart(
        &self,
        start: &T,
        index: Option<&impl StateIndex<T>>,
    ) -> Result<Option<Arrival<T, C>>, Fault> {
        let place = self.table.probe(self.table.key(index, start), start)?;
        let is_new = matches!(place, Place::Free(_));
        Ok(is_new.then(|| Arrival { state: start.clone(), g: C::ZERO, parent: NO_PARENT, place }))
    }

    /// Closes `entry` and fills `batch` with its moves: all of them, or only those that might
    /// improve a state. The table then has room for each.
    #[inline(always)]
    pub fn expand<const ALL: bool, S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        index: Option<&impl StateIndex<T>>,
        entry: Entry<C>,
        batch: &mut Vec<Step<S>>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        loop {
            batch::ready(batch, &mut meter.memory)?;
            self.table.reserve(batch.capacity(), index, meter)?;
            let (table, out) = (&self.table, Appender::new(batch));
            let node = &table.nodes[entry.id as usize];
            if let Some(id) = self.open.upcoming(2) {
                prefetch(&table.nodes, id as usize);
            }
            let mut fault = None;
            let (generated, overflowed) = match index {
                Some(index) if table.ranks.is_some() => {
                    let filter = RankFilter::<S, _, ALL> {
                        index,
                        cells: &table.cells,
                        nodes: &table.nodes,
                        g: node.data,
                        out,
                    };
                    let mut sink = Sink::new(filter, &mut fault);
                    sink.expand(space, &node.state)?;
                    (sink.generated, sink.collector.out.overflowed())
                }
                _ => {
                    let parent = node.parent().filter(|_| !ALL).map(|parent| table.state(parent));
                    let mut sink = Sink::new(HashFilter { table, parent, out }, &mut fault);
                    sink.expand(space, &node.state)?;
                    (sink.generated, sink.collector.out.overflowed())
                }
            };
            if !overflowed {
                meter.expanded += 1;
                meter.generated += generated;
                self.close(entry);
                return Ok(());
            }
            batch::lengthen(batch, &mut meter.memory)?;
        }
    }

    /// The way to `state` by a move from `parent`, if no known way is as cheap.
    #[inline(always)]
    pub fn relax(
        &mut self,
        parent: Id,
        state: T,
        cost: C,
        key: u64,
        meter: &mut Meter,
    ) -> Result<Option<Arrival<T, C>>, Halt> {
        let place = self.table.probe(key, &state)?;
        let so_far = self.g(parent);
        Ok(match (so_far.checked_add(cost), &place) {
            (Some(g), &Place::Taken(id)) if g >= self.g(id) => None,
            (Some(g), _) => Some(Arrival { state, g, parent, place }),
            (None, _) => {
                self.set_aside(state, so_far, cost, meter)?;
                None
            }
        })
    }

    /// Stores the arrival and queues it by `priority(g + estimate)`. `None` if it is pruned.
    #[inline(always)]
    pub fn open(
        &mut self,
        Arrival { state, g, parent, place }: Arrival<T, C>,
        estimate: C,
        priority: impl FnOnce(C) -> C,
        meter: &mut Meter,
    ) -> Result<Option<Id>, Halt> {
        if !estimate.is_valid() {
            return Err(Error::invalid_estimate(&state, estimate).into());
        }
        let Some(f) = g.checked_add(estimate) else {
            if !is_infinite(estimate) {
                self.set_aside(state, g, estimate, meter)?;
            }
            return Ok(None);
        };
        if meter.limits.depth != usize::MAX && !self.note_depth(parent, &place, f, meter)? {
            return Ok(None);
        }
        let id = match place {
            Place::Taken(id) => {
                self.table.nodes[id as usize].reopen(parent, g);
                id
            }
            Place::Free(vacancy) => {
                meter.store()?;
                self.table.insert(vacancy, Node::new(state, parent, g))
            }
        };
        if self.nearest.is_none_or(|(lowest, _)| estimate < lowest) {
            self.nearest = Some((estimate, id));
        }
        self.open.push(Entry { priority: priority(f), estimate, id }, &mut meter.memory)?;
        Ok(Some(id))
    }

    /// Records an arrival's depth. One that is too deep is refused, and since the cheapest path
    /// might go through it, nothing dearer than its `f` can be proved any more.
    #[inline(never)]
    fn note_depth(
        &mut self,
        parent: Id,
        place: &Place,
        f: C,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let depth = self.depths.get(parent as usize).map_or(0, |depth| depth + 1);
        if depth as usize > meter.limits.depth {
            if self.ceiling.is_none_or(|ceiling| !f.clearly_exceeds(ceiling)) {
                self.lower_ceiling(f);
                self.hidden = Some(StopReason::Depth);
            } else {
                self.hidden.get_or_insert(StopReason::Cost);
            }
            return Ok(false);
        }
        match *place {
            Place::Taken(id) => self.depths[id as usize] = depth,
            Place::Free(_) => meter.memory.push(&mut self.depths, depth)?,
        }
        Ok(true)
    }

    /// Notes that `a + b` overflowed on the way through `state`.
    #[cold]
    #[inline(never)]
    fn set_aside(&mut self, state: T, a: C, b: C, meter: &mut Meter) -> Result<(), Halt> {
        if !a.overflows_upward(b) {
            return Err(Error::overflow(&state).into());
        }
        Ok(meter.memory.push(&mut self.overflowed, state)?)
    }

    /// Whether an empty open list proves that every reachable state was seen.
    pub fn check_exhausted(
        &self,
        index: Option<&impl StateIndex<T>>,
        max_cost: Option<C>,
    ) -> Result<(), Halt> {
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

/// Drops, without a branch, the moves to states that are known at no greater cost.
struct RankFilter<'a, S: StateSpace, I, const ALL: bool> {
    index: &'a I,
    cells: &'a [u32],
    nodes: &'a [Node<S::State, S::Cost>],
    g: S::Cost,
    out: Appender<'a, Step<S>>,
}

impl<S: StateSpace, I: StateIndex<S::State>, const ALL: bool> Collect<S>
    for RankFilter<'_, S, I, ALL>
{
    #[inline(always)]
    fn take(&mut self, action: S::Action, state: S::State, cost: S::Cost) -> Result<(), Fault> {
        let rank = self.index.rank(&state);
        // A rank out of range and a sum that overflows both pass, to be reported later.
        let cell = self.cells.get(rank).copied().unwrap_or(0);
        let known = self.nodes[cell.saturating_sub(1) as usize].data;
        let wanted = ALL | (cell == 0) | self.g.checked_add(cost).is_none_or(|g| g < known);
        self.out.push_if(wanted, Step { action, state, cost, key: rank as u64 });
        Ok(())
    }
}

/// Drops the move back to the parent, and starts the lookup of the others.
struct HashFilter<'a, S: StateSpace> {
    table: &'a Table<S::State, S::Cost, true>,
    parent: Option<&'a S::State>,
    out: Appender<'a, Step<S>>,
}

impl<S: StateSpace> Collect<S> for HashFilter<'_, S> {
    #[inline(always)]
    fn take(&mut self, action: S::Action, state: S::State, cost: S::Cost) -> Result<(), Fault> {
        let key = HASHER.hash_one(&state);
        self.table.prefetch_cell(key);
        self.out.push_if(self.parent != Some(&state), Step { action, state, cost, key });
        Ok(())
    }
}
