//! The inner loops of a breadth-first tree: expanding a run of parents into a buffer.

use super::appender::Appender;
use super::table::{Id, Node};
use crate::vocabulary::HASHER;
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
}

/// Appends the successors whose bits are clear, and sets those. A parent whose successors do not
/// fit may be expanded again with more room: those that did fit are marked.
#[inline(always)]
pub fn mark_successors<S: StateSpace>(
    space: &S,
    (index, ranks): (&impl StateIndex<S::State>, usize),
    parents: Parents<'_, S::State>,
    bits: &mut [u32],
    out: Appender<'_, Node<S::State, ()>>,
) -> Result<Gathered, Fault> {
    let mut fault = None;
    let mut sink =
        Sink::new(Marker { index, ranks, bits, out, parent: parents.first as Id }, &mut fault);
    let mut generated = 0;
    for node in parents.nodes {
        sink.expand(space, &node.state)?;
        if sink.collector.out.overflowed() {
            break;
        }
        sink.collector.parent += 1;
        generated = sink.generated;
    }
    let Marker { parent, out, .. } = sink.collector;
    Ok(Gathered {
        expanded: parent as usize - parents.first,
        generated,
        overflowed: out.overflowed(),
    })
}

/// Hashes successors into the empty `batch` until it is half full.
#[inline(always)]
pub fn hash_successors<S: StateSpace>(
    space: &S,
    parents: Parents<'_, S::State>,
    batch: &mut Vec<Hashed<S::State>>,
) -> Result<Gathered, Fault> {
    let half = batch.capacity() / 2;
    let mut fault = None;
    let mut sink =
        Sink::new(Hasher { out: Appender::new(batch), parent: parents.first as Id }, &mut fault);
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
    Ok(Gathered { expanded, generated: whole as u64, overflowed })
}

struct Marker<'a, T, I> {
    index: &'a I,
    ranks: usize,
    bits: &'a mut [u32],
    out: Appender<'a, Node<T, ()>>,
    parent: Id,
}

impl<S: StateSpace, I: StateIndex<S::State>> Collect<S> for Marker<'_, S::State, I> {
    #[inline(always)]
    fn take(&mut self, _: S::Action, next: S::State, _: S::Cost) -> Result<(), Fault> {
        let rank = self.index.rank(&next);
        let Some(word) = self.bits.get_mut(rank / 32).filter(|_| rank < self.ranks) else {
            return Err(Error::rank_out_of_range(next, rank, self.ranks));
        };
        let (seen, bit) = (*word, 1 << (rank % 32));
        if self.out.push_if(seen & bit == 0, Node::new(next, self.parent, ())) {
            *word = seen | bit;
        }
        Ok(())
    }
}

struct Hasher<'a, T> {
    out: Appender<'a, Hashed<T>>,
    parent: Id,
}

impl<S: StateSpace> Collect<S> for Hasher<'_, S::State> {
    #[inline(always)]
    fn take(&mut self, _: S::Action, state: S::State, _: S::Cost) -> Result<(), Fault> {
        self.out
            .push_if(true, Hashed { hash: HASHER.hash_one(&state), state, parent: self.parent });
        Ok(())
    }
}
