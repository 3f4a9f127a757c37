//! How a table grows.
//!
//! A table starts hashed and turns ranked once clearing the array is a small part of the work done,
//! so a tiny query never pays for a huge range. Cells can always be rebuilt from the nodes, and
//! that is done in steps, between which a search can pause.

use std::fmt::Debug;
use std::hash::Hash;

use crate::memory::account::Memory;
use crate::registry::cells::probe;
use crate::registry::hash::hash_of;
use crate::registry::marks;
use crate::registry::table::{CACHED_CELLS, Id, NO_PARENT, Table};
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::stats::StopReason;

/// How much of a rebuild is done between two looks at the clock.
const CLEAR_STEP: usize = 1 << 16;
const ENTER_STEP: usize = 1 << 10;

impl<T: Clone + Eq + Hash + Debug, D, const IDS: bool> Table<T, D, IDS> {
    /// Makes room for `more` nodes. After a pause, the next call takes up the work.
    #[inline(always)]
    pub fn reserve(
        &mut self,
        more: usize,
        index: Option<&impl StateIndex<T>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if self.nodes.len() + more <= self.room {
            Ok(())
        } else {
            self.make_room(more, index, monitor)
        }
    }

    #[inline(never)]
    fn make_room(
        &mut self,
        more: usize,
        index: Option<&impl StateIndex<T>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let room = self.allocate(more, index, &mut monitor.memory)?;
        self.rebuild(index, monitor)?;
        self.room = room;
        Ok(())
    }

    /// Gets the memory for `more` nodes, and says how many will fit once the cells are rebuilt.
    pub(crate) fn allocate(
        &mut self,
        more: usize,
        index: Option<&impl StateIndex<T>>,
        memory: &mut Memory,
    ) -> Result<usize, StopReason> {
        let needed = self.nodes.len() + more;
        if needed > NO_PARENT as usize {
            return Err(StopReason::OutOfIds);
        }
        memory.reserve(&mut self.nodes, more)?;
        let mut room = self.nodes.capacity().min(NO_PARENT as usize);

        if let (None, Some(count)) = (self.ranks, index.map(|index| index.count())) {
            let size = if IDS { count } else { marks::cells_for(count) };
            let worthwhile = nodes_worth_ranking(size, IDS && size <= self.cells.capacity());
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
                // A rebuild costs far more than clearing cells that an earlier query left behind.
                let is_held = size > CACHED_CELLS && size <= self.cells.capacity() / 2;
                let size = if is_held { size * 2 } else { size };
                let must_move = size > self.cells.capacity();
                memory.resize(&mut self.cells, size)?;
                if must_move {
                    // If the new cells are refused, the table is left with none, as at its start.
                    (self.size, self.rebuilt, self.room) = (0, None, 0);
                    memory.renew(&mut self.cells)?;
                }
                self.restart(size);
            }
            room = room.min(hashed_room(self.size));
        }
        Ok(room)
    }

    /// Whether the cells are a byte for each rank, and have been for long enough that this does not
    /// depend on when room was made.
    #[inline(always)]
    pub(crate) fn has_settled_on_bytes(&self) -> bool {
        self.ranks.is_some_and(|count| count <= marks::MOST_BYTES)
            && self.rebuilt.is_none()
            && self.nodes.len() >= nodes_worth_ranking(self.size, false)
    }

    /// Finishes any rebuild that is under way.
    pub fn rebuild(
        &mut self,
        index: Option<&impl StateIndex<T>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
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
                monitor.poll()?;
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
                let place = self.probe(key, self.state(id))?;
                if !place.is_free() {
                    return Err(Box::new(Error::BrokenIndex { rank: key as usize }));
                }
                self.occupy(place, id);
            }
            return Ok(());
        }
        let mut hashes = [0; 32];
        for first in ids.clone().step_by(hashes.len()) {
            let group = first..ids.end.min(first + hashes.len());
            for (hash, node) in hashes.iter_mut().zip(&self.nodes[group.clone()]) {
                *hash = hash_of(&node.state);
                self.prefetch_cell(*hash);
            }
            for (&hash, id) in hashes.iter().zip(group) {
                probe(&self.cells, hash, &[(); 0], |_| false).fill(&mut self.cells, id as Id);
            }
        }
        Ok(())
    }
}

/// How many nodes make `size` ranked cells a fair price. A small array costs only its clearing;
/// a large one is memory that a sparse search should not have to find.
pub fn nodes_worth_ranking(size: usize, is_held: bool) -> usize {
    match size {
        ..=4096 => 0,
        4097..=0x20_0000 => size / if is_held { 1024 } else { 128 },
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
        let refused =
            table.reserve(1 << 31, None::<&NoIndex>, &mut Monitor::running(Limits::none()));
        assert!(matches!(refused, Err(Interrupt::Stop(StopReason::OutOfIds))));
    }

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn the_highest_id_fits_a_hashed_cell() {
        assert_eq!(hashed_size(NO_PARENT as usize), 1 << 32);
    }
}
