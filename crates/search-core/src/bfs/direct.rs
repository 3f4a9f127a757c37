//! The inner loop of a breadth-first tree that looks successors up as the space gives them.
//!
//! It makes no calls, not even to build an error, so that all it needs stays in registers.

use std::hash::Hash;
use std::hint::cold_path;

use crate::bfs::batched::{AHEAD, Gathered, Parents};
use crate::memory::numbered::Numbered;
use crate::registry::cells::probe;
use crate::registry::hash::hash_of;
use crate::registry::marks::{Bits, Bytes, Marks, Watched};
use crate::registry::table::{Id, Node};
use crate::vocabulary::error::{Error, Fault};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{Collect, Sink, for_each_successor};

pub type Nodes<'a, T> = Numbered<'a, Node<T, ()>, true>;

/// The reasons to end a run after a parent, one bit each.
const OVERFLOWED: u8 = 1;
const OUT_OF_RANGE: u8 = 2;
const MET: u8 = 4;

/// How to go about a run on marks.
#[derive(Clone, Copy, Default)]
pub struct Outlook<'a> {
    /// If so, a branch on whether a state is new is seldom mispredicted, and cheaper than doing
    /// without.
    pub few_are_new: bool,
    /// The run ends with the first parent that reaches a state marked in these bytes.
    pub watched: Option<&'a [u32]>,
}

/// Appends the successors that are not marked in `cells`, and marks them. A parent whose successors
/// do not fit may be expanded again with more room: those that did fit are marked.
#[inline(always)]
pub fn mark_successors<S: StateSpace, I: StateIndex<S::State>>(
    space: &S,
    (index, ranks): (&I, usize),
    parents: Parents<'_, S::State>,
    cells: &mut [u32],
    out: Nodes<'_, S::State>,
    outlook: Outlook<'_>,
) -> Result<Gathered, Fault> {
    let nodes = parents.nodes;
    let run = Run { space, index, parents, out, few_are_new: outlook.few_are_new };
    let (gathered, is_in_range) = match (Bytes::of(cells, ranks), outlook.watched) {
        (Some(marks), None) => run.on(marks),
        (Some(marks), Some(theirs)) => run.on(Watched::new(marks, theirs)),
        (None, _) => run.on(Bits::of(cells, ranks)),
    }?;
    if is_in_range {
        Ok(gathered)
    } else {
        Err(find_stray(space, (index, ranks), &nodes[gathered.expanded].state))
    }
}

struct Run<'a, S: StateSpace, I> {
    space: &'a S,
    index: &'a I,
    parents: Parents<'a, S::State>,
    out: Nodes<'a, S::State>,
    few_are_new: bool,
}

impl<S: StateSpace, I: StateIndex<S::State>> Run<'_, S, I> {
    #[inline(always)]
    fn on(self, marks: impl Marks) -> Result<(Gathered, bool), Fault> {
        let Self { space, index, parents, out, few_are_new } = self;
        match few_are_new {
            true => sift(space, parents, out, Marker::<_, _, true> { index, marks }),
            false => sift(space, parents, out, Marker::<_, _, false> { index, marks }),
        }
    }
}

/// The error for the first move from `parent` whose rank is out of range.
#[cold]
#[inline(never)]
fn find_stray<S: StateSpace>(
    space: &S,
    (index, ranks): (&impl StateIndex<S::State>, usize),
    parent: &S::State,
) -> Fault {
    let mut stray = None;
    let visited = for_each_successor(space, parent, |_, next, _| {
        let rank = index.rank(&next);
        if rank >= ranks && stray.is_none() {
            stray = Some(Error::rank_out_of_range(next, rank, ranks));
        }
    });
    stray.unwrap_or_else(|| Box::new(visited.err().unwrap_or(Error::SpaceChanged)))
}

