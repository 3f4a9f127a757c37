//! Expanding states of equal priority together.
//!
//! Any of them may go first, so their moves are looked up as one batch and the cache misses overlap.
//! They leave the open list in one step, so the order of the search does not depend on where it
//! pauses.

use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;

use crate::best_first::batched::{Lookup, Step};
use crate::best_first::search::{BestFirst, Order};
use crate::memory::appender::Appender;
use crate::memory::hints::prefetch;
use crate::open_list::list::{Entry, OpenList};
use crate::registry::keys::Keys;
use crate::registry::table::{CACHED_CELLS, Id};
use crate::search::batch::{self, LARGE_BATCH};
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::Sink;

const TIES: usize = 16;
/// A guided search of fewer states does well in the cache, and keeps strictly to its order.
const FEWEST_GUIDED_STATES: usize = 1 << 18;

/// States of one priority that have left the open list, of which `next..end` are not yet expanded.
#[derive(Debug)]
pub(crate) struct Ties<C> {
    /// A guided search that holds this many states can use its index, and is then quicker taking
    /// them one by one. It does not depend on when the table really turns ranked.
    pub guided_until: usize,
    priority: C,
    states: [Tie<C>; TIES],
    next: usize,
    end: usize,
}

/// A state as it was when it left the open list, since an earlier tie may improve it. In a blind
/// search none can, and only the id is set.
#[derive(Clone, Copy, Debug)]
struct Tie<C> {
    id: Id,
    /// Its own id, if it is a start.
    parent: Id,
    g: C,
    estimate: C,
}

impl<C: Cost> Default for Ties<C> {
    fn default() -> Self {
        let states = [Tie { id: 0, parent: 0, g: C::ZERO, estimate: C::ZERO }; TIES];
        Self { guided_until: 0, priority: C::ZERO, states, next: 0, end: 0 }
    }
}

impl<C: Cost> Ties<C> {
    /// Whether the best of `open` should go together, in a search that holds `stored` states.
    ///
    /// A state with the `lowest` estimate so far may be on its way straight to a goal, so it goes alone.
    #[inline(always)]
    pub fn are_many<S: StateSpace, O: Order<S>>(
        &self,
        open: &OpenList<C>,
        order: &O,
        stored: usize,
        lowest: C,
    ) -> bool {
        let is_large = (FEWEST_GUIDED_STATES..self.guided_until).contains(&stored);
        (O::IS_BLIND || is_large && order.is_unweighted())
            && open.best().last_chunk::<TIES>().is_some_and(|[last, .., front]| {
                last.priority == front.priority && (O::IS_BLIND || front.estimate > lowest)
            })
    }
}

impl<T: Clone + Eq + Hash + Debug, C: Cost> BestFirst<T, C> {
    /// Whether some ties have left the open list and wait to be closed.
    #[inline(always)]
    pub fn has_ties(&self) -> bool {
        self.ties.next < self.ties.end
    }

    /// The state to expand next.
    #[inline(always)]
    pub fn best<S: StateSpace<Cost = C>>(
        &mut self,
        order: &impl Order<S>,
        monitor: &mut Monitor,
    ) -> Result<Option<Entry<C>>, Interrupt> {
        if !self.has_ties() {
            if !self.has_open(monitor)? {
                return Ok(None);
            }
            self.take_ties(order);
        }
        if !self.has_ties() {
            return Ok(Some(self.front()));
        }
        let Tie { id, estimate, .. } = self.ties.states[self.ties.next % TIES];
        Ok(Some(Entry { priority: self.ties.priority, estimate, id }))
    }

    #[inline(always)]
    pub fn close_best(&mut self, best: Entry<C>) {
        if self.has_ties() { self.close_tie() } else { self.close(best) }
    }

