//! What a best-first search holds: its nodes, its open list, and what it knows of those it left out.

use std::borrow::Cow;
use std::ops::Range;

use crate::memory::account::{Host, Memory};
use crate::memory::defaults::impl_default;
use crate::memory::pool::{Block, Exchange, Reusable};
use crate::memory::segmented::Segmented;
use crate::open_list::entry::Entry;
use crate::open_list::list::OpenList;
use crate::registry::fronts::Fronts;
use crate::registry::layout::{Codec, Layout, Plain};
use crate::registry::node::{Id, NO_PARENT, Node};
use crate::registry::table::Registry;
use crate::search::engine::Run;
use crate::search::monitor::Monitor;
use crate::vocabulary::State;
use crate::vocabulary::cost::{Cost, Sum};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::objective::Objective;
use crate::vocabulary::stats::StopReason;

/// A node's data is g, the cost of the best way known to it. `P` is the priority.
pub struct BestFirst<T, C, L: Layout = Plain, P = C> {
    pub registry: Registry<T, C, true, L>,
    /// Each node's estimate, unless the search is blind.
    pub estimates: Segmented<C>,
    /// Under dominance these find the nodes, and the registry has no cells.
    pub fronts: Fronts,
    pub open: OpenList<P, C>,
    /// The nodes that are closed and not yet expanded, first last.
    pub selected: Vec<Parent<C>>,
    /// The best f among the nodes selected last, which may be only half expanded.
    pub selected_f: Option<C>,
    /// The node with the lowest estimate, and the one expanded last.
    pub nearest: Option<(C, Id)>,
    pub latest: Option<(C, Id)>,
    pub pruning: Pruning<C>,
    /// In a search that maximises, the end of the incumbent's path.
    pub best_goal: Option<Id>,
    /// States reached at a cost that overflows. They matter only if no other way reaches them.
    pub overflowed: Vec<T>,
    /// How many of the starts are open.
    pub seeded: usize,
    pub is_seeded: bool,
    scan: Scan<C>,
    /// The number of nodes from which the registry is ranked, whatever memory the engine has kept.
    pub ranked_from: usize,
    /// The most moves that any state has had, and the memory of the kernel's batch of them.
    pub most_moves: usize,
    pub batch: Block,
}

/// The rules by which a search leaves nodes out, and what that has cost it.
pub struct Pruning<C> {
    pub objective: Objective,
    /// Whether any of the rules below applies.
    pub is_on: bool,
    /// Nodes whose f is past this are not expanded.
    pub ceiling: Option<C>,
    pub max_cost: Option<C>,
    /// A path that is already known. Nodes that cannot beat it are not stored.
    pub incumbent: Option<Sum<C>>,
    /// Whether a path is of use only if the depth limit hid no cheaper one.
    pub needs_proof: bool,
    /// Each node's depth, kept only under a depth limit.
    pub depths: Vec<u32>,
    /// Each node's g with its rounding, kept only if it `tracks_sums`.
    pub sums: Vec<Sum<C>>,
    pub tracks_sums: bool,
    /// The limit that has hidden a part of the space. No path there costs less than the ceiling.
    pub hidden: Option<StopReason>,
    /// The best f among the nodes that were dropped though they might lead to a better path.
    pub dropped: Option<C>,
}

/// A pass over the nodes for the best open f, which is too long to make when a search stops.
#[derive(Clone, Copy)]
struct Scan<C> {
    /// The number of nodes at the last one, and what the passes so far have shown.
    nodes: usize,
    bound: Option<C>,
    next: usize,
    best: Option<C>,
}

/// A node as it was when it was selected.
#[derive(Clone, Copy, Debug)]
pub struct Parent<C> {
    pub id: Id,
    pub g: C,
    pub estimate: C,
}

impl<C: Cost> Parent<C> {
    /// What a start comes from.
    pub const NONE: Self = Self { id: NO_PARENT, g: C::ZERO, estimate: C::ZERO };
}

impl<C: Cost> Pruning<C> {
    /// Notes that a node was left out for `reason`. The depth limit is the one to report first.
    #[inline]
    pub fn hide(&mut self, reason: StopReason, f: C) {
        self.drop(f);
        self.hidden =
            if reason == StopReason::Depth { Some(reason) } else { self.hidden.or(Some(reason)) };
    }

    #[inline]
    pub fn drop(&mut self, f: C) {
        self.dropped = self.objective.best([self.dropped, Some(f)]);
    }

    #[inline]
    pub fn can_improve(&self, f: C) -> bool {
        self.incumbent.is_none_or(|best| self.objective.beats(f, best))
    }

    /// Whether an entry of the open list is of no use. A cheaper way to a node adds another entry, so
    /// the one that comes second finds it closed.
    #[inline(always)]
    pub fn is_stale<K, P>(&mut self, node: &Node<K, C>, entry: Entry<P, C>) -> bool {
        let f = || self.objective.total(node.data, entry.estimate);
        node.is_closed() || self.is_on && f().is_some_and(|f| !self.keeps(entry.id, f))
    }

