//! The words of one length as a graph.

use petgraph::graph::{Edge, Node, NodeIndex, UnGraph};
use search_core::{Budget, Limits};

use crate::{Error, WordList, dot::Dot, error::check_output, links::Changes, list::clamp_length};

impl WordList {
    /// The words of `length` letters as a petgraph graph: a node for each, in the order of
    /// [`words`](Self::words), and an edge for each pair that is one move apart.
    ///
    /// More than [`MAX_OUTPUT`](crate::MAX_OUTPUT) edges is [`Error::TooLarge`], and a limit gives
    /// [`Error::Stopped`]. The size is checked before anything is built.
    ///
    /// ```
    /// use space_ladder::{Limits, WordList, petgraph::algo::connected_components};
    ///
    /// let list = WordList::new(["hot", "dot", "dog", "emu"])?;
    /// let graph = list.graph(3, Limits::none())?;
    /// assert_eq!((graph.edge_count(), connected_components(&graph)), (2, 2));
    /// # Ok::<(), space_ladder::Error>(())
    /// ```
    pub fn graph(&self, length: usize, limits: Limits) -> Result<UnGraph<String, ()>, Error> {
        let mut budget = Budget::new(limits);
        self.index(length, budget.remaining())?;
        let changes = self.index.changes(clamp_length(length));
        let (nodes, edges) = (changes.adjacent.len(), check_output("edges", changes.edge_count())?);
        let text: usize = self.words(length).map(str::len).sum();
        budget.hold(
            nodes,
            text + nodes * size_of::<Node<String>>() + edges * size_of::<Edge<()>>(),
        )?;

        let mut graph = UnGraph::with_capacity(nodes, edges);
        for word in self.words(length) {
            budget.expand()?;
            let node = graph.add_node(word.to_owned());
            for earlier in earlier_neighbours(changes, node.index()) {
                graph.add_edge(NodeIndex::new(earlier), node, ());
            }
        }
        Ok(graph)
    }

    /// The same graph in Graphviz DOT, with the same errors.
    pub fn dot(&self, length: usize, limits: Limits) -> Result<String, Error> {
        let mut budget = Budget::new(limits);
        self.index(length, budget.remaining())?;
        let changes = self.index.changes(clamp_length(length));
        check_output("edges", changes.edge_count())?;
        let words: Vec<_> = self.words(length).collect();
        let edges = (0..words.len())
            .flat_map(|to| earlier_neighbours(changes, to).map(move |from| (from, to)));
        Dot::WORDS.write(&words, edges, &mut budget)
    }
}

/// Each edge once, from its later end.
fn earlier_neighbours(changes: &Changes, word: usize) -> impl Iterator<Item = usize> {
    changes
        .runs(word as u32)
        .flatten()
        .map(|&other| other as usize)
        .filter(move |&other| other < word)
}
