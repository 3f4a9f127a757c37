//! A round on a hashed table. Parts only read it while they gather, then claim cells without locks.

use std::fmt::Debug;
use std::hash::Hash;

use rayon::prelude::*;

use super::shared_cells::SharedCells;
use super::{Part, SMALLEST_PART};
use crate::bfs::batched::{Hashed, Parents, hash_successors};
use crate::registry::hash::hash_of;
use crate::registry::table::{Id, Node, Table};
use crate::search::batch::{self, LARGE_BATCH};
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::space::StateSpace;

/// How many claims ahead a cell is prefetched.
const AHEAD: usize = 16;

/// The number of parts and the parents in each. Short rounds keep their claims in the cache, and
/// several parts for each thread even out the load.
pub fn plan(parents: usize) -> (usize, usize) {
    ((parents / SMALLEST_PART).min(8 * rayon::current_num_threads()), SMALLEST_PART)
}

impl<T: Clone + Eq + Hash + Debug> Part<T> {
    #[inline(never)]
    pub(crate) fn gather_hashed<S: StateSpace<State = T>>(
        &mut self,
        table: &Table<T, (), false>,
        space: &S,
    ) -> Result<(), Interrupt> {
        self.monitor.memory.resize(&mut self.batch, LARGE_BATCH)?;
        while !self.parents.is_empty() {
            let (first, count) = (self.parents.start, self.monitor.grant(self.parents.len())?);
            let gathered = hash_successors(
                space,
                table,
                Parents { nodes: &table.nodes[first..][..count], first },
                &mut self.batch,
            )?;
            self.count(&gathered);
            self.monitor.memory.reserve(&mut self.found, self.batch.len())?;
            let is_new = |found: &Hashed<T>| table.probe_hashed(found.hash, &found.state).is_free();
            self.found.extend(self.batch.drain(..).filter(is_new));
            if gathered.overflowed {
                batch::lengthen(&mut self.batch, &mut self.monitor.memory)?;
            }
        }
        self.words.clear();
        Ok(self.monitor.memory.reserve(&mut self.words, self.found.len())?)
    }
}

pub fn merge<T: Eq + Send + Sync>(parts: &mut [Part<T>], table: &mut Table<T, (), false>) {
    let (cells, base) = (SharedCells::new(&mut table.cells), table.nodes.len());
    // For now each successor has the id that it would get if none were a repeat.
    let firsts = first_ids(parts, base);
    let (lists, claims): (Vec<_>, Vec<_>) =
        parts.iter_mut().map(|part| (&part.found, &mut part.words)).unzip();
    let state = |id: Id| {
        let part = firsts.partition_point(|&first| first <= id).checked_sub(1)?;
        Some(&lists[part][(id - firsts[part]) as usize].state)
    };
    (claims, &lists, &firsts).into_par_iter().for_each(|(claims, list, &first)| {
        claims.extend(list.iter().enumerate().map(|(at, found)| {
            cells.prefetch(list.get(at + AHEAD).map_or(0, |later| later.hash));
            cells.claim(found.hash, first + at as Id, |other| state(other) == Some(&found.state))
                as u32
        }));
    });

    (&mut *parts, &firsts).into_par_iter().for_each(
        |(Part { found, words: claims, .. }, &first)| {
            let mut kept = 0;
            for at in 0..found.len() {
                let is_first = cells.holds(claims[at] as usize, first + at as Id);
                found.swap(kept, at);
                claims[kept] = claims[at];
                kept += usize::from(is_first);
            }
            found.truncate(kept);
            claims.truncate(kept);
        },
    );

    let firsts = first_ids(parts, base);
    let (lists, claims): (Vec<_>, Vec<_>) =
        parts.iter_mut().map(|part| (&mut part.found, &part.words)).unzip();
    let renumber = |(claims, first): (&Vec<u32>, Id)| {
        claims.iter().zip(first..).for_each(|(&at, id)| cells.renumber(at as usize, id))
    };
    let append = |list: &mut Vec<Hashed<T>>| {
        table.nodes.extend(list.drain(..).map(|found| Node::new(found.state, found.parent, ())))
    };
    rayon::join(
        || lists.into_iter().for_each(append),
        || (claims, firsts).into_par_iter().for_each(renumber),
    );
}

/// The id of each part's first successor, if they are numbered on from `base`.
fn first_ids<T>(parts: &[Part<T>], base: usize) -> Vec<Id> {
    parts
        .iter()
        .scan(base as Id, |next, part| {
            Some(std::mem::replace(next, *next + part.found.len() as Id))
        })
        .collect()
}

impl<T: Clone + Eq + Hash + Debug + Sync> Table<T, (), false> {
    /// As `reserve`, with all threads at work on a rebuild.
    pub(crate) fn reserve_together<S: StateSpace<State = T>>(
        &mut self,
        more: usize,
        space: &S,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if self.nodes.len() + more > self.room {
            let room = self.allocate(more, space.state_index().as_ref(), &mut monitor.memory)?;
            self.rebuild_together(space, monitor)?;
            self.room = room;
        }
        Ok(())
    }

    pub(crate) fn rebuild_together<S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        if self.ranks.is_some() {
            return self.rebuild(space.state_index().as_ref(), monitor);
        }
        let step = rayon::current_num_threads() << 18;
        while let Some(done) = self.rebuilt {
            monitor.poll()?;
            if self.cells.len() < self.size {
                let zeros = (self.size - self.cells.len()).min(16 * step);
                self.cells.par_extend(rayon::iter::repeat_n(0, zeros).with_min_len(1 << 16));
                continue;
            }
            let (cells, end) =
                (SharedCells::new(&mut self.cells), self.nodes.len().min(done + step));
            self.nodes[done..end].par_chunks(2 * AHEAD).enumerate().with_min_len(64).for_each(
                |(at, group)| {
                    let mut hashes = [0; 2 * AHEAD];
                    for (hash, node) in hashes.iter_mut().zip(group) {
                        *hash = hash_of(&node.state);
                        cells.prefetch(*hash);
                    }
                    for (&hash, id) in hashes[..group.len()].iter().zip(done + at * 2 * AHEAD..) {
                        cells.claim(hash, id as Id, |_| false);
                    }
                },
            );
            self.rebuilt = (end < self.nodes.len()).then_some(end);
        }
        Ok(())
    }
}
