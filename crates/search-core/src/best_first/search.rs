//! The two steps of a best-first search: selecting the next node, and relaxing a move from it.

use std::borrow::Cow;
use std::fmt::Debug;
use std::mem::needs_drop;

use crate::best_first::evaluator::Evaluator;
use crate::memory::account::{Host, Memory};
use crate::memory::pool::{Block, Exchange, Reusable};
use crate::open_list::entry::Entry;
use crate::open_list::list::OpenList;
use crate::registry::layout::{Codec, Layout, Plain};
use crate::registry::node::{Id, NO_PARENT};
use crate::registry::table::Registry;
use crate::search::engine::Run;
use crate::search::monitor::Monitor;
use crate::vocabulary::context::EstimateContext;
use crate::vocabulary::cost::{Cost, is_infinite, least};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::heuristic::after_move;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// A node's data is g, the cost of the best way known to it. `P` is the priority.
pub struct BestFirst<T, C, L: Layout = Plain, P = C> {
    pub registry: Registry<T, C, true, L>,
    pub open: OpenList<P, C>,
    /// The nodes that are closed and not yet expanded, first last.
    pub selected: Vec<Parent<C>>,
    /// The least f among the nodes selected last, which may be only half expanded.
    pub selected_f: Option<C>,
    /// The node with the lowest estimate, and the one expanded last.
    pub nearest: Option<(C, Id)>,
    pub latest: Option<(C, Id)>,
    /// The node opened last, if the evaluator asks for it or states own memory.
    pub opened: Option<Id>,
    /// Nodes whose f is past this are not expanded.
    pub ceiling: Option<C>,
    /// The limit that has hidden a part of the space. No path there costs less than the ceiling.
    pub hidden: Option<StopReason>,
    /// Whether a path is of use only if the depth limit hid no cheaper one.
    pub needs_proof: bool,
    /// The cost of a path that is already known. Nodes that cannot beat it are not stored.
    pub incumbent: Option<C>,
    /// The least f among the nodes that were dropped though they might lead to a better path.
    pub dropped: Option<C>,
    /// Whether there is an incumbent or a depth limit.
    pub prunes: bool,
    /// Each node's depth, kept only under a depth limit.
    depths: Vec<u32>,
    /// States reached at a cost that overflows. They matter only if no other way reaches them.
    pub overflowed: Vec<T>,
    pub is_seeded: bool,
    /// The memory of a batch of moves, whose type a paused search cannot name.
    pub batch: Block,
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

/// A move on its way to the registry.
pub struct Move<K, C> {
    pub pending: K,
    pub key: u64,
    pub cost: C,
    pub parent: Parent<C>,
}

/// What a heuristic may use of a move, where the registry does not hold it.
pub struct Live<'a, T, A> {
    pub parent: Option<&'a T>,
    pub action: Option<&'a A>,
    pub state: Option<&'a T>,
}

