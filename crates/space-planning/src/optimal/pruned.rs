//! The state space of one search.

use std::cell::{Cell, RefCell};

use search_core::{Moves, StateSpace};

use super::stubborn::StubbornSets;
use crate::{OperatorId, State, Task};

/// The work of generating a state and looking it up.
const SUCCESSOR_WORK: usize = 40;
/// About how many of the states that a search expands are kept to judge the estimates by.
const SAMPLES: u64 = 200;

/// The task as one search sees it. It counts the work, and keeps samples of the states expanded.
pub struct Pruned<'a, 'task> {
    task: &'task Task,
    stubborn_sets: Option<RefCell<&'a mut StubbornSets<'task>>>,
    work: Cell<u64>,
    samples: RefCell<Vec<State>>,
    sample_every: u64,
    expanded: Cell<u64>,
}

impl<'a, 'task> Pruned<'a, 'task> {
    /// For a search of about this many `expansions`.
    pub fn new(
        task: &'task Task,
        stubborn_sets: Option<&'a mut StubbornSets<'task>>,
        expansions: u64,
    ) -> Self {
        Self {
            task,
            stubborn_sets: stubborn_sets.map(RefCell::new),
            work: Cell::new(0),
            samples: RefCell::new(Vec::new()),
            sample_every: expansions.div_ceil(SAMPLES),
            expanded: Cell::new(0),
        }
    }

    pub fn work_per_expansion(&self) -> u64 {
        self.work.get() / self.expanded.get().max(1)
    }

    pub fn into_samples(self) -> Vec<State> {
        self.samples.into_inner()
    }

    #[inline]
    pub fn count(&self, work: usize) {
        self.work.set(self.work.get() + work as u64);
    }
}

impl StateSpace for Pruned<'_, '_> {
    type State = State;
    type Action = OperatorId;
    type Cost = u64;

    fn successors(&self, state: &State, out: &mut impl Moves<Self>) {
        if self.expanded.replace(self.expanded.get() + 1).is_multiple_of(self.sample_every) {
            self.samples.borrow_mut().push(state.clone());
        }
        let values = self.task.values(state);
        self.count(2 * SUCCESSOR_WORK + 2 * self.task.axioms().len());
        let push = |id| {
            let operator = self.task.operator(id);
            self.count(SUCCESSOR_WORK + operator.conditional_effects().len());
            out.push_weighted(id, self.task.successor(&values, id), operator.cost());
        };
        match &self.stubborn_sets {
            None => self.task.for_each_applicable(&values, push),
            Some(sets) => {
                let mut sets = sets.borrow_mut();
                sets.for_each_kept(&values, push);
                self.count(sets.take_work());
            }
        }
    }
}
