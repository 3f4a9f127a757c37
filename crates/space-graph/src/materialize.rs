//! A state space as a graph.

use std::hash::Hash;
use std::hint::black_box;

use hashbrown::HashTable;
use petgraph::graph::{self, DiGraph, NodeIndex};
use search_core::{Budget, Error, Limits, StateSpace, StopReason, for_each_successor};

/// The states that can be reached from `starts`, as a graph with an edge for each move, which
/// carries its action.
///
/// Nodes are numbered in breadth-first order, the starts first; a start that the space does not
/// allow is left out. The graph is whole: if a limit cuts it short, the result is
/// [`Error::Stopped`]. It also fails if the space does, or has over 2³² − 1 states or moves.
///
/// A refused allocation is a stop too. As petgraph cannot report one, each of its blocks is
/// allocated on trial first, which does not help if another thread then takes that memory.
///
/// ```
/// use search_core::{Error, Limits, space_from_fn};
/// use space_graph::materialize;
///
/// let collatz = space_from_fn(|&n: &u64, out| match n % 2 {
///     0 => out.push("halve", n / 2),
///     _ => out.push("triple and add one", 3 * n + 1),
/// });
/// assert_eq!(materialize(&collatz, [27], Limits::none())?.node_count(), 112);
///
/// let cut_short = materialize(&collatz, [27], Limits::none().max_states(100));
/// assert!(matches!(cut_short, Err(Error::Stopped { .. })));
/// # Ok::<(), Error>(())
/// ```
pub fn materialize<S: StateSpace>(
    space: &S,
    starts: impl IntoIterator<Item = S::State>,
    limits: Limits,
) -> Result<DiGraph<S::State, S::Action>, Error> {
    explore(space, starts, limits, |action, _| action)
}

/// As [`materialize`], with each move's action and cost on its edge.
#[allow(clippy::type_complexity, reason = "an alias would hide what the graph holds")]
pub fn materialize_weighted<S: StateSpace>(
    space: &S,
    starts: impl IntoIterator<Item = S::State>,
    limits: Limits,
) -> Result<DiGraph<S::State, (S::Action, S::Cost)>, Error> {
    explore(space, starts, limits, |action, cost| (action, cost))
}

fn explore<S: StateSpace, E>(
    space: &S,
    starts: impl IntoIterator<Item = S::State>,
    limits: Limits,
    label: impl Fn(S::Action, S::Cost) -> E,
) -> Result<DiGraph<S::State, E>, Error> {
    let mut builder =
        Builder { graph: DiGraph::new(), nodes: HashTable::new(), budget: Budget::new(limits) };
    for start in starts.into_iter().filter(|start| space.allows(start)) {
        builder.node(start, 0)?;
    }
    // The graph's own list of nodes is the queue.
    let (mut next, mut depth) = (0, 0);
    while next < builder.graph.node_count() {
        let layer_end = builder.graph.node_count();
        depth += 1;
        for source in (next..layer_end).map(NodeIndex::new) {
            builder.budget.expand()?;
            let state = builder.graph[source].clone();
            let mut added = Ok(());
            for_each_successor(space, &state, |action, next, cost| {
                if added.is_ok() {
                    added = builder
                        .node(next, depth)
                        .and_then(|target| builder.edge(source, target, label(action, cost)));
                }
            })?;
            added?;
        }
        next = layer_end;
    }
    Ok(builder.graph)
}

/// Only lookups depend on the seeds, never the order of the nodes.
const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);

/// A graph that grows within a budget, and holds each state once.
struct Builder<T, E> {
    graph: DiGraph<T, E>,
    nodes: HashTable<NodeIndex>,
    budget: Budget,
}

impl<T: Eq + Hash, E> Builder<T, E> {
    fn node(&mut self, state: T, depth: usize) -> Result<NodeIndex, Error> {
        let hash = HASHER.hash_one(&state);
        if let Some(&node) = self.nodes.find(hash, |&node| self.graph[node] == state) {
            return Ok(node);
        }
        self.budget.descend(depth)?;
        let count = self.graph.node_count();
        if count == self.graph.capacity().0 {
            let more = count.max(4);
            self.try_block::<graph::Node<T>>(count + more)?;
            self.graph.reserve_exact_nodes(more);
        }
        // A full table doubles; the smallest takes under 64 bytes.
        let is_full = count == self.nodes.capacity();
        self.hold(count + 1, if is_full { (2 * self.nodes.allocation_size()).max(64) } else { 0 })?;
        self.nodes
            .try_reserve(1, |&node| HASHER.hash_one(&self.graph[node]))
            .map_err(|_| self.budget.stop(StopReason::OutOfMemory))?;
        let node =
            self.graph.try_add_node(state).map_err(|_| self.budget.stop(StopReason::OutOfIds))?;
        self.nodes.insert_unique(hash, node, |&node| HASHER.hash_one(&self.graph[node]));
        Ok(node)
    }

    fn edge(&mut self, source: NodeIndex, target: NodeIndex, label: E) -> Result<(), Error> {
        let count = self.graph.edge_count();
        if count == self.graph.capacity().1 {
            let more = count.max(4);
            self.try_block::<graph::Edge<E>>(count + more)?;
            self.graph.reserve_exact_edges(more);
        }
        self.graph
            .try_add_edge(source, target, label)
            .map(drop)
            .map_err(|_| self.budget.stop(StopReason::OutOfIds))
    }

    /// Checks that the limits and the allocator allow a new block of `count` items.
    fn try_block<Item>(&mut self, count: usize) -> Result<(), Error> {
        self.hold(self.graph.node_count(), count.saturating_mul(size_of::<Item>()))?;
        let mut block = Vec::<Item>::new();
        block.try_reserve_exact(count).map_err(|_| self.budget.stop(StopReason::OutOfMemory))?;
        // The optimiser may assume that a block which is never used was granted.
        black_box(block);
        Ok(())
    }

    /// Checks that the limits allow `states`, and a new block beside all that is held now.
    fn hold(&mut self, states: usize, new_block: usize) -> Result<(), Error> {
        let (nodes, edges) = self.graph.capacity();
        let held = nodes * size_of::<graph::Node<T>>()
            + edges * size_of::<graph::Edge<E>>()
            + self.nodes.allocation_size();
        self.budget.hold(states, held.saturating_add(new_block))
    }
}
