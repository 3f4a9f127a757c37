//! A breadth-first tree. Nodes arrive layer by layer, so the table is also the queue.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Range;

use crate::bfs::batched::{Gathered, Hashed, Parents, hash_successors};
use crate::bfs::direct::{Nodes, Outlook, enter_successors, mark_successors};
use crate::memory::pool::{Exchange, Reusable};
use crate::registry::table::{CACHED_CELLS, Id, NO_PARENT, Node, Table};
use crate::search::batch::{self, LARGE_BATCH};
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::error::Error;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// A layer is expanded in chunks, and new states are examined after each. A chunk is at most a
/// quarter of the work so far, which bounds what is wasted after the goal has appeared.
const MAX_CHUNK: usize = 64;
/// Room for this many successors is made before each run of expansions.
const HEADROOM: usize = 16;

#[derive(Debug)]
pub struct Tree<T> {
    pub table: Table<T, (), false>,
    /// The layer being expanded, `depth` moves from the starts.
    pub layer: Range<usize>,
    pub depth: usize,
    /// The node to expand next.
    pub next: usize,
    chunk_end: usize,
    pub examined: usize,
    /// Whether few of the last chunk's moves reached new states.
    few_are_new: bool,
    /// Whether the chunk is the rest of the layer, and ends as soon as it meets another tree.
    is_watching: bool,
    batch: Vec<Hashed<T>>,
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self {
            table: Table::default(),
            layer: 0..0,
            depth: 0,
            next: 0,
            chunk_end: 0,
            examined: 0,
            few_are_new: false,
            is_watching: false,
            batch: Vec::new(),
        }
    }
}

impl<T> Reusable for Tree<T> {
    #[inline]
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.table.buffers(exchange);
        exchange.vec(&mut self.batch);
    }
}

impl<T> Tree<T> {
    pub fn is_seeded(&self) -> bool {
        self.layer.end > 0
    }

    /// Whether every state of the layer has been expanded.
    pub fn is_layer_done(&self) -> bool {
        self.next == self.layer.end
    }

    /// Moves on to the states that the finished layer reached.
    pub fn next_layer(&mut self) {
        self.layer = self.layer.end..self.table.nodes.len();
        self.depth += 1;
    }

    pub fn states(&self, ids: Range<usize>) -> impl Iterator<Item = &T> {
        self.table.nodes[ids].iter().map(|node| &node.state)
    }

    /// The states not yet expanded.
    pub fn frontier(&self) -> impl Iterator<Item = &T> {
        self.states(self.next..self.table.nodes.len())
    }

    /// The node that `find` picks, of those not examined before.
    #[inline(always)]
    pub fn examine(&mut self, find: impl FnOnce(&[Node<T, ()>]) -> Option<usize>) -> Option<Id> {
        let first = std::mem::replace(&mut self.examined, self.table.nodes.len());
        find(&self.table.nodes[first..]).map(|at| (first + at) as Id)
    }

    /// The way to the state expanded last, or to a start.
    pub fn path_to_latest(&self) -> Option<Vec<T>>
    where
        T: Clone,
    {
        self.table.nodes.first()?;
        self.table.path_to(self.next.saturating_sub(1) as Id).ok()
    }

    /// Drops the nodes before `first`, and with them the paths.
    pub fn forget_before(&mut self, first: usize) {
        self.table.forget(first);
        self.layer = self.layer.start - first..self.layer.end - first;
        self.next -= first;
        (self.chunk_end, self.examined) = (self.next, 0);
    }
}

impl<T: Clone + Eq + Hash + Debug> Tree<T> {
    /// Makes `starts` the first layer.
    #[inline]
    pub fn seed(
        &mut self,
        starts: &[T],
        index: Option<&impl StateIndex<T>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        self.table.reserve(starts.len(), index, monitor)?;
        for start in starts {
            let place = self.table.probe(self.table.key(index, start), start)?;
            if place.is_free() {
                monitor.store()?;
                self.table.insert(place, Node::new(start.clone(), NO_PARENT, ()));
            }
        }
        self.layer = 0..self.table.nodes.len();
        Ok(())
    }

