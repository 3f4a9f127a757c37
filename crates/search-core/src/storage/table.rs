//! Each state once, numbered in the order of arrival.
//!
//! States lie in one vector of nodes. A second vector of 32-bit cells finds them, in one of two ways:
//!
//! - **Hashed.** A cell holds an id and, in the bits that ids do not need, a tag from the hash, so
//!   that a probe seldom reads a node in vain.
//! - **Ranked.** The space's index picks a cell that holds an id or, where no id is needed, a bit.
//!
//! A table starts hashed and turns ranked once clearing the array is a small part of the work done,
//! so a tiny query never pays for a huge range. Cells can always be rebuilt from the nodes, and
//! that is done in steps, between which a search can pause.

use std::fmt::Debug;
use std::hash::Hash;

use super::hints::prefetch;
use super::meter::{Halt, Meter};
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
const CACHED_CELLS: usize = 1 << 17;
/// How much of a rebuild is done between two looks at the clock.
const CLEAR_STEP: usize = 1 << 16;
const ENTER_STEP: usize = 1 << 10;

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
    size: usize,
    /// How many nodes a rebuild has entered into the cells, while one is under way.
    rebuilt: Option<usize>,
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
    pub fn path_to(&self, id: Id) -> Vec<T>
    where
        T: Clone,
    {
        let mut states = Vec::with_capacity(16);
        states.extend(self.ancestry(id).map(|node| node.state.clone()));
        states.reverse();
        states
    }

    /// Whether lookups are slow enough to be worth prefetching.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.size > CACHED_CELLS
    }

    /// Drops the first `count` nodes. Ids shift, so parents mean nothing afterwards.
    pub fn forget(&mut self, count: usize) {
        self.nodes.drain(..count);
        // Bits may stay set: a forgotten state is still one that was seen.
        if IDS || self.ranks.is_none() {
            self.restart(self.size);
        }
    }

    fn restart(&mut self, size: usize) {
        self.cells.clear();
        (self.size, self.rebuilt, self.room) = (size, Some(0), 0);
    }

    /// The cell where a probe starts, the tag to look for, and the mask of a cell's id.
    #[inline(always)]
    fn home(&self, hash: u64) -> (usize, u32, u32) {
        let mask = self.cells.len().wrapping_sub(1);
        (hash as usize & mask, (hash >> 32) as u32 & !(mask as u32), mask as u32)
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

    /// Starts loading the node that a probe for `hash` will most likely compare with.
    #[inline(always)]
    pub fn prefetch_node(&self, hash: u64) {
        let (home, tag, mask) = self.home(hash);
        let cell = self.cells[home];
        prefetch(
            &self.nodes,
            if cell & !mask == tag { (cell & mask).wrapping_sub(1) as usize } else { 0 },
        );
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
    fn occupy(&mut self, Vacancy { cell, mark }: Vacancy, id: Id) {
        self.cells[cell] |= if IDS || self.ranks.is_none() { mark | (id + 1) } else { mark };
    }

    /// Makes room for `more` nodes. After a pause, the next call takes up the work.
    #[inline(always)]
    pub fn reserve(
        &mut self,
        more: usize,
        index: Option<&impl StateIndex<T>>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        if self.nodes.len() + more <= self.room {
            Ok(())
        } else {
            self.make_room(more, index, meter)
        }
    }

    #[inline(never)]
    fn make_room(
        &mut self,
        more: usize,
        index: Option<&impl StateIndex<T>>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let needed = self.nodes.len() + more;
        if needed > NO_PARENT as usize {
            return Err(StopReason::OutOfIds.into());
        }
        let memory = &mut meter.memory;
        memory.reserve(&mut self.nodes, more)?;
        let mut room = self.nodes.capacity().min(NO_PARENT as usize);

        if let (None, Some(count)) = (self.ranks, index.map(|index| index.count())) {
            let size = if IDS { count } else { count.div_ceil(32) };
            let worthwhile = nodes_worth_ranking(size);
            if needed < worthwhile {
                room = room.min(worthwhile - 1);
            } else if size <= memory.available() / 8 && memory.resize(&mut self.cells, size).is_ok()
            {
                self.ranks = Some(count);
                self.restart(size);
            }
        }
        if self.ranks.is_none() {
            if needed > hashed_room(self.size) {
                let size = hashed_size(needed);
                memory.resize(&mut self.cells, size)?;
                self.restart(size);
            }
            room = room.min(hashed_room(self.size));
        }
        self.rebuild(index, meter)?;
        self.room = room;
        Ok(())
    }

    /// Finishes any rebuild that is under way.
    pub fn rebuild(
        &mut self,
        index: Option<&impl StateIndex<T>>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        while let Some(done) = self.rebuilt {
            if self.cells.len() < self.size {
                self.cells.resize(self.size.min(self.cells.len() + CLEAR_STEP), 0);
            }
            if self.cells.len() == self.size {
                let end = self.nodes.len().min(done + ENTER_STEP);
                self.enter(done..end, index)?;
                self.rebuilt = (end < self.nodes.len()).then_some(end);
            }
            if self.rebuilt.is_some() {
                meter.poll()?;
            }
        }
        Ok(())
    }

    fn enter(
        &mut self,
        ids: std::ops::Range<usize>,
        index: Option<&impl StateIndex<T>>,
    ) -> Result<(), Fault> {
        if self.ranks.is_some() {
            for id in ids.map(|id| id as Id) {
                let key = self.key(index, self.state(id));
                match self.probe(key, self.state(id))? {
                    Place::Free(vacancy) => self.occupy(vacancy, id),
                    Place::Taken(_) => {
                        return Err(Box::new(Error::BrokenIndex { rank: key as usize }));
                    }
                }
            }
            return Ok(());
        }
        let mut hashes = [0; 32];
        for first in ids.clone().step_by(hashes.len()) {
            let group = first..ids.end.min(first + hashes.len());
            for (hash, node) in hashes.iter_mut().zip(&self.nodes[group.clone()]) {
                *hash = HASHER.hash_one(&node.state);
                self.prefetch_cell(*hash);
            }
            for (&hash, id) in hashes.iter().zip(group) {
                let (mut at, tag, mask) = self.home(hash);
                while self.cells[at] != 0 {
                    at = (at + 1) & mask as usize;
                }
                self.cells[at] = tag | (id as Id + 1);
            }
        }
        Ok(())
    }
}

/// How many nodes make `size` ranked cells a fair price. A small array costs only its clearing;
/// a large one is memory that a sparse search should not have to find.
fn nodes_worth_ranking(size: usize) -> usize {
    match size {
        ..=4096 => 0,
        4097..=0x20_0000 => size / 128,
        _ => size / 16,
    }
}

/// How many nodes `size` hashed cells may hold. Collisions cost mispredicted branches, so a table
/// that fits the cache stays sparse, and a large one saves memory instead.
fn hashed_room(size: usize) -> usize {
    match size {
        ..CACHED_CELLS => size / 4,
        CACHED_CELLS..0x20_0000 => size / 2,
        _ => size / 8 * 5,
    }
}

fn hashed_size(nodes: usize) -> usize {
    let mut size: usize = 128;
    while hashed_room(size) < nodes {
        size = size.saturating_mul(if size < CACHED_CELLS { 4 } else { 2 });
    }
    size
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocabulary::index::NoIndex;
    use crate::vocabulary::limits::Limits;

    #[test]
    fn more_states_than_ids_is_a_clean_stop() {
        let mut table = Table::<u8, (), false>::default();
        let refused = table.reserve(1 << 31, None::<&NoIndex>, &mut Meter::running(Limits::none()));
        assert!(matches!(refused, Err(Halt::Stop(StopReason::OutOfIds))));
    }

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn the_highest_id_fits_a_hashed_cell() {
        assert_eq!(hashed_size(NO_PARENT as usize), 1 << 32);
    }
}
