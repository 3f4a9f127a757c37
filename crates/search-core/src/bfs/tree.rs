//! A breadth-first tree. Nodes arrive layer by layer, so the registry is also the queue.

use std::borrow::Cow;
use std::fmt::Debug;
use std::ops::Range;

use crate::bfs::in_place::expand_in_place;
use crate::memory::account::Memory;
use crate::memory::pool::{Exchange, Reusable};
use crate::registry::layout::{Codec, Layout, Plain};
use crate::registry::node::{Id, NO_PARENT};
use crate::registry::table::Registry;
use crate::search::batch;
use crate::search::engine::Run;
use crate::search::first_moves::FirstMoves;
use crate::search::monitor::Monitor;
use crate::tuning::{BATCH, CHUNK, FEW_NEW, HEADROOM, PREFETCH_AHEAD};
use crate::vocabulary::cost::{Cost, least};
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::index::{NoIndex, StateIndex};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{expand, representative};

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
    few_are_new: bool,
    /// Whether the loop that never allocates has given up on a state. It is not tried again, so
    /// at most one state is expanded twice.
    is_irregular: bool,
    /// The first goal stored, where states are packed and so cannot be examined later.
    pub packed_goal: Option<Id>,
    /// Whether the two fields below are kept, which only a cost limit needs.
    pub tracks_cost: bool,
    /// The sum of each finished layer's cheapest move; `None` if that overflowed.
    pub floor: Option<C>,
    pub cheapest_move: Option<C>,
    batch: Vec<Successor<L::Pending<T>>>,
}

/// A successor on its way to the registry.
pub struct Successor<P> {
    pub pending: P,
    pub key: u64,
    pub parent: Id,
    pub is_packed_goal: bool,
}

impl<T, C: Cost, L: Layout> Default for Tree<T, C, L> {
    #[inline]
    fn default() -> Self {
        Self {
            registry: Registry::default(),
            layer: 0..0,
            depth: 0,
            next: 0,
            chunk_end: 0,
            examined: 0,
            few_are_new: false,
            is_irregular: false,
            packed_goal: None,
            tracks_cost: false,
            floor: Some(C::ZERO),
            cheapest_move: None,
            batch: Vec::new(),
        }
    }
}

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
        if let Some(cheapest) = self.cheapest_move.take() {
            self.floor = self.floor.and_then(|floor| floor.checked_add(cheapest));
        }
        self.layer = self.layer.end..self.registry.len();
        self.depth += 1;
        !self.layer.is_empty()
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

