//! The registry: each state once, numbered in the order of arrival.
//!
//! The nodes lie in one vector. A second vector of 32-bit cells finds them, in one of two ways:
//!
//! - **Hashed.** The state's hash picks where to probe.
//! - **Ranked.** The space's index picks a cell that holds an id or, where no id is needed, a mark.

use std::borrow::Cow;
use std::mem::needs_drop;

use crate::memory::account::{Memory, extend_path};
use crate::memory::defaults::impl_default;
use crate::memory::hints::prefetch;
use crate::memory::owned::Owned;
use crate::memory::pool::{Exchange, Reusable};
use crate::memory::segmented::Segmented;
use crate::memory::words::as_bytes;
use crate::registry::cells::{Place, guess, home, probe};
use crate::registry::layout::{Codec, Layout, Plain};
use crate::registry::marks;
use crate::registry::node::{Id, Node};
use crate::vocabulary::State;
use crate::vocabulary::error::{Error, Fault, Interrupt};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::stats::StopReason;

/// `D` is a node's data. `IDS` says whether a lookup must give the node's id, or only whether there
/// is one.
pub struct Registry<T, D, const IDS: bool, L: Layout = Plain> {
    pub nodes: Segmented<Node<L::InNode<T>, D>>,
    pub arena: L::Arena,
    pub owned: Owned,
    pub cells: Vec<u32>,
    /// The index's count, once the registry is ranked.
    pub ranks: Option<usize>,
    pub marks_are_bytes: bool,
    /// The length of `cells` when they are all cleared.
    pub(super) size: usize,
    /// How many nodes a rebuild has entered into the cells, while one is under way.
    pub(super) rebuilt: Option<usize>,
    /// With this many nodes the cells should change before the next expansion.
    pub room: usize,
    /// With this many nodes the cells must grow before the next is stored.
    pub(super) full: usize,
    /// A state that stands in for one that is being expanded, or whose allocations are reused.
    spare: Option<T>,
    /// The node whose state is being expanded, if it holds the spare meanwhile.
    lent: Option<Id>,
}

impl_default!([T, D, const IDS: bool, L: Layout] Registry<T, D, IDS, L> {
    nodes arena owned cells ranks marks_are_bytes size rebuilt room full spare lent
});

impl<T, D, const IDS: bool, L: Layout> Reusable for Registry<T, D, IDS, L> {
    #[inline]
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.nodes.buffers(exchange);
        exchange.vec(&mut self.cells);
        self.arena.buffers(exchange);
    }
}

impl<T, D, const IDS: bool, L: Layout> Registry<T, D, IDS, L> {
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn node(&self, id: Id) -> &Node<L::InNode<T>, D> {
        &self.nodes[id as usize]
    }

    #[inline]
    pub fn node_mut(&mut self, id: Id) -> &mut Node<L::InNode<T>, D> {
        &mut self.nodes[id as usize]
    }

    /// The form in which a node's state is hashed and compared.
    #[inline]
    pub fn form(&self, id: Id) -> &L::Form<T> {
        L::stored(&self.arena, id as usize, &self.node(id).state)
    }

    /// A node's state, unless it is packed.
    #[inline]
    pub fn plain(&self, id: Id) -> Option<&T> {
        if L::IS_PACKED { None } else { L::as_state(self.form(id)) }
    }

    /// The state of a node's parent, which one of the node's moves is likely to reach.
    #[inline]
    pub fn state_before(&self, id: Id) -> Option<&T> {
        let parent = self.nodes.first.get(self.node(id).parent()? as usize)?;
        if L::IS_PACKED { None } else { L::as_state(L::stored(&self.arena, 0, &parent.state)) }
    }

    /// The ids from `id` back to its start.
    pub fn ancestry(&self, id: Id) -> impl Iterator<Item = Id> + Clone {
        // The bound guards against a cycle of parents, which only a lying cost type could make.
        std::iter::successors(Some(id), |&child| self.node(child).parent()).take(self.len())
    }

