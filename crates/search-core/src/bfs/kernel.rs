//! The breadth-first kernel: expansion into room that was made beforehand.
//!
//! Where a lookup takes a few instructions, a call to grow a buffer or to build an error costs the
//! loop its registers, even if it is never made. So this loop makes none. It gives up at a state
//! whose successors do not fit or break a rule, and leaves that to the plain loop.

use std::borrow::Cow;
use std::hint::{cold_path, select_unpredictable};
use std::mem::needs_drop;
use std::ops::Range;

use crate::bfs::tree::Successor;
use crate::memory::appender::Appender;
use crate::registry::cells::{GROUP, probe};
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
#[derive(Default)]
pub struct Expanded {
    /// The first node that it has not expanded.
    pub next: usize,
    pub generated: u64,
    /// The moves of the state at which it gave up, if it did.
    pub gave_up: Option<u64>,
}

/// It expands `parents` for as long as its output can take `headroom` more within `room` items.
pub struct Kernel<'a, S: StateSpace> {
    pub space: &'a S,
    pub costs: &'a mut MoveCosts<S::Cost>,
    pub parents: Range<usize>,
    pub room: usize,
    pub headroom: usize,
}

type Seen<S, L> = Registry<<S as StateSpace>::State, (), false, L>;

impl<S: StateSpace> Kernel<'_, S> {
    /// Stores the successors that are new.
    #[inline]
    pub fn store<L: Codec<S::State>>(
        self,
        registry: &mut Seen<S, L>,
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

    /// Lists the successors in `batch`, but for some that are known. With `PREFETCHES` it looks none up.
    #[inline(never)]
    pub fn list<L: Codec<S::State>, const PREFETCHES: bool>(
        self,
        registry: &Seen<S, L>,
        ranking: Option<&impl StateIndex<S::State>>,
        batch: &mut Vec<Successor<L::Pending<S::State>>>,
    ) -> Expanded {
        let (arena, out) = (&registry.arena, Appender::split(batch, self.room).1);
        self.each_successor::<L, _>(
            arena,
            &registry.nodes.first,
            out,
            #[inline(always)]
            |state, parent, back, out| {
                let ((key, is_known), state) = look_at(
                    state,
                    #[inline(always)]
                    |state| {
                        let form = L::form(arena, 0..0, state);
                        let key = Seen::<S, L>::key(ranking, form);
                        if !PREFETCHES {
                            return (
                                key,
                                registry
                                    .locate(ranking.is_some(), key, form)
                                    .is_some_and(|place| !place.is_free()),
                            );
                        }
                        registry.prefetch_cell(select_unpredictable(back == Some(state), 0, key));
                        (key, back == Some(state))
                    },
                );
                if out.is_full() {
                    cold_path();
                    return false;
                } else if !(needs_drop::<S::State>() && is_known) {
                    out.push_if(
                        !is_known,
                        Successor::new(L::make_pending(0..0, state).0, key, parent),
                    );
                }
                true
            },
        )
    }

    #[inline(never)]
    fn on_hashes<L: Codec<S::State>>(self, registry: &mut Seen<S, L>) -> Expanded {
        let (arena, cells) = (&registry.arena, &mut registry.cells[..]);
        // This spares each probe the same test.
        assert!(cells.len() >= GROUP);
        let (earlier, nodes) = Appender::split(&mut registry.nodes.first, self.room);
        self.each_successor::<L, _>(
            arena,
            earlier,
            nodes,
            #[inline(always)]
            |state, parent, _, nodes| {
                let known = nodes.items();
                let (place, state) = look_at(
                    state,
                    #[inline(always)]
                    |state| {
                        let form = L::form(arena, 0..0, state);
                        probe(cells, L::hash(form), |id| {
                            known.get(id).is_some_and(|node| {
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
        registry: &mut Seen<S, L>,
        index: &impl StateIndex<S::State>,
    ) -> Expanded {
        let mut marks = Marks::<ARE_BYTES>::new(&mut registry.cells, registry.ranks.unwrap_or(0));
        let (earlier, nodes) = Appender::split(&mut registry.nodes.first, self.room);
        self.each_successor::<L, _>(
            &registry.arena,
            earlier,
            nodes,
            #[inline(always)]
            |state, parent, _, nodes| {
                let ((rank, byte), state) = look_at(state, |it| (index.rank(it), byte_for(it)));
                let Some(mark) = marks.get(rank) else {
                    cold_path();
                    return false;
                };
                if cfg!(debug_assertions) && ARE_BYTES && mark != 0 && mark != byte {
                    return false;
                } else if BRANCHES || needs_drop::<S::State>() {
                    if mark != 0 {
                        return true;
                    }
                    cold_path();
                }
                if nodes.is_full() || marks.is_past_end(rank) {
                    cold_path();
                    return false;
                }
                let Some(state) = L::in_node(state.into_owned()) else { return false };
                marks.set(rank, byte);
                nodes.push_if(mark == 0, Node::new(state, parent, ()));
                true
            },
        )
    }

    /// `take` gets a successor, its parent and the state before that. It says whether it could take it.
    #[inline(always)]
    fn each_successor<L: Codec<S::State>, X>(
        self,
        arena: &L::Arena,
        nodes: &[Node<L::InNode<S::State>, ()>],
        mut out: Appender<'_, X>,
        mut take: impl FnMut(Cow<'_, S::State>, Id, Option<&S::State>, &mut Appender<'_, X>) -> bool,
    ) -> Expanded {
        let Self { space, costs, parents, room, headroom } = self;
        let state_of = |id: usize| L::as_state(L::stored(arena, id, &nodes.get(id)?.state));
        let (mut parent, mut generated, mut gave_up) = (parents.start, 0, Some(0));
        let (within, most) =
            (&nodes[..parents.end.min(nodes.len())], room.saturating_sub(headroom));
        while let Some((node, state)) = within.get(parent).zip(state_of(parent)) {
            state_of(parent + PREFETCH_AHEAD).inspect(|later| space.prefetch(later));
            let back = node.parent().and_then(|id| state_of(id as usize));
            let (mut total, mut is_rare) = (generated, false);
            let result = expand(
                space,
                state,
                &mut total,
                #[inline(always)]
                |_, next, cost| {
                    costs.note(cost);
                    if !take(next, parent as Id, back, &mut out) {
                        cold_path();
                        is_rare = true;
                    }
                    Ok(())
                },
            );
            gave_up = (is_rare || result.is_err()).then_some(total - generated);
            if gave_up.is_some() {
                break;
            }
            (parent, generated) = (parent + 1, total);
            if out.items().len() > most {
                break;
            }
        }
        costs.count(generated + gave_up.unwrap_or(0));
        Expanded { next: parent, generated, gave_up }
    }
}