    fn keeps(&mut self, id: Id, f: C) -> bool {
        let max = if self.hidden == Some(StopReason::Depth) { self.ceiling } else { self.max_cost };
        let limit = self.sums.get(id as usize).zip(max);
        let is_over = self.ceiling.is_some_and(|ceiling| f.clearly_exceeds(ceiling))
            || limit.is_some_and(|(sum, max)| sum.exceeds(Sum::exactly(max)));
        if is_over {
            self.hide(StopReason::Cost, f);
        }
        !is_over && self.can_improve(f)
    }
}

impl<T, C: Cost, L: Layout, P: Cost> BestFirst<T, C, L, P> {
    #[inline]
    pub fn g(&self, id: Id) -> C {
        self.registry.node(id).data
    }

    /// A node's g, with its rounding if the search tracks that.
    pub fn sum(&self, id: Id) -> Sum<C> {
        self.pruning.sums.get(id as usize).copied().unwrap_or(Sum::exactly(self.g(id)))
    }

    pub fn is_dead_end(&self, id: Id) -> bool {
        self.registry.node(id).parent() == Some(id)
    }

    /// The best open node; `None` if there is none.
    #[inline]
    pub fn peek(&mut self, monitor: &mut Monitor) -> Result<Option<Entry<P, C>>, Interrupt> {
        loop {
            let registry = &self.registry;
            let Some(best) = self.open.peek(|id| !registry.node(id).is_closed(), monitor)? else {
                return Ok(None);
            };
            if !self.pruning.is_stale(registry.node(best.id), best) {
                return Ok(Some(best));
            }
            self.open.pop();
            monitor.handle(1)?;
        }
    }

    /// Closes the node that `peek` gave.
    #[inline(always)]
    pub fn close(&mut self, Entry { estimate, id, .. }: Entry<P, C>) -> Parent<C> {
        self.open.pop();
        let node = self.registry.node_mut(id);
        node.close();
        Parent { id, g: node.data, estimate }
    }

    /// Closes the best open node, if there is one, and gives its priority too.
    #[inline(always)]
    pub fn close_best(
        &mut self,
        monitor: &mut Monitor,
    ) -> Result<Option<(Parent<C>, P)>, Interrupt> {
        if let Some(Entry { priority, estimate, id }) = self.open.best()
            && let Some(node) = self.registry.nodes.first.get_mut(id as usize)
            && !node.is_closed()
            && !self.pruning.is_on
        {
            self.open.pop();
            node.close();
            return Ok(Some((Parent { id, g: node.data, estimate }, priority)));
        }
        Ok(self.peek(monitor)?.map(|best| (self.close(best), best.priority)))
    }

    /// Checks the limits before `parent` is expanded. If one is met, the node stays selected.
    #[inline]
    pub fn grant(&mut self, parent: Parent<C>, monitor: &mut Monitor) -> Result<(), Interrupt> {
        let Err(interrupt) = monitor.grant_at(|| self.selected_f?.magnitude()) else {
            return Ok(());
        };
        monitor.memory.push(&mut self.selected, parent)?;
        Err(interrupt)
    }

    #[inline]
    pub fn count_expansion(&mut self, parent: Parent<C>, generated: u64, monitor: &mut Monitor) {
        self.latest = Some((parent.estimate, parent.id));
        monitor.count_expansion(generated);
    }

    /// The best f over all that is open, half expanded or dropped. If the search `orders_by_f`, the
    /// nodes selected last had the best f of all that was open.
    pub fn bound(&self, orders_by_f: bool) -> Option<C> {
        let open = match self.scan.bound {
            _ if !self.is_seeded => return None,
            _ if orders_by_f && self.selected_f.is_some() => None,
            Some(bound) => Some(bound),
            None => self.best_open(0..self.registry.len()),
        };
        self.pruning.objective.best([open, self.selected_f, self.pruning.dropped])
    }

    /// The best f of the open nodes among `ids`.
    pub fn best_open(&self, ids: Range<usize>) -> Option<C> {
        let (objective, open) =
            (self.pruning.objective, ids.filter(|&id| !self.registry.nodes[id].is_closed()));
        objective.best(open.map(|id| {
            objective.total(self.g(id as Id), self.estimates.get(id).copied().unwrap_or(C::ZERO))
        }))
    }

    /// The number of nodes at which `renew_bound` has work to do.
    #[inline]
    pub fn next_scan(&self, monitor: &Monitor) -> usize {
        (self.scan.nodes + self.scan.nodes / 4).max(monitor.limits.tuning.scanned_nodes)
    }

