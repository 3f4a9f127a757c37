//! The breadth-first kernel: expansion into room that was made beforehand.
//!
//! Where a lookup takes a few instructions, a call to grow a buffer or to build an error costs the
//! loop its registers, even if it is never made. So this loop makes none. It gives up at a state
//! whose successors do not fit or break a rule, and leaves that to the general loop.

use std::borrow::Cow;
use std::hint::cold_path;
use std::ops::Range;

use crate::memory::appender::Appender;
use crate::registry::cells::probe;
use crate::registry::layout::Codec;
use crate::registry::marks::{Marks, byte_for};
use crate::registry::node::{Id, Node};
use crate::registry::table::Registry;
use crate::search::move_costs::MoveCosts;
use crate::tuning::PREFETCH_AHEAD;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{expand, look_at};

/// What a run of expansions did.
pub struct Expanded {
    pub parents: usize,
    pub generated: u64,
    /// The moves of the state at which it gave up, if it did.
    pub gave_up: Option<u64>,
}

type Nodes<'a, T, L> = Appender<'a, Node<<L as crate::registry::layout::Layout>::InNode<T>, ()>>;

/// It expands `parents` for as long as the registry can take `headroom` more within `room` nodes.
pub struct Kernel<'a, S: StateSpace> {
    pub space: &'a S,
    pub costs: &'a mut MoveCosts<S::Cost>,
    pub parents: Range<usize>,
    pub room: usize,
    pub headroom: usize,
}

impl<S: StateSpace> Kernel<'_, S> {
    #[inline]
    pub fn run<L: Codec<S::State>>(
        self,
        registry: &mut Registry<S::State, (), false, L>,
        ranking: Option<&impl StateIndex<S::State>>,
        few_are_new: bool,
    ) -> Expanded {
        match (ranking, registry.marks_are_bytes, few_are_new) {
            (None, ..) => self.on_hashes(registry),
            (Some(index), true, true) => self.on_marks::<L, true, true>(registry, index),
            (Some(index), true, false) => self.on_marks::<L, true, false>(registry, index),
            (Some(index), false, true) => self.on_marks::<L, false, true>(registry, index),
            (Some(index), false, false) => self.on_marks::<L, false, false>(registry, index),
        }
    }

    #[inline(never)]
    fn on_hashes<L: Codec<S::State>>(
        self,
        registry: &mut Registry<S::State, (), false, L>,
    ) -> Expanded {
        let (arena, cells) = (&registry.arena, &mut registry.cells[..]);
        self.each_successor::<L>(
            arena,
            &mut registry.nodes.first,
            #[inline(always)]
            |state, parent, nodes| {
                let known = nodes.items();
                let (place, state) = look_at(
                    state,
                    #[inline(always)]
                    |state| {
                        let form = L::form(arena, 0..0, state);
                        probe(cells, L::hash(form), |id| {
                            known.get(id).is_some_and(|node: &Node<_, _>| {
                                L::are_equal(L::stored(arena, id, &node.state), form)
                            })
                        })
                    },
                );
                if place.is_free() {
                    let Some(state) = L::in_node(state.into_owned()).filter(|_| !nodes.is_full())
                    else {
                        return false;
                    };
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
    fn on_marks<L: Codec<S::State>, const ARE_BYTES: bool, const BRANCHES: bool>(
        self,
        registry: &mut Registry<S::State, (), false, L>,
        index: &impl StateIndex<S::State>,
    ) -> Expanded {
        let mut marks = Marks::<ARE_BYTES>::new(&mut registry.cells, registry.ranks.unwrap_or(0));
        self.each_successor::<L>(
            &registry.arena,
            &mut registry.nodes.first,
            #[inline(always)]
            |state, parent, nodes| {
                let ((rank, byte), state) = look_at(state, |it| (index.rank(it), byte_for(it)));
                let Some(mark) = marks.get(rank) else { return false };
                if cfg!(debug_assertions) && ARE_BYTES && mark != 0 && mark != byte {
                    return false;
                }
                if BRANCHES || std::mem::needs_drop::<S::State>() {
                    if mark != 0 {
                        return true;
                    }
                    cold_path();
                }
                let Some(state) = L::in_node(state.into_owned()).filter(|_| !nodes.is_full())
                else {
                    return false;
                };
                marks.set(rank, byte);
                nodes.push_if(mark == 0, Node::new(state, parent, ()));
                true
            },
        )
    }

    /// `store_if_new` says whether it could.
    #[inline(always)]
    fn each_successor<L: Codec<S::State>>(
        self,
        arena: &L::Arena,
        nodes: &mut Vec<Node<L::InNode<S::State>, ()>>,
        mut store_if_new: impl FnMut(Cow<'_, S::State>, Id, &mut Nodes<'_, S::State, L>) -> bool,
    ) -> Expanded {
        let Self { space, costs, parents, room, headroom } = self;
        let (earlier, mut nodes) = Appender::split(nodes, room);
        let state_of = |id: usize| L::as_state(L::stored(arena, id, &earlier.get(id)?.state));
        let (mut parent, mut generated, mut gave_up) = (parents.start, 0, None);
        while let Some(state) = state_of(parent) {
            if let Some(later) = state_of(parent + PREFETCH_AHEAD) {
                space.prefetch(later);
            }
            let (mut total, mut is_rare) = (generated, false);
            let result = expand(
                space,
                state,
                &mut total,
                #[inline(always)]
                |_, next, cost| {
                    costs.note(cost);
                    if !store_if_new(next, parent as Id, &mut nodes) {
                        cold_path();
                        is_rare = true;
                    }
                    Ok(())
                },
            );
            if is_rare || result.is_err() {
                gave_up = Some(total - generated);
                break;
            }
            (parent, generated) = (parent + 1, total);
            if parent == parents.end || nodes.items().len() + headroom > room {
                break;
            }
        }
        Expanded { parents: parent - parents.start, generated, gave_up }
    }
}
