//! Growing a breadth-first tree: by the kernel where that applies, and else by batches of successors.

use std::borrow::Cow;
use std::mem::needs_drop;
use std::ops::Range;

use crate::bfs::kernel::Kernel;
use crate::bfs::tree::{Successor, Tree};
use crate::memory::account::Host;
use crate::registry::layout::Codec;
use crate::registry::node::{Id, NO_PARENT, Node};
use crate::registry::table::Registry;
use crate::search::batch;
use crate::search::monitor::Monitor;
use crate::tuning::{BATCH, FEW_NEW, HEADROOM, PREFETCH_AHEAD};
use crate::vocabulary::State;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{expand, representative};

impl<T: State, C: Cost, L: Codec<T>> Tree<T, C, L> {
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
        while let Some(start) = starts.get(self.seeded) {
            self.registry.prepare(index.as_ref(), monitor)?;
            let ranking = self.registry.ranking(index.as_ref())?;
            let start = representative(space, Cow::Borrowed(start));
            let bytes = L::pack(&mut self.registry.arena, &start, &mut monitor.memory)?;
            let successor = self.successor(ranking, bytes, start, NO_PARENT, is_goal);
            self.store_if_new(ranking, successor, monitor)?;
            L::forget_pending(&mut self.registry.arena);
            self.seeded += 1;
            monitor.handle(1)?;
        }
        self.layer = 0..self.registry.len();
        Ok(())
    }

    /// Expands one chunk of the layer.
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
            // A start often has far more moves than other states.
            if L::IS_PACKED
                || is_large
                || self.next == 0
                || !self.run_kernel(space, ranking, end, monitor)?
            {
                self.expand_in_batches(space, ranking, end, is_goal, monitor)?;
            }
        }
        Ok(())
    }

    /// Expands some of the nodes before `end` in the kernel. False if the next is not for it.
    #[inline]
    fn run_kernel<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        ranking: Option<&impl StateIndex<T>>,
        end: usize,
        monitor: &mut Monitor,
    ) -> Result<bool, Interrupt> {
        let before = self.registry.len();
        let headroom = (HEADROOM.0 + before / 2).min(HEADROOM.1).max(self.headroom);
        let room = self.registry.make_room(headroom, &mut monitor.memory);
        let room = room.min(before.saturating_add(monitor.states_left()));
        if room < before + headroom {
            return Ok(false);
        }
        let kernel =
            Kernel { space, costs: &mut self.costs, parents: self.next..end, room, headroom };
        let run = kernel.run(&mut self.registry, ranking, self.few_are_new);
        let new = self.registry.len() - before;
        self.next += run.parents;
        self.few_are_new = new as u64 * FEW_NEW.0 + FEW_NEW.1 < run.generated;
        self.costs.count(run.generated + run.gave_up.unwrap_or(0));
        self.headroom = run.gave_up.map_or(self.headroom, |moves| 2 * moves as usize);
        monitor.stored += new;
        monitor.expanded += run.parents as u64;
        monitor.generated += run.generated;
        self.registry.weigh_from(before, &mut monitor.memory)?;
        Ok(run.gave_up.is_none())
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
        let mut result =
            batch::reserve(&mut batch, is_large, &mut monitor.memory).map_err(Into::into);
        while result.is_ok() && self.next < end {
            let (parent, later) = (self.next as Id, self.next + PREFETCH_AHEAD);
            if later < self.registry.nodes.first.len() {
                self.registry.plain(later as Id).inspect(|later| space.prefetch(later));
            }
            let back = if batch::is_small::<T>() {
                self.registry.state_before(parent).cloned()
            } else {
                None
            };
            let (state, mut generated) = (self.registry.check_out(parent)?, 0);
            result = expand(
                space,
                &state,
                &mut generated,
                #[inline(always)]
                |_, next, cost| {
                    self.costs.note(cost);
                    if batch.len() == batch.capacity() {
                        self.registry.restore(&state);
                        self.flush(ranking, &mut batch, monitor)?;
                    }
                    if !L::IS_PACKED
                        && needs_drop::<T>()
                        && matches!(next, Cow::Borrowed(_))
                        && self.holds(ranking, &next, &state)
                    {
                        return Ok(());
                    }
                    let is_back = back.as_ref() == Some(&*next);
                    let bytes = L::pack(&mut self.registry.arena, &next, &mut monitor.memory)?;
                    let successor = self.successor(ranking, bytes, next, parent, is_goal);
                    self.registry.prefetch_cell(successor.key);
                    batch::push_unless(&mut batch, is_back, successor);
                    Ok(())
                },
            );
            self.registry.check_in(state);
            self.next += 1;
            self.costs.count(generated);
            monitor.count_expansion(generated);
            if result.is_err() || self.next == end || batch::is_due(&batch, monitor.states_left()) {
                result = self.flush(ranking, &mut batch, monitor).and(result);
                if self.registry.len() >= self.registry.room {
                    break;
                }
            }
        }
        self.batch = batch;
        result
    }

    /// Whether a lent successor of the checked-out `parent` is known, and need not be cloned.
    #[inline]
    fn holds(&self, ranking: Option<&impl StateIndex<T>>, state: &T, parent: &T) -> bool {
        let form = L::form(&self.registry.arena, 0..0, state);
        let key = Registry::<T, (), false, L>::key(ranking, form);
        self.registry
            .locate_beside(Some(parent), ranking.is_some(), key, form)
            .is_some_and(|place| !place.is_free())
    }

    #[inline(always)]
    fn successor(
        &self,
        ranking: Option<&impl StateIndex<T>>,
        bytes: Range<usize>,
        state: Cow<'_, T>,
        parent: Id,
        is_goal: &impl Fn(&T) -> bool,
    ) -> Successor<L::Pending<T>> {
        let (pending, live) = L::make_pending(bytes, state);
        let key =
            Registry::<T, (), false, L>::key(ranking, L::pending(&self.registry.arena, &pending));
        Successor { pending, key, parent, is_packed_goal: live.is_some_and(|live| is_goal(&live)) }
    }

    #[inline(never)]
    pub(super) fn flush(
        &mut self,
        ranking: Option<&impl StateIndex<T>>,
        batch: &mut Vec<Successor<L::Pending<T>>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if self.registry.misses_cache(monitor.limits.tuning.cached_cells) {
            remove_likely_known(&self.registry, batch, 0);
        }
        let result = batch.drain(..).try_for_each(|each| self.store_if_new(ranking, each, monitor));
        L::forget_pending(&mut self.registry.arena);
        result
    }

    #[inline(always)]
    pub(super) fn store_if_new(
        &mut self,
        ranking: Option<&impl StateIndex<T>>,
        Successor { pending, key, parent, is_packed_goal }: Successor<L::Pending<T>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let registry = &mut self.registry;
        let form = L::pending(&registry.arena, &pending);
        let Some(place) = registry.locate(ranking.is_some(), key, form) else {
            return Err(registry.blame(ranking, L::unpack(form, None)?).into());
        };
        if place.is_free() {
            monitor.store()?;
            let id =
                registry.insert(place, key, Node::new(pending, parent, ()), &mut monitor.memory)?;
            if L::IS_PACKED && is_packed_goal {
                self.packed_goal.get_or_insert(id);
            }
        }
        Ok(())
    }
}

/// Prefetches the nodes that the successors from `first` on may equal. Most successors are known
/// and lie where a probe looks first, so those are removed at once if they are quick to compare.
#[inline]
pub fn remove_likely_known<T: State, L: Codec<T>>(
    registry: &Registry<T, (), false, L>,
    batch: &mut Vec<Successor<L::Pending<T>>>,
    first: usize,
) {
    let mut likely = [0; BATCH.0];
    likely
        .iter_mut()
        .zip(&batch[first..])
        .for_each(|(id, each)| *id = registry.prefetch_match(each.key));
    if batch::is_small::<T>() && !L::IS_PACKED {
        batch::remove_if(batch, first, |at, each| {
            L::are_equal(
                registry.form(likely[at % BATCH.0]),
                L::pending(&registry.arena, &each.pending),
            )
        });
    }
}
