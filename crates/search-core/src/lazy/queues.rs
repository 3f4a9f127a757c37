//! The open lists of a lazy search, which take turns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use crate::memory::account::Memory;
use crate::vocabulary::stats::StopReason;

/// The lead in turns that the lists of preferred moves get whenever an estimate is the best so far.
const BOOST: i64 = 1000;

/// The moves from one node that a list has not given out yet. They share the node's estimate, so
/// one entry stands for them all. Ties go to the older node.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    estimate: u64,
    node: u32,
    next: usize,
    left: u32,
}

#[derive(Default)]
struct List {
    entries: BinaryHeap<Reverse<Entry>>,
    turns: i64,
}

/// The lists of one heuristic.
#[derive(Default)]
struct Pair {
    all: List,
    preferred: List,
    best: Option<u64>,
}

/// The moves that wait to be made.
pub struct Queues<A> {
    pairs: Vec<Pair>,
    /// Every move that was listed, and whether a list has given it out.
    actions: Vec<A>,
    is_taken: Vec<bool>,
}

impl<A> Queues<A> {
    pub fn new() -> Self {
        Self { pairs: Vec::new(), actions: Vec::new(), is_taken: Vec::new() }
    }

    /// Queues the actions of `node`, of which the first `preferred` are preferred.
    pub fn push(
        &mut self,
        node: u32,
        estimates: &[u64],
        actions: impl ExactSizeIterator<Item = A>,
        preferred: usize,
        memory: &mut Memory,
    ) -> Result<(), StopReason> {
        let (next, count) = (self.actions.len(), actions.len());
        memory.reserve(&mut self.actions, count)?;
        memory.reserve(&mut self.is_taken, count)?;
        self.actions.extend(actions);
        self.is_taken.resize(next + count, false);

        self.pairs.resize_with(self.pairs.len().max(estimates.len()), Pair::default);
        let mut has_improved = false;
        for (pair, &estimate) in self.pairs.iter_mut().zip(estimates) {
            has_improved |= pair.best.is_none_or(|best| estimate < best);
            pair.best = Some(pair.best.map_or(estimate, |best| best.min(estimate)));
            for (List { entries, .. }, count) in
                [(&mut pair.all, count), (&mut pair.preferred, preferred)]
            {
                if count > 0 {
                    memory.push_heap(
                        entries,
                        Reverse(Entry { estimate, node, next, left: count as u32 }),
                    )?;
                }
            }
        }
        if has_improved {
            // Boosts do not add up, or a run of progress would shut out the other lists for good.
            self.pairs.iter_mut().for_each(|pair| pair.preferred.turns = pair.all.turns - BOOST);
        }
        Ok(())
    }

    /// The best move of the list that has had the fewest turns, and the node that it starts from.
    pub fn pop(&mut self) -> Option<(u32, &A)> {
        loop {
            let lists = self.pairs.iter_mut().flat_map(|pair| [&mut pair.all, &mut pair.preferred]);
            let list =
                lists.filter(|list| !list.entries.is_empty()).min_by_key(|list| list.turns)?;
            let mut top = list.entries.peek_mut()?;
            let Entry { node, next, left, .. } = top.0;
            (top.0.next, top.0.left) = (next + 1, left - 1);
            if left == 1 {
                PeekMut::pop(top);
            }
            if !std::mem::replace(&mut self.is_taken[next], true) {
                list.turns += 1;
                return Some((node, &self.actions[next]));
            }
        }
    }
}
