//! The inner loops of a breadth-first tree: expanding a run of parents into a buffer.

use std::fmt::Debug;
use std::hash::Hash;
use std::mem::needs_drop;

use super::appender::{Appender, keep_if};
use super::hash::hash_of;
use super::hints::prefetch;
use super::marks::{Bits, Bytes, Marks};
use super::probe::{guess, home, probe};
use super::table::{Id, Node, Table};
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{Collect, Sink};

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

/// Appends the successors that are not marked in `cells`, and marks them. A parent whose successors
/// do not fit may be expanded again with more room: those that did fit are marked.
///
/// If `few_are_new`, a branch on that is seldom mispredicted, and cheaper than doing without.
#[inline(always)]
pub fn mark_successors<S: StateSpace>(
    space: &S,
    (index, ranks): (&impl StateIndex<S::State>, usize),
    parents: Parents<'_, S::State>,
    cells: &mut [u32],
    out: Appender<'_, Node<S::State, ()>>,
    few_are_new: bool,
) -> Result<Gathered, Fault> {
    match Bytes::of(cells, ranks) {
        Some(marks) if few_are_new => {
            append(space, parents, out, Marker::<_, _, true> { index, ranks, marks })
        }
        Some(marks) => append(space, parents, out, Marker::<_, _, false> { index, ranks, marks }),
        None => append(
            space,
            parents,
            out,
            Marker::<_, _, false> { index, ranks, marks: Bits::of(cells, ranks) },
        ),
    }
}

/// As `mark_successors`, for hashed cells.
#[inline(always)]
pub fn enter_successors<S: StateSpace>(
    space: &S,
    parents: Parents<'_, S::State>,
    cells: &mut [u32],
    out: Appender<'_, Node<S::State, ()>>,
) -> Result<Gathered, Fault> {
    append(space, parents, out, Prober(cells))
}

/// Appends a successor if it is new, and remembers it.
trait Sieve<T> {
    fn offer(
        &mut self,
        state: T,
        parent: Id,
        out: &mut Appender<'_, Node<T, ()>>,
    ) -> Result<(), Fault>;
}

struct Sifted<'a, T, V> {
    sieve: V,
    parent: Id,
    out: Appender<'a, Node<T, ()>>,
}

impl<S: StateSpace, V: Sieve<S::State>> Collect<S> for Sifted<'_, S::State, V> {
    #[inline(always)]
    fn take(&mut self, _: S::Action, next: S::State, _: S::Cost) -> Result<(), Fault> {
        self.sieve.offer(next, self.parent, &mut self.out)
    }
}

#[inline(always)]
fn append<S: StateSpace>(
    space: &S,
    parents: Parents<'_, S::State>,
    out: Appender<'_, Node<S::State, ()>>,
    sieve: impl Sieve<S::State>,
) -> Result<Gathered, Fault> {
    let (mut fault, mut generated) = (None, 0);
    let mut sink = Sink::new(Sifted { sieve, parent: parents.first as Id, out }, &mut fault);
    for node in parents.nodes {
        sink.expand(space, &node.state)?;
        if sink.collector.out.overflowed() {
            break;
        }
        sink.collector.parent += 1;
        generated = sink.generated;
    }
    let Sifted { parent, out, .. } = sink.collector;
    Ok(Gathered {
        expanded: parent as usize - parents.first,
        generated,
        overflowed: out.overflowed(),
    })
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
    let hasher =
        Hasher { cells: &table.cells, out: Appender::new(batch), parent: parents.first as Id };
    let mut sink = Sink::new(hasher, &mut fault);
    let mut whole = 0;
    for node in parents.nodes {
        sink.expand(space, &node.state)?;
        if sink.collector.out.overflowed() {
            break;
        }
        sink.collector.parent += 1;
        whole = sink.collector.out.len();
        if whole > half {
            break;
        }
    }
    let (expanded, overflowed) =
        (sink.collector.parent as usize - parents.first, sink.collector.out.overflowed());
    drop(sink);
    batch.truncate(whole);
    drop_known(table, batch);
    Ok(Gathered { expanded, generated: whole as u64, overflowed })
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
    if !needs_drop::<T>() && size_of::<T>() <= 32 {
        keep_if(batch, |found| nodes[found.guess as usize].state != found.state);
    }
}

struct Marker<'a, I, M, const BRANCH: bool> {
    index: &'a I,
    ranks: usize,
    marks: M,
}

impl<T: Debug, I: StateIndex<T>, M: Marks, const BRANCH: bool> Sieve<T>
    for Marker<'_, I, M, BRANCH>
{
    #[inline(always)]
    fn offer(
        &mut self,
        state: T,
        parent: Id,
        out: &mut Appender<'_, Node<T, ()>>,
    ) -> Result<(), Fault> {
        let rank = self.index.rank(&state);
        let Some(is_marked) = self.marks.get(rank) else {
            return Err(Error::rank_out_of_range(state, rank, self.ranks));
        };
        if !(BRANCH && is_marked) && out.push_if(!is_marked, Node::new(state, parent, ())) {
            self.marks.set(rank);
        }
        Ok(())
    }
}

struct Prober<'a>(&'a mut [u32]);

impl<T: Eq + Hash> Sieve<T> for Prober<'_> {
    #[inline(always)]
    fn offer(
        &mut self,
        state: T,
        parent: Id,
        out: &mut Appender<'_, Node<T, ()>>,
    ) -> Result<(), Fault> {
        let place = probe(self.0, hash_of(&state), |id| out.items()[id].state == state);
        if place.is_free() && out.push_if(true, Node::new(state, parent, ())) {
            place.fill(self.0, out.len() as Id - 1);
        }
        Ok(())
    }
}

struct Hasher<'a, T> {
    cells: &'a [u32],
    out: Appender<'a, Hashed<T>>,
    parent: Id,
}

impl<S: StateSpace> Collect<S> for Hasher<'_, S::State> {
    #[inline(always)]
    fn take(&mut self, _: S::Action, state: S::State, _: S::Cost) -> Result<(), Fault> {
        let hash = hash_of(&state);
        prefetch(self.cells, home(hash, self.cells.len()).0);
        self.out.push_if(true, Hashed { state, hash, parent: self.parent, guess: 0 });
        Ok(())
    }
}