impl<T, C: Cost, L: Codec<T>, P: Cost> BestFirst<T, C, L, P>
where
    T: Clone + Debug,
{
    /// What happens to a successor: unless a way as cheap is known or a rule prunes it, it is
    /// estimated, stored and opened.
    #[inline(always)]
    pub fn relax<S: StateSpace<State = T, Cost = C>, E: Evaluator<S, Priority = P>>(
        &mut self,
        (space, evaluator, is_ranked): (&S, &E, bool),
        Move { pending, key, cost, parent }: Move<L::Pending<T>, C>,
        live: Live<'_, T, S::Action>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let form = L::pending(&self.registry.arena, &pending);
        let Some(place) = self.registry.locate(is_ranked, key, form) else {
            return Err(self.registry.out_of_range(key, form).into());
        };
        let known = place.id().map(|id| self.registry.node(id));
        let Some(g) = parent.g.checked_add(cost) else {
            let is_worse = known.is_some_and(|known| parent.g >= known.data);
            return if is_worse {
                Ok(())
            } else {
                self.set_aside(pending, parent.g, cost, monitor)
            };
        };
        if known.is_some_and(|known| g >= known.data) {
            return Ok(());
        }

        let state = live.state.or(L::as_state(form));
        let mut estimate = Some(C::ZERO);
        if let Some(state) = state {
            space.prefetch(state);
            let from = |_| live.parent.or_else(|| self.registry.plain(parent.id));
            let context = match live.action.filter(|_| !E::IS_BLIND).and_then(from).zip(live.action)
            {
                Some((from, action)) => after_move::<S>(from, parent.estimate, action),
                None => EstimateContext::NONE,
            };
            estimate = evaluator.estimate(state, context);
        }
        let Some(h) = estimate else { return Ok(()) };
        let Some(f) = g.checked_add(h).filter(|_| h.is_valid()) else {
            return self.refuse(pending, g, h, monitor);
        };
        let priority = evaluator.priority(state, g, h, f);

        if !E::REOPENS && known.is_some_and(|known| known.is_closed()) {
            self.dropped = least(self.dropped, f);
            return Ok(());
        }
        if self.prunes && !self.admit(parent.id, place.id(), f, monitor)? {
            return Ok(());
        }

        let id = match place.id() {
            Some(id) => {
                self.registry.node_mut(id).reopen(parent.id, g);
                id
            }
            None => {
                monitor.store()?;
                self.registry.insert((place, key), (pending, parent.id, g), &mut monitor.memory)?
            }
        };
        if !E::IS_BLIND && self.nearest.is_none_or(|(lowest, _)| h < lowest) {
            self.nearest = Some((h, id));
        }
        if E::NOTES_OPENED || needs_drop::<T>() {
            self.opened = Some(id);
        }
        Ok(self.open.push(priority, h, id, monitor)?)
    }

    /// Relaxes a move as the space gives it. `from` is the parent's state and the action.
    #[inline(always)]
    pub fn relax_live<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        (space, evaluator): (&S, &impl Evaluator<S, Priority = P>),
        ranking: Option<&impl StateIndex<T>>,
        (parent, from): (Parent<C>, Option<(&T, &S::Action)>),
        (state, cost): (Cow<'_, T>, C),
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let arena = &mut self.registry.arena;
        L::forget_pending(arena);
        let bytes = L::pack(arena, &state, &mut monitor.memory)?;
        let (pending, state) = L::make_pending(bytes, state);
        let key = Registry::<T, C, true, L>::key(ranking, L::pending(arena, &pending));
        let (from, action) = from.unzip();
        let live = Live { parent: from, action, state: state.as_deref() };
        let step = Move { pending, key, cost, parent };
        self.relax((space, evaluator, ranking.is_some()), step, live, monitor)
    }

    /// The best open node; `None` if there is none.
    #[inline(always)]
    pub fn peek(&mut self, monitor: &mut Monitor) -> Result<Option<Entry<P, C>>, Interrupt> {
        loop {
            if self.open.best().is_none() {
                let registry = &self.registry;
                self.open.refill(|id| !registry.node(id).is_closed(), monitor)?;
            }
            let Some(best) = self.open.best() else { return Ok(None) };
            if !self.is_stale(best) {
                return Ok(Some(best));
            }
            self.open.pop();
            monitor.handle(1)?;
        }
    }

    /// Closes the node that `peek` gave.
    #[inline]
    pub fn close(&mut self, Entry { estimate, id, .. }: Entry<P, C>) -> Parent<C> {
        self.open.pop();
        let node = self.registry.node_mut(id);
        node.close();
        Parent { id, g: node.data, estimate }
    }

    /// A cheaper way to a node adds another entry, so the one that comes second finds it closed.
    #[inline]
    pub fn is_stale(&mut self, entry: Entry<P, C>) -> bool {
        self.registry.node(entry.id).is_closed()
            || (self.ceiling.is_some() && !self.is_under_ceiling(entry))
    }

    fn is_under_ceiling(&mut self, Entry { estimate, id, .. }: Entry<P, C>) -> bool {
        match self.g(id).checked_add(estimate).zip(self.ceiling) {
            Some((f, ceiling)) if f.clearly_exceeds(ceiling) => {
                self.hidden.get_or_insert(StopReason::Cost);
                self.dropped = least(self.dropped, f);
                false
            }
            _ => true,
        }
    }

    /// Refuses a successor that cannot beat the incumbent, or is too deep. The cheapest path might go
    /// through the latter, so nothing that costs more than its `f` can be proved any more.
    #[inline(never)]
    fn admit(
        &mut self,
        parent: Id,
        known: Option<Id>,
        f: C,
        monitor: &mut Monitor,
    ) -> Result<bool, Interrupt> {
        if self.incumbent.is_some_and(|best| !best.clearly_exceeds(f)) {
            return Ok(false);
        } else if monitor.limits.depth == usize::MAX {
            return Ok(true);
        }
        let depth = self.depths.get(parent as usize).map_or(0, |depth| depth + 1);
        if depth as usize > monitor.limits.depth {
            self.dropped = least(self.dropped, f);
            if self.ceiling.is_none_or(|ceiling| !f.clearly_exceeds(ceiling)) {
                if self.needs_proof {
                    self.ceiling = least(self.ceiling, f);
                }
                self.hidden = Some(StopReason::Depth);
            }
            self.hidden.get_or_insert(StopReason::Cost);
            return Ok(false);
        }
        match known {
            Some(id) => self.depths[id as usize] = depth,
            None => {
                self.depths.truncate(self.registry.len());
                monitor.memory.push(&mut self.depths, depth)?;
            }
        }
        Ok(true)
    }

    /// Deals with a state for which `g` + `h` has no value. An infinite estimate is a dead end.
    #[cold]
    #[inline(never)]
    fn refuse(
        &mut self,
        pending: L::Pending<T>,
        g: C,
        h: C,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if !h.is_valid() {
            let state = L::unpack(L::pending(&self.registry.arena, &pending), None)?;
            return Err(Error::invalid_estimate(state, h).into());
        }
        if is_infinite(h) { Ok(()) } else { self.set_aside(pending, g, h, monitor) }
    }

    /// Notes that `a + b` overflowed on the way through a state.
    #[cold]
    #[inline(never)]
    fn set_aside(
        &mut self,
        pending: L::Pending<T>,
        a: C,
        b: C,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let state = L::unpack(L::pending(&self.registry.arena, &pending), None)?;
        if !a.overflows_upward(b) {
            return Err(Error::overflow(&state).into());
        }
        monitor.memory.push(&mut self.overflowed, state)?;
        Ok(())
    }

    /// Whether an empty open list proves that every reachable state was seen.
    pub fn check_exhausted(
        &mut self,
        index: Option<&impl StateIndex<T>>,
        max_cost: Option<C>,
        memory: &mut Memory,
    ) -> Result<(), Interrupt> {
        self.selected_f = None;
        if let Some(reason) = self.hidden {
            return Err(reason.into());
        }
        for state in self.overflowed.iter().filter(|_| self.incumbent.is_none()) {
            let bytes = L::pack(&mut self.registry.arena, state, memory)?;
            let (pending, _) = L::make_pending(bytes, Cow::Borrowed(state));
            if self.registry.find(index, L::pending(&self.registry.arena, &pending))?.is_none() {
                return Err(max_cost
                    .map_or_else(|| Error::overflow(state).into(), |_| StopReason::Cost.into()));
            }
        }
        Ok(())
    }

    /// The way to the node with the lowest estimate. If the search was stopped and that ties with
    /// the node expanded last, the latter says more.
    pub fn closest(&self, is_exhausted: bool) -> Option<Vec<T>> {
        let is_as_near = |&(h, _): &(C, Id)| self.nearest.is_none_or(|(lowest, _)| h <= lowest);
        let latest = self.latest.filter(|latest| !is_exhausted && is_as_near(latest));
        let start = (!is_exhausted && self.registry.len() > 0).then_some((C::ZERO, 0));
        self.registry.path_to(latest.or(self.nearest).or(start)?.1).ok()
    }
}

