//! Expanding states of one distance: lowering the cells of their predecessors.
//!
//! All states expanded at one time have the same distance, and a cell only ever falls. So threads
//! can share the cells without locks, and the result does not depend on their order.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::cells::{FAR, cell, lower};
use super::ranks::RankCheck;
use crate::memory::account::Memory;
use crate::search::monitor::Monitor;
use crate::tuning::PATTERN_GROUP;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::Reversible;
use crate::vocabulary::visit::{for_each_predecessor, representative};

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
    ranks: RankCheck<T>,
    expanded: u64,
    generated: u64,
}

impl<T> Worker<T> {
    pub fn new() -> Self {
        let buckets = (0..FAR).map(|_| Vec::new()).collect();
        let (missed, candidates) = Default::default();
        Self { buckets, missed, candidates, ranks: RankCheck::new(), expanded: 0, generated: 0 }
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
        let mut unranked = Vec::new();
        for first in (0..batch.len()).step_by(PATTERN_GROUP) {
            let (group, cursor) = match batch.part(first..batch.len().min(first + PATTERN_GROUP)) {
                Batch::Listed(states) => (states, None),
                Batch::Scanned { ranks, cursor } => {
                    unrank(&index, ranks, &mut unranked)?;
                    (&unranked[..], Some(cursor))
                }
            };
            self.generate::<SHARED>(&index, group, cursor.is_some(), worker)?;
            self.keep_nearer(&mut worker.candidates);
            for (state, rank, total) in worker.candidates.drain(..) {
                if total < lower::<SHARED>(cell(&self.distances, rank, &state)?, total) {
                    match cursor {
                        None => memory.push(&mut worker.buckets[usize::from(total)], state)?,
                        Some(cursor) if rank < cursor => memory.push(&mut worker.missed, rank)?,
                        Some(_) => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// Makes candidates of the predecessors of `group`, so that the cache misses on their cells
    /// can overlap. If the group `is_scanned` most are lowered at once instead: neighbouring ranks
    /// tend to have neighbouring predecessors, and a later scan will find them.
    ///
    /// This is the only call of the space, so a space's closure is inlined here. Through a pointer
    /// it takes twice as long.
    #[inline(never)]
    fn generate<const SHARED: bool>(
        &self,
        index: &impl StateIndex<S::State>,
        group: &[S::State],
        is_scanned: bool,
        worker: &mut Worker<S::State>,
    ) -> Result<(), Interrupt> {
        let (space, distance, is_open) = (self.space, self.distance, self.close(index, group)?);
        let direct = if is_scanned { &self.distances[..] } else { &[] };
        let (candidates, mut generated) = (&mut worker.candidates, 0);
        for (state, _) in group.iter().zip(is_open).filter(|&(_, is_open)| is_open) {
            for_each_predecessor(space, state, |previous, cost| {
                generated += 1;
                let total = distance.saturating_add(cost.try_into().unwrap_or(FAR));
                with_representative(space, previous, |previous| {
                    let rank = index.rank(&previous);
                    // Under a symmetry, the states of a class may share a rank.
                    if cfg!(debug_assertions) && !S::IS_SYMMETRIC {
                        worker.ranks.see(index, rank, &previous);
                    }
                    match direct.get(rank) {
                        Some(cell) if total > distance => _ = lower::<SHARED>(cell, total),
                        _ => candidates.push((previous, rank, total)),
                    }
                });
            })?;
            worker.expanded += 1;
        }
        worker.generated += generated;
        worker.ranks.verdict()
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

/// Puts the states of `ranks` in place of those in `states`.
fn unrank<T>(
    index: &impl StateIndex<T>,
    ranks: &[usize],
    states: &mut Vec<T>,
) -> Result<(), Error> {
    states.clear();
    for &rank in ranks {
        match index.unrank(rank) {
            Some(state) if index.rank(&state) == rank => states.push(state),
            _ => return Err(Error::BrokenIndex { rank, states: Vec::new() }),
        }
    }
    Ok(())
}
