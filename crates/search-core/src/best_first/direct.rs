//! A run of ordinary expansions in a ranked table.
//!
//! A lookup there is so short that checks and bookkeeping would be most of the work. So each move
//! is followed as the space gives it, counts are kept in locals, and whatever is rare ends the run
//! and is left to the general loop, which would have done the same in the same order.

use std::fmt::Debug;
use std::hash::Hash;
use std::hint::cold_path;

use crate::best_first::batched::Step;
use crate::best_first::search::{BestFirst, Order};
use crate::memory::account::Memory;
use crate::memory::numbered::Numbered;
use crate::open_list::list::{Entry, OpenList};
use crate::registry::table::{Id, Node};
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Fault;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::visit::{Collect, Sink};

impl<T: Clone + Eq + Hash + Debug, C: Cost> BestFirst<T, C> {
    /// Expands the front, and then others until one is a goal or past the ceiling, or many tie. The
    /// moves that it could not follow are left in `batch`. It keeps no depths, so it cannot serve
    /// under a depth limit.
    #[inline(never)]
    pub fn sprint<S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        index: &impl StateIndex<T>,
        order: &impl Order<S>,
        batch: &mut Vec<Step<S>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let (mut left, before) = (monitor.grant(usize::MAX)?, self.table.nodes.len());
        let room = self.table.room.min(before.saturating_add(monitor.states_left()));
        let mut rare = Rare { batch, memory: &mut monitor.memory, stop: None };
        let (mut front, mut fault, mut expanded) = (self.front(), None, 0);
        let mut nodes = Numbered::new(&mut self.table.nodes, room);
        let (cells, open) = (&mut self.table.cells[..], &mut self.open);
        let mut generated = 0;
        'run: loop {
            let node = &mut nodes.items_mut()[front.id as usize];
            node.close();
            open.remove(1);
            self.latest = (front.estimate, front.id);
            let (from, g) = (&node.state.clone(), node.data);
            let relaxer = Relaxer {
                space,
                index,
                order,
                cells,
                nodes: &mut nodes,
                open,
                nearest: &mut self.nearest,
                rare: &mut rare,
                from,
                g,
                front,
            };
            let mut sink = Sink::new(relaxer, &mut fault);
            sink.expand(space, from)?;
            (expanded, generated) = (expanded + 1, generated + sink.generated);
            front = loop {
                left -= 1;
                if left == 0 || nodes.is_full() {
                    break 'run;
                }
                let known = nodes.items();
                let surfaced = open.surface(|id| !known[id as usize].is_closed(), rare.memory);
                if surfaced != Ok(true) {
                    rare.stop = surfaced.err();
                    break 'run;
                }
                let next = open.last();
                let node = &known[next.id as usize];
                if node.is_closed() {
                    open.remove(1);
                } else if order.is_goal(&node.state)
                    || self.ceiling.is_some_and(|ceiling| {
                        node.data.checked_add(next.estimate).is_none_or(|f| f > ceiling)
                    })
                    || self.ties.are_many(open, order, known.len(), self.nearest.0)
                {
                    break 'run;
                } else {
                    break next;
                }
            };
        }
        drop(nodes);
        let stop = rare.stop;
        monitor.expanded += expanded;
        monitor.generated += generated;
        monitor.stored += self.table.nodes.len() - before;
        stop.map_or(Ok(()), |reason| Err(reason.into()))
    }
}

/// Held apart, so that cold calls do not force the other fields out of registers.
struct Rare<'a, S: StateSpace> {
    batch: &'a mut Vec<Step<S>>,
    memory: &'a mut Memory,
    stop: Option<StopReason>,
}

impl<S: StateSpace> Rare<'_, S> {
    #[cold]
    #[inline(never)]
    fn defer(&mut self, step: Step<S>) {
        if let Err(reason) = self.memory.push(self.batch, step) {
            self.stop = Some(reason);
        }
    }
}

struct Relaxer<'a, 'b, 'c, S: StateSpace, I, O> {
    space: &'a S,
    index: &'a I,
    order: &'a O,
    cells: &'a mut [u32],
    nodes: &'a mut Numbered<'b, Node<S::State, S::Cost>, false>,
    open: &'a mut OpenList<S::Cost>,
    nearest: &'a mut (S::Cost, Id),
    rare: &'a mut Rare<'c, S>,
    from: &'a S::State,
    g: S::Cost,
    front: Entry<S::Cost>,
}

impl<S: StateSpace, I: StateIndex<S::State>, O: Order<S>> Collect<S>
    for Relaxer<'_, '_, '_, S, I, O>
{
    #[inline(always)]
    fn take(&mut self, action: S::Action, state: S::State, cost: S::Cost) -> Result<(), Fault> {
        let (rank, parent) = (self.index.rank(&state), self.front.id);
        'ordinary: {
            let (Some(cell), Some(g)) = (self.cells.get_mut(rank), self.g.checked_add(cost)) else {
                break 'ordinary;
            };
            let (known, is_full) = ((*cell as usize).wrapping_sub(1), self.nodes.is_full());
            if self.nodes.items().get(known).is_some_and(|known| g >= known.data) {
                return Ok(());
            }
            let h = self.order.estimate(self.from, self.front.estimate, &action, &state);
            let Some(f) = g.checked_add(h).filter(|_| h.is_valid() && !is_full) else {
                break 'ordinary;
            };
            let id = match self.nodes.items_mut().get_mut(known) {
                Some(node) => {
                    node.reopen(parent, g);
                    known as Id
                }
                None => {
                    self.space.prefetch(&state);
                    self.nodes.push_if(true, Node::new(state, parent, g));
                    *cell = self.nodes.items().len() as Id;
                    *cell - 1
                }
            };
            if h < self.nearest.0 {
                *self.nearest = (h, id);
            }
            if let Err(reason) =
                self.open.push(self.order.priority(g, h, f), h, id, self.rare.memory)
            {
                cold_path();
                self.rare.stop = Some(reason);
                self.nodes.seal();
            }
            return Ok(());
        }
        // The later moves wait too, so that all are followed in order.
        self.nodes.seal();
        let (key, estimate) = (rank as u64, self.front.estimate);
        self.rare.defer(Step { action, state, cost, key, parent, estimate });
        Ok(())
    }
}
