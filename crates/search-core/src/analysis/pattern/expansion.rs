//! Expanding states of one distance: lowering the cells of their predecessors.
//!
//! All states expanded at one time have the same distance, and a cell only ever falls. So threads
//! can share the cells without locks, and the result does not depend on their order.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::cells::{FAR, cell, lower};
use crate::memory::account::Memory;
use crate::search::monitor::Monitor;
use crate::tuning::PATTERN_GROUP;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::Reversible;
use crate::vocabulary::visit::{for_each_predecessor, keep_first, representative};

/// What the threads share.
pub struct Job<'a, S, E> {
    pub space: &'a S,
    pub distances: Vec<AtomicU8>,
    /// The entries and their numbering, if they are not the ranks.
    pub minimized: Option<(Vec<AtomicU8>, E)>,
    /// The distance of the states that are being expanded.
    pub distance: u8,
}

/// Some states of the present distance.
pub enum Batch<'a, T> {
    /// Taken from the open list. Some may since have been reached by a shorter way.
    Listed(&'a [T]),
    /// Found by a scan that has looked at every rank below `cursor`.
    Scanned { ranks: &'a [usize], cursor: usize },
}

impl<T> Batch<'_, T> {
    pub fn len(&self) -> usize {
        match self {
            Self::Listed(states) => states.len(),
            Self::Scanned { ranks, .. } => ranks.len(),
        }
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        match *self {
            Self::Listed(states) => Self::Listed(&states[range]),
            Self::Scanned { ranks, cursor } => Self::Scanned { ranks: &ranks[range], cursor },
        }
    }
}

/// What one thread writes. The alignment keeps neighbours out of its cache lines.
#[repr(align(128))]
pub struct Worker<T> {
    /// Its share of the open list: a bucket of states for each distance.
    pub buckets: Vec<Vec<T>>,
    /// Ranks that a move of cost zero brought to the present distance after the scan had passed.
    pub missed: Vec<usize>,
    /// States with their ranks and new distances.
    candidates: Vec<(T, usize, u8)>,
    expanded: u64,
    generated: u64,
}

impl<T> Worker<T> {
    pub fn new() -> Self {
        let buckets = (0..FAR).map(|_| Vec::new()).collect();
        Self { buckets, missed: Vec::new(), candidates: Vec::new(), expanded: 0, generated: 0 }
    }

    /// Hands over its counts. Each state in the table is expanded once, and counts as stored then.
    pub fn report(&mut self, monitor: &mut Monitor) -> Result<(), Interrupt> {
        let expanded = std::mem::take(&mut self.expanded);
        monitor.expanded += expanded;
        monitor.generated += std::mem::take(&mut self.generated);
        Ok(monitor.store_many(expanded as usize)?)
    }
}

/// Hands `take` the `state` and, in a symmetric space, the one that engines would store for it.
/// Those then get the distance to the nearest member of a target's class.
#[inline]
pub fn with_representative<S: Reversible>(
    space: &S,
    state: S::State,
    mut take: impl FnMut(S::State),
) {
    if S::IS_SYMMETRIC {
        take(representative(space, Cow::Borrowed(&state)).into_owned());
    }
    take(state);
}