    /// Whether the cells are hashed, and too many for the cache.
    #[inline]
    pub fn misses_cache(&self, cached_cells: usize) -> bool {
        self.ranks.is_none() && self.cells.len() > cached_cells
    }

    #[inline]
    pub fn prefetch_cell(&self, hash: u64) {
        prefetch(&self.cells, home(hash, self.cells.len()).0);
    }

    #[inline]
    pub fn prefetch_node(&self, id: Id) {
        prefetch(&self.nodes.first, id as usize);
        L::prefetch(&self.arena, id as usize);
    }

    /// The node that a probe for `hash` will most likely read.
    #[inline]
    pub fn guess(&self, hash: u64) -> Id {
        guess(&self.cells, hash)
    }

    /// Drops every node, and keeps the memory.
    pub fn clear(&mut self, memory: &mut Memory) {
        self.owned.remove(self.len(), memory);
        self.nodes.clear(memory);
        L::clear(&mut self.arena, memory);
        self.ranks = None;
        self.restart(0);
    }

    /// Keeps only the roots that `show_roots` shows and their ancestors, and renumbers the roots. The
    /// states must be plain and contiguous.
    pub fn keep_ancestors(
        &mut self,
        mut show_roots: impl FnMut(&mut dyn FnMut(&mut Id)),
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        // For each 32 ids, a bit for those that are kept, and how many are kept before them.
        let (mut groups, count) = (memory.filled(self.len().div_ceil(32), (0_u32, 0))?, self.len());
        let bit = |id: Id| 1 << (id % 32);
        show_roots(&mut |root| {
            _ = self.ancestry(*root).all(|id| {
                let bits = &mut groups[id as usize / 32].0;
                std::mem::replace(bits, *bits | bit(id)) & bit(id) == 0
            });
        });
        (1..groups.len())
            .for_each(|at| groups[at].1 = groups[at - 1].1 + groups[at - 1].0.count_ones());
        let new_id = |id: Id| {
            groups[id as usize / 32].1 + (groups[id as usize / 32].0 & (bit(id) - 1)).count_ones()
        };
        let mut are_kept = (0..count).map(|id| groups[id / 32].0 & bit(id as Id) != 0);
        self.nodes.first.retain(|_| are_kept.next() == Some(true));
        for node in &mut self.nodes.first {
            node.parent().inspect(|&parent| node.set_parent(new_id(parent)));
        }
        show_roots(&mut |root| *root = new_id(*root));
        memory.free(groups);
        self.owned.remove(count - self.len(), memory);
        self.restart(self.size);
        Ok(())
    }

    /// Empties the cells, for a rebuild with `size` of them.
    pub(super) fn restart(&mut self, size: usize) {
        self.cells.clear();
        (self.size, self.rebuilt, self.room, self.full) = (size, Some(0), 0, 0);
    }

    /// `index`, if the registry is ranked.
    #[inline]
    pub fn ranking<'a, I>(&self, index: Option<&'a I>) -> Result<Option<&'a I>, Error> {
        match self.ranks {
            Some(_) if index.is_none() => Err(Error::SpaceChanged),
            Some(_) if !L::IS_PACKED => Ok(index),
            _ => Ok(None),
        }
    }
}

impl<T, D, const IDS: bool> Registry<T, D, IDS> {
    #[inline]
    pub fn state(&self, id: Id) -> &T {
        &self.node(id).state
    }

    /// Drops the first `count` nodes. Ids shift, so parents mean nothing afterwards.
    pub fn forget(&mut self, count: usize, memory: &mut Memory) {
        self.nodes.remove_first(count, memory);
        self.owned.remove(count, memory);
        // Marks may stay set: a forgotten state is still one that was seen.
        if IDS || self.ranks.is_none() {
            self.restart(self.size);
        }
    }
}

