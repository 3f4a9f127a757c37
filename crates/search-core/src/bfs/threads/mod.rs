//! Growing a breadth-first tree on many threads, into the very tree that one thread would grow.
//!
//! A round cuts a run of the layer into parts, and each part gathers its successors apart. Where
//! several found one state the earliest keeps it, and the parts are appended in order. A round is
//! only an attempt: if it meets an error or a limit it is dropped, and one thread redoes it and
//! meets the same thing exactly.

mod hashed;
mod ranked;
mod shared_cells;

use std::ops::Range;

use rayon::prelude::*;

use crate::bfs::batched::{Gathered, Hashed};
use crate::bfs::tree::Tree;
use crate::registry::table::Node;
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::space::StateSpace;

/// Fewer parents than this are not worth a thread.
const SMALLEST_PART: usize = 2048;

pub struct Crew<T> {
    parts: Vec<Part<T>>,
    /// A round failed, and one thread works until this many states have been expanded.
    alone_until: u64,
}

impl<T> Default for Crew<T> {
    fn default() -> Self {
        Self { parts: Vec::new(), alone_until: 0 }
    }
}

/// One thread's share of a round. The alignment keeps neighbours out of its cache lines.
#[repr(align(128))]
struct Part<T> {
    parents: Range<usize>,
    monitor: Monitor,
    /// Successors that may be new, if the table is ranked, and a private copy of its marks.
    nodes: Vec<Node<T, ()>>,
    words: Vec<u32>,
    /// Successors that may be new, if the table is hashed. `words` then holds the cell of each.
    found: Vec<Hashed<T>>,
    batch: Vec<Hashed<T>>,
}

impl<T> Part<T> {
    fn count(&mut self, gathered: &Gathered) {
        self.parents.start += gathered.expanded;
        self.monitor.expanded += gathered.expanded as u64;
        self.monitor.generated += gathered.generated;
    }
}

impl<T: Clone + Eq + std::hash::Hash + std::fmt::Debug + Send + Sync> Crew<T> {
    /// Expands some of the tree's layer: a round if there is enough of it, or else one chunk.
    pub fn grow<S: StateSpace<State = T> + Sync>(
        &mut self,
        tree: &mut Tree<T>,
        space: &S,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let allowed = monitor
            .limits
            .expansions
            .saturating_sub(monitor.expanded)
            .try_into()
            .unwrap_or(usize::MAX);
        let parents = (tree.layer.end - tree.next).min(allowed);
        if parents >= 2 * SMALLEST_PART && monitor.expanded >= self.alone_until {
            let (parts, each) = match tree.table.ranks {
                Some(_) => ranked::plan(parents, tree.table.size),
                None => hashed::plan(parents),
            };
            if parts > 1 && rayon::current_num_threads() > 1 {
                monitor.poll()?;
                // Entering the pool once saves waking it for each phase.
                if rayon::scope(|_| self.round(tree, space, parts, each, monitor)).is_some() {
                    return Ok(());
                }
                self.disband((parts * each) as u64, monitor);
            }
        }
        tree.grow(space, space.state_index().as_ref(), monitor)
    }

    /// Expands `parts` runs of `each` parents. `None` if it gives up, with no node added.
    fn round<S: StateSpace<State = T> + Sync>(
        &mut self,
        tree: &mut Tree<T>,
        space: &S,
        parts: usize,
        each: usize,
        monitor: &mut Monitor,
    ) -> Option<()> {
        let ranks = tree.table.ranks;
        tree.table.rebuild_together(space, monitor).ok()?;
        while self.parts.len() < parts {
            let (nodes, words, found, batch) = Default::default();
            self.parts.push(Part {
                parents: 0..0,
                monitor: monitor.for_thread(),
                nodes,
                words,
                found,
                batch,
            });
        }
        let (parts, share) = (&mut self.parts[..parts], monitor.memory.available() / (2 * parts));
        for (part, first) in parts.iter_mut().zip((tree.next..).step_by(each)) {
            part.parents = first..first + each;
            monitor.memory.lend(&mut part.monitor.memory, share);
        }
        let gathered = parts.par_iter_mut().with_max_len(1).try_for_each(|part| match ranks {
            Some(ranks) => part.gather_ranked(&tree.table, ranks, space),
            None => part.gather_hashed(&tree.table, space),
        });
        parts.iter().for_each(|part| monitor.memory.reclaim(&part.monitor.memory));
        gathered.ok()?;

        let before = tree.table.nodes.len();
        let found = parts.iter().map(|part| part.nodes.len() + part.found.len()).sum();
        tree.table.reserve_together(found, space, monitor).ok()?;
        match ranks {
            _ if found > monitor.states_left() || ranks != tree.table.ranks => return None,
            Some(_) => ranked::merge(parts, &mut tree.table, space),
            None => hashed::merge(parts, &mut tree.table),
        }
        tree.next += parts.len() * each;
        monitor.stored += tree.table.nodes.len() - before;
        parts.iter_mut().for_each(|part| monitor.collect(&mut part.monitor));
        Some(())
    }

    /// Frees the parts, and leaves the next `parents` states to one thread.
    fn disband(&mut self, parents: u64, monitor: &mut Monitor) {
        self.parts.drain(..).for_each(|mut part| monitor.memory.lend(&mut part.monitor.memory, 0));
        self.alone_until = monitor.expanded + parents;
    }
}
