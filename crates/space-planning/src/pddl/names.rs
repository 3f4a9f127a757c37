//! Tables from names to indices.

use std::collections::HashMap;

use super::syntax::Node;
use crate::Error;

/// The names of one kind, numbered in the order of their declarations.
pub struct Namespace<'a> {
    kind: &'static str,
    indices: HashMap<&'a str, usize>,
}

impl<'a> Namespace<'a> {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, indices: HashMap::new() }
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// The index of `name`, which is the next one if the name is new.
    pub fn declare(&mut self, name: &'a str) -> usize {
        let next = self.len();
        *self.indices.entry(name).or_insert(next)
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub fn find(&self, node: &Node<'_>) -> Result<usize, Error> {
        self.find_among(node, &[])
    }

    /// As `find`, where one of `keywords` may also have been meant.
    pub fn find_among(&self, node: &Node<'_>, keywords: &[&'a str]) -> Result<usize, Error> {
        let index = node.as_word().and_then(|name| self.get(name));
        index.ok_or_else(|| node.unknown(self.kind, self.indices.keys().chain(keywords).copied()))
    }
}
