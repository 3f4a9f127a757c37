//! Growing a breadth-first tree: by the kernel where that applies, and else by batches of successors.

use std::borrow::Cow;
use std::mem::needs_drop;

use crate::bfs::kernel::Kernel;
use crate::bfs::tree::{Successor, Tree};
use crate::memory::account::Host;
use crate::memory::appender::keep_if;
use crate::registry::layout::Codec;
use crate::registry::node::{Id, NO_PARENT, Node};
use crate::registry::table::Registry;
use crate::search::batch;
use crate::search::monitor::Monitor;
use crate::tuning::{BATCH, FEW_NEW, HEADROOM, PREFETCH_AHEAD};
use crate::vocabulary::State;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Interrupt;
use crate::vocabulary::index::{NoIndex, StateIndex};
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
            let (start, is_goal) = self.successor(ranking, start, NO_PARENT, is_goal, monitor)?;
            self.store_if_new(ranking, start, is_goal, monitor)?;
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
            let ranking = self.registry.ranking(index.as_ref())?;
            // A start often has far more moves than a new engine has room for.
            let is_cramped = self.next == 0 && self.registry.nodes.first.capacity() < BATCH.0;
            if L::IS_PACKED || is_cramped || !self.run_kernel(space, ranking, end, monitor)? {
                self.expand_plainly(space, ranking, end, is_goal, monitor)?;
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
        let (before, parents) = (self.registry.len(), self.next..end);
        let in_batches = self.registry.misses_cache(monitor.limits.tuning.cached_cells);
        let run = if in_batches {
            if !batch::is_small::<T>() || monitor.states_left() < BATCH.0 {
                return Ok(false);
            }
            batch::reserve(&mut self.batch, true, &mut monitor.memory)?;
            let room = self.batch.capacity().min(BATCH.0);
            let kernel =
                Kernel { space, costs: &mut self.costs, parents, room, headroom: room / 2 };
            kernel.list::<L, true>(&self.registry, None::<&NoIndex>, &mut self.batch)
        } else {
            let headroom = (HEADROOM.0 + before / 2).min(HEADROOM.1).max(self.headroom);
            let room = self.registry.make_room(headroom, &mut monitor.memory);
            let room = room.min(before.saturating_add(monitor.states_left()));
            if room < before + headroom {
                return Ok(false);
            }
            let kernel = Kernel { space, costs: &mut self.costs, parents, room, headroom };
            kernel.store(&mut self.registry, ranking, self.surplus > FEW_NEW.1)
        };
        let new = self.registry.len() - before;
        self.surplus += run.generated as i64 - new as i64 * FEW_NEW.0 - self.surplus / 4;
        self.headroom = run.gave_up.map_or(self.headroom, |moves| 2 * moves as usize);
        monitor.stored += new;
        monitor.expanded += (run.next - std::mem::replace(&mut self.next, run.next)) as u64;
        monitor.generated += run.generated;
        self.registry.weigh_from(before, &mut monitor.memory)?;
        if in_batches {
            self.flush(ranking, monitor)?;
        }
        Ok(run.gave_up.is_none())
    }

    /// Expands the nodes up to `end`, or until the registry wants new cells.
    #[inline(never)]
    fn expand_plainly<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        ranking: Option<&impl StateIndex<T>>,
        end: usize,
        is_goal: &impl Fn(&T) -> bool,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let is_large = self.registry.misses_cache(monitor.limits.tuning.cached_cells);
        // A tiny search makes no batch.
        if end > 1 {
            batch::reserve(&mut self.batch, is_large, &mut monitor.memory)?;
        }
        loop {
            let (parent, later) = (self.next as Id, self.next + PREFETCH_AHEAD);
            if later < self.registry.nodes.first.len() {
                self.registry.plain(later as Id).inspect(|later| space.prefetch(later));
            }
            let (state, mut generated) = (self.registry.check_out(parent)?, 0);
            let result = expand(
                space,
                &state,
                &mut generated,
                #[inline(always)]
                |_, next, cost| {
                    self.costs.note(cost);
                    let is_full = self.batch.len() == self.batch.capacity();
                    if is_full {
                        self.registry.restore(&state);
                        self.flush(ranking, monitor)?;
                    }
                    let is_lent =
                        !L::IS_PACKED && needs_drop::<T>() && matches!(next, Cow::Borrowed(_));
                    if is_lent && self.holds(ranking, &next, &state) {
                        return Ok(());
                    }
                    let (successor, is_goal) =
                        self.successor(ranking, next, parent, is_goal, monitor)?;
                    if is_full {
                        return self.store_if_new(ranking, successor, is_goal, monitor);
                    } else if is_goal {
                        self.listed_goal.get_or_insert(self.batch.len());
                    }
                    self.registry.prefetch_cell(successor.key);
                    self.batch.push(successor);
                    Ok(())
                },
            );
            self.registry.check_in(state);
            self.next += 1;
            self.costs.count(generated);
            monitor.count_expansion(generated);
            if result.is_err()
                || self.next == end
                || batch::is_due(&self.batch, monitor.states_left())
            {
                self.flush(ranking, monitor).and(result)?;
                if self.next == end || self.registry.len() >= self.registry.room {
                    return Ok(());
                }
            }
        }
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

    /// It also says whether the state is a goal, if that cannot be examined later.
    #[inline(always)]
    fn successor(
        &mut self,
        ranking: Option<&impl StateIndex<T>>,
        state: Cow<'_, T>,
        parent: Id,
        is_goal: &impl Fn(&T) -> bool,
        monitor: &mut Monitor,
    ) -> Result<(Successor<L::Pending<T>>, bool), Interrupt> {
        let bytes = L::pack(&mut self.registry.arena, &state, &mut monitor.memory)?;
        let (pending, live) = L::make_pending(bytes, state);
        let key =
            Registry::<T, (), false, L>::key(ranking, L::pending(&self.registry.arena, &pending));
        Ok((Successor::new(pending, key, parent), live.is_some_and(|live| is_goal(&live))))
    }

    /// Stores the new states of the batch.
    #[inline(always)]
    fn flush(
        &mut self,
        ranking: Option<&impl StateIndex<T>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let result =
            if self.batch.is_empty() { Ok(()) } else { self.store_batch(ranking, monitor) };
        L::forget_pending(&mut self.registry.arena);
        result
    }

    #[inline(never)]
    fn store_batch(
        &mut self,
        ranking: Option<&impl StateIndex<T>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let (mut batch, goal) = (std::mem::take(&mut self.batch), self.listed_goal.take());
        if self.registry.misses_cache(monitor.limits.tuning.cached_cells) {
            remove_likely_known(&self.registry, &mut batch, 0);
        }
        let result = batch
            .drain(..)
            .enumerate()
            .try_for_each(|(at, each)| self.store_if_new(ranking, each, goal == Some(at), monitor));
        self.batch = batch;
        result
    }

    #[inline(always)]
    pub(super) fn store_if_new(
        &mut self,
        ranking: Option<&impl StateIndex<T>>,
        Successor { pending, key, parent, .. }: Successor<L::Pending<T>>,
        is_packed_goal: bool,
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
    for each in &mut batch[first..] {
        each.likely = registry.guess(each.key);
        registry.prefetch_node(each.likely);
    }
    if batch::is_small::<T>() && !L::IS_PACKED {
        let is_known = |each: &Successor<_>| {
            L::are_equal(registry.form(each.likely), L::pending(&registry.arena, &each.pending))
        };
        keep_if(batch, first, |each| !is_known(each));
    }
}
