//! Nodes by a key, where one key may have several: the fronts of dominance.
//!
//! It is a chained table that grows by linear hashing (Litwin 1980). Each new front splits at most
//! one chain, so there is never a rebuild to pause. The ids on a front lie side by side, so that
//! their nodes are fetched together.

use crate::memory::account::Memory;
use crate::memory::pool::{Exchange, Reusable};
use crate::memory::segmented::Segmented;
use crate::registry::node::{Id, NO_PARENT};
use crate::vocabulary::stats::StopReason;

const NONE: u32 = NO_PARENT;
/// No id has this bit.
const RUN: u32 = 1 << 31;

#[derive(Default)]
pub struct Fronts {
    heads: Segmented<u32>,
    fronts: Segmented<Front>,
    /// Each run is its capacity, its length, and then room for the ids.
    runs: Segmented<u32>,
    /// How many nodes are on a front, and how many have been removed.
    pub len: usize,
    pub removed: usize,
}

#[derive(Clone, Copy)]
struct Front {
    hash: u32,
    next: u32,
    /// `NONE`, its only id, or `RUN` and the start of its run.
    nodes: u32,
}

/// Where a key's front is, or would go.
#[derive(Clone, Copy)]
pub struct Place {
    hash: u32,
    at: u32,
}

impl Reusable for Fronts {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.heads.buffers(exchange);
        self.fronts.buffers(exchange);
        self.runs.buffers(exchange);
    }
}

impl Fronts {
    /// The front of a key with this hash, and its nodes. `has_key` is asked about one of them.
    #[inline(always)]
    pub fn find<E>(
        &self,
        hash: u32,
        has_key: impl Fn(Id) -> Result<bool, E>,
    ) -> Result<(Place, &[Id]), E> {
        let mut at = if self.heads.is_empty() { NONE } else { self.heads[self.chain(hash)] };
        while at != NONE {
            let front = &self.fronts[at as usize];
            if front.hash == hash
                && let nodes @ [first, ..] = self.nodes(front)
                && has_key(*first)?
            {
                return Ok((Place { hash, at }, nodes));
            }
            at = front.next;
        }
        Ok((Place { hash, at }, &[]))
    }

    #[inline(always)]
    fn nodes<'a>(&'a self, front: &'a Front) -> &'a [Id] {
        match front.nodes.checked_sub(RUN) {
            Some(start) => {
                let run = self.runs.run_from(start as usize);
                &run[2..][..run[1] as usize]
            }
            None if front.nodes == NONE => &[],
            None => std::slice::from_ref(&front.nodes),
        }
    }

    /// Removes a front's node by its position, and gives its id.
    #[inline]
    pub fn remove(&mut self, Place { at, .. }: Place, position: usize) -> Id {
        (self.len, self.removed) = (self.len - 1, self.removed + 1);
        let nodes = &mut self.fronts[at as usize].nodes;
        let Some(start) = nodes.checked_sub(RUN) else { return std::mem::replace(nodes, NONE) };
        let run = self.runs.run_from_mut(start as usize);
        let (id, len) = (run[2 + position], run[1] as usize);
        run[2..].copy_within(position + 1..len, position);
        run[1] -= 1;
        id
    }

    /// Puts a node on a front, after those that `go_first`.
    #[inline]
    pub fn insert(
        &mut self,
        Place { hash, at }: Place,
        id: Id,
        go_first: impl Fn(&Id) -> bool,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        if at == NONE {
            if self.fronts.len() >= self.heads.len() {
                self.split(memory)?;
            }
            self.fronts.push(Front { hash, next: NONE, nodes: id }, memory)?;
            self.link(self.fronts.len() as u32 - 1);
        } else if self.fronts[at as usize].nodes == NONE {
            self.fronts[at as usize].nodes = id;
        } else {
            let start = self.run_with_room(at as usize, memory)?;
            let run = self.runs.run_from_mut(start);
            let len = run[1] as usize;
            let position = run[2..][..len].partition_point(go_first);
            run[2..].copy_within(position..len, position + 1);
            (run[1], run[2 + position]) = (len as u32 + 1, id);
        }
        self.len += 1;
        Ok(())
    }

    /// It keeps two chains for each front that it had, since a beam's next layer is about as large.
    pub fn clear(&mut self, memory: &mut Memory) {
        let chains = (2 * self.fronts.len()).min(self.heads.first.capacity());
        self.heads.clear(memory);
        self.fronts.clear(memory);
        self.runs.clear(memory);
        self.heads.first.resize(chains, NONE);
        (self.len, self.removed) = (0, 0);
    }

    /// The start of a front's run, which is new if it had none or that was full.
    #[inline]
    fn run_with_room(&mut self, at: usize, memory: &mut Memory) -> Result<usize, StopReason> {
        let nodes = self.fronts[at].nodes;
        let old = nodes.checked_sub(RUN).map(|start| start as usize);
        let len = old.map_or(1, |start| self.runs[start + 1]);
        if let Some(start) = old.filter(|&start| len < self.runs[start]) {
            return Ok(start);
        }
        let start = self.runs.len();
        let tagged = RUN + i32::try_from(start).map_err(|_| StopReason::OutOfIds)? as u32;
        self.runs.push_run(2 + 2 * len as usize, nodes, memory)?[..2]
            .copy_from_slice(&[2 * len, len]);
        if let Some(old) = old {
            (2..2 + len as usize).for_each(|at| self.runs[start + at] = self.runs[old + at]);
        }
        self.fronts[at].nodes = tagged;
        Ok(start)
    }

    /// Adds a chain, and moves to it the fronts that one more bit of the hash sends there.
    #[inline]
    fn split(&mut self, memory: &mut Memory) -> Result<(), StopReason> {
        let old = if self.heads.is_empty() { 0 } else { self.chain(self.heads.len() as u32) };
        self.heads.push(NONE, memory)?;
        let mut at = std::mem::replace(&mut self.heads[old], NONE);
        while at != NONE {
            at = self.link(at);
        }
        Ok(())
    }

    /// Makes a front the first of its chain, and gives the one that followed it before.
    #[inline]
    fn link(&mut self, at: u32) -> u32 {
        let chain = self.chain(self.fronts[at as usize].hash);
        let first = std::mem::replace(&mut self.heads[chain], at);
        std::mem::replace(&mut self.fronts[at as usize].next, first)
    }

    #[inline]
    fn chain(&self, hash: u32) -> usize {
        let half = 1 << self.heads.len().ilog2();
        let wide = hash as usize & (2 * half - 1);
        std::hint::select_unpredictable(wide < self.heads.len(), wide, wide & (half - 1))
    }
}
