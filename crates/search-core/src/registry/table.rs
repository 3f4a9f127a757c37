//! Each state once, numbered in the order of arrival.
//!
//! States lie in one vector of nodes. A second vector of 32-bit cells finds them, in one of two ways:
//!
//! - **Hashed.** The state's hash picks where to probe.
//! - **Ranked.** The space's index picks a cell that holds an id or, where no id is needed, a mark.

use std::fmt::Debug;
use std::hash::Hash;

use crate::memory::account::{Memory, extend_path};
use crate::memory::hints::prefetch;
use crate::memory::pool::{Exchange, Reusable};
use crate::registry::cells::{Place, home, probe};
use crate::registry::hash::hash_of;
use crate::registry::marks;
use crate::registry::scan::last_where;
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::stats::StopReason;

/// The number of a node.
pub type Id = u32;

/// The parent of a start.
pub const NO_PARENT: Id = CLOSED - 1;
const CLOSED: u32 = 1 << 31;

/// Hashed cells beyond this many miss the cache.
pub const CACHED_CELLS: usize = 1 << 17;

#[derive(Debug)]
pub struct Node<T, D> {
    pub state: T,
    pub data: D,
    /// The parent's id, and the `CLOSED` bit.
    link: u32,
}

impl<T, D> Node<T, D> {
    #[inline(always)]
    pub fn new(state: T, parent: Id, data: D) -> Self {
        Self { state, data, link: parent }
    }

    #[inline(always)]
    pub fn parent(&self) -> Option<Id> {
        Some(self.link & !CLOSED).filter(|&parent| parent != NO_PARENT)
    }

    #[inline(always)]
    pub fn is_closed(&self) -> bool {
        self.link & CLOSED != 0
    }

    #[inline(always)]
    pub fn close(&mut self) {
        self.link |= CLOSED;
    }

    #[inline(always)]
    pub fn reopen(&mut self, parent: Id, data: D) {
        (self.link, self.data) = (parent, data);
    }
}

/// `IDS` says whether lookups must give the node's id, or only whether there is one.
#[derive(Debug)]
pub struct Table<T, D, const IDS: bool> {
    pub nodes: Vec<Node<T, D>>,
    pub(crate) cells: Vec<u32>,
    /// The index's count, once the table is ranked.
    pub(crate) ranks: Option<usize>,
    /// The length of `cells` when they are all cleared.
    pub(crate) size: usize,
    /// How many nodes a rebuild has entered into the cells, while one is under way.
    pub(crate) rebuilt: Option<usize>,
    /// How many nodes fit before something must grow.
    pub(crate) room: usize,
}

impl<T, D, const IDS: bool> Default for Table<T, D, IDS> {
    fn default() -> Self {
        Self { nodes: Vec::new(), cells: Vec::new(), ranks: None, size: 0, rebuilt: None, room: 0 }
    }
}

impl<T, D, const IDS: bool> Reusable for Table<T, D, IDS> {
    #[inline]
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.nodes);
        exchange.vec(&mut self.cells);
    }
}

impl<T, D, const IDS: bool> Table<T, D, IDS> {
    #[inline(always)]
    pub fn is_ranked(&self) -> bool {
        self.ranks.is_some()
    }

    #[inline(always)]
    pub fn state(&self, id: Id) -> &T {
        &self.nodes[id as usize].state
    }

    /// The nodes from `id` back to its start.
    pub fn ancestry(&self, id: Id) -> impl Iterator<Item = &Node<T, D>> + Clone {
        let node = |id: Id| &self.nodes[id as usize];
        // The bound guards against a cycle of parents, which only a lying cost type could make.
        std::iter::successors(Some(node(id)), move |child| child.parent().map(node))
            .take(self.nodes.len())
    }

    /// The states from a start to `id`.
    pub fn path_to(&self, id: Id) -> Result<Vec<T>, StopReason>
    where
        T: Clone,
    {
        let mut states = extend_path(Vec::new(), self.ancestry(id).map(|node| &node.state))?;
        states.reverse();
        Ok(states)
    }

    /// Drops the first `count` nodes. Ids shift, so parents mean nothing afterwards.
    pub fn forget(&mut self, count: usize) {
        self.nodes.drain(..count);
        // Marks may stay set: a forgotten state is still one that was seen.
        if IDS || self.ranks.is_none() {
            self.restart(self.size);
        }
    }

