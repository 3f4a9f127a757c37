//! Breadth-first expansion where the registry has a mark for each rank.
//!
//! A lookup there is so short that a mispredicted branch on whether a state is new would be most of
//! the work. So unless few states are new, this loop writes every successor and keeps the new ones.

use std::fmt::Debug;

use crate::memory::appender::Appender;
use crate::registry::layout::Codec;
use crate::registry::marks::Marks;
use crate::registry::node::{Id, NO_PARENT, Node};
use crate::registry::table::Registry;
use crate::search::monitor::Monitor;
use crate::tuning::{FEW_NEW, PREFETCH_AHEAD};
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::expand;

/// Expands the nodes from `next` up to `end`, or until the nodes' vector is full. `few_are_new` says
/// how the last such run went.
#[inline]
pub fn expand_marked<S: StateSpace, I: StateIndex<S::State>, L: Codec<S::State>>(
    space: &S,
    index: &I,
    registry: &mut Registry<S::State, (), false, L>,
    parents: (&mut usize, usize),
    few_are_new: &mut bool,
    monitor: &mut Monitor,
) -> Result<(), Interrupt> {
    let (before, generated) = (registry.len(), monitor.generated);
    let mut excess = Excess { nodes: Vec::new(), most: monitor.states_left(), stop: None };
    let fill = match (registry.marks_are_bytes, *few_are_new) {
        (true, true) => fill::<S, I, L, true, true>,
        (true, false) => fill::<S, I, L, true, false>,
        (false, true) => fill::<S, I, L, false, true>,
        (false, false) => fill::<S, I, L, false, false>,
    };
    let result = fill(space, index, registry, parents, &mut excess, monitor);
    let new = registry.len() - before;
    monitor.stored += new;
    *few_are_new = new as u64 * FEW_NEW < monitor.generated - generated;
    if !excess.nodes.is_empty() || excess.stop.is_some() {
        excess.store(registry, monitor)?;
    }
    result
}

#[inline(never)]
fn fill<
    S: StateSpace,
    I: StateIndex<S::State>,
    L: Codec<S::State>,
    const ARE_BYTES: bool,
    const BRANCHES: bool,
>(
    space: &S,
    index: &I,
    registry: &mut Registry<S::State, (), false, L>,
    (next, end): (&mut usize, usize),
    excess: &mut Excess<Node<L::InNode<S::State>, ()>>,
    monitor: &mut Monitor,
) -> Result<(), Interrupt> {
    let Registry { nodes, cells, arena, ranks, .. } = registry;
    let ranks = ranks.unwrap_or(0);
    let room = nodes.len().saturating_add(monitor.states_left()).min(NO_PARENT as usize);
    let (nodes, mut out) = Appender::split(&mut nodes.first, room);
    let mut marks = Marks::<ARE_BYTES>::new(cells, ranks);
    let state_of = |id: usize| L::as_state(L::stored(arena, id, &nodes.get(id)?.state));
    let (mut parent, mut generated, mut result) = (*next, 0, Ok(()));
    while let Some(state) = state_of(parent) {
        if let Some(later) = state_of(parent + PREFETCH_AHEAD) {
            space.prefetch(later);
        }
        let expanded = expand(
            space,
            state,
            &mut generated,
            #[inline(always)]
            |_, next, _| {
                let rank = index.rank(&next);
                let Some(mark) = marks.get(rank) else {
                    return Err(Error::rank_out_of_range(next.into_owned(), rank, ranks).into());
                };
                if BRANCHES {
                    if mark != 0 {
                        return Ok(());
                    }
                    std::hint::cold_path();
                }
                marks.set(rank);
                let Some(state) = L::in_node(next.into_owned()) else { return Ok(()) };
                if out.is_full() {
                    excess.push(mark == 0, state, parent as Id, monitor);
                } else {
                    out.push_if(mark == 0, Node::new(state, parent as Id, ()));
                }
                Ok(())
            },
        );
        parent += 1;
        if expanded.is_err() {
            result = expanded;
            break;
        }
        if parent == end || out.is_full() {
            break;
        }
    }
    monitor.expanded += (parent - std::mem::replace(next, parent)) as u64;
    monitor.generated += generated;
    result
}

/// The new successors of one state that did not fit in the nodes' vector.
struct Excess<N> {
    nodes: Vec<N>,
    most: usize,
    stop: Option<StopReason>,
}

impl<K> Excess<Node<K, ()>> {
    #[cold]
    #[inline(never)]
    fn push(&mut self, is_new: bool, state: K, parent: Id, monitor: &mut Monitor) {
        if is_new && self.stop.is_none() {
            self.stop = match self.nodes.len() < self.most {
                true => monitor.memory.push(&mut self.nodes, Node::new(state, parent, ())).err(),
                false => Some(StopReason::States),
            };
        }
    }

    #[cold]
    fn store<T: Clone + Debug, L: Codec<T, InNode<T> = K>>(
        mut self,
        registry: &mut Registry<T, (), false, L>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let stored = self.nodes.drain(..).try_for_each(|node| {
            monitor.store()?;
            registry.push_marked(node, &mut monitor.memory)
        });
        monitor.memory.free(self.nodes);
        stored.and(self.stop.map_or(Ok(()), Err))
    }
}
