//! Novelty: whether a state has a fact that no state with its estimates had (Lipovetzky and Geffner 2017).

use std::collections::BTreeMap;

use crate::{Task, Values};

/// Leads a search off a plateau, toward states that differ from those it has seen there.
pub struct Novelty<'a> {
    task: &'a Task,
    /// For each plateau, the facts seen on it, as bits.
    seen: BTreeMap<u64, Vec<u64>>,
}

impl<'a> Novelty<'a> {
    pub fn new(task: &'a Task) -> Self {
        Self { task, seen: BTreeMap::new() }
    }

    /// Notes the facts of a state, and says whether any is new on its plateau.
    pub fn is_novel(&mut self, values: &Values<'_>, plateau: u64) -> bool {
        let words = self.words();
        let seen = self.seen.entry(plateau).or_insert_with(|| vec![0; words]);
        let mut new = 0;
        for fact in values.facts().map(|fact| self.task.fact_index(fact)) {
            new |= !seen[fact / 64] & 1 << (fact % 64);
            seen[fact / 64] |= 1 << (fact % 64);
        }
        new != 0
    }

    fn words(&self) -> usize {
        self.task.fact_count().div_ceil(64)
    }

    pub fn bytes(&self) -> usize {
        self.seen.len() * (64 + self.words() * size_of::<u64>())
    }
}
