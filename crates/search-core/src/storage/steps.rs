//! The inner loops of a search by cost: expanding its best states into a batch of moves.

use std::fmt::Debug;
use std::hash::Hash;

use super::appender::Appender;
use super::batch;
use super::best_first::BestFirst;
use super::hints::prefetch;
use super::meter::{Halt, Meter};
use super::table::{Id, Node, Table};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Fault;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{Collect, Sink};

/// A move waiting to be looked up.
pub struct Step<S: StateSpace> {
    pub action: S::Action,
    pub state: S::State,
    pub cost: S::Cost,
    pub key: u64,
    pub parent: Id,
}

impl<T: Clone + Eq + Hash + Debug, C: Cost> BestFirst<T, C> {
    /// Closes the front and fills `batch` with its moves: all of them, or only those that might
    /// improve a state. The table then has room for each.
    #[inline(always)]
    pub fn expand<const ALL: bool, S: StateSpace<State = T, Cost = C>>(
        &mut self,
        space: &S,
        index: Option<&impl StateIndex<T>>,
        batch: &mut Vec<Step<S>>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        loop {
            batch::ready(batch, &mut meter.memory)?;
            self.table.reserve(batch.capacity(), index, meter)?;
            let (table, front, out, mut fault) =
                (&self.table, self.front(), Appender::new(batch), None);
            let node = &table.nodes[front.id as usize];
            let (generated, overflowed) = match index {
                Some(index) if !ALL && table.ranks.is_some() => {
                    let (cells, nodes) = (&table.cells[..], &table.nodes[..]);
                    let filter =
                        Filter { index, cells, nodes, parent: front.id, g: node.data, out };
                    let mut sink = Sink::new(filter, &mut fault);
                    sink.expand(space, &node.state)?;
                    (sink.generated, sink.collector.out.overflowed())
                }
                _ => {
                    let best = self.open.best();
                    prefetch(&table.nodes, best[best.len().saturating_sub(3)].id as usize);
                    let back = node.parent().filter(|_| !ALL).map(|parent| table.state(parent));
                    let index = index.filter(|_| ALL);
                    let lookup = Lookup { table, index, parent: front.id, back, out };
                    let mut sink = Sink::new(lookup, &mut fault);
                    sink.expand(space, &node.state)?;
                    (sink.generated, sink.collector.out.overflowed())
                }
            };
            if !overflowed {
                meter.expanded += 1;
                meter.generated += generated;
                self.close(front);
                return Ok(());
            }
            batch::lengthen(batch, &mut meter.memory)?;
        }
    }
}

/// Keeps the moves that may improve a state of a ranked table.
struct Filter<'a, S: StateSpace, I> {
    index: &'a I,
    cells: &'a [u32],
    nodes: &'a [Node<S::State, S::Cost>],
    parent: Id,
    g: S::Cost,
    out: Appender<'a, Step<S>>,
}

impl<S: StateSpace, I: StateIndex<S::State>> Collect<S> for Filter<'_, S, I> {
    #[inline(always)]
    fn take(&mut self, action: S::Action, state: S::State, cost: S::Cost) -> Result<(), Fault> {
        let rank = self.index.rank(&state);
        // A rank out of range and a sum that overflows both pass, to be reported later.
        let known =
            self.cells.get(rank).and_then(|&cell| self.nodes.get((cell as usize).wrapping_sub(1)));
        if known.zip(self.g.checked_add(cost)).is_none_or(|(known, g)| g < known.data) {
            self.out
                .push_if(true, Step { action, state, cost, key: rank as u64, parent: self.parent });
        }
        Ok(())
    }
}

/// Starts the lookup of each move but the one `back`.
pub(super) struct Lookup<'a, S: StateSpace, I> {
    pub table: &'a Table<S::State, S::Cost, true>,
    pub index: Option<&'a I>,
    pub parent: Id,
    pub back: Option<&'a S::State>,
    pub out: Appender<'a, Step<S>>,
}

impl<S: StateSpace, I: StateIndex<S::State>> Collect<S> for Lookup<'_, S, I> {
    #[inline(always)]
    fn take(&mut self, action: S::Action, state: S::State, cost: S::Cost) -> Result<(), Fault> {
        let key = self.table.key(self.index, &state);
        let is_ranked = self.index.is_some() && self.table.ranks.is_some();
        if is_ranked {
            prefetch(&self.table.cells, key as usize)
        } else {
            self.table.prefetch_cell(key)
        }
        let wanted = self.back != Some(&state);
        self.out.push_if(wanted, Step { action, state, cost, key, parent: self.parent });
        Ok(())
    }
}
