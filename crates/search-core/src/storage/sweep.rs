//! Searching one subtree of a deepening search in blocks of states.
//!
//! Depth first, each expansion waits for the one before. A sweep expands a block of states at one
//! depth together, then the last block of their children, and so on. The last state is always the
//! one that depth-first order would take next. When that state is a goal, or rare in another way,
//! the sweep hands its path back to the general loop, so the search ends on the same path.

use std::hash::Hash;
use std::ops::Range;

use super::bounding::{Gauge, Pending};
use super::brood::{Child, Node, keep_within, last_rare, list_children};
use super::hints::is_plain;
use super::memory::Memory;
use super::meter::{Halt, Meter};
use super::pool::{Block, Exchange, Scratch};
use super::trail::Trail;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// The most states in a block.
const WIDTH: usize = 256;
/// The most moves listed at once.
const MOST_CHILDREN: usize = 1024;
/// No block begins past this many nodes, and one that doubles them is spoilt.
const MOST_NODES: usize = 1 << 15;
/// Under a tighter byte limit, the nodes could be a noticeable part of it.
const LEAST_BYTES: usize = 1 << 27;
/// Handing back wastes the expansions that ran ahead. Each is paid for by this many others.
const PRICE_OF_WASTE: i64 = 32;
/// The goal cuts the last sweep of a search short, so a search starts in debt.
const FIRST_CREDIT: i64 = -1024 * PRICE_OF_WASTE;
/// Past this many moves a state, listing them costs more than the branches that it saves.
const MOST_MOVES: u64 = 7;

/// What a sweep leaves to the general loop.
#[derive(Clone, Copy)]
pub struct Ordinary<M> {
    pub bound: M,
    /// The least estimate of a state that it expands.
    pub lowest: M,
    /// It expands states at lesser depths.
    pub depth: usize,
}

pub struct Sweep<T, M> {
    /// The root's parent, the root, and then what is left of each block's children.
    nodes: Vec<Node<T, M>>,
    /// For each depth from the root's, the nodes whose children follow them.
    blocks: Vec<Range<usize>>,
    root_depth: usize,
    /// The part of the last block that is not yet expanded.
    rest: Range<usize>,
    /// Whether the last block met something that only the general loop can judge.
    is_spoilt: bool,
    /// How many parents are listed at once. It changes neither the path nor the counts of states.
    stride: usize,
    children: Block,
    /// Expansions so far, less the price of waste. A sweep begins only while this is not negative.
    credit: i64,
}

impl<T, M> Default for Sweep<T, M> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            blocks: Vec::new(),
            root_depth: 0,
            rest: 0..0,
            is_spoilt: false,
            stride: 1,
            children: Block::default(),
            credit: FIRST_CREDIT,
        }
    }
}

impl<T, M> Scratch for Sweep<T, M> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        exchange.vec(&mut self.nodes);
        exchange.vec(&mut self.blocks);
        exchange.block(&mut self.children);
    }
}

impl<T, M> Sweep<T, M> {
    /// How many more expansions go depth first before a sweep may begin. `A` is the action.
    pub fn wait<A>(&mut self, meter: &Meter) -> usize {
        if self.credit >= 0 && meter.generated / MOST_MOVES > meter.expanded {
            self.credit = FIRST_CREDIT;
        }
        match is_plain::<T>() && is_plain::<A>() && meter.limits.bytes >= LEAST_BYTES {
            true => (-self.credit).max(0) as usize,
            false => usize::MAX,
        }
    }

    /// Notes expansions that went depth first.
    pub fn earn(&mut self, expansions: u64) {
        self.credit += expansions as i64;
    }

    /// Lets no sweep begin.
    #[cfg(feature = "parallel")]
    pub fn forbid(&mut self) {
        self.credit = i64::MIN / 2;
    }

    pub fn is_under_way(&self) -> bool {
        !self.nodes.is_empty()
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.blocks.clear();
        (self.rest, self.is_spoilt) = (0..0, false);
    }

    /// The states not yet expanded.
    pub fn frontier(&self) -> impl Iterator<Item = &T> {
        let starts = [1].into_iter().chain(self.blocks.iter().map(|block| block.end));
        let ends = self.blocks.iter().map(|block| block.start).chain([self.nodes.len()]);
        let waiting = starts.zip(ends).flat_map(|(start, end)| start..end).chain(self.rest.clone());
        waiting.map(|at| &self.nodes[at].state)
    }

    /// The way back from the parent of the next state to the root, in the middle of a block.
    pub fn ancestry(&self) -> impl Iterator<Item = &T> {
        let parent = |&at: &usize| Some(self.nodes[at].parent as usize).filter(|&at| at > 0);
        let next = self.rest.clone().next();
        std::iter::successors(next, parent).skip(1).map(|at| &self.nodes[at].state)
    }
}

impl<T: Clone + Eq + Hash, M: Cost> Sweep<T, M> {
    /// Takes the last of `pending` as the root, if it has a parent and there is memory.
    pub fn begin(
        &mut self,
        trail: &Trail<T>,
        pending: &mut Vec<Pending<T, M>>,
        memory: &mut Memory,
    ) -> bool {
        let root =
            pending.pop_if(|root| root.depth > 0 && memory.reserve(&mut self.nodes, 2).is_ok());
        let Some(Pending { state, g, h, depth }) = root else { return false };
        self.root_depth = depth as usize;
        let parent = trail.state(self.root_depth - 1).clone();
        self.nodes.extend([parent, state].map(|state| Node { state, g, h, parent: 0 }));
        true
    }