/// As `mark_successors`, for hashed cells.
#[inline(always)]
pub fn enter_successors<S: StateSpace>(
    space: &S,
    parents: Parents<'_, S::State>,
    cells: &mut [u32],
    out: Nodes<'_, S::State>,
) -> Result<Gathered, Fault> {
    Ok(sift(space, parents, out, Prober(cells))?.0)
}

/// Appends a successor if it is new, and remembers it.
trait Sieve<T> {
    fn offer(&mut self, state: T, parent: Id, out: &mut Nodes<'_, T>, reasons: &mut u8);
}

struct Sifted<'a, T, V> {
    sieve: V,
    parent: Id,
    out: Nodes<'a, T>,
    reasons: u8,
}

impl<S: StateSpace, V: Sieve<S::State>> Collect<S> for Sifted<'_, S::State, V> {
    #[inline(always)]
    fn take(&mut self, _: S::Action, next: S::State, _: S::Cost) -> Result<(), Fault> {
        self.sieve.offer(next, self.parent, &mut self.out, &mut self.reasons);
        Ok(())
    }
}

/// How far it got, and whether every rank was in range.
#[inline(never)]
fn sift<S: StateSpace>(
    space: &S,
    parents: Parents<'_, S::State>,
    out: Nodes<'_, S::State>,
    sieve: impl Sieve<S::State>,
) -> Result<(Gathered, bool), Fault> {
    let (mut fault, mut generated) = (None, 0);
    let sifted = Sifted { sieve, parent: parents.first as Id, out, reasons: 0 };
    let mut sink = Sink::new(sifted, &mut fault);
    for (at, node) in parents.nodes.iter().enumerate() {
        if let Some(later) = parents.nodes.get(at + AHEAD) {
            space.prefetch(&later.state);
        }
        sink.expand(space, &node.state)?;
        if sink.collector.reasons != 0 {
            break;
        }
        sink.collector.parent += 1;
        generated = sink.generated;
    }
    let Sifted { parent, reasons, .. } = sink.collector;
    let has_met = reasons == MET;
    let gathered = Gathered {
        expanded: parent as usize - parents.first + usize::from(has_met),
        generated: if has_met { sink.generated } else { generated },
        overflowed: reasons & OVERFLOWED != 0,
        has_met,
    };
    Ok((gathered, reasons & OUT_OF_RANGE == 0))
}

struct Marker<'a, I, M, const BRANCH: bool> {
    index: &'a I,
    marks: M,
}

impl<T, I: StateIndex<T>, M: Marks, const BRANCH: bool> Sieve<T> for Marker<'_, I, M, BRANCH> {
    #[inline(always)]
    fn offer(&mut self, state: T, parent: Id, out: &mut Nodes<'_, T>, reasons: &mut u8) {
        let rank = self.index.rank(&state);
        let Some(is_marked) = self.marks.get(rank) else {
            cold_path();
            *reasons |= OUT_OF_RANGE;
            return;
        };
        if BRANCH {
            if is_marked {
                return;
            }
            cold_path();
        }
        if self.marks.is_watched(rank) {
            cold_path();
            *reasons |= MET;
        }
        if out.is_full() {
            cold_path();
            *reasons |= if is_marked { 0 } else { OVERFLOWED };
            return;
        }
        self.marks.set(rank);
        out.push_if(!is_marked, Node::new(state, parent, ()));
    }
}

struct Prober<'a>(&'a mut [u32]);

impl<T: Eq + Hash> Sieve<T> for Prober<'_> {
    #[inline(always)]
    fn offer(&mut self, state: T, parent: Id, out: &mut Nodes<'_, T>, reasons: &mut u8) {
        let place = probe(self.0, hash_of(&state), out.items(), |node| node.state == state);
        if place.is_free() {
            if out.is_full() {
                cold_path();
                *reasons |= OVERFLOWED;
                return;
            }
            place.fill(self.0, out.items().len() as Id);
            out.push_if(true, Node::new(state, parent, ()));
        }
    }
}
