//! A graph as a state space.

use std::fmt;

use petgraph::visit::IntoEdgesDirected;
use search_core::{Cost, Moves, Reversible, StateIndex, StateSpace, index_by};

use crate::edge::Edge;
use crate::searchable::Searchable;

/// A petgraph graph as a [`StateSpace`]: its nodes are the states, and its edges' ids the actions.
///
/// It borrows the graph and copies nothing. It has an index, and is
/// [`Reversible`] where petgraph offers incoming edges: on `Graph`, `StableGraph`, `GraphMap` and a
/// directed `MatrixGraph`. A start or target that is not in the graph is unreachable. For A*, give
/// the query a heuristic.
///
/// Making it takes constant time, except on a `StableGraph`, where petgraph scans past the removed
/// nodes at the end. There, make one space for many queries.
///
/// ```
/// use search_core::{AStar, Query};
/// use space_graph::GraphSpace;
/// use space_graph::petgraph::graphmap::DiGraphMap;
///
/// let lifts = DiGraphMap::<u32, f64>::from_edges([(0, 5, 6.0), (5, 9, 4.5), (0, 9, 12.0)]);
/// let space = GraphSpace::new(&lifts, |lift| *lift.weight());
/// let query = Query::new(0, 9).heuristic(|&floor| f64::from(9 - floor));
/// let path = AStar::new().search(&space, query)?.into_path()?.expect("a lift goes there");
/// assert_eq!((path.actions(), path.cost()), (&[(0, 5), (5, 9)][..], 10.5));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct GraphSpace<G, F> {
    graph: G,
    cost: F,
    /// Kept because `StableGraph::node_bound` is a scan, and engines ask for the index often.
    node_bound: usize,
}

impl<G: Searchable, C: Cost, F: Fn(Edge<G>) -> C> GraphSpace<G, F> {
    /// The space of `graph`, where a move along an edge costs `cost(edge)`; `|_| 1` counts moves.
    pub fn new(graph: G, cost: F) -> Self {
        Self { graph, cost, node_bound: graph.node_bound() }
    }
}

impl<G: Searchable, C: Cost, F: Fn(Edge<G>) -> C> StateSpace for GraphSpace<G, F> {
    type State = G::NodeId;
    type Action = G::EdgeId;
    type Cost = C;

    #[inline]
    fn successors(&self, &node: &G::NodeId, out: &mut impl Moves<Self>) {
        for inner in self.graph.edges_leaving(node) {
            let edge = Edge::<G> { inner };
            out.push_weighted(edge.id(), edge.target(), (self.cost)(edge));
        }
    }

    #[inline]
    fn prefetch(&self, &node: &G::NodeId) {
        self.graph.prefetch_edges(node);
    }

    #[inline]
    fn allows(&self, &node: &G::NodeId) -> bool {
        self.graph.has_node(node)
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<G::NodeId>> {
        let graph = self.graph;
        let index = index_by(self.node_bound, move |&node: &G::NodeId| graph.to_index(node));
        Some(index.with_unrank(move |rank| graph.from_index(rank)))
    }
}

impl<G, C, F> Reversible for GraphSpace<G, F>
where
    G: Searchable + IntoEdgesDirected,
    C: Cost,
    F: Fn(Edge<G>) -> C,
{
    #[inline]
    fn predecessors(&self, &node: &G::NodeId, out: &mut impl Moves<Self>) {
        for inner in self.graph.edges_entering(node) {
            let edge = Edge::<G> { inner };
            out.push_weighted(edge.id(), edge.source(), (self.cost)(edge));
        }
    }
}

impl<G, F> fmt::Debug for GraphSpace<G, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphSpace").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use petgraph::stable_graph::StableDiGraph;

    use super::*;

    #[test]
    fn the_index_does_not_ask_the_graph_for_its_bound_again() {
        let mut graph = StableDiGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 3)]);
        graph.retain_nodes(|_, node| node.index() < 2);
        let space = GraphSpace::new(&graph, |_| 1u32);
        assert_eq!(space.state_index().unwrap().count(), 2);
        assert_eq!(GraphSpace { node_bound: 3, ..space }.state_index().unwrap().count(), 3);
    }
}