    /// Goes on until the subtree is done or the next state is not ordinary; then `hand_back` is due.
    pub fn advance<S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        gauge: &impl Gauge<S, Measure = M>,
        ordinary: Ordinary<M>,
        next_bound: &mut M,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let mut children = meter.memory.retype(&mut self.children);
        let mut run = || loop {
            while !self.rest.is_empty() {
                meter.grant_at(|| ordinary.bound.magnitude())?;
                self.expand(space, gauge, &mut children, ordinary.bound, next_bound, meter)?;
            }
            if self.is_spoilt || !self.next_block(gauge, ordinary, &mut meter.memory) {
                return Ok(());
            }
        };
        let ended = run();
        self.children = Block::from_vec(children);
        ended
    }

    /// Drops the blocks whose children are done, and picks the next. False if there is none.
    fn next_block<S: StateSpace<State = T>>(
        &mut self,
        gauge: &impl Gauge<S, Measure = M>,
        ordinary: Ordinary<M>,
        memory: &mut Memory,
    ) -> bool {
        let (mut open, mut end) = (self.blocks.len(), self.nodes.len());
        while let Some(done) = self.blocks[..open].last().filter(|block| block.end == end) {
            (open, end) = (open - 1, done.start);
        }
        if end == 1 {
            // The subtree is done. Its last blocks stay, for their path.
            return false;
        }
        self.blocks.truncate(open);
        self.nodes.truncate(end);
        let first = self.blocks.last().map_or(1, |block| block.end);
        let first = first.max(end.saturating_sub(WIDTH));
        let rare = last_rare(gauge, &self.nodes[first..], ordinary.lowest);
        let block = rare.map_or(first, |at| first + at + 1)..end;
        let is_picked = !block.is_empty()
            && self.root_depth + self.blocks.len() < ordinary.depth
            && end <= MOST_NODES
            && memory.push(&mut self.blocks, block.clone()).is_ok();
        if is_picked {
            self.rest = block;
        }
        is_picked
    }

    /// Expands some of the block, or finds that it must try fewer parents at once.
    fn expand<S: StateSpace<State = T>>(
        &mut self,
        space: &S,
        gauge: &impl Gauge<S, Measure = M>,
        children: &mut Vec<Child<S, M>>,
        bound: M,
        next_bound: &mut M,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let count = meter.grant(self.rest.len().min(self.stride))?;
        let parents = self.rest.start..self.rest.start + count;
        children.clear();
        let has_room = meter.memory.resize(children, MOST_CHILDREN).is_ok();
        let listed = list_children(space, gauge, &self.nodes, parents, children).filter(|_| {
            has_room
                && children.len() < MOST_CHILDREN
                && meter.memory.reserve(&mut self.nodes, children.len()).is_ok()
        });
        if let Some(generated) = listed {
            if count == self.stride && children.len() < MOST_CHILDREN / 3 {
                self.stride *= 2;
            }
            meter.generated += generated;
            self.is_spoilt |= !keep_within(gauge, children, &mut self.nodes, bound, next_bound);
        } else {
            self.stride = count.div_ceil(2);
            if count > 1 {
                return Ok(());
            }
            self.is_spoilt = true;
        }
        self.is_spoilt |= self.nodes.len() > 2 * MOST_NODES;
        if self.is_spoilt {
            self.nodes.truncate(self.rest.end);
        }
        self.rest.start += count;
        self.credit += count as i64;
        meter.expanded += count as u64;
        Ok(())
    }

    /// Ends the sweep, with the path to its last state on `trail`. Unless the subtree is done, that
    /// state goes on `pending` instead, above the siblings that wait along the path. Any other
    /// states will be found again.
    pub fn hand_back(
        &mut self,
        trail: &mut Trail<T>,
        pending: &mut Vec<Pending<T, M>>,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        let last = self.nodes.len() - 1;
        let childless = self.blocks.pop_if(|block| block.end == self.nodes.len());
        // Each block is cut to begin at its state on the path.
        let (mut at, mut waste) = (last, childless.as_ref().map_or(0, Range::len));
        for block in self.blocks.iter_mut().rev() {
            at = self.nodes[at].parent as usize;
            waste += at - std::mem::replace(&mut block.start, at);
        }
        if childless.is_some() && !self.is_spoilt {
            for at in self.blocks.iter().map(|block| block.start).chain([last]) {
                trail.push::<false>(self.nodes[at].state.clone());
            }
            self.clear();
            return Ok(());
        }
        if self.is_spoilt || self.blocks.is_empty() {
            // Another sweep would meet the same, so the general loop must take a step first.
            self.credit = self.credit.min(0) - 1;
        }
        self.credit -= PRICE_OF_WASTE * waste as i64;

        let (mut first, mut parent) = (1, 0);
        for (level, depth) in (0..=self.blocks.len()).zip(self.root_depth as u32..) {
            let block = self.blocks.get(level);
            let waiting = &self.nodes[first..block.map_or(self.nodes.len(), |block| block.start)];
            for node in waiting.iter().filter(|node| node.parent as usize == parent) {
                let (state, g, h) = (node.state.clone(), node.g, node.h);
                memory.push(pending, Pending { state, g, h, depth })?;
            }
            if let Some(block) = block {
                trail.push::<false>(self.nodes[block.start].state.clone());
                (first, parent) = (block.end, block.start);
            }
        }
        self.clear();
        Ok(())
    }
}
