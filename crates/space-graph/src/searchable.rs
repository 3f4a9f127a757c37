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
    EdgeFiltered, FilterEdge, FilterNode, GraphBase, IntoEdges, IntoEdgesDirected, NodeCount,
    NodeFiltered, NodeIndexable, Reversed, UndirectedAdaptor,
};
use petgraph::{EdgeType, Outgoing, graph};
use search_core::prefetch;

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

pub trait Quirks: GraphBase {
    /// A directed `MatrixGraph` reports incoming edges with their ends swapped.
    const MAY_SWAP_ENDS: bool = false;

    /// Several graph types panic when asked about a node that they lack.
    fn has_node(&self, node: Self::NodeId) -> bool;

    /// The true id of an edge whose ends were swapped.
    fn unswap(id: Self::EdgeId) -> Self::EdgeId {
        id
    }

    /// Starts loading the edges from `node`, where that is quick.
    #[inline(always)]
    fn prefetch_edges(&self, _node: Self::NodeId) {}
}

impl<N, E, Ty: EdgeType, Ix: IndexType> Quirks for Graph<N, E, Ty, Ix> {
    /// Most graphs are built a region at a time. So nodes with near numbers come up soon, and the
    /// list of edges, which runs from the newest to the oldest, stays close for some steps.
    #[inline(always)]
    fn prefetch_edges(&self, node: Self::NodeId) {
        prefetch(self.raw_nodes(), node.index().wrapping_add(4));
        prefetch(self.raw_nodes(), node.index().wrapping_sub(4));
        let Some(node) = self.raw_nodes().get(node.index()) else { return };
        let newest = node.next_edge(Outgoing).index();
        let per_line = (64 / size_of::<graph::Edge<E, Ix>>()).max(1);
        for line in 0..3 {
            prefetch(self.raw_edges(), newest.wrapping_sub(line * per_line));
        }
    }

    fn has_node(&self, node: Self::NodeId) -> bool {
        node.index() < self.node_count()
    }
}

impl<N, E, Ty: EdgeType, Ix: IndexType> Quirks for StableGraph<N, E, Ty, Ix> {
    fn has_node(&self, node: Self::NodeId) -> bool {
        self.contains_node(node)
    }
}

impl<N: NodeTrait, E, Ty: EdgeType, S: BuildHasher> Quirks for GraphMap<N, E, Ty, S> {
    fn has_node(&self, node: N) -> bool {
        self.contains_node(node)
    }
}

impl<N, E, S, Ty, Null, Ix> Quirks for MatrixGraph<N, E, S, Ty, Null, Ix>
where
    S: BuildHasher,
    Ty: EdgeType,
    Null: Nullable<Wrapped = E>,
    Ix: IndexType,
{
    const MAY_SWAP_ENDS: bool = true;

    fn has_node(&self, node: Self::NodeId) -> bool {
        self.get_node_weight(node).is_some()
    }

    fn unswap((target, source): Self::EdgeId) -> Self::EdgeId {
        (source, target)
    }
}

impl<N, E, Ty: EdgeType, Ix: IndexType> Quirks for Csr<N, E, Ty, Ix> {
    fn has_node(&self, node: Ix) -> bool {
        node.index() < self.node_count()
    }
}

impl<E, Ix: IndexType> Quirks for List<E, Ix> {
    fn has_node(&self, node: Ix) -> bool {
        node.index() < self.node_count()
    }
}

impl<N, E, Ix: IndexType> Quirks for Acyclic<DiGraph<N, E, Ix>> {
    fn has_node(&self, node: graph::NodeIndex<Ix>) -> bool {
        self.inner().has_node(node)
    }
}

impl<N, E, Ix: IndexType> Quirks for Acyclic<StableDiGraph<N, E, Ix>> {
    fn has_node(&self, node: graph::NodeIndex<Ix>) -> bool {
        self.inner().has_node(node)
    }
}

/// An adaptor has the quirks of the graph `G` inside it.
macro_rules! adaptor {
    ([$($generics:tt)*] $adaptor:ty, |$this:ident, $node:ident| $has_node:expr $(, $more:item)?) => {
        impl<$($generics)*> Quirks for $adaptor {
            const MAY_SWAP_ENDS: bool = G::MAY_SWAP_ENDS;

            fn has_node(&$this, $node: G::NodeId) -> bool {
                $has_node
            }

            fn unswap(id: G::EdgeId) -> G::EdgeId {
                G::unswap(id)
            }

            $($more)?
        }
    };
}

adaptor!([G: Quirks] &G, |self, node| G::has_node(self, node),
    #[inline(always)]
    fn prefetch_edges(&self, node: G::NodeId) {
        G::prefetch_edges(self, node);
    }
);
adaptor!([G: Quirks] Reversed<G>, |self, node| self.0.has_node(node));
adaptor!([G: Quirks + IntoEdgesDirected] UndirectedAdaptor<G>, |self, node| self.0.has_node(node));
adaptor!(
    [G: Quirks + IntoEdges, F: FilterEdge<G::EdgeRef>] EdgeFiltered<G, F>,
    |self, node| self.0.has_node(node)
);
adaptor!(
    [G: Quirks, F: FilterNode<G::NodeId>] NodeFiltered<G, F>,
    |self, node| self.0.has_node(node) && self.1.include_node(node)
);