    /// Expands one chunk of the layer. Chunks do not depend on pauses, so neither do results.
    #[inline]
    pub fn grow<S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        index: Option<&impl StateIndex<T>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        self.grow_toward(None, space, index, monitor)
    }

    /// As `grow`. If `other` is given, only the new states that it holds need to be examined.
    #[inline(always)]
    pub fn grow_toward<S: StateSpace<State = T>>(
        &mut self,
        other: Option<&Self>,
        space: &S,
        index: Option<&impl StateIndex<T>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if self.next >= self.chunk_end {
            self.is_watching = other.is_some_and(|other| {
                let (own, other) = (&self.table, &other.table);
                own.has_settled_on_bytes()
                    && other.has_settled_on_bytes()
                    && own.ranks == other.ranks
            });
            self.chunk_end = match self.is_watching {
                true => self.layer.end,
                false => self.layer.end.min(self.next + (1 + self.next / 4).min(MAX_CHUNK)),
            };
        }
        let watched = other.filter(|_| self.is_watching).map(|other| &other.table.cells[..]);
        while self.next < self.chunk_end {
            let count = monitor.grant(self.chunk_end - self.next)?;
            // A batch could meet the limit on states at a different state each time.
            let is_far_from_limit = monitor.states_left() >= self.batch.capacity().max(LARGE_BATCH);
            if self.table.ranks.is_none() && self.table.size > CACHED_CELLS && is_far_from_limit {
                batch::ready(&mut self.batch, &mut monitor.memory)?;
                self.table.reserve(self.batch.capacity(), index, monitor)?;
                if self.table.ranks.is_none() {
                    self.expand_in_batch(space, count, monitor)?;
                }
            } else {
                self.table.reserve(HEADROOM, index, monitor)?;
                self.expand_in_place(space, index, watched, count, monitor)?;
            }
        }
        Ok(())
    }

    /// Looks successors up as the space gives them.
    #[inline(always)]
    fn expand_in_place<S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        index: Option<&impl StateIndex<T>>,
        watched: Option<&[u32]>,
        count: usize,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let table = &mut self.table;
        let before = table.nodes.len();
        let room = table.room.min(before.saturating_add(monitor.states_left()));
        let (nodes, out) = Nodes::split(&mut table.nodes, room);
        let parents = Parents { nodes: &nodes[self.next..][..count], first: self.next };
        let outlook = Outlook { few_are_new: self.few_are_new, watched };
        let gathered = match (index, table.ranks) {
            (Some(index), Some(ranks)) => {
                mark_successors(space, (index, ranks), parents, &mut table.cells, out, outlook)?
            }
            (None, Some(_)) => return Err(Error::SpaceChanged.into()),
            (_, None) => enter_successors(space, parents, &mut table.cells, out)?,
        };
        let new = table.nodes.len() - before;
        monitor.stored += new;
        self.few_are_new = gathered.has_few(new);
        self.count(&gathered, monitor);
        if watched.is_some() {
            self.examined = self.table.nodes.len();
            if gathered.has_met || gathered.overflowed {
                // Only the last parent can have reached the other tree.
                let last = Some((self.next - usize::from(gathered.has_met)) as Id);
                let latest = self.table.nodes.iter().rev();
                self.examined -= latest.take_while(|node| node.parent() == last).count();
            }
        }
        if gathered.has_met {
            self.chunk_end = self.next;
        }
        if gathered.overflowed && monitor.states_left() == 0 {
            Err(StopReason::States.into())
        } else {
            Ok(())
        }
    }

    /// Hashes the successors of several states, and only then looks them up.
    #[inline(never)]
    fn expand_in_batch<S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        count: usize,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let parents = Parents { nodes: &self.table.nodes[self.next..][..count], first: self.next };
        let gathered = hash_successors(space, &self.table, parents, &mut self.batch)?;
        self.count(&gathered, monitor);
        let (table, batch) = (&mut self.table, &mut self.batch);
        for Hashed { state, hash, parent, .. } in batch.drain(..) {
            let place = table.probe_hashed(hash, &state);
            if place.is_free() {
                monitor.store()?;
                table.insert(place, Node::new(state, parent, ()));
            }
        }
        if gathered.overflowed || batch.capacity() < LARGE_BATCH {
            batch::lengthen(batch, &mut monitor.memory)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn count(&mut self, gathered: &Gathered, monitor: &mut Monitor) {
        self.next += gathered.expanded;
        monitor.expanded += gathered.expanded as u64;
        monitor.generated += gathered.generated;
    }
}
