//! The states that a lazy search has reached.

use std::hash::{BuildHasher, Hash};
use std::iter::successors;
use std::ops::Index;

use crate::memory::account::Memory;
use crate::memory::owned::Owned;
use crate::vocabulary::stats::StopReason;
use crate::vocabulary::{HASHER, State};

pub struct Node<T, C, D> {
    pub state: T,
    pub parent: Option<u32>,
    pub depth: u32,
    pub cost: C,
    /// `None` at a dead end or a goal.
    pub data: Option<D>,
}

/// A node in the chain of its hash bucket.
struct Link<N> {
    node: N,
    hash: u32,
    next: Option<u32>,
}

/// Nodes, numbered in the order in which they came, with duplicate detection.
pub struct Tree<T, C, D> {
    links: Vec<Link<Node<T, C, D>>>,
    /// The first node of each chain. There are at least as many chains as nodes.
    buckets: Vec<Option<u32>>,
    owned: Owned,
}

fn hash(state: &impl Hash) -> u32 {
    BuildHasher::hash_one(&HASHER, state) as u32
}

impl<T: State, C, D> Tree<T, C, D> {
    pub fn new() -> Self {
        Self { links: Vec::new(), buckets: Vec::new(), owned: Owned::default() }
    }

    pub fn contains(&self, state: &T) -> bool {
        let hash = hash(state);
        let link = |id: u32| &self.links[id as usize];
        let first = self.buckets.get(self.bucket(hash)).copied().flatten().map(link);
        let mut chain = successors(first, |before| before.next.map(link));
        chain.any(|link| link.hash == hash && link.node.state == *state)
    }

    pub fn add(&mut self, node: Node<T, C, D>, memory: &mut Memory) -> Result<u32, StopReason> {
        let id = i32::try_from(self.links.len()).map_err(|_| StopReason::OutOfIds)? as u32;
        if self.links.len() == self.buckets.len() {
            let larger = memory.filled((2 * self.buckets.len()).max(16), None)?;
            memory.free(std::mem::replace(&mut self.buckets, larger));
            (0..id).for_each(|earlier| self.chain(earlier));
        }
        self.owned.add(&node.state, memory)?;
        memory.push(&mut self.links, Link { hash: hash(&node.state), node, next: None })?;
        self.chain(id);
        Ok(id)
    }

    fn bucket(&self, hash: u32) -> usize {
        hash as usize & self.buckets.len().saturating_sub(1)
    }

    fn chain(&mut self, id: u32) {
        let bucket = self.bucket(self.links[id as usize].hash);
        self.links[id as usize].next = self.buckets[bucket].replace(id);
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
        &self.links[id as usize].node
    }
}
