//! What petgraph's own traits do not tell about its graphs.

use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};

use petgraph::acyclic::Acyclic;
use petgraph::adj::List;
use petgraph::csr::Csr;
use petgraph::graph::{DiGraph, Graph, IndexType};
use petgraph::graphmap::{GraphMap, NodeTrait};
use petgraph::matrix_graph::{MatrixGraph, Nullable};
use petgraph::stable_graph::{StableDiGraph, StableGraph};
use petgraph::visit::{
    EdgeFiltered, EdgeRef, FilterEdge, FilterNode, IntoEdges, IntoEdgesDirected, NodeCount,
    NodeFiltered, NodeIndexable, Reversed, UndirectedAdaptor,
};
use petgraph::{EdgeType, Incoming, Outgoing, graph};
use search_core::prefetch;

use crate::one_edge::OneEdge;

/// A petgraph graph that a [`GraphSpace`](crate::GraphSpace) can search.
///
/// These are references to `Graph`, `StableGraph`, `GraphMap`, `MatrixGraph`, `Csr`, `adj::List`
/// and `Acyclic`, and the adaptors `Reversed`, `UndirectedAdaptor`, `&NodeFiltered` and
/// `&EdgeFiltered` over any of them. It serves as a bound, and cannot be implemented elsewhere.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a petgraph graph that can be searched",
    note = "pass the graph by reference, as petgraph's algorithms take it: `GraphSpace::new(&graph, ..)`"
)]
pub trait Searchable: IntoEdges<NodeId: Eq + Hash + Debug> + NodeIndexable + Quirks {}

#[diagnostic::do_not_recommend]
impl<G: IntoEdges<NodeId: Eq + Hash + Debug> + NodeIndexable + Quirks> Searchable for G {}

/// petgraph reports the incoming edges of a `MatrixGraph` with their ends swapped, and its adaptors
/// pass them on to filters. So each adaptor is applied here, to edges that are the right way round.
pub trait Quirks: IntoEdges {
    /// Several graph types panic when asked about a node that they lack.
    fn has_node(self, node: Self::NodeId) -> bool;

    /// The edges whose source is `node`.
    #[inline]
    fn edges_leaving(self, node: Self::NodeId) -> impl Iterator<Item = Self::EdgeRef> {
        self.edges(node)
    }

    /// The edges whose target is `node`. The default is for graphs that lack `IntoEdgesDirected`,
    /// which are never searched backward.
    fn edges_entering(self, node: Self::NodeId) -> impl Iterator<Item = Self::EdgeRef> {
        self.edge_references().filter(move |edge| edge.target() == node)
    }

    /// Starts loading the edges from `node`, where that is quick.
    #[inline]
    fn prefetch_edges(self, _node: Self::NodeId) {}
}

/// For graphs whose incoming edges petgraph reports rightly.
macro_rules! edges_entering_from_petgraph {
    () => {
        #[inline]
        fn edges_entering(self, node: Self::NodeId) -> impl Iterator<Item = Self::EdgeRef> {
            self.edges_directed(node, Incoming)
        }
    };
}

impl<N, E, Ty: EdgeType, Ix: IndexType> Quirks for &Graph<N, E, Ty, Ix> {
    edges_entering_from_petgraph!();

    /// Most graphs are built a region at a time. So nodes with near numbers come up soon, and the
    /// list of edges, which runs from the newest to the oldest, stays close for some steps.
    #[inline(always)]
    fn prefetch_edges(self, node: Self::NodeId) {
        prefetch(self.raw_nodes(), node.index().wrapping_add(4));
        prefetch(self.raw_nodes(), node.index().wrapping_sub(4));
        let Some(node) = self.raw_nodes().get(node.index()) else { return };
        let newest = node.next_edge(Outgoing).index();
        let per_line = (64 / size_of::<graph::Edge<E, Ix>>()).max(1);
        for line in 0..3 {
            prefetch(self.raw_edges(), newest.wrapping_sub(line * per_line));
        }
    }

    fn has_node(self, node: Self::NodeId) -> bool {
        node.index() < self.node_count()
    }
}

impl<N, E, Ty: EdgeType, Ix: IndexType> Quirks for &StableGraph<N, E, Ty, Ix> {
    edges_entering_from_petgraph!();

    fn has_node(self, node: Self::NodeId) -> bool {
        self.contains_node(node)
    }
}

impl<N: NodeTrait, E, Ty: EdgeType, S: BuildHasher> Quirks for &GraphMap<N, E, Ty, S> {
    edges_entering_from_petgraph!();

    fn has_node(self, node: N) -> bool {
        self.contains_node(node)
    }
}

