//! Each state once, numbered in the order of arrival.
//!
//! States lie in one vector of nodes. A second vector of 32-bit cells finds them, in one of two ways:
//!
//! - **Hashed.** A cell holds an id and, in the bits that ids do not need, a tag from the hash, so
//!   that a probe seldom reads a node in vain.
//! - **Ranked.** The space's index picks a cell that holds an id or, where no id is needed, a bit.

use std::fmt::Debug;
use std::hash::Hash;

use super::hints::prefetch;
use super::memory::extend_path;
use super::pool::{Exchange, Scratch};
use crate::vocabulary::HASHER;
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

/// Where a state is, or would go.
pub enum Place {
    /// The id is 0 in a ranked table without ids.
    Taken(Id),
    Free(Vacancy),
}

pub struct Vacancy {
    cell: usize,
    /// The tag, or the bit to set.
    mark: u32,
}

/// `IDS` says whether lookups must give the node's id, or only whether there is one.
#[derive(Debug)]
pub struct Table<T, D, const IDS: bool> {
    pub nodes: Vec<Node<T, D>>,
    pub(super) cells: Vec<u32>,
    /// The index's count, once the table is ranked.
    pub(super) ranks: Option<usize>,
    /// The length of `cells` when they are all cleared.
    pub(super) size: usize,
    /// How many nodes a rebuild has entered into the cells, while one is under way.
    pub(super) rebuilt: Option<usize>,
    /// How many nodes fit before something must grow.
    pub(super) room: usize,
}

impl<T, D, const IDS: bool> Default for Table<T, D, IDS> {
    fn default() -> Self {
        Self { nodes: Vec::new(), cells: Vec::new(), ranks: None, size: 0, rebuilt: None, room: 0 }
    }
}

impl<T, D, const IDS: bool> Scratch for Table<T, D, IDS> {
    #[inline]
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.nodes);
        exchange.vec(&mut self.cells);
    }
}

impl<T, D, const IDS: bool> Table<T, D, IDS> {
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
        // Bits may stay set: a forgotten state is still one that was seen.
        if IDS || self.ranks.is_none() {
            self.restart(self.size);
        }
    }

    pub(super) fn restart(&mut self, size: usize) {
        self.cells.clear();
        (self.size, self.rebuilt, self.room) = (size, Some(0), 0);
    }

    #[inline(always)]
    pub(super) fn home(&self, hash: u64) -> (usize, u32, u32) {
        home(hash, self.cells.len())
    }
}

impl<T: Eq + Hash + Debug, D, const IDS: bool> Table<T, D, IDS> {
    /// The state's rank or hash. It holds until the next `reserve`.
    #[inline(always)]
    pub fn key(&self, index: Option<&impl StateIndex<T>>, state: &T) -> u64 {
        match index {
            Some(index) if self.ranks.is_some() => index.rank(state) as u64,
            _ => HASHER.hash_one(state),
        }
    }

    #[inline(always)]
    pub fn prefetch_cell(&self, hash: u64) {
        prefetch(&self.cells, self.home(hash).0);
    }

    /// Loads what probes for `hashes` will read, if the table is too large for the cache: first
    /// the cells, then the nodes that those most likely name.
    #[inline(always)]
    pub fn prefetch(&self, hashes: impl Iterator<Item = u64> + Clone) {
        if self.size > CACHED_CELLS {
            hashes.clone().for_each(|hash| self.prefetch_cell(hash));
            for (home, tag, mask) in hashes.map(|hash| self.home(hash)) {
                let cell = self.cells[home];
                prefetch(
                    &self.nodes,
                    if cell & !mask == tag { (cell & mask).wrapping_sub(1) as usize } else { 0 },
                );
            }
        }
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, state: &T) -> Result<Place, Fault> {
        let Some(count) = self.ranks else { return Ok(self.probe_hashed(key, state)) };
        let rank = key as usize;
        if rank >= count {
            return Err(Error::rank_out_of_range(state, rank, count));
        }
        let (cell, mark) = if IDS { (rank, 0) } else { (rank / 32, 1 << (rank % 32)) };
        Ok(match self.cells[cell] {
            id if IDS && id != 0 => Place::Taken(id - 1),
            bits if !IDS && bits & mark != 0 => Place::Taken(0),
            _ => Place::Free(Vacancy { cell, mark }),
        })
    }

    #[inline(always)]
    pub fn probe_hashed(&self, hash: u64, state: &T) -> Place {
        let (mut at, tag, mask) = self.home(hash);
        loop {
            let cell = self.cells[at];
            if cell == 0 {
                return Place::Free(Vacancy { cell: at, mark: tag });
            }
            let id = (cell & mask).wrapping_sub(1);
            if cell & !mask == tag && self.state(id) == state {
                return Place::Taken(id);
            }
            at = (at + 1) & mask as usize;
        }
    }

    /// The id of `state`, if it is stored.
    #[inline(always)]
    pub fn find(&self, index: Option<&impl StateIndex<T>>, state: &T) -> Result<Option<Id>, Fault> {
        if self.rebuilt.is_some() || self.cells.is_empty() {
            return Ok(self.scan(state));
        }
        Ok(match self.probe(self.key(index, state), state)? {
            Place::Taken(id) => Some(id),
            Place::Free(_) => None,
        })
    }

    /// Whether `find` would give an id or an error. The cells must be built.
    #[inline(always)]
    pub fn may_hold(&self, index: Option<&impl StateIndex<T>>, state: &T) -> bool {
        let key = self.key(index, state);
        let rank = key as usize;
        match self.ranks {
            Some(count) if IDS => rank >= count || self.cells[rank] != 0,
            Some(count) => rank >= count || self.cells[rank / 32] >> (rank % 32) & 1 != 0,
            None => matches!(self.probe_hashed(key, state), Place::Taken(_)),
        }
    }

    /// Finds a state without the cells. The latest come first.
    #[inline(never)]
    pub fn scan(&self, state: &T) -> Option<Id> {
        self.nodes.iter().rposition(|node| node.state == *state).map(|id| id as Id)
    }

    /// Stores `node`, for which room has been reserved.
    #[inline(always)]
    pub fn insert(&mut self, vacancy: Vacancy, node: Node<T, D>) -> Id {
        let id = self.nodes.len() as Id;
        self.occupy(vacancy, id);
        self.nodes.push(node);
        id
    }

    #[inline(always)]
    pub(super) fn occupy(&mut self, Vacancy { cell, mark }: Vacancy, id: Id) {
        self.cells[cell] |= if IDS || self.ranks.is_none() { mark | (id + 1) } else { mark };
    }
}

/// Among `size` hashed cells: the one where a probe starts, the tag to look for, and the mask of a
/// cell's id.
#[inline(always)]
pub(super) fn home(hash: u64, size: usize) -> (usize, u32, u32) {
    let mask = size.wrapping_sub(1);
    (hash as usize & mask, (hash >> 32) as u32 & !(mask as u32), mask as u32)
}