    /// Takes the front off the open list with those that tie with it, if they are many.
    #[inline(always)]
    fn take_ties<S: StateSpace<Cost = C>, O: Order<S>>(&mut self, order: &O) {
        let (nodes, ties) = (&self.table.nodes[..], &mut self.ties);
        if !ties.are_many(&self.open, order, nodes.len(), self.nearest.0) {
            return;
        }
        let (best, mut end) = (&self.open.best()[self.open.best().len() - TIES..], 0);
        for at in 0..TIES {
            // The highest estimate goes first, so that children arrive in the open list's order.
            let Entry { id, estimate, .. } = best[if O::IS_BLIND { TIES - 1 - at } else { at }];
            let node = &nodes[id as usize];
            let tie = &mut ties.states[end % TIES];
            tie.id = id;
            if !O::IS_BLIND {
                *tie = Tie { id, parent: node.parent().unwrap_or(id), g: node.data, estimate };
                prefetch(nodes, tie.parent as usize);
            }
            end += usize::from(!node.is_closed());
        }
        (ties.priority, ties.next, ties.end) = (best[0].priority, 0, end);
        self.open.remove(TIES);
        if !O::IS_BLIND {
            self.open
                .best()
                .iter()
                .rev()
                .take(TIES)
                .for_each(|next| prefetch(nodes, next.id as usize));
        }
    }

    /// A tie that an earlier one has improved stays open, as it would if both had gone in one batch.
    /// A blind search's `g` is zero, so its ties always close.
    #[inline(always)]
    fn close_tie(&mut self) {
        let Tie { id, g, estimate, .. } = self.ties.states[self.ties.next % TIES];
        self.ties.next += 1;
        let node = &mut self.table.nodes[id as usize];
        if node.data >= g {
            node.close();
        }
        self.latest = (estimate, id);
    }

    /// Closes some of the ties, up to the first goal, and fills `batch` with their moves. If those of
    /// the first do not fit, it only lengthens the batch. A hashed table must have room for a full one.
    #[inline(never)]
    pub fn expand_ties<S: StateSpace<State = T, Cost = C>, K: Keys<T>, O: Order<S>>(
        &mut self,
        space: &S,
        keys: K,
        order: &O,
        batch: &mut Vec<Step<S>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let (table, half, first) = (&self.table, batch.capacity() / 2, self.ties.next);
        // Near the limit on states they go one by one, so that it is met at the same state each time.
        let wanted =
            if monitor.states_left() < batch.capacity() { 1 } else { self.ties.end - first };
        let ties = &self.ties.states[first..][..monitor.grant(wanted)?];
        let (mut fault, mut taken, mut whole, mut generated) = (None, 0, 0, 0);
        let (cells, nodes, out) = (&table.cells[..], &table.nodes[..], Appender::new(batch));
        let lookup = Lookup {
            user: PhantomData::<O>,
            keys,
            cells,
            parent: 0,
            estimate: C::ZERO,
            back: None,
            out,
        };
        let mut sink = Sink::new(lookup, &mut fault);
        for &Tie { id, parent, estimate, .. } in ties {
            let node = &nodes[id as usize];
            if whole > half || (taken > 0 && order.is_goal(&node.state)) {
                break;
            }
            sink.collector.parent = id;
            if !O::IS_BLIND {
                sink.collector.estimate = estimate;
                sink.collector.back = Some(table.state(parent));
            }
            sink.expand(space, &node.state)?;
            if sink.collector.out.overflowed() {
                break;
            }
            (taken, whole, generated) = (taken + 1, sink.collector.out.len(), sink.generated);
        }
        let overflowed = sink.collector.out.overflowed();
        drop(sink);
        batch.truncate(whole);
        monitor.expanded += taken;
        monitor.generated += generated;
        if table.size > CACHED_CELLS {
            batch.iter().for_each(|step| prefetch(nodes, K::likely_node(step.key, cells)));
        }
        (0..taken).for_each(|_| self.close_tie());
        if overflowed || (half < LARGE_BATCH / 2 && self.table.nodes.len() > 16 * LARGE_BATCH) {
            batch::lengthen(batch, &mut monitor.memory)?;
        }
        Ok(())
    }
}
