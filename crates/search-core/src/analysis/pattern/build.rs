//! Dijkstra's algorithm from the targets backward, with a byte for each distance and a list of
//! waiting states for each value of that byte.
//!
//! All states expanded at one time have the same distance, and a cell only ever falls. So threads
//! can share the cells without locks, and the result does not depend on their order.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::table::PatternTable;
use crate::memory::account::Host;
use crate::memory::account::Memory;
use crate::search::monitor::Monitor;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::limits::Limits;
use crate::vocabulary::space::Reversible;
use crate::vocabulary::visit::for_each_predecessor;

/// Unreached so far. What stays so is at least this far from the targets.
const FAR: u8 = u8::MAX;

/// How many states are expanded together. Their cells are read in short loops that do not branch on
/// what they read, so that the cache misses overlap.
const GROUP: usize = 64;

/// The count and the numbering of the entries, if they are not the ranks.
pub type Minimized<E> = Option<(usize, E)>;

pub fn whole<T>() -> Minimized<fn(&T) -> usize> {
    None
}

/// Who expands the waiting states.
pub trait Workers<S: Reversible, E> {
    fn lanes(&self) -> usize;

    /// Expands some states of `layer`, and takes them off it.
    fn advance(
        &self,
        job: &Job<'_, S, E>,
        layer: &mut Layer<'_, S::State>,
        lanes: &mut [Lane<S::State>],
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt>;
}

pub struct OneThread;

impl<S: Reversible<Cost: TryInto<u8>>, E: Fn(&S::State) -> usize> Workers<S, E> for OneThread {
    fn lanes(&self) -> usize {
        1
    }

    fn advance(
        &self,
        job: &Job<'_, S, E>,
        layer: &mut Layer<'_, S::State>,
        lanes: &mut [Lane<S::State>],
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let states = layer.take(monitor.grant(4 * GROUP)?);
        let ended = job.expand::<false>(states, layer.distance, &mut lanes[0], &mut monitor.memory);
        lanes[0].report(monitor)?;
        ended
    }
}

/// The waiting states of one distance.
pub struct Layer<'a, T> {
    pub distance: u8,
    pub left: usize,
    lists: Vec<&'a [T]>,
}

impl<'a, T> Layer<'a, T> {
    pub fn take(&mut self, most: usize) -> &'a [T] {
        let list = self.lists.pop().unwrap_or_default();
        let (taken, rest) = list.split_at(most.min(list.len()));
        self.lists.extend((!rest.is_empty()).then_some(rest));
        self.left -= taken.len();
        taken
    }
}

/// What one thread writes. The alignment keeps neighbours out of its cache lines.
#[repr(align(128))]
pub struct Lane<T> {
    /// By distance.
    waiting: Vec<Vec<T>>,
    /// States with their ranks and new distances.
    candidates: Vec<(T, usize, u8)>,
    expanded: u64,
    generated: u64,
    reached: usize,
}

impl<T> Lane<T> {
    fn new() -> Self {
        let waiting = (0..FAR).map(|_| Vec::new()).collect();
        Self { waiting, candidates: Vec::new(), expanded: 0, generated: 0, reached: 0 }
    }

    pub fn report(&mut self, monitor: &mut Monitor) -> Result<(), Interrupt> {
        monitor.expanded += std::mem::take(&mut self.expanded);
        monitor.generated += std::mem::take(&mut self.generated);
        Ok(monitor.store_many(std::mem::take(&mut self.reached))?)
    }
}

pub struct Job<'a, S, E> {
    space: &'a S,
    distances: Vec<AtomicU8>,
    minimized: Option<(Vec<AtomicU8>, E)>,
}

pub fn build<S: Reversible<Cost: TryInto<u8>>, E: Fn(&S::State) -> usize>(
    space: &S,
    targets: impl IntoIterator<Item = S::State>,
    minimized: Minimized<E>,
    limits: Limits,
    workers: &impl Workers<S, E>,
) -> Result<PatternTable, Error> {
    let mut monitor = Monitor::running(limits);
    let cells = Job::new(space, minimized, &mut monitor).and_then(|job| {
        job.run(targets, workers, &mut monitor)?;
        Ok(job.minimized.map_or(job.distances, |(entries, _)| entries))
    });
    let cells = cells.map_err(|interrupt| monitor.error(interrupt))?;
    Ok(PatternTable { entries: Arc::new(cells.into_iter().map(AtomicU8::into_inner).collect()) })
}

fn far_cells(count: usize, monitor: &mut Monitor) -> Result<Vec<AtomicU8>, Interrupt> {
    let mut cells = Vec::new();
    monitor.memory.resize(&mut cells, count)?;
    while cells.len() < count {
        monitor.poll()?;
        cells.resize_with(count.min(cells.len() + (1 << 21)), || AtomicU8::new(FAR));
    }
    Ok(cells)
}

impl<'a, S: Reversible<Cost: TryInto<u8>>, E: Fn(&S::State) -> usize> Job<'a, S, E> {
    fn new(
        space: &'a S,
        minimized: Minimized<E>,
        monitor: &mut Monitor,
    ) -> Result<Self, Interrupt> {
        let count = space.state_index().ok_or(Error::MissingIndex)?.count();
        let distances = far_cells(count, monitor)?;
        let minimized = match minimized {
            Some((entries, entry)) => Some((far_cells(entries, monitor)?, entry)),
            None => None,
        };
        Ok(Self { space, distances, minimized })
    }

