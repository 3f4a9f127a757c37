//! Expanding states of equal cost together, which a search with no heuristic may do.
//!
//! None of them can improve another, so their moves are looked up as one batch and the cache
//! misses overlap. They leave the open list in one step, so the order of the search does not depend
//! on where it pauses.

use std::fmt::Debug;
use std::hash::Hash;

use super::appender::Appender;
use super::batch::{self, LARGE_BATCH};
use super::best_first::{BestFirst, MOST_TIES, Order};
use super::hints::prefetch;
use super::keys::Keys;
use super::meter::{Halt, Meter};
use super::open_list::{Entry, OpenList};
use super::steps::{Lookup, Step};
use super::table::CACHED_CELLS;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::Sink;

#[inline(always)]
pub(super) fn has_many_ties<C: Cost>(open: &OpenList<C>) -> bool {
    open.best()
        .last_chunk::<MOST_TIES>()
        .is_some_and(|[first, .., last]| first.priority == last.priority)
}

impl<T: Clone + Eq + Hash + Debug, C: Cost> BestFirst<T, C> {
    /// Whether some ties have left the open list and wait to be closed.
    #[inline(always)]
    pub fn has_ties(&self) -> bool {
        self.ties.next < self.ties.end
    }

    /// Takes the front off the open list with those that tie with it, if they are many.
    #[inline(always)]
    pub fn take_ties(&mut self) {
        if has_many_ties(&self.open) {
            let mut end = 0;
            for entry in self.open.best().iter().rev().take(MOST_TIES) {
                self.ties.ids[end % MOST_TIES] = entry.id;
                end += usize::from(!self.table.nodes[entry.id as usize].is_closed());
            }
            (self.ties.next, self.ties.end) = (0, end);
            self.open.remove(MOST_TIES);
        }
    }

    #[inline(always)]
    pub fn tie(&self) -> Entry<C> {
        let id = self.ties.ids[self.ties.next % MOST_TIES];
        Entry { priority: self.g(id), estimate: C::ZERO, id }
    }

    #[inline(always)]
    pub fn close_tie(&mut self) {
        let id = self.ties.ids[self.ties.next % MOST_TIES];
        self.ties.next += 1;
        self.table.nodes[id as usize].close();
        self.latest = (C::ZERO, id);
    }

    /// Closes some of the ties, up to the first goal, and follows their moves. A hashed table must
    /// have room for a full `batch`.
    #[inline(never)]
    pub fn expand_ties<S: StateSpace<State = T, Cost = C>, K: Keys<T>>(
        &mut self,
        space: &S,
        keys: K,
        order: &impl Order<S>,
        batch: &mut Vec<Step<S>>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (table, half, first) = (&self.table, batch.capacity() / 2, self.ties.next);
        // Near the limit on states they go one by one, so that it is met at the same state each time.
        let wanted = if meter.states_left() < batch.capacity() { 1 } else { self.ties.end - first };
        let ids = &self.ties.ids[first..][..meter.grant(wanted)?];
        let (mut fault, mut taken, mut whole) = (None, 0, 0);
        let lookup =
            Lookup { keys, cells: &table.cells, parent: 0, back: None, out: Appender::new(batch) };
        let mut sink = Sink::new(lookup, &mut fault);
        for &id in ids {
            if whole > half || (taken > 0 && order.is_goal(table.state(id))) {
                break;
            }
            sink.collector.parent = id;
            sink.expand(space, table.state(id))?;
            if sink.collector.out.overflowed() {
                break;
            }
            (taken, whole) = (taken + 1, sink.collector.out.len());
        }
        let overflowed = sink.collector.out.overflowed();
        drop(sink);
        batch.truncate(whole);
        meter.expanded += taken;
        meter.generated += whole as u64;
        if table.size > CACHED_CELLS {
            let (cells, nodes) = (&table.cells[..], &table.nodes[..]);
            batch.iter().for_each(|step| prefetch(nodes, K::likely_node(step.key, cells)));
        }
        (0..taken).for_each(|_| self.close_tie());
        self.follow::<S, K>(space, batch, C::ZERO, order, meter)?;
        if overflowed || (half < LARGE_BATCH / 2 && self.table.nodes.len() > 16 * LARGE_BATCH) {
            batch::lengthen(batch, &mut meter.memory)?;
        }
        Ok(())
    }
}
