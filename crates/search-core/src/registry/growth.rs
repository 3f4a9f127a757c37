//! How a registry grows.
//!
//! It starts hashed and turns ranked once clearing the array is a small part of the work done, so a
//! tiny query never pays for a huge range. Cells can always be rebuilt from the nodes. That is done
//! between expansions and in steps, so that a search can pause.

use std::mem::needs_drop;
use std::ops::Range;

use crate::memory::account::{Host, Memory};
use crate::registry::cells::{Place, probe};
use crate::registry::layout::Codec;
use crate::registry::marks;
use crate::registry::node::{Id, NO_PARENT, Node};
use crate::registry::table::Registry;
use crate::tuning::{FIRST_CELLS, Tuning, hashed_load, nodes_worth_ranking};
use crate::vocabulary::State;
use crate::vocabulary::error::{Fault, Interrupt};
use crate::vocabulary::index::{NoIndex, StateIndex};
use crate::vocabulary::stats::StopReason;

/// Clearing this many cells takes about as long as entering one node.
const CELLS_PER_ITEM: usize = 64;

impl<T: State, D, const IDS: bool, L: Codec<T>> Registry<T, D, IDS, L> {
    /// Readies the cells for the next expansion. Keys and places from before it mean nothing after
    /// it. After a pause, the next call takes up the work.
    #[inline]
    pub fn prepare(
        &mut self,
        index: Option<&impl StateIndex<T>>,
        host: &mut impl Host,
    ) -> Result<(), Interrupt> {
        if self.len() < self.room { Ok(()) } else { self.renew_cells(index, host) }
    }

    /// Stores a state in the free `place` that a probe for `key` gave.
    #[inline(always)]
    pub fn insert(
        &mut self,
        mut place: Place,
        key: u64,
        node: Node<L::Pending<T>, D>,
        memory: &mut Memory,
    ) -> Result<Id, StopReason> {
        if self.is_full() {
            place = self.grow_at_once(key, memory)?;
        }
        let id = self.push(node, memory)?;
        self.occupy(place, id);
        Ok(id)
    }

