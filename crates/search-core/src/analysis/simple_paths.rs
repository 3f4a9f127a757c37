//! Listing the paths that repeat no node, by backtracking.
//!
//! As in Tarjan's enumeration of cycles, a node from which no end could be reached stays marked
//! until the path that blocked it is taken back. So the work between two paths is polynomial.

use std::ops::Range;

use super::components::{Edge, edges_from};
use crate::memory::account::Memory;
use crate::vocabulary::stats::StopReason;

pub struct SimplePaths {
    path: Vec<Step>,
    is_marked: Vec<bool>,
    marked: Vec<usize>,
}

struct Step {
    node: usize,
    untried: Range<usize>,
    reaches_end: bool,
}

impl SimplePaths {
    /// For a graph of `count` nodes.
    pub fn new(count: usize) -> Self {
        Self { path: Vec::new(), is_marked: vec![false; count], marked: Vec::new() }
    }

    /// As `new`, on an account, with room to mark `most` nodes at once.
    pub fn within(count: usize, most: usize, memory: &mut Memory) -> Result<Self, StopReason> {
        let mut paths = Self { is_marked: memory.filled(count, false)?, ..Self::new(0) };
        memory.resize(&mut paths.path, most)?;
        memory.resize(&mut paths.marked, most)?;
        Ok(paths)
    }

    pub fn free(self, memory: &mut Memory) {
        memory.free(self.path);
        memory.free(self.is_marked);
        memory.free(self.marked);
    }

    /// The nodes of the present path.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = usize> {
        self.path.iter().map(|step| step.node)
    }

    pub fn is_empty(&self) -> bool {
        self.path.is_empty()
    }

    /// Extends the path by `node`, unless that is marked. Gives it if so.
    pub fn enter(&mut self, edges: &[Edge], node: usize) -> Option<usize> {
        if std::mem::replace(&mut self.is_marked[node], true) {
            return None;
        }
        self.marked.push(node);
        self.path.push(Step { node, untried: edges_from(edges, node), reaches_end: false });
        Some(node)
    }

    /// Tries one edge to a node below `end`, or takes back one move. Gives the node that it enters.
    pub fn advance(&mut self, edges: &[Edge], end: usize) -> Option<usize> {
        let next = self.path.last_mut()?.untried.next().map(|edge| edges[edge].1 as usize);
        if let Some(next) = next.filter(|&next| next < end) {
            return self.enter(edges, next);
        }
        let step = self.path.pop()?;
        if step.reaches_end || self.path.is_empty() {
            while let Some(node) = self.marked.pop() {
                self.is_marked[node] = false;
                if node == step.node {
                    break;
                }
            }
        }
        None
    }

    /// Notes that the present path is one of those wanted, and tells `used` of the edges that it
    /// does not share with the one before.
    pub fn accept(&mut self, mut used: impl FnMut(usize)) {
        for at in (0..self.path.len()).rev() {
            if std::mem::replace(&mut self.path[at].reaches_end, true) {
                break;
            } else if at > 0 {
                used(self.path[at - 1].untried.start - 1);
            }
        }
    }
}