impl<T: State, D, const IDS: bool, L: Codec<T>> Registry<T, D, IDS, L> {
    /// A state's rank under `ranking`, or else its hash.
    #[inline]
    pub fn key(ranking: Option<&impl StateIndex<T>>, form: &L::Form<T>) -> u64 {
        match (ranking, L::as_state(form)) {
            (Some(index), Some(state)) => index.rank(state) as u64,
            _ => L::hash(form),
        }
    }

    /// Where the state with this form and key is, or would go. `None` if the index is at fault: its
    /// rank is out of range or, as debug builds check, another state's.
    #[inline(always)]
    pub fn locate(&self, is_ranked: bool, key: u64, form: &L::Form<T>) -> Option<Place> {
        self.locate_beside(None, is_ranked, key, form)
    }

    /// As `locate`, given the state that is checked out.
    #[inline(always)]
    pub fn locate_beside(
        &self,
        out: Option<&T>,
        is_ranked: bool,
        key: u64,
        form: &L::Form<T>,
    ) -> Option<Place> {
        let is_sought = |id: usize, node: Option<&Node<_, _>>| match self.stand_in(id as Id, out) {
            Some(state) => L::as_state(form) == Some(state),
            None => {
                node.is_some_and(|node| L::are_equal(L::stored(&self.arena, id, &node.state), form))
            }
        };
        let rank = key as usize;
        if is_ranked && IDS {
            let place = Place { cell: rank, mark: 0, taken: *self.cells.get(rank)? };
            let is_other = |id| !is_sought(id as usize, self.nodes.get(id as usize));
            return (!cfg!(debug_assertions) || !place.id().is_some_and(is_other)).then_some(place);
        } else if is_ranked {
            self.ranks.filter(|&ranks| rank < ranks)?;
            let byte = L::as_state(form).map_or(1, marks::byte_for);
            let (cell, mark) = marks::locate(rank, self.marks_are_bytes, byte);
            let taken = self.cells[cell] & marks::locate(rank, self.marks_are_bytes, !0).1;
            return (taken == 0 || taken == mark).then_some(Place { cell, mark, taken });
        }
        let place = probe(&self.cells, key, |id| is_sought(id, self.nodes.first.get(id)));
        if place.is_free() && !self.nodes.is_contiguous() {
            std::hint::cold_path();
            return Some(probe(&self.cells, key, |id| is_sought(id, self.nodes.get(id))));
        }
        Some(place)
    }