impl<N, E, S, Ty, Null, Ix> Quirks for &MatrixGraph<N, E, S, Ty, Null, Ix>
where
    S: BuildHasher,
    Ty: EdgeType,
    Null: Nullable<Wrapped = E>,
    Ix: IndexType,
{
    fn has_node(self, node: Self::NodeId) -> bool {
        self.get_node_weight(node).is_some()
    }

    #[inline]
    fn edges_entering(self, node: Self::NodeId) -> impl Iterator<Item = Self::EdgeRef> {
        let sources = (0..self.node_bound()).map(graph::NodeIndex::new);
        sources
            .filter(move |&source| self.has_edge(source, node))
            .map(move |source| (source, node, self.edge_weight(source, node)))
    }
}

impl<N, E, Ty: EdgeType, Ix: IndexType> Quirks for &Csr<N, E, Ty, Ix> {
    fn has_node(self, node: Ix) -> bool {
        node.index() < self.node_count()
    }
}

impl<E, Ix: IndexType> Quirks for &List<E, Ix> {
    fn has_node(self, node: Ix) -> bool {
        node.index() < self.node_count()
    }
}

impl<N, E, Ix: IndexType> Quirks for &Acyclic<DiGraph<N, E, Ix>> {
    edges_entering_from_petgraph!();

    fn has_node(self, node: Self::NodeId) -> bool {
        self.inner().has_node(node)
    }
}

impl<N, E, Ix: IndexType> Quirks for &Acyclic<StableDiGraph<N, E, Ix>> {
    edges_entering_from_petgraph!();

    fn has_node(self, node: Self::NodeId) -> bool {
        self.inner().has_node(node)
    }
}

impl<G: Quirks> Quirks for &G {
    fn has_node(self, node: G::NodeId) -> bool {
        G::has_node(*self, node)
    }

    #[inline]
    fn edges_leaving(self, node: G::NodeId) -> impl Iterator<Item = G::EdgeRef> {
        G::edges_leaving(*self, node)
    }

    #[inline]
    fn edges_entering(self, node: G::NodeId) -> impl Iterator<Item = G::EdgeRef> {
        G::edges_entering(*self, node)
    }

    #[inline]
    fn prefetch_edges(self, node: G::NodeId) {
        G::prefetch_edges(*self, node);
    }
}

impl<G: Quirks + IntoEdgesDirected> Quirks for Reversed<G> {
    fn has_node(self, node: G::NodeId) -> bool {
        self.0.has_node(node)
    }

    #[inline]
    fn edges_leaving(self, node: G::NodeId) -> impl Iterator<Item = Self::EdgeRef> {
        self.0.edges_entering(node).filter_map(|edge| OneEdge(edge).reversed())
    }

    #[inline]
    fn edges_entering(self, node: G::NodeId) -> impl Iterator<Item = Self::EdgeRef> {
        self.0.edges_leaving(node).filter_map(|edge| OneEdge(edge).reversed())
    }
}

impl<G: Quirks + IntoEdgesDirected> Quirks for UndirectedAdaptor<G> {
    fn has_node(self, node: G::NodeId) -> bool {
        self.0.has_node(node)
    }

    #[inline]
    fn edges_leaving(self, node: G::NodeId) -> impl Iterator<Item = Self::EdgeRef> {
        let edges = self.0.edges_entering(node).chain(self.0.edges_leaving(node));
        edges.filter_map(move |edge| OneEdge(edge).undirected_from(node))
    }
}

impl<G: Quirks, F: FilterEdge<G::EdgeRef>> Quirks for &EdgeFiltered<G, F> {
    fn has_node(self, node: G::NodeId) -> bool {
        self.0.has_node(node)
    }

    #[inline]
    fn edges_leaving(self, node: G::NodeId) -> impl Iterator<Item = G::EdgeRef> {
        self.0.edges_leaving(node).filter(|&edge| self.1.include_edge(edge))
    }

    #[inline]
    fn edges_entering(self, node: G::NodeId) -> impl Iterator<Item = G::EdgeRef> {
        self.0.edges_entering(node).filter(|&edge| self.1.include_edge(edge))
    }
}

impl<G: Quirks, F: FilterNode<G::NodeId>> Quirks for &NodeFiltered<G, F> {
    fn has_node(self, node: G::NodeId) -> bool {
        self.0.has_node(node) && self.1.include_node(node)
    }

    #[inline]
    fn edges_leaving(self, node: G::NodeId) -> impl Iterator<Item = G::EdgeRef> {
        let is_shown = self.1.include_node(node);
        let edges = self.0.edges_leaving(node);
        edges.filter(move |edge| is_shown && self.1.include_node(edge.target()))
    }

    #[inline]
    fn edges_entering(self, node: G::NodeId) -> impl Iterator<Item = G::EdgeRef> {
        let is_shown = self.1.include_node(node);
        let edges = self.0.edges_entering(node);
        edges.filter(move |edge| is_shown && self.1.include_node(edge.source()))
    }
}
