//! An edge as a cost closure sees it.

use petgraph::visit::EdgeRef;

use crate::searchable::Searchable;

/// An edge of the graph `G`, from the node that a move leaves to the node that it enters.
///
/// It is the same whether the search runs forward or backward.
#[derive(Clone, Copy)]
pub struct Edge<G: Searchable> {
    pub(crate) inner: G::EdgeRef,
}

impl<G: Searchable> Edge<G> {
    /// The node that the move leaves.
    #[inline]
    pub fn source(&self) -> G::NodeId {
        self.inner.source()
    }

    /// The node that the move enters.
    #[inline]
    pub fn target(&self) -> G::NodeId {
        self.inner.target()
    }

    /// The data on the edge.
    #[inline]
    pub fn weight(&self) -> &G::EdgeWeight {
        self.inner.weight()
    }

    /// The graph's name for the edge.
    #[inline]
    pub fn id(&self) -> G::EdgeId {
        self.inner.id()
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
