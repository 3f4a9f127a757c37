//! What one pass of a beam search holds: the layers that it kept, and the candidates for the next.

use std::collections::BinaryHeap;

use crate::best_first::improving::Pass;
use crate::best_first::search::BestFirst;
use crate::memory::account::Memory;
use crate::memory::defaults::impl_default;
use crate::memory::pool::{Exchange, Reusable};
use crate::open_list::entry::Entry;
use crate::registry::layout::{Codec, Layout};
use crate::registry::node::{Id, NO_PARENT};
use crate::search::engine::Run;
use crate::search::monitor::Monitor;
use crate::vocabulary::State;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::stats::StopReason;

pub struct BeamPass<T, C, L: Layout> {
    pub width: usize,
    pub is_widening: bool,
    /// The states kept so far. Its selected nodes are the layer that is being expanded.
    pub kept: BestFirst<T, C, L, f64>,
    /// The successors of that layer. Their parents are nodes of `kept`.
    pub candidates: BestFirst<T, C, L, f64>,
    /// The best priorities among the candidates, at most `width` of them, negated.
    best: BinaryHeap<Entry<f64, u8>>,
    /// A goal that beats the incumbent, and whose path is not yet replayed.
    pub goal: Option<Arrival<T, C>>,
    pub is_goal_news: bool,
    pub is_choosing: bool,
    /// Whether a state was dropped for lack of width.
    pub is_too_narrow: bool,
    pub depth: usize,
    /// The best score or estimate of any layer's first state, and that layer's depth.
    pub record: Option<(f64, usize)>,
    /// Whether a move has led back to an earlier layer. Until then those serve only for paths.
    pub has_met_again: bool,
    /// How many nodes were left when the dead branches were last dropped.
    survivors: usize,
}

pub struct Arrival<T, C> {
    pub parent: Id,
    pub state: T,
    pub g: C,
}

impl<T: State, C: Cost, L: Codec<T>> BeamPass<T, C, L> {
    /// Whether `width` candidates already have a lower priority.
    #[inline]
    pub fn is_full_below(&self, priority: f64) -> bool {
        self.best.len() >= self.width
            && self.best.peek().is_some_and(|last| priority > -last.priority)
    }

    #[inline]
    pub fn note_priority(&mut self, priority: f64, memory: &mut Memory) -> Result<(), StopReason> {
        let entry = Entry { priority: -priority, ..Entry::BLANK };
        if self.best.len() < self.width {
            memory.push_heap(&mut self.best, entry)?;
        } else if let Some(mut last) = self.best.peek_mut().filter(|last| last.precedes(&entry)) {
            *last = entry;
        }
        Ok(())
    }

    #[inline]
    pub fn drop_for(&mut self, reason: StopReason, f: C) {
        if reason == StopReason::Width {
            self.kept.pruning.drop(f);
            self.is_too_narrow = true;
        } else {
            self.kept.pruning.hide(reason, f);
        }
    }

    pub fn path_to_goal(&self) -> Result<Option<Vec<T>>, Interrupt> {
        let Some(Arrival { parent, state, .. }) = &self.goal else { return Ok(None) };
        let mut states =
            if *parent == NO_PARENT { Vec::new() } else { self.kept.registry.path_to(*parent)? };
        states.push(state.clone());
        Ok(Some(states))
    }

    /// Whether it has begun to drop its dead branches, and still does.
    pub fn is_collecting(&self) -> bool {
        self.survivors > 0 && !self.has_met_again
    }

    /// Makes just the room that the next layer needs. While dead branches are dropped the kept nodes
    /// grow slowly, so doubling would mostly be waste.
    pub fn make_room(&mut self, monitor: &mut Monitor) {
        if self.is_collecting() && self.kept.selected.is_empty() {
            let on_fronts = self.candidates.fronts.len;
            let open = if on_fronts > 0 { on_fronts } else { self.candidates.registry.len() };
            let nodes = self.kept.registry.len() + open.min(self.width);
            self.kept.registry.nodes.reserve_tightly(nodes, &mut monitor.memory);
        }
    }

    /// Drops the candidates that the new layer has no room for.
    pub fn drop_candidates(&mut self, monitor: &mut Monitor) {
        let best = self.candidates.best_open(0..self.candidates.registry.len());
        if let Some(f) = best.filter(|&f| self.candidates.pruning.can_improve(f)) {
            self.drop_for(StopReason::Width, f);
        }
        self.kept.overflowed.append(&mut self.candidates.overflowed);
        self.candidates.clear(monitor);
        self.best.clear();
    }

    /// Drops the kept nodes that lead to nothing still in use, once they have grown by a fifth. A tour or a
    /// knapsack then takes the memory of a few layers. Ids then change, so it empties the fronts.
    pub fn drop_dead_branches(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        let Self { kept, goal, .. } = self;
        let count = kept.registry.len();
        let is_due = count
            >= monitor.limits.tuning.first_collection.max(self.survivors + self.survivors / 5);
        if self.has_met_again || !is_due || L::IS_PACKED || !kept.registry.nodes.is_contiguous() {
            return Ok(());
        }
        let show_roots = |show: &mut dyn FnMut(&mut Id)| {
            let layer = kept.selected.iter_mut().map(|parent| &mut parent.id);
            let marked = kept.nearest.iter_mut().chain(&mut kept.latest).map(|(_, id)| id);
            let roots = layer.chain(marked).chain(goal.iter_mut().map(|goal| &mut goal.parent));
            roots.filter(|id| **id != NO_PARENT).for_each(show);
        };
        kept.registry.keep_ancestors(show_roots, &mut monitor.memory)?;
        self.survivors = kept.registry.len();
        kept.fronts.clear(&mut monitor.memory);
        monitor.forget(count - self.survivors);
        Ok(())
    }
}

impl<T: State, C: Cost, L: Codec<T>> Pass<T, C> for BeamPass<T, C, L> {
    fn bound(&self) -> Option<C> {
        let objective = self.kept.pruning.objective;
        let layer = self.kept.selected.iter().map(|each| objective.total(each.g, each.estimate));
        let others = [
            self.candidates.best_open(0..self.candidates.registry.len()),
            self.kept.pruning.dropped,
        ];
        objective.best(layer.chain(others)).filter(|_| self.kept.is_seeded)
    }

    fn closest(&self, is_exhausted: bool) -> Option<(C, Vec<T>)> {
        Pass::closest(&self.kept, is_exhausted)
    }

    fn clear(&mut self, monitor: &mut Monitor) {
        self.kept.clear(monitor);
        self.candidates.clear(monitor);
        (self.is_choosing, self.is_too_narrow, self.depth, self.record, self.survivors) =
            Default::default();
    }
}

impl_default!([T, C: Cost, L: Layout] BeamPass<T, C, L> {
    width is_widening kept candidates best goal is_goal_news is_choosing is_too_narrow depth record
    has_met_again survivors
});

impl<T, C: Cost, L: Layout> Reusable for BeamPass<T, C, L> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.kept.buffers(exchange);
        self.candidates.buffers(exchange);
    }
}

impl<T, C: Cost, L: Layout> Run<T> for BeamPass<T, C, L> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        let layer = self.kept.selected.iter().filter_map(|each| self.kept.registry.plain(each.id));
        layer.chain(self.candidates.frontier())
    }
}