impl<S: Reversible<Cost: TryInto<u8>>, E: Fn(&S::State) -> usize> Job<'_, S, E> {
    /// `SHARED` says whether other threads are at work.
    pub fn expand<const SHARED: bool>(
        &self,
        batch: Batch<'_, S::State>,
        worker: &mut Worker<S::State>,
        memory: &mut Memory,
    ) -> Result<(), Interrupt> {
        let index = self.space.state_index().ok_or(Error::SpaceChanged)?;
        match batch {
            Batch::Listed(states) => states
                .chunks(PATTERN_GROUP)
                .try_for_each(|group| self.expand_listed::<SHARED>(&index, group, worker, memory)),
            Batch::Scanned { ranks, cursor } => {
                self.expand_scanned::<SHARED>(&index, ranks, cursor, worker, memory)
            }
        }
    }

    /// Calls `visit` with each predecessor of `state`, its rank, and its distance by way of `state`.
    #[inline]
    fn predecessors(
        &self,
        index: &impl StateIndex<S::State>,
        state: &S::State,
        mut visit: impl FnMut(S::State, usize, u8),
    ) -> Result<(), Error> {
        let (space, distance) = (self.space, self.distance);
        for_each_predecessor(space, state, move |previous, cost| {
            let total = distance.saturating_add(cost.try_into().unwrap_or(FAR));
            with_representative(space, previous, |previous| {
                let rank = index.rank(&previous);
                visit(previous, rank, total);
            });
        })
    }

    /// Neighbouring ranks have neighbouring predecessors in most indexes, so their cells are in the
    /// cache and can be lowered at once.
    #[inline(never)]
    fn expand_scanned<const SHARED: bool>(
        &self,
        index: &impl StateIndex<S::State>,
        ranks: &[usize],
        cursor: usize,
        worker: &mut Worker<S::State>,
        memory: &mut Memory,
    ) -> Result<(), Interrupt> {
        let (distances, distance) = (&self.distances[..], self.distance);
        for &rank in ranks {
            let Some(state) = index.unrank(rank).filter(|state| index.rank(state) == rank) else {
                return Err(Error::BrokenIndex { rank }.into());
            };
            if let Some((entries, entry)) = &self.minimized {
                lower::<SHARED>(cell(entries, entry(&state), &state)?, distance);
            }
            let (mut generated, mut failure) = (0, None);
            self.predecessors(index, &state, |previous, rank, total| {
                generated += 1;
                let Some(cell) = distances.get(rank) else {
                    let error = Error::rank_out_of_range(previous, rank, distances.len());
                    return keep_first(&mut failure, error.into());
                };
                let known = lower::<SHARED>(cell, total);
                if total == distance
                    && total < known
                    && rank < cursor
                    && let Err(reason) = memory.push(&mut worker.missed, rank)
                {
                    keep_first(&mut failure, reason.into());
                }
            })?;
            failure.map_or(Ok(()), Err)?;
            worker.expanded += 1;
            worker.generated += generated;
        }
        Ok(())
    }

    /// Listed states are in no order. So their cells are read in short loops that do not branch on
    /// what they read, and the cache misses overlap.
    fn expand_listed<const SHARED: bool>(
        &self,
        index: &impl StateIndex<S::State>,
        group: &[S::State],
        worker: &mut Worker<S::State>,
        memory: &mut Memory,
    ) -> Result<(), Interrupt> {
        let is_open = self.close(index, group)?;
        let Worker { buckets, candidates, .. } = worker;
        for (state, _) in group.iter().zip(is_open).filter(|&(_, is_open)| is_open) {
            self.predecessors(index, state, |previous, rank, total| {
                candidates.push((previous, rank, total));
            })?;
            worker.expanded += 1;
        }
        worker.generated += candidates.len() as u64;
        self.keep_nearer(candidates);
        for (state, rank, distance) in candidates.drain(..) {
            if distance < lower::<SHARED>(cell(&self.distances, rank, &state)?, distance) {
                memory.push(&mut buckets[usize::from(distance)], state)?;
            }
        }
        Ok(())
    }

    /// Writes the entries of `group`, and says which of its states were still open. One is not if a
    /// shorter way to it has turned up, and it was expanded then.
    #[inline(never)]
    fn close(
        &self,
        index: &impl StateIndex<S::State>,
        group: &[S::State],
    ) -> Result<[bool; PATTERN_GROUP], Interrupt> {
        let mut open = [false; PATTERN_GROUP];
        for (state, is_open) in group.iter().zip(&mut open) {
            let known = cell(&self.distances, index.rank(state), state)?.load(Relaxed);
            *is_open = known == self.distance;
        }
        if let Some((entries, entry)) = &self.minimized {
            let mut cells = [None; PATTERN_GROUP];
            for (state, slot) in group.iter().zip(&mut cells) {
                *slot = Some(cell(entries, entry(state), state)?);
            }
            // Every thread writes the same distance, so a plain store is enough.
            for cell in cells.into_iter().flatten() {
                lower::<false>(cell, self.distance);
            }
        }
        Ok(open)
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
}
