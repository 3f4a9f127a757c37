//! Catching an index that gives one rank to two states, where debug assertions are on.

use std::collections::HashMap;
use std::fmt::Debug;

use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::index::StateIndex;

/// If the index cannot unrank, only the first this many states are compared.
const REMEMBERED: usize = 1 << 16;

pub struct RankCheck<T> {
    states: HashMap<usize, T>,
    fault: Option<Interrupt>,
}

impl<T> RankCheck<T> {
    pub fn new() -> Self {
        Self { states: HashMap::new(), fault: None }
    }

    /// Fails if any state so far had the rank of another.
    pub fn verdict(&mut self) -> Result<(), Interrupt> {
        self.fault.take().map_or(Ok(()), Err)
    }
}

impl<T: Clone + Eq + Debug> RankCheck<T> {
    pub fn see(&mut self, index: &impl StateIndex<T>, rank: usize, state: &T) {
        if rank >= index.count() || self.fault.is_some() {
            return;
        }
        let unranked = index.unrank(rank);
        let owner = match &unranked {
            Some(owner) => owner,
            None if self.states.len() < REMEMBERED => {
                self.states.entry(rank).or_insert_with(|| state.clone())
            }
            None => return,
        };
        if owner != state {
            self.fault = Some(Error::broken_index(rank, &[owner, state]).into());
        }
    }
}
