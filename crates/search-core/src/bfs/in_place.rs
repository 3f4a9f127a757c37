//! Breadth-first expansion into room that was made beforehand.
//!
//! Where a lookup takes a few instructions, a call to grow a buffer or to build an error costs the
//! loop its registers, even if it is never made. So this loop makes none. It gives up at a state
//! whose successors do not fit or are out of range, and leaves that to the general loop.

use std::hint::cold_path;
use std::ops::Range;

use crate::memory::appender::Appender;
use crate::registry::cells::probe;
use crate::registry::layout::Codec;
use crate::registry::marks::Marks;
use crate::registry::node::{Id, Node};
use crate::registry::table::Registry;
use crate::tuning::{HEADROOM, PREFETCH_AHEAD};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::expand;

/// What a run of expansions did.
pub struct Expanded {
    pub parents: usize,
    pub generated: u64,
    pub has_given_up: bool,
}

type Nodes<'a, T, L> = Appender<'a, Node<<L as crate::registry::layout::Layout>::InNode<T>, ()>>;

/// Expands `parents` for as long as the registry stays well within `room` nodes.
#[inline]
pub fn expand_in_place<S: StateSpace, L: Codec<S::State>>(
    space: &S,
    ranking: Option<&impl StateIndex<S::State>>,
    registry: &mut Registry<S::State, (), false, L>,
    (parents, room): (Range<usize>, usize),
    few_are_new: bool,
) -> Expanded {
    let Registry { nodes, cells, arena, ranks, marks_are_bytes, .. } = registry;
    let (run, ranks) =
        (Run::<S, L> { space, arena, nodes: &mut nodes.first, parents, room }, ranks.unwrap_or(0));
    match (ranking, *marks_are_bytes, few_are_new) {
        (None, ..) => run.on_hashes(cells),
        (Some(index), true, true) => run.on_marks::<true, true>(index, Marks::new(cells, ranks)),
        (Some(index), true, false) => run.on_marks::<true, false>(index, Marks::new(cells, ranks)),
        (Some(index), false, true) => run.on_marks::<false, true>(index, Marks::new(cells, ranks)),
        (Some(index), false, false) => {
            run.on_marks::<false, false>(index, Marks::new(cells, ranks))
        }
    }
}

struct Run<'a, S: StateSpace, L: Codec<S::State>> {
    space: &'a S,
    arena: &'a L::Arena,
    nodes: &'a mut Vec<Node<L::InNode<S::State>, ()>>,
    parents: Range<usize>,
    room: usize,
}

impl<S: StateSpace, L: Codec<S::State>> Run<'_, S, L> {
    #[inline(never)]
    fn on_hashes(self, cells: &mut [u32]) -> Expanded {
        let arena = self.arena;
        self.each_successor(
            #[inline(always)]
            |state, parent, nodes| {
                let (form, known) = (L::stored(arena, 0, &state), nodes.items());
                let is_sought = |id| {
                    known.get(id).is_some_and(|node: &Node<_, _>| {
                        L::are_equal(L::stored(arena, id, &node.state), form)
                    })
                };
                let place = probe(cells, L::hash(form), is_sought);
                if place.is_free() {
                    if nodes.is_full() {
                        return false;
                    }
                    place.fill(cells, known.len() as Id);
                    nodes.push_if(true, Node::new(state, parent, ()));
                }
                true
            },
        )
    }

    /// Unless few states are new, a branch on that would often be mispredicted. So without
    /// `BRANCHES` every successor is written, and only the new ones are counted.
    #[inline(never)]
    fn on_marks<const ARE_BYTES: bool, const BRANCHES: bool>(
        self,
        index: &impl StateIndex<S::State>,
        mut marks: Marks<'_, ARE_BYTES>,
    ) -> Expanded {
        let arena = self.arena;
        self.each_successor(
            #[inline(always)]
            |state, parent, nodes| {
                let rank =
                    Registry::<_, (), false, L>::key(Some(index), L::stored(arena, 0, &state))
                        as usize;
                let Some(mark) = marks.get(rank) else { return false };
                if BRANCHES {
                    if mark != 0 {
                        return true;
                    }
                    cold_path();
                }
                if nodes.is_full() {
                    return false;
                }
                marks.set(rank);
                nodes.push_if(mark == 0, Node::new(state, parent, ()));
                true
            },
        )
    }

    /// `store_if_new` says whether it could.
    #[inline(always)]
    fn each_successor(
        self,
        mut store_if_new: impl FnMut(L::InNode<S::State>, Id, &mut Nodes<'_, S::State, L>) -> bool,
    ) -> Expanded {
        let Self { space, arena, nodes, parents, room } = self;
        let (earlier, mut nodes) = Appender::split(nodes, room);
        let state_of = |id: usize| L::as_state(L::stored(arena, id, &earlier.get(id)?.state));
        let (mut parent, mut generated, mut has_given_up) = (parents.start, 0, false);
        while let Some(state) = state_of(parent) {
            if let Some(later) = state_of(parent + PREFETCH_AHEAD) {
                space.prefetch(later);
            }
            let mut total = generated;
            let result = expand(
                space,
                state,
                &mut total,
                #[inline(always)]
                |_, next, _| {
                    if !L::in_node(next.into_owned())
                        .is_some_and(|next| store_if_new(next, parent as Id, &mut nodes))
                    {
                        cold_path();
                        has_given_up = true;
                    }
                    Ok(())
                },
            );
            if has_given_up || result.is_err() {
                has_given_up = true;
                break;
            }
            (parent, generated) = (parent + 1, total);
            if parent == parents.end || nodes.items().len() + HEADROOM > room {
                break;
            }
        }
        Expanded { parents: parent - parents.start, generated, has_given_up }
    }
}
