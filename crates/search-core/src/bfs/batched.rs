//! Expanding a run of parents into a batch, for a hashed tree too large for the cache.

use std::hint::select_unpredictable;

use crate::memory::appender::{Appender, keep_if};
use crate::memory::hints::{is_plain, prefetch};
use crate::registry::cells::{guess, home};
use crate::registry::hash::hash_of;
use crate::registry::table::{Id, Node, Table};
use crate::vocabulary::error::Fault;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{Collect, Sink};

/// How many parents ahead the space is told what is coming.
pub const AHEAD: usize = 4;

/// Consecutive nodes to expand, and the id of the first.
pub struct Parents<'a, T> {
    pub nodes: &'a [Node<T, ()>],
    pub first: usize,
}

/// How far a loop got.
pub struct Gathered {
    pub expanded: usize,
    pub generated: u64,
    /// Whether it ended because the next parent's moves did not fit.
    pub overflowed: bool,
    /// Whether it ended because a move reached a state that it watched for.
    pub has_met: bool,
}

impl Gathered {
    /// Whether the next run should expect few new states, after this one found `new`.
    ///
    /// Not after an overflow: the parent that is expanded again has marked states that may meet
    /// another tree, and the loop for few new states would pass over those.
    #[inline(always)]
    pub fn has_few(&self, new: usize) -> bool {
        !self.overflowed && (new as u64) * 4 < self.generated
    }
}

/// A successor waiting to be looked up.
#[derive(Debug)]
pub struct Hashed<T> {
    pub state: T,
    pub hash: u64,
    pub parent: Id,
    /// The node most likely to hold this state already.
    guess: Id,
}

/// Hashes successors into the empty `batch` until it is half full, and then drops most of those
/// that `table` holds.
#[inline(always)]
pub fn hash_successors<S: StateSpace>(
    space: &S,
    table: &Table<S::State, (), false>,
    parents: Parents<'_, S::State>,
    batch: &mut Vec<Hashed<S::State>>,
) -> Result<Gathered, Fault> {
    let half = batch.capacity() / 2;
    let mut fault = None;
    let (cells, out) = (&table.cells[..], Appender::new(batch));
    let hasher = Hasher { cells, out, parent: parents.first as Id, back: None };
    let mut sink = Sink::new(hasher, &mut fault);
    let (mut whole, mut generated) = (0, 0);
    for (node, id) in parents.nodes.iter().zip(parents.first..) {
        if let Some(later) = table.nodes.get(id + AHEAD) {
            space.prefetch(&later.state);
        }
        if is_plain::<S::State>() {
            let back = node.parent().and_then(|parent| table.nodes.get(parent as usize));
            sink.collector.back = Some(&back.unwrap_or(node).state);
        }
        sink.expand(space, &node.state)?;
        if sink.collector.out.overflowed() {
            break;
        }
        sink.collector.parent += 1;
        (whole, generated) = (sink.collector.out.len(), sink.generated);
        if whole > half {
            break;
        }
    }
    let (expanded, overflowed) =
        (sink.collector.parent as usize - parents.first, sink.collector.out.overflowed());
    drop(sink);
    batch.truncate(whole);
    drop_known(table, batch);
    Ok(Gathered { expanded, generated, overflowed, has_met: false })
}

/// Most successors are repeats, and most repeats lie in their home group. Finding
/// those needs no branch, and their cache misses overlap.
#[inline(always)]
fn drop_known<T: Eq>(table: &Table<T, (), false>, batch: &mut Vec<Hashed<T>>) {
    let nodes = &table.nodes[..];
    for found in batch.iter_mut() {
        found.guess = guess(&table.cells, found.hash);
        prefetch(nodes, found.guess as usize);
    }
    if is_plain::<T>() {
        keep_if(batch, |found| nodes[found.guess as usize].state != found.state);
    }
}

struct Hasher<'a, T> {
    cells: &'a [u32],
    out: Appender<'a, Hashed<T>>,
    parent: Id,
    /// A stored state that a move is likely to reach: the one before the parent.
    back: Option<&'a T>,
}

impl<S: StateSpace> Collect<S> for Hasher<'_, S::State> {
    #[inline(always)]
    fn take(&mut self, _: S::Action, state: S::State, _: S::Cost) -> Result<(), Fault> {
        let (hash, is_wanted) = (hash_of(&state), self.back != Some(&state));
        prefetch(self.cells, select_unpredictable(is_wanted, home(hash, self.cells.len()).0, 0));
        self.out.push_if(is_wanted, Hashed { state, hash, parent: self.parent, guess: 0 });
        Ok(())
    }
}