    pub(crate) fn restart(&mut self, size: usize) {
        self.cells.clear();
        (self.size, self.rebuilt, self.room) = (size, Some(0), 0);
    }
}

impl<T: Clone + Eq + Hash + Debug, D, const IDS: bool> Table<T, D, IDS> {
    /// The state's rank or hash. It holds until the next `reserve`.
    #[inline(always)]
    pub fn key(&self, index: Option<&impl StateIndex<T>>, state: &T) -> u64 {
        match index {
            Some(index) if self.ranks.is_some() => index.rank(state) as u64,
            _ => hash_of(state),
        }
    }

    #[inline(always)]
    pub fn prefetch_cell(&self, hash: u64) {
        prefetch(&self.cells, home(hash, self.cells.len()).0);
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, state: &T) -> Result<Place, Fault> {
        let Some(count) = self.ranks else { return Ok(self.probe_hashed(key, state)) };
        let rank = key as usize;
        if rank >= count {
            // A borrow here would keep the state out of registers on the hot path too.
            return Err(Error::rank_out_of_range(state.clone(), rank, count));
        }
        let (cell, mark) = if IDS { (rank, 0) } else { marks::locate(rank, count) };
        Ok(Place {
            cell,
            mark,
            taken: if IDS { self.cells[cell] } else { self.cells[cell] & mark },
        })
    }

    #[inline(always)]
    pub fn probe_hashed(&self, hash: u64, state: &T) -> Place {
        probe(&self.cells, hash, &self.nodes, |node| node.state == *state)
    }

    /// The id of `state`, if it is stored.
    #[inline(always)]
    pub fn find(&self, index: Option<&impl StateIndex<T>>, state: &T) -> Result<Option<Id>, Fault> {
        if self.rebuilt.is_some() || self.cells.is_empty() {
            return Ok(self.scan(state));
        }
        Ok(self.probe(self.key(index, state), state)?.id())
    }

    /// Finds a state without the cells. The latest come first.
    #[inline(never)]
    pub fn scan(&self, state: &T) -> Option<Id> {
        last_where(&self.nodes, |node| node.state == *state).map(|id| id as Id)
    }

    /// Stores `node` in a free place, for which room has been reserved.
    #[inline(always)]
    pub fn insert(&mut self, place: Place, node: Node<T, D>) -> Id {
        let id = self.nodes.len() as Id;
        self.occupy(place, id);
        self.nodes.push(node);
        id
    }

    #[inline(always)]
    pub(crate) fn occupy(&mut self, place: Place, id: Id) {
        if IDS || self.ranks.is_none() {
            place.fill(&mut self.cells, id);
        } else {
            self.cells[place.cell] |= place.mark;
        }
    }
}

impl<T: Clone + Eq + Hash + Debug> Table<T, (), false> {
    /// The first of `nodes` for which `find` would give an id or an error. The cells must be built.
    #[inline(always)]
    pub fn first_held(
        &self,
        index: Option<&impl StateIndex<T>>,
        nodes: &[Node<T, ()>],
    ) -> Option<usize> {
        let mut states = nodes.iter().map(|node| &node.state);
        match (index, self.ranks) {
            (None, Some(_)) => states.next().map(|_| 0),
            (Some(index), Some(count)) => {
                marks::first_marked(&self.cells, count, states.map(|state| index.rank(state)))
            }
            (_, None) => {
                states.position(|state| !self.probe_hashed(hash_of(state), state).is_free())
            }
        }
    }
}

impl<T, D> Table<T, D, true> {
    /// As `insert`, but a ranked table needs no room reserved.
    #[inline(always)]
    pub fn add(
        &mut self,
        place: Place,
        node: Node<T, D>,
        memory: &mut Memory,
    ) -> Result<Id, StopReason> {
        if self.nodes.len() >= self.room {
            self.lengthen(memory)?;
        }
        let id = self.nodes.len() as Id;
        self.nodes.push(node);
        place.fill(&mut self.cells, id);
        Ok(id)
    }

    #[cold]
    #[inline(never)]
    fn lengthen(&mut self, memory: &mut Memory) -> Result<(), StopReason> {
        if self.nodes.len() >= NO_PARENT as usize {
            return Err(StopReason::OutOfIds);
        }
        memory.reserve(&mut self.nodes, 1)?;
        self.room = self.nodes.capacity().min(NO_PARENT as usize);
        Ok(())
    }
}
