//! The inner loops of a search by cost: expanding its best states into a batch of moves.

use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;

use crate::best_first::search::{BestFirst, Order};
use crate::memory::appender::{Appender, take_all};
use crate::memory::hints::prefetch;
use crate::open_list::list::Entry;
use crate::registry::keys::Keys;
use crate::registry::table::Id;
use crate::search::batch;
use crate::search::monitor::{Interrupt, Monitor};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Fault;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::visit::{Collect, Sink};

/// A move waiting to be looked up.
pub struct Step<S: StateSpace> {
    pub action: S::Action,
    pub state: S::State,
    pub cost: S::Cost,
    pub key: u64,
    pub parent: Id,
    /// The parent's.
    pub estimate: S::Cost,
}

impl<T: Clone + Eq + Hash + Debug, C: Cost> BestFirst<T, C> {
    /// Closes `front` and fills `batch` with its moves: all of them, or all but the one back. If
    /// they do not fit, it only lengthens the batch. A hashed table must have room for a full one.
    #[inline(always)]
    pub fn expand<const ALL: bool, S: StateSpace<State = T, Cost = C>>(
        &mut self,
        front: Entry<C>,
        space: &S,
        keys: impl Keys<T>,
        batch: &mut Vec<Step<S>>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        let (cells, nodes, best) = (&self.table.cells[..], &self.table.nodes[..], self.open.best());
        prefetch(nodes, best[best.len().saturating_sub(3)].id as usize);
        let (node, out, mut fault) = (&nodes[front.id as usize], Appender::new(batch), None);
        let back = node.parent().filter(|_| !ALL).map(|parent| self.table.state(parent));
        let Entry { id: parent, estimate, .. } = front;
        let lookup = Lookup { user: PhantomData::<()>, keys, cells, parent, estimate, back, out };
        let mut sink = Sink::new(lookup, &mut fault);
        sink.expand(space, &node.state)?;
        let (generated, overflowed) = (sink.generated, sink.collector.out.overflowed());
        drop(sink);
        if overflowed {
            batch.clear();
            return Ok(batch::lengthen(batch, &mut monitor.memory)?);
        }
        monitor.expanded += 1;
        monitor.generated += generated;
        self.close(front);
        Ok(())
    }

    /// Opens each state that a move of `batch` reaches more cheaply.
    #[inline(always)]
    pub fn follow<S: StateSpace<State = T, Cost = C>, K: Keys<T>>(
        &mut self,
        space: &S,
        batch: &mut Vec<Step<S>>,
        order: &impl Order<S>,
        monitor: &mut Monitor,
    ) -> Result<(), Interrupt> {
        for Step { action, state, cost, key, parent, estimate } in take_all(batch) {
            self.relax::<K>(
                (parent, self.g(parent)),
                (state, cost, key),
                monitor,
                #[inline(always)]
                |search, state, arrival, monitor| {
                    space.prefetch(&state);
                    let h = order.estimate(search.table.state(parent), estimate, &action, &state);
                    let priority = |f| order.priority(arrival.g, h, f);
                    search.open((state, arrival), h, priority, drop, monitor)
                },
            )?;
        }
        Ok(())
    }
}

/// Starts the lookup of each move but the one `back`.
pub(crate) struct Lookup<'a, S: StateSpace, K, U> {
    /// Its user. Each thus has its own copy of `successors`, which one caller makes worth inlining.
    pub user: PhantomData<U>,
    pub keys: K,
    pub cells: &'a [u32],
    pub parent: Id,
    pub estimate: S::Cost,
    pub back: Option<&'a S::State>,
    pub out: Appender<'a, Step<S>>,
}

impl<S: StateSpace, K: Keys<S::State>, U> Collect<S> for Lookup<'_, S, K, U> {
    #[inline(always)]
    fn take(&mut self, action: S::Action, state: S::State, cost: S::Cost) -> Result<(), Fault> {
        let key = self.keys.of(&state);
        prefetch(self.cells, K::first_cell(key, self.cells));
        let wanted = self.back != Some(&state);
        let (parent, estimate) = (self.parent, self.estimate);
        self.out.push_if(wanted, Step { action, state, cost, key, parent, estimate });
        Ok(())
    }
}