impl<T, C: Cost, L: Layout, P: Cost> BestFirst<T, C, L, P> {
    #[inline]
    pub fn g(&self, id: Id) -> C {
        self.registry.node(id).data
    }

    /// The least f over all that is open, half expanded or dropped. If the search `orders_by_f`,
    /// the nodes selected last had the least f of all that was open.
    pub fn lower_bound(&self, orders_by_f: bool) -> Option<C> {
        let mut bound = self.selected_f.into_iter().fold(self.dropped, least);
        if !orders_by_f || self.selected_f.is_none() {
            let open = self.open.iter().filter(|entry| !self.registry.node(entry.id).is_closed());
            bound = open
                .filter_map(|entry| self.g(entry.id).checked_add(entry.estimate))
                .fold(bound, least);
        }
        bound.filter(|_| self.is_seeded)
    }

    /// Forgets everything, and keeps the memory.
    pub fn clear(&mut self, monitor: &mut Monitor) {
        monitor.forget(self.registry.len());
        self.registry.clear(&mut monitor.memory);
        self.open.clear(&mut monitor.memory);
        self.selected.clear();
        self.depths.clear();
        self.overflowed.clear();
        (self.selected_f, self.nearest, self.latest) = (None, None, None);
        (self.ceiling, self.hidden, self.dropped, self.is_seeded) = (None, None, None, false);
    }
}

impl<T, C, L: Layout, P> Default for BestFirst<T, C, L, P> {
    #[inline]
    fn default() -> Self {
        Self {
            registry: Registry::default(),
            open: OpenList::default(),
            selected: Vec::new(),
            selected_f: None,
            nearest: None,
            latest: None,
            opened: None,
            ceiling: None,
            hidden: None,
            needs_proof: true,
            incumbent: None,
            dropped: None,
            prunes: false,
            depths: Vec::new(),
            overflowed: Vec::new(),
            is_seeded: false,
            batch: Block::default(),
        }
    }
}

impl<T, C, L: Layout, P> Reusable for BestFirst<T, C, L, P> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.registry.buffers(exchange);
        self.open.buffers(exchange);
        exchange.vec(&mut self.selected);
        exchange.block(&mut self.batch);
    }
}

impl<T, C, L: Layout, P> Run<T> for BestFirst<T, C, L, P> {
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