    fn run(
        &self,
        targets: impl IntoIterator<Item = S::State>,
        workers: &impl Workers<S, E>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let index = self.space.state_index().ok_or(Error::SpaceChanged)?;
        let mut lanes: Vec<_> = (0..workers.lanes()).map(|_| Lane::new()).collect();
        for target in targets.into_iter().filter(|target| self.space.allows(target)) {
            monitor.handle(1)?;
            let rank = index.rank(&target);
            lanes[0].candidates.push((target, rank, 0));
            self.relax::<false>(&mut lanes[0], &mut monitor.memory)?;
            lanes[0].report(monitor)?;
        }
        let mut distance = 0;
        while distance < FAR {
            let waiting = lanes.iter_mut().map(|lane| &mut lane.waiting[usize::from(distance)]);
            let lists: Vec<_> = waiting.map(std::mem::take).collect();
            let left = lists.iter().map(Vec::len).sum();
            let mut layer =
                Layer { distance, left, lists: lists.iter().map(Vec::as_slice).collect() };
            let before = monitor.expanded;
            monitor.bound = Some(distance.into());
            while layer.left > 0 {
                workers.advance(self, &mut layer, &mut lanes, monitor)?;
                if monitor.expanded > before {
                    monitor.descend(distance.into())?;
                }
            }
            lists.into_iter().for_each(|list| monitor.memory.free(list));
            // Moves of cost zero may have filled the same lists again.
            distance += u8::from(left == 0);
        }
        Ok(())
    }

    /// Expands `states`, which were reached at `distance`. `SHARED` says whether other threads are
    /// at work.
    pub fn expand<const SHARED: bool>(
        &self,
        states: &[S::State],
        distance: u8,
        lane: &mut Lane<S::State>,
        memory: &mut Memory,
    ) -> Result<(), Interrupt> {
        let index = self.space.state_index().ok_or(Error::SpaceChanged)?;
        for group in states.chunks(GROUP) {
            let due = self.settle(&index, group, distance)?;
            for (state, _) in group.iter().zip(due).filter(|&(_, is_due)| is_due) {
                let candidates = &mut lane.candidates;
                for_each_predecessor(
                    self.space,
                    state,
                    #[inline(always)]
                    |previous, cost| {
                        let rank = index.rank(&previous);
                        let total = distance.saturating_add(cost.try_into().unwrap_or(FAR));
                        candidates.push((previous, rank, total));
                    },
                )?;
                lane.expanded += 1;
            }
            lane.generated += lane.candidates.len() as u64;
            self.keep_nearer(&mut lane.candidates);
            self.relax::<SHARED>(lane, memory)?;
        }
        Ok(())
    }

    /// Writes the entries of `group`, and says which of its states are due. One is not if a shorter
    /// way to it has turned up, which has then had its turn.
    #[inline(never)]
    fn settle(
        &self,
        index: &impl StateIndex<S::State>,
        group: &[S::State],
        distance: u8,
    ) -> Result<[bool; GROUP], Interrupt> {
        let mut due = [false; GROUP];
        for (state, is_due) in group.iter().zip(&mut due) {
            *is_due = cell(&self.distances, index.rank(state), state)?.load(Relaxed) == distance;
        }
        if let Some((entries, entry)) = &self.minimized {
            let mut cells = [None; GROUP];
            for (state, slot) in group.iter().zip(&mut cells) {
                *slot = Some(cell(entries, entry(state), state)?);
            }
            for cell in cells.into_iter().flatten() {
                cell.store(cell.load(Relaxed).min(distance), Relaxed);
            }
        }
        Ok(due)
    }

    #[inline(never)]
    fn keep_nearer(&self, candidates: &mut Vec<(S::State, usize, u8)>) {
        let (distances, all, mut kept) = (&self.distances[..], &mut candidates[..], 0);
        for batch in (0..all.len()).step_by(64) {
            let mut nearer = 0_u64;
            for &(_, rank, total) in all[batch..].iter().take(64).rev() {
                let is_nearer = distances.get(rank).is_none_or(|cell| total < cell.load(Relaxed));
                nearer = 2 * nearer + u64::from(is_nearer);
            }
            while nearer != 0 {
                all.swap(kept, batch + nearer.trailing_zeros() as usize);
                (kept, nearer) = (kept + 1, nearer & (nearer - 1));
            }
        }
        candidates.truncate(kept);
    }

    /// Lets each candidate that is nearer than its cell says wait for its turn.
    #[inline]
    fn relax<const SHARED: bool>(
        &self,
        lane: &mut Lane<S::State>,
        memory: &mut Memory,
    ) -> Result<(), Interrupt> {
        let distances = &self.distances[..];
        for (state, rank, distance) in lane.candidates.drain(..) {
            let cell = cell(distances, rank, &state)?;
            let mut known = cell.load(Relaxed);
            if SHARED && distance < known {
                known = cell.fetch_min(distance, Relaxed);
            }
            if distance < known {
                if !SHARED {
                    cell.store(distance, Relaxed);
                }
                lane.reached += usize::from(known == FAR);
                memory.push(&mut lane.waiting[usize::from(distance)], state)?;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn cell<'a>(
    cells: &'a [AtomicU8],
    rank: usize,
    state: &impl std::fmt::Debug,
) -> Result<&'a AtomicU8, Interrupt> {
    cells.get(rank).ok_or_else(|| Error::rank_out_of_range(state, rank, cells.len()).into())
}
