//! A breadth-first tree. Nodes arrive layer by layer, so the registry is also the queue.

use std::ops::Range;

use crate::memory::account::Memory;
use crate::memory::defaults::impl_default;
use crate::memory::pool::{Exchange, Reusable};
use crate::registry::layout::{Codec, Layout, Plain};
use crate::registry::node::Id;
use crate::registry::table::Registry;
use crate::search::batch::is_small;
use crate::search::engine::Run;
use crate::search::move_costs::MoveCosts;
use crate::tuning::CHUNK;
use crate::vocabulary::State;
use crate::vocabulary::cost::Cost;

pub struct Tree<T, C, L: Layout = Plain> {
    pub registry: Registry<T, (), false, L>,
    /// The layer being expanded, `depth` moves from the starts.
    pub layer: Range<usize>,
    pub depth: usize,
    /// The node to expand next.
    pub next: usize,
    /// A layer is expanded in chunks, and the new nodes are examined after each.
    chunk_end: usize,
    examined: usize,
    /// How many of the starts are stored.
    pub(super) seeded: usize,
    /// How far the moves of the latest runs have outnumbered their new states. Older runs count less.
    pub(super) surplus: i64,
    /// Twice the moves of the latest state that did not fit the kernel's room.
    pub(super) headroom: usize,
    /// The first goal stored, where states are packed and so cannot be examined later.
    pub packed_goal: Option<Id>,
    /// The place in the batch of the first packed successor that is a goal.
    pub(super) listed_goal: Option<usize>,
    pub costs: MoveCosts<C>,
    pub(super) batch: Vec<Successor<L::Pending<T>>>,
}

/// A successor on its way to the registry.
pub struct Successor<P> {
    pub pending: P,
    pub key: u64,
    pub parent: Id,
    /// The node that it most likely equals, once that is looked up.
    pub likely: Id,
}

impl<P> Successor<P> {
    #[inline]
    pub fn new(pending: P, key: u64, parent: Id) -> Self {
        Self { pending, key, parent, likely: 0 }
    }
}

impl_default!([T, C: Cost, L: Layout] Tree<T, C, L> {
    registry layer depth next chunk_end examined seeded surplus headroom packed_goal listed_goal
    costs batch
});

impl<T, C: Cost, L: Layout> Reusable for Tree<T, C, L> {
    #[inline]
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.registry.buffers(exchange);
        exchange.vec(&mut self.batch);
    }
}

impl<T, C: Cost, L: Layout> Run<T> for Tree<T, C, L> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self.states(self.next..self.registry.len())
    }
}

impl<T, C: Cost, L: Layout> Tree<T, C, L> {
    pub fn is_seeded(&self) -> bool {
        self.layer.end > 0
    }

    /// Whether every state of the layer has been expanded.
    pub fn is_layer_done(&self) -> bool {
        self.next == self.layer.end
    }

    /// Moves on to the states that the finished layer reached. False if there are none.
    #[inline]
    pub fn next_layer(&mut self) -> bool {
        self.layer = self.layer.end..self.registry.len();
        self.depth += 1;
        !self.layer.is_empty()
    }

    /// The end of the present chunk, or of a new one if that is done. A chunk is about an eighth of
    /// the work so far, which bounds what is wasted after a goal has appeared. Chunks do not depend
    /// on pauses, so neither do results.
    #[inline]
    pub(super) fn chunk_end(&mut self) -> usize {
        if self.next >= self.chunk_end {
            let least = if is_small::<T>() { CHUNK.0 } else { 1 };
            self.chunk_end = self.layer.end.min(self.next + (least + self.next / 8).min(CHUNK.1));
        }
        self.chunk_end
    }

    /// The states of these nodes, unless they are packed.
    pub fn states(&self, ids: Range<usize>) -> impl Iterator<Item = &T> {
        ids.filter_map(|id| self.registry.plain(id as Id))
    }

    /// The first node, of those not examined before, whose state `is_sought`.
    #[inline]
    pub fn examine(&mut self, mut is_sought: impl FnMut(&L::Form<T>) -> bool) -> Option<Id> {
        let Registry { nodes, arena, .. } = &self.registry;
        while self.examined < nodes.len() {
            let (first, run) = (self.examined, nodes.run_from(self.examined));
            self.examined += run.len();
            let mut forms =
                run.iter().zip(first..).map(|(node, id)| L::stored(arena, id, &node.state));
            if let Some(at) = forms.position(&mut is_sought) {
                return Some((first + at) as Id);
            }
        }
        None
    }
}

impl<T, C> Tree<T, C> {
    /// Drops the nodes before `first`, and with them the paths.
    pub fn forget_before(&mut self, first: usize, memory: &mut Memory) {
        self.registry.forget(first, memory);
        self.layer = self.layer.start - first..self.layer.end - first;
        self.next -= first;
        (self.chunk_end, self.examined) = (self.next, 0);
    }
}

impl<T: State, C: Cost, L: Codec<T>> Tree<T, C, L> {
    /// The way to the state expanded last, or to a start.
    pub fn path_to_latest(&self) -> Option<Vec<T>> {
        let latest = self.next.saturating_sub(1);
        (latest < self.registry.len()).then(|| self.registry.path_to(latest as Id).ok())?
    }
}
