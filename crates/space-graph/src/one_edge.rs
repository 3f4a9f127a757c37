//! A graph of one edge. Only petgraph's adaptors can make their own edge types, so an edge is
//! converted by applying the adaptor to this graph.

use std::{iter, option};

use petgraph::visit::{
    Data, EdgeRef, GraphBase, GraphRef, IntoEdgeReferences, IntoEdges, IntoEdgesDirected,
    IntoNeighbors, IntoNeighborsDirected, Reversed, UndirectedAdaptor,
};
use petgraph::{Direction, Outgoing};

#[derive(Clone, Copy)]
pub struct OneEdge<E>(pub E);

/// An edge whose ids meet the bounds of `GraphBase`.
pub trait GraphEdge: EdgeRef<NodeId: Copy + PartialEq, EdgeId: Copy + PartialEq> {}
impl<E: EdgeRef<NodeId: Copy + PartialEq, EdgeId: Copy + PartialEq>> GraphEdge for E {}

type EdgeOf<G> = <G as IntoEdgeReferences>::EdgeRef;

impl<E: GraphEdge> OneEdge<E> {
    /// The edge as `Reversed` gives it.
    pub fn reversed(self) -> Option<EdgeOf<Reversed<Self>>> {
        Reversed(self).edge_references().next()
    }

    /// The edge as `UndirectedAdaptor` gives it, leaving `node`.
    pub fn undirected_from(self, node: E::NodeId) -> Option<EdgeOf<UndirectedAdaptor<Self>>> {
        UndirectedAdaptor(self).edges(node).next()
    }
}

impl<E: GraphEdge> GraphBase for OneEdge<E> {
    type NodeId = E::NodeId;
    type EdgeId = E::EdgeId;
}

impl<E: GraphEdge> GraphRef for OneEdge<E> {}

impl<E: GraphEdge> Data for OneEdge<E> {
    type NodeWeight = ();
    type EdgeWeight = E::Weight;
}

impl<E: GraphEdge> IntoEdgeReferences for OneEdge<E> {
    type EdgeRef = E;
    type EdgeReferences = iter::Once<E>;

    fn edge_references(self) -> iter::Once<E> {
        iter::once(self.0)
    }
}

impl<E: GraphEdge> IntoEdges for OneEdge<E> {
    type Edges = option::IntoIter<E>;

    fn edges(self, node: E::NodeId) -> Self::Edges {
        self.edges_directed(node, Outgoing)
    }
}

impl<E: GraphEdge> IntoEdgesDirected for OneEdge<E> {
    type EdgesDirected = option::IntoIter<E>;

    fn edges_directed(self, node: E::NodeId, direction: Direction) -> Self::Edges {
        let end = if direction == Outgoing { self.0.source() } else { self.0.target() };
        (end == node).then_some(self.0).into_iter()
    }
}

impl<E: GraphEdge> IntoNeighbors for OneEdge<E> {
    type Neighbors = option::IntoIter<E::NodeId>;

    fn neighbors(self, node: E::NodeId) -> Self::Neighbors {
        self.neighbors_directed(node, Outgoing)
    }
}

impl<E: GraphEdge> IntoNeighborsDirected for OneEdge<E> {
    type NeighborsDirected = option::IntoIter<E::NodeId>;

    fn neighbors_directed(self, node: E::NodeId, direction: Direction) -> Self::Neighbors {
        let other = if direction == Outgoing { self.0.target() } else { self.0.source() };
        self.edges_directed(node, direction).next().map(|_| other).into_iter()
    }
}