    /// Whether the next `insert` rebuilds the cells.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.len() >= self.full
    }

    /// Stores a state in a registry that has no cells, and so may hold it twice.
    #[inline]
    pub fn append(
        &mut self,
        node: Node<L::Pending<T>, D>,
        memory: &mut Memory,
    ) -> Result<Id, StopReason> {
        check_id(self.len())?;
        self.push(node, memory)
    }

    #[inline(always)]
    fn push(
        &mut self,
        node: Node<L::Pending<T>, D>,
        memory: &mut Memory,
    ) -> Result<Id, StopReason> {
        let id = self.len();
        if let Some(state) = L::as_state(L::pending(&self.arena, &node.state)) {
            self.owned.add(state, memory)?;
        }
        let (pending, node) = node.replace_state(());
        let state = L::store(&mut self.arena, id, pending, memory)?;
        self.nodes.push(node.replace_state(state).1, memory)?;
        Ok(id as Id)
    }

    /// Puts on the account what the states from `first` on own, after a kernel has stored them.
    #[inline]
    pub fn weigh_from(&mut self, first: usize, memory: &mut Memory) -> Result<(), StopReason> {
        let nodes = if needs_drop::<T>() { self.nodes.run_from(first) } else { &[] };
        let mut states =
            nodes.iter().filter_map(|node| L::as_state(L::stored(&self.arena, 0, &node.state)));
        states.try_for_each(|state| self.owned.add(state, memory))
    }

    /// How many nodes fit before anything must grow, having tried to make room for `more`.
    #[inline]
    pub fn make_room(&mut self, more: usize, memory: &mut Memory) -> usize {
        self.nodes.make_room(more, memory).min(self.full)
    }

    #[inline(never)]
    fn renew_cells(
        &mut self,
        index: Option<&impl StateIndex<T>>,
        host: &mut impl Host,
    ) -> Result<(), Interrupt> {
        let (index, tuning) = (index.filter(|_| !L::IS_PACKED), host.tuning());
        let mut ranked_from = usize::MAX;
        if let (None, Some(index)) = (self.ranks, index) {
            ranked_from = self.try_ranking(index.count(), tuning, host.memory());
        }
        if self.ranks.is_none() && self.len() >= hashed_load(self.size).0 {
            let size = self.next_size(host.memory());
            if self.size == 0 {
                self.replace_cells(size, host.memory())?;
            } else if self.pays_to_grow(size, host.memory()) {
                // The present cells can go on until they are full.
                self.replace_cells(size, host.memory()).or_else(|stop| match self.size {
                    0 => Err(stop),
                    _ => Ok(()),
                })?;
            }
        }
        self.rebuild(index, tuning.step, |items| host.handle(items))?;
        let load = hashed_load(self.size).0;
        self.room = match self.ranks {
            Some(_) => usize::MAX,
            None => ranked_from.min(if self.len() < load { load } else { self.full }),
        };
        Ok(())
    }

    /// Turns ranked if it is time to. Otherwise it gives the number of nodes at which it will be.
    fn try_ranking(&mut self, ranks: usize, tuning: &Tuning, memory: &mut Memory) -> usize {
        let are_bytes = ranks <= tuning.byte_marks;
        let size = if IDS { ranks } else { marks::cells_for(ranks, are_bytes) };
        let worthwhile = nodes_worth_ranking(size, IDS && size <= self.cells.capacity());
        if self.len() < worthwhile {
            return worthwhile;
        }
        if size <= memory.available() / 8 && memory.resize(&mut self.cells, size).is_ok() {
            (self.ranks, self.marks_are_bytes) = (Some(ranks), are_bytes);
            self.restart(size);
        }
        usize::MAX
    }

    fn next_size(&self, memory: &Memory) -> usize {
        let mut size = FIRST_CELLS;
        while hashed_load(size).0 <= self.len() {
            size = size.saturating_mul(hashed_load(size).1);
        }
        if self.size > 0 && size > memory.available() / (4 * size_of::<u32>()) {
            // Near the byte limit, sparse cells would take the room of nodes.
            return self.size * 2;
        }
        // A rebuild costs far more than clearing cells that an earlier query left behind.
        let is_held =
            |factor: &usize| size > 4 * FIRST_CELLS && size <= self.cells.capacity() / factor;
        size * [4, 2].into_iter().find(is_held).unwrap_or(1)
    }

    /// Whether the byte limit holds more nodes with `size` cells than with the present ones.
    fn pays_to_grow(&self, size: usize, memory: &Memory) -> bool {
        let cell_bytes = |cells: usize| cells.saturating_mul(size_of::<u32>());
        let node_bytes = (memory.held() - cell_bytes(self.cells.capacity())) / self.len().max(1);
        let more_cells = cell_bytes(size.saturating_sub(self.cells.capacity()));
        let more_nodes = self.full.saturating_sub(self.len()).saturating_mul(node_bytes);
        more_cells.saturating_add(more_nodes) <= memory.available()
    }

    /// Begins a rebuild with `size` hashed cells. The old ones are freed first only if the limit
    /// requires it, since the registry has none left if the allocator then refuses.
    fn replace_cells(&mut self, size: usize, memory: &mut Memory) -> Result<(), StopReason> {
        if size > self.cells.capacity() {
            let most = memory.available() / size_of::<u32>();
            if size > most && size - self.cells.capacity() <= most {
                memory.free(std::mem::take(&mut self.cells));
                self.restart(0);
            }
            // A block that is moved loses its huge pages, but freeing one takes longer than a slice.
            if memory.is_paused {
                memory.resize(&mut self.cells, size)?;
            } else {
                let mut cells = Vec::new();
                memory.resize(&mut cells, size)?;
                memory.free(std::mem::replace(&mut self.cells, cells));
            }
        }
        self.restart(size);
        Ok(())
    }

    /// Doubles hashed cells in the middle of an expansion, and gives the new place for `hash`.
    #[cold]
    fn grow_at_once(&mut self, hash: u64, memory: &mut Memory) -> Result<Place, StopReason> {
        check_id(self.len())?;
        if self.size == 0 {
            return Err(StopReason::OutOfMemory);
        }
        self.replace_cells(self.size.saturating_mul(2), memory)?;
        self.rebuild(None::<&NoIndex>, usize::MAX, |_| Ok(()))
            .map_err(|_| StopReason::OutOfMemory)?;
        Ok(probe(&self.cells, hash, |_| false))
    }

    /// Finishes any rebuild that is under way, and tells `handle` of each `step` nodes.
    pub fn rebuild(
        &mut self,
        index: Option<&impl StateIndex<T>>,
        step: usize,
        mut handle: impl FnMut(usize) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        while let Some(done) = self.rebuilt.filter(|_| self.size > 0 || self.ranks.is_some()) {
            let cleared = self.cells.len().saturating_add(step.saturating_mul(CELLS_PER_ITEM));
            self.cells.resize(self.size.min(cleared), 0);
            if self.cells.len() == self.size {
                let end = self.len().min(done.saturating_add(step));
                match self.ranking(index)? {
                    Some(index) => self.enter_ranked(done..end, index)?,
                    None => self.enter_hashed(done..end),
                }
                self.rebuilt = (end < self.len()).then_some(end);
            }
            if self.rebuilt.is_some() {
                handle(step)?;
            }
        }
        let most = if self.ranks.is_some() { usize::MAX } else { self.size / 8 * 7 };
        self.full = most.min(NO_PARENT as usize);
        Ok(())
    }

    fn enter_ranked(&mut self, ids: Range<usize>, index: &impl StateIndex<T>) -> Result<(), Fault> {
        for id in ids.map(|id| id as Id) {
            let rank = Self::key(Some(index), self.form(id));
            match self.locate(true, rank, self.form(id)).filter(|place| place.is_free()) {
                Some(place) => self.occupy(place, id),
                None => return Err(self.blame(Some(index), L::unpack(self.form(id), None)?)),
            }
        }
        Ok(())
    }

    fn enter_hashed(&mut self, ids: Range<usize>) {
        let mut hashes = [0; 32];
        for first in ids.clone().step_by(hashes.len()) {
            let group = first as Id..ids.end.min(first + hashes.len()) as Id;
            for (hash, id) in hashes.iter_mut().zip(group.clone()) {
                *hash = L::hash(self.form(id));
                self.prefetch_cell(*hash);
            }
            for (&hash, id) in hashes.iter().zip(group) {
                probe(&self.cells, hash, |_| false).fill(&mut self.cells, id);
            }
        }
    }
}

fn check_id(id: usize) -> Result<(), StopReason> {
    if id < NO_PARENT as usize { Ok(()) } else { Err(StopReason::OutOfIds) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_states_than_ids_is_a_clean_stop() {
        assert_eq!(check_id(NO_PARENT as usize - 1), Ok(()));
        assert_eq!(check_id(NO_PARENT as usize), Err(StopReason::OutOfIds));
    }

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn the_highest_id_fits_a_hashed_cell() {
        assert!(hashed_load(1 << 32).0 > NO_PARENT as usize);
    }
}
