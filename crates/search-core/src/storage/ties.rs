//! Expanding states of equal cost together, which a search with no heuristic may do.
//!
//! None of them can improve another, so their moves are looked up as one batch and the cache
//! misses overlap. They leave the open list in one step, so the order of the search does not depend
//! on where it pauses.

use std::fmt::Debug;
use std::hash::Hash;

use super::appender::Appender;
use super::batch::{self, LARGE_BATCH};
use super::best_first::{BestFirst, MOST_TIES};
use super::meter::{Halt, Meter};
use super::open_list::Entry;
use super::steps::{Lookup, Step};
use super::table::Id;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::Sink;

impl<T: Clone + Eq + Hash + Debug, C: Cost> BestFirst<T, C> {
    /// The best open state. It stays so until `close_tie` or `expand_ties`.
    #[inline(always)]
    pub fn next_tie(&mut self, meter: &mut Meter) -> Result<Option<Id>, Halt> {
        if self.ties.next == self.ties.end {
            if !self.has_open(meter)? {
                return Ok(None);
            }
            let (cost, ties) = (self.front().priority, &mut self.ties);
            let (mut taken, mut end) = (0, 0);
            for entry in self.open.best().iter().rev().take(MOST_TIES) {
                // The front counts even under a cost type whose `==` lies.
                if taken > 0 && entry.priority != cost {
                    break;
                }
                ties.ids[end % MOST_TIES] = entry.id;
                end += usize::from(!self.table.nodes[entry.id as usize].is_closed());
                taken += 1;
            }
            (ties.next, ties.end) = (0, end);
            self.open.remove(taken);
        }
        Ok(Some(self.ties.ids[self.ties.next % MOST_TIES]))
    }

    #[inline(always)]
    pub fn close_tie(&mut self) -> Entry<C> {
        let id = self.ties.ids[self.ties.next % MOST_TIES];
        self.ties.next += 1;
        self.table.nodes[id as usize].close();
        self.latest = (C::ZERO, id);
        Entry { priority: self.g(id), estimate: C::ZERO, id }
    }

    /// Closes some of the ties, up to the first goal, and fills `batch` with their moves.
    /// The table then has room for each.
    #[inline(always)]
    pub fn expand_ties<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        index: Option<&impl StateIndex<T>>,
        is_goal: impl Fn(&T) -> bool,
        batch: &mut Vec<Step<S>>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        batch::ready(batch, &mut meter.memory)?;
        if batch.capacity() < LARGE_BATCH && self.table.nodes.len() > 16 * LARGE_BATCH {
            batch::lengthen(batch, &mut meter.memory)?;
        }
        self.table.reserve(batch.capacity(), index, meter)?;
        let (table, half, first) = (&self.table, batch.capacity() / 2, self.ties.next);
        // Near the limit on states they go one by one, so that it is met at the same state each time.
        let wanted = if meter.states_left() < batch.capacity() { 1 } else { self.ties.end - first };
        let ids = &self.ties.ids[first..][..meter.grant(wanted)?];
        let (mut fault, mut taken, mut whole) = (None, 0, 0);
        let lookup = Lookup { table, index, parent: 0, back: None, out: Appender::new(batch) };
        let mut sink = Sink::new(lookup, &mut fault);
        for &id in ids {
            if whole > half || (taken > 0 && is_goal(table.state(id))) {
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
        table.prefetch_nodes(batch.iter().map(|step| step.key));
        (0..taken).for_each(|_| _ = self.close_tie());
        if overflowed {
            batch::lengthen(batch, &mut meter.memory)?;
        }
        Ok(())
    }
}
