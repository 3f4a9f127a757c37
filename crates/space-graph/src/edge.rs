//! An edge as a cost closure sees it.

use petgraph::visit::EdgeRef;

use crate::searchable::Searchable;

/// An edge of the graph `G`, from the node that a move leaves to the node that it enters.
///
/// It is the same whether the search runs forward or backward.
#[derive(Clone, Copy)]
pub struct Edge<G: Searchable> {
    inner: G::EdgeRef,
    is_swapped: bool,
}

impl<G: Searchable> Edge<G> {
    #[inline(always)]
    pub(crate) fn leaving(node: G::NodeId, inner: G::EdgeRef) -> Self {
        Self { inner, is_swapped: G::MAY_SWAP_ENDS && inner.source() != node }
    }

    #[inline(always)]
    pub(crate) fn entering(node: G::NodeId, inner: G::EdgeRef) -> Self {
        Self { inner, is_swapped: G::MAY_SWAP_ENDS && inner.target() != node }
    }

    /// A node filter tests the wrong end of a swapped edge, and may let a hidden node through.
    #[inline(always)]
    pub(crate) fn is_in(&self, graph: G) -> bool {
        !self.is_swapped || (graph.has_node(self.source()) && graph.has_node(self.target()))
    }

    /// The node that the move leaves.
    #[inline(always)]
    pub fn source(&self) -> G::NodeId {
        if self.is_swapped { self.inner.target() } else { self.inner.source() }
    }

    /// The node that the move enters.
    #[inline(always)]
    pub fn target(&self) -> G::NodeId {
        if self.is_swapped { self.inner.source() } else { self.inner.target() }
    }

    /// The data on the edge.
    #[inline(always)]
    pub fn weight(&self) -> &G::EdgeWeight {
        self.inner.weight()
    }

    /// The graph's name for the edge.
    #[inline(always)]
    pub fn id(&self) -> G::EdgeId {
        if self.is_swapped { G::unswap(self.inner.id()) } else { self.inner.id() }
    }
}

impl<G: Searchable> std::fmt::Debug for Edge<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Edge")
            .field("source", &self.source())
            .field("target", &self.target())
            .finish_non_exhaustive()
    }
}
