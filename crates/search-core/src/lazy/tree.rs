//! The states that a lazy search has reached.

use std::convert::Infallible;
use std::iter::successors;
use std::ops::Index;

use crate::memory::account::Memory;
use crate::memory::owned::Owned;
use crate::registry::fronts::{Fronts, Place};
use crate::registry::hash::hash_of;
use crate::vocabulary::State;
use crate::vocabulary::stats::StopReason;

pub struct Node<T, C, D> {
    pub state: T,
    pub parent: Option<u32>,
    pub depth: u32,
    pub cost: C,
    /// `None` at a dead end or a goal.
    pub data: Option<D>,
}

/// Nodes, numbered in the order in which they came, with duplicate detection.
pub struct Tree<T, C, D> {
    nodes: Vec<Node<T, C, D>>,
    by_state: Fronts,
    owned: Owned,
}

impl<T: State, C, D> Tree<T, C, D> {
    pub fn new() -> Self {
        Self { nodes: Vec::new(), by_state: Fronts::default(), owned: Owned::default() }
    }

    /// The nodes of `state`, and the place for another.
    pub fn find(&self, state: &T) -> (Place, &[u32]) {
        let is_its = |id| Ok::<_, Infallible>(self[id].state == *state);
        let Ok(found) = self.by_state.find(hash_of(state) as u32, is_its);
        found
    }

    pub fn add(
        &mut self,
        node: Node<T, C, D>,
        place: Place,
        memory: &mut Memory,
    ) -> Result<u32, StopReason> {
        let id = i32::try_from(self.nodes.len() + 1).map_err(|_| StopReason::OutOfIds)? as u32 - 1;
        self.owned.add(&node.state, memory)?;
        memory.push(&mut self.nodes, node)?;
        self.by_state.insert(place, id, |_| true, memory).map(|()| id)
    }

    /// The states from a start to the node.
    pub fn states_to(&self, id: u32) -> Vec<T> {
        let ids = successors(Some(id), |&id| self[id].parent);
        let mut states: Vec<T> = ids.map(|id| self[id].state.clone()).collect();
        states.reverse();
        states
    }
}

impl<T, C, D> Index<u32> for Tree<T, C, D> {
    type Output = Node<T, C, D>;

    fn index(&self, id: u32) -> &Self::Output {
        &self.nodes[id as usize]
    }
}
