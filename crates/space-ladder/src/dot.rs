//! Graphviz output.

use search_core::Budget;

use crate::Error;

/// A kind of graph.
pub(crate) struct Dot {
    opening: &'static str,
    link: &'static str,
}

impl Dot {
    pub(crate) const WORDS: Self = Self { opening: "graph words {\n", link: "--" };
    pub(crate) const LADDERS: Self =
        Self { opening: "digraph ladders {\n  rankdir=LR;\n", link: "->" };

    /// Words hold no punctuation, so quotes are all that they need to stay text.
    pub(crate) fn text(
        &self,
        words: &[impl AsRef<str>],
        edges: impl Iterator<Item = (usize, usize)>,
    ) -> impl Iterator<Item = String> {
        let name = |at: usize| words[at].as_ref();
        let nodes = (0..words.len()).map(move |at| format!("  \"{}\";\n", name(at)));
        let edges =
            edges.map(move |(a, b)| format!("  \"{}\" {} \"{}\";\n", name(a), self.link, name(b)));
        [self.opening.to_owned()].into_iter().chain(nodes).chain(edges).chain(["}\n".to_owned()])
    }

    /// The text, within a budget in which each line is an expansion.
    pub(crate) fn write(
        &self,
        words: &[impl AsRef<str>],
        edges: impl Iterator<Item = (usize, usize)>,
        budget: &mut Budget,
    ) -> Result<String, Error> {
        let mut dot = String::new();
        for line in self.text(words, edges) {
            budget.expand()?;
            // A growing string may take twice its length.
            budget.hold(words.len(), 2 * (dot.len() + line.len()))?;
            dot.push_str(&line);
        }
        Ok(dot)
    }
}
