//! A graph as a state space.

use std::fmt;

use petgraph::Direction::Incoming;
use petgraph::visit::IntoEdgesDirected;
use search_core::{Cost, Moves, Reversible, StateIndex, StateSpace, index_by};

use crate::edge::Edge;
use crate::searchable::Searchable;

/// A petgraph graph as a [`StateSpace`]: its nodes are the states, and its edges' ids the actions.
///
/// It borrows the graph and copies nothing, so it is free to make. It has an index, and is
/// [`Reversible`] where petgraph offers incoming edges: on `Graph`, `StableGraph`, `GraphMap` and a
/// directed `MatrixGraph`. A start or target that is not in the graph is unreachable. For A*, give
/// the query a heuristic.
///
/// petgraph shows an `EdgeFiltered` filter the incoming edges of a `MatrixGraph` with their ends
/// swapped. To search that pair backward, filter by weight alone.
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
}

impl<G: Searchable, C: Cost, F: Fn(Edge<G>) -> C> GraphSpace<G, F> {
    /// The space of `graph`, where a move along an edge costs `cost(edge)`; `|_| 1` counts moves.
    pub fn new(graph: G, cost: F) -> Self {
        Self { graph, cost }
    }
}

impl<G: Searchable, C: Cost, F: Fn(Edge<G>) -> C> StateSpace for GraphSpace<G, F> {
    type State = G::NodeId;
    type Action = G::EdgeId;
    type Cost = C;

    #[inline]
    fn successors(&self, &node: &G::NodeId, out: &mut impl Moves<Self>) {
        for edge in self.graph.edges(node) {
            let edge = Edge::leaving(node, edge);
            if edge.is_in(self.graph) {
                out.push_weighted(edge.id(), edge.target(), (self.cost)(edge));
            }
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
        let index = index_by(graph.node_bound(), move |&node: &G::NodeId| graph.to_index(node));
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
        for edge in self.graph.edges_directed(node, Incoming) {
            let edge = Edge::entering(node, edge);
            if edge.is_in(self.graph) {
                out.push_weighted(edge.id(), edge.source(), (self.cost)(edge));
            }
        }
    }
}

impl<G, F> fmt::Debug for GraphSpace<G, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphSpace").finish_non_exhaustive()
    }
}