    /// Keeps `bound` quick in a large search that does not order by f.
    #[inline]
    pub fn renew_bound(&mut self, monitor: &mut Monitor) -> Result<(), Interrupt> {
        let (nodes, objective) = (self.registry.len(), self.pruning.objective);
        while nodes >= self.next_scan(monitor) {
            let end = nodes.min(self.scan.next + 8 * monitor.tuning().step);
            let best = objective.best([
                self.scan.best,
                self.best_open(self.scan.next..end),
                self.selected_f,
            ]);
            self.scan = match end == nodes {
                true => Scan {
                    nodes,
                    bound: objective.tighter(self.scan.bound, best),
                    next: 0,
                    best: None,
                },
                false => Scan { next: end, best, ..self.scan },
            };
            monitor.handle(monitor.limits.tuning.step)?;
        }
        Ok(())
    }

    /// Forgets the nodes and what was left out. It keeps the rules and the memory.
    pub fn clear(&mut self, monitor: &mut Monitor) {
        monitor.forget(self.registry.len());
        self.registry.clear(&mut monitor.memory);
        self.estimates.clear(&mut monitor.memory);
        self.fronts.clear(&mut monitor.memory);
        self.open.clear(&mut monitor.memory);
        self.selected.clear();
        self.overflowed.clear();
        (self.selected_f, self.nearest, self.latest, self.scan) =
            (None, None, None, Scan::default());
        (self.pruning.hidden, self.pruning.dropped, self.seeded, self.is_seeded) =
            (None, None, 0, false);
    }
}

impl<T: State, C: Cost, L: Codec<T>, P: Cost> BestFirst<T, C, L, P> {
    /// Whether an empty open list proves that every reachable state was seen.
    pub fn check_exhausted(
        &mut self,
        index: Option<&impl StateIndex<T>>,
        max_cost: Option<C>,
        memory: &mut Memory,
    ) -> Result<(), Interrupt> {
        (self.selected_f, self.scan.bound) = (None, self.scan.bound.and(self.pruning.dropped));
        if let Some(reason) = self.pruning.hidden {
            return Err(reason.into());
        }
        for state in self.overflowed.iter().filter(|_| self.pruning.incumbent.is_none()) {
            let bytes = L::pack(&mut self.registry.arena, state, memory)?;
            if self.registry.find(index, L::form(&self.registry.arena, bytes, state))?.is_none() {
                return Err(max_cost
                    .map_or_else(|| Error::overflow(state).into(), |_| StopReason::Cost.into()));
            }
        }
        Ok(())
    }

    /// Notes that `a + b` overflowed on the way through `state`.
    #[cold]
    #[inline(never)]
    pub fn set_aside(
        &mut self,
        state: Cow<'_, T>,
        a: C,
        b: C,
        memory: &mut Memory,
    ) -> Result<(), Interrupt> {
        if self.pruning.objective == Objective::Maximize || !a.overflows_upward(b) {
            return Err(Error::overflow(&state).into());
        }
        Ok(memory.push(&mut self.overflowed, state.into_owned())?)
    }

    /// The way to the node with the lowest estimate. If the search was stopped and that ties with
    /// the node expanded last, the latter says more.
    pub fn closest(&self, is_exhausted: bool) -> Option<Vec<T>> {
        let is_as_near = |&(h, _): &(C, Id)| self.nearest.is_none_or(|(lowest, _)| h <= lowest);
        let latest = self.latest.filter(|latest| !is_exhausted && is_as_near(latest));
        let has_start = !is_exhausted && self.registry.len() > 0 && !self.is_dead_end(0);
        self.registry.path_to(latest.or(self.nearest).or(has_start.then_some((C::ZERO, 0)))?.1).ok()
    }
}

impl_default!([T, C: Cost, L: Layout, P: Cost] BestFirst<T, C, L, P> {
    registry estimates fronts open selected selected_f nearest latest pruning best_goal overflowed
    seeded is_seeded scan ranked_from most_moves batch
});
impl_default!([C] Pruning<C> {
    objective is_on ceiling max_cost incumbent depths sums tracks_sums hidden dropped;
    needs_proof: true
});
impl_default!([C] Scan<C> { nodes bound next best });

impl<T, C: Cost, L: Layout, P: Cost> Reusable for BestFirst<T, C, L, P> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.registry.buffers(exchange);
        self.estimates.buffers(exchange);
        self.fronts.buffers(exchange);
        self.open.buffers(exchange);
        exchange.vec(&mut self.selected);
        exchange.block(&mut self.batch);
    }
}

impl<T, C: Cost, L: Layout, P: Cost> Run<T> for BestFirst<T, C, L, P> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        let is_closed = |&id: &Id| self.registry.node(id).is_closed();
        let open = (0..self.registry.len() as Id).filter(move |id| !is_closed(id));
        let selected = self.selected.iter().map(|parent| parent.id).filter(is_closed);
        open.chain(selected).filter_map(|id| self.registry.plain(id))
    }
}