    /// `out`, the checked-out state, if it belongs to the node `id`.
    #[inline(always)]
    fn stand_in<'a>(&self, id: Id, out: Option<&'a T>) -> Option<&'a T> {
        if needs_drop::<T>() && !L::IS_PACKED && self.lent == Some(id) { out } else { None }
    }

    /// The mark of each rank, if marks are bytes.
    #[inline]
    pub fn byte_marks(&self) -> Option<&[u8]> {
        as_bytes(&self.cells).get(..self.ranks.filter(|_| !IDS && self.marks_are_bytes)?)
    }

    /// Says why `state` has no place at its rank. The state is passed by value, since a borrow
    /// would keep it out of registers.
    #[cold]
    #[inline(never)]
    pub fn blame(&self, ranking: Option<&impl StateIndex<T>>, state: T) -> Fault {
        let (Some(index), Some(ranks)) = (ranking, self.ranks) else {
            return Error::SpaceChanged.into();
        };
        let rank = index.rank(&state);
        let mut stored = (0..self.len() as Id).filter_map(|id| self.plain(id));
        match stored.find(|other| **other != state && index.rank(other) == rank) {
            _ if rank >= ranks => Error::rank_out_of_range(state, rank, ranks),
            Some(other) => Error::broken_index(rank, &[other, &state]),
            None => Error::broken_index(rank, &[&state]),
        }
    }

    /// Writes `id` into a free place.
    #[inline]
    pub(super) fn occupy(&mut self, place: Place, id: Id) {
        if IDS || self.ranks.is_none() {
            place.fill(&mut self.cells, id);
        } else {
            self.cells[place.cell] |= place.mark;
        }
    }

    /// The id of the state with this form, if it is stored. Without `IDS`, only whether there is
    /// one can be relied on.
    #[inline]
    pub fn find(
        &self,
        index: Option<&impl StateIndex<T>>,
        form: &L::Form<T>,
    ) -> Result<Option<Id>, Fault> {
        if self.rebuilt.is_some() || self.cells.is_empty() {
            return Ok(self.scan(form));
        }
        let ranking = self.ranking(index)?;
        match self.locate(ranking.is_some(), Self::key(ranking, form), form) {
            Some(place) => Ok(place.id()),
            None => Err(self.blame(ranking, L::unpack(form, None)?)),
        }
    }

    /// Finds a state without the cells. The latest come first.
    #[inline(never)]
    pub fn scan(&self, form: &L::Form<T>) -> Option<Id> {
        (0..self.len() as Id).rfind(|&id| L::are_equal(self.form(id), form))
    }

    /// A node's state, unpacked if need be.
    #[inline]
    pub fn view(&self, id: Id) -> Result<Cow<'_, T>, Fault> {
        match self.plain(id) {
            Some(state) => Ok(Cow::Borrowed(state)),
            None => L::unpack(self.form(id), None).map(Cow::Owned),
        }
    }

    /// As `view`, given the state that is checked out.
    #[inline(always)]
    pub fn view_beside<'a>(&'a self, out: Option<&'a T>, id: Id) -> Result<Cow<'a, T>, Fault> {
        self.stand_in(id, out).map_or_else(|| self.view(id), |state| Ok(Cow::Borrowed(state)))
    }

    /// The states of these nodes, but for any that cannot be unpacked.
    pub fn views(&self, ids: impl Iterator<Item = usize>) -> impl Iterator<Item = Cow<'_, T>> {
        ids.filter_map(|id| self.view(id as Id).ok())
    }

    pub fn closed_states(&self) -> impl Iterator<Item = Cow<'_, T>> {
        self.views((0..self.len()).filter(|&id| self.nodes[id].is_closed()))
    }

    /// Appends the states from `id` back to its start.
    #[inline]
    pub fn extend_back(&self, path: Vec<T>, id: Id) -> Result<Vec<T>, Interrupt> {
        extend_path(path, self.ancestry(id).map(|id| Ok(L::unpack(self.form(id), None)?)))
    }

    /// The states from a start to `id`.
    #[inline]
    pub fn path_to(&self, id: Id) -> Result<Vec<T>, Interrupt> {
        let mut states = self.extend_back(Vec::new(), id)?;
        states.reverse();
        Ok(states)
    }

    /// Takes out a node's state, so that the registry can change while the state is expanded. A
    /// state that owns memory is swapped for the spare, which saves a clone.
    #[inline]
    pub fn check_out(&mut self, id: Id) -> Result<T, Fault> {
        if needs_drop::<T>()
            && let Some(state) = L::as_state_mut(&mut self.nodes[id as usize].state)
        {
            self.lent = Some(id);
            let spare = self.spare.take().unwrap_or_else(|| state.clone());
            return Ok(std::mem::replace(state, spare));
        }
        let spare = if L::IS_PACKED { self.spare.take() } else { None };
        L::unpack(self.form(id), spare)
    }

    /// Gives a checked-out state back.
    #[inline]
    pub fn check_in(&mut self, state: T) {
        if !needs_drop::<T>() {
            return;
        }
        let slot =
            self.lent.take().and_then(|id| L::as_state_mut(&mut self.nodes[id as usize].state));
        self.spare = Some(match slot {
            Some(slot) => std::mem::replace(slot, state),
            None => state,
        });
    }

    /// Gives back a copy of the checked-out `state`, for work that reads every node.
    #[inline]
    pub fn restore(&mut self, state: &T) {
        if needs_drop::<T>() && self.lent.is_some() {
            self.check_in(state.clone());
        }
    }
}