impl<T: Clone + Eq + Debug, C: Cost, L: Codec<T>> Tree<T, C, L> {
    /// Makes `starts` the first layer.
    #[inline]
    pub fn seed<S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        starts: &[T],
        is_goal: &impl Fn(&T) -> bool,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let index = space.state_index();
        self.registry.prepare(index.as_ref(), monitor)?;
        let ranking = self.registry.ranking(index.as_ref())?;
        for start in starts {
            let start = representative(space, Cow::Borrowed(start));
            let bytes = L::pack(&mut self.registry.arena, &start, &mut monitor.memory)?;
            let successor = self.successor(ranking, (bytes, start), NO_PARENT, is_goal);
            self.store_if_new(ranking.is_some(), successor, monitor)?;
            L::forget_pending(&mut self.registry.arena);
        }
        self.layer = 0..self.registry.len();
        Ok(())
    }

    /// Expands one chunk of the layer. A chunk is about a quarter of the work so far, which bounds
    /// what is wasted after a goal has appeared. Chunks do not depend on pauses, so neither do
    /// results.
    #[inline]
    pub fn grow<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        is_goal: &impl Fn(&T) -> bool,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let end = self.chunk_end();
        self.expand_up_to(end, space, is_goal, monitor)
    }

    /// As `grow`, keeping the move that made each new node.
    #[inline(never)]
    pub fn grow_keeping<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        first_moves: &mut FirstMoves<S>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let end = self.chunk_end();
        while self.next < end {
            monitor.grant(1)?;
            self.registry.prepare(None::<&NoIndex>, monitor)?;
            let ((parent, state), first_new) = (self.take_next(space)?, self.registry.len());
            self.registry.restore(&state);
            let mut generated = 0;
            let result = expand(space, &state, &mut generated, |action, next, cost| {
                let bytes = L::pack(&mut self.registry.arena, &next, &mut monitor.memory)?;
                let successor = self.successor(None::<&NoIndex>, (bytes, next), parent, &|_| false);
                let count = self.registry.len();
                match self.store_if_new(false, successor, monitor)? {
                    None => first_moves.keep(count as Id, action, cost),
                    Some(sibling) if sibling as usize >= first_new => first_moves.forget(sibling),
                    Some(_) => {}
                }
                Ok(())
            });
            monitor.count_expansion(generated);
            result?;
        }
        Ok(())
    }

    /// The end of the present chunk, or of a new one if that is done.
    #[inline]
    fn chunk_end(&mut self) -> usize {
        if self.next >= self.chunk_end {
            let least = if batch::is_small::<T>() { CHUNK.0 } else { 1 };
            self.chunk_end = self.layer.end.min(self.next + (least + self.next / 4).min(CHUNK.1));
        }
        self.chunk_end
    }

    /// Expands the nodes before `last`.
    #[inline]
    pub fn expand_up_to<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        last: usize,
        space: &S,
        is_goal: &impl Fn(&T) -> bool,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let index = space.state_index();
        while self.next < last {
            let end = self.next + monitor.grant(last - self.next)?;
            self.registry.prepare(index.as_ref(), monitor)?;
            let is_large = self.registry.misses_cache(monitor.limits.tuning.cached_cells);
            let ranking = self.registry.ranking(index.as_ref())?;
            if L::IS_PACKED || is_large || self.tracks_cost {
                self.expand_in_batches(space, ranking, end, is_goal, monitor)?;
            } else if !self.try_in_place(space, ranking, end, monitor) {
                self.expand_directly(space, ranking, end, monitor)?;
            }
        }
        Ok(())
    }

    /// What happens to a successor: it is stored unless it is known. Gives the id if it was, which
    /// means something only in a hashed registry.
    #[inline(always)]
    pub fn store_if_new(
        &mut self,
        is_ranked: bool,
        Successor { pending, key, parent, is_packed_goal }: Successor<L::Pending<T>>,
        monitor: &mut Monitor,
    ) -> Result<Option<Id>, Interrupt> {
        let registry = &mut self.registry;
        let form = L::pending(&registry.arena, &pending);
        let Some(place) = registry.locate(is_ranked, key, form) else {
            return Err(registry.out_of_range(key, form).into());
        };
        if place.is_free() {
            monitor.store()?;
            let id = registry.insert((place, key), (pending, parent, ()), &mut monitor.memory)?;
            if L::IS_PACKED && is_packed_goal {
                self.packed_goal.get_or_insert(id);
            }
        }
        Ok(place.id())
    }

    /// The way to the state expanded last, or to a start.
    pub fn path_to_latest(&self) -> Option<Vec<T>> {
        let latest = self.next.saturating_sub(1);
        (latest < self.registry.len()).then(|| self.registry.path_to(latest as Id).ok())?
    }

    #[inline(always)]
    fn successor(
        &self,
        ranking: Option<&impl StateIndex<T>>,
        (bytes, state): (Range<usize>, Cow<'_, T>),
        parent: Id,
        is_goal: &impl Fn(&T) -> bool,
    ) -> Successor<L::Pending<T>> {
        let (pending, live) = L::make_pending(bytes, state);
        let key =
            Registry::<T, (), false, L>::key(ranking, L::pending(&self.registry.arena, &pending));
        Successor { pending, key, parent, is_packed_goal: live.is_some_and(|live| is_goal(&live)) }
    }

    /// Expands some of the nodes before `end` in the loop that never allocates, if that applies.
    #[inline]
    fn try_in_place<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        ranking: Option<&impl StateIndex<T>>,
        end: usize,
        monitor: &mut Monitor,
    ) -> bool {
        // A start often has far more moves than other states, and a tiny search needs no more room.
        let first = if ranking.is_some() { 1 } else { monitor.limits.tuning.first_expansions };
        if self.is_irregular || self.next < first {
            return false;
        }
        let before = self.registry.len();
        let room = self.registry.make_room(HEADROOM, &mut monitor.memory);
        let room = room.min(before.saturating_add(monitor.states_left()));
        if room < before + HEADROOM {
            return false;
        }
        let run = expand_in_place(
            space,
            ranking,
            &mut self.registry,
            (self.next..end, room),
            self.few_are_new,
        );
        let new = self.registry.len() - before;
        self.next += run.parents;
        self.few_are_new = new as u64 * FEW_NEW.0 + FEW_NEW.1 < run.generated;
        self.is_irregular = run.has_given_up;
        monitor.stored += new;
        monitor.expanded += run.parents as u64;
        monitor.generated += run.generated;
        true
    }

    /// As `expand_in_batches`, where lookups are too quick to gain from a batch.
    #[inline(never)]
    fn expand_directly<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        ranking: Option<&impl StateIndex<T>>,
        end: usize,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        loop {
            let (parent, state) = self.take_next(space)?;
            self.registry.restore(&state);
            let mut generated = 0;
            let result = expand(
                space,
                &state,
                &mut generated,
                #[inline(always)]
                |_, next, _| {
                    let bytes = L::pack(&mut self.registry.arena, &next, &mut monitor.memory)?;
                    let successor = self.successor(ranking, (bytes, next), parent, &|_| false);
                    self.store_if_new(ranking.is_some(), successor, monitor).map(drop)
                },
            );
            monitor.count_expansion(generated);
            result?;
            if self.next == end || self.registry.len() >= self.registry.room {
                return Ok(());
            }
        }
    }

    /// Checks out the next node to expand, and tells the space of a later one.
    #[inline(always)]
    fn take_next<S: StateSpace<State = T>>(&mut self, space: &S) -> Result<(Id, T), Interrupt> {
        let (parent, later) = (self.next as Id, self.next + PREFETCH_AHEAD);
        if later < self.registry.nodes.first.len() {
            self.registry.plain(later as Id).inspect(|later| space.prefetch(later));
        }
        self.next += 1;
        Ok((parent, self.registry.check_out(parent)?))
    }

    /// Expands the nodes up to `end`, or until the registry wants new cells.
    #[inline(never)]
    fn expand_in_batches<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        ranking: Option<&impl StateIndex<T>>,
        end: usize,
        is_goal: &impl Fn(&T) -> bool,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let is_large = self.registry.misses_cache(monitor.limits.tuning.cached_cells);
        let mut batch = std::mem::take(&mut self.batch);
        let mut generated = 0;
        let mut result =
            batch::reserve(&mut batch, is_large, &mut monitor.memory).map_err(Into::into);
        while result.is_ok() && self.next < end {
            let (parent, state) = self.take_next(space)?;
            let back =
                self.registry.state_before(parent).filter(|_| batch::is_small::<T>()).cloned();
            result = expand(
                space,
                &state,
                &mut generated,
                #[inline(always)]
                |_, next, cost| {
                    if self.tracks_cost {
                        self.cheapest_move = least(self.cheapest_move, cost);
                    }
                    if batch.len() == batch.capacity() {
                        self.registry.restore(&state);
                        self.flush(ranking.is_some(), &mut batch, monitor)?;
                    }
                    let is_back = back.as_ref() == Some(&*next);
                    let bytes = L::pack(&mut self.registry.arena, &next, &mut monitor.memory)?;
                    let successor = self.successor(ranking, (bytes, next), parent, is_goal);
                    self.registry.prefetch_cell(successor.key);
                    batch::push_unless(&mut batch, is_back, successor);
                    Ok(())
                },
            );
            self.registry.check_in(state);
            monitor.count_expansion(std::mem::take(&mut generated));
            if result.is_err() || self.next == end || batch::is_due(&batch, monitor.states_left()) {
                result = self.flush(ranking.is_some(), &mut batch, monitor).and(result);
                if self.registry.len() >= self.registry.room {
                    break;
                }
            }
        }
        self.batch = batch;
        result
    }

    #[inline(never)]
    fn flush(
        &mut self,
        is_ranked: bool,
        batch: &mut Vec<Successor<L::Pending<T>>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if self.registry.misses_cache(monitor.limits.tuning.cached_cells) {
            let (registry, mut likely) = (&self.registry, [0; BATCH.0]);
            likely
                .iter_mut()
                .zip(&*batch)
                .for_each(|(id, each)| *id = registry.prefetch_match(each.key));
            if batch::is_small::<T>() && !L::IS_PACKED {
                // Most successors are known, and lie where a probe looks first.
                batch::remove_if(batch, |at, each| {
                    let form = L::pending(&registry.arena, &each.pending);
                    L::are_equal(registry.form(likely[at % BATCH.0]), form)
                });
            }
        }
        let result = batch
            .drain(..)
            .try_for_each(|each| self.store_if_new(is_ranked, each, monitor).map(drop));
        L::forget_pending(&mut self.registry.arena);
        result
    }
}
