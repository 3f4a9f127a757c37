//! A list's words by length, with indexes that are built on first use.

use std::sync::OnceLock;

use search_core::{Error, Limits};

use crate::{
    entries::Entries,
    index_budget::IndexBudget,
    letters::{Clusters, MAX_LETTERS},
    lexicon::Lexicon,
    links::{Changes, Drops},
};

#[derive(Clone, Debug, Default)]
struct LengthIndex {
    entries: Entries,
    lexicon: OnceLock<Lexicon>,
    changes: OnceLock<Changes>,
    drops: OnceLock<Drops>,
}

/// Every method takes a length from 0 to one more than [`MAX_LETTERS`], so that a word's
/// neighbouring lengths always exist.
#[derive(Clone, Debug)]
pub(crate) struct WordIndex {
    by_length: Vec<LengthIndex>,
    /// For each length, the number of shorter words; then the total.
    firsts: Vec<u32>,
    clusters: Clusters,
}

impl WordIndex {
    pub(crate) const LENGTHS: usize = MAX_LETTERS + 2;

    pub(crate) fn new(by_length: Vec<Entries>, clusters: Clusters) -> Self {
        let mut firsts = vec![0];
        for (length, entries) in by_length.iter().enumerate() {
            firsts.push(firsts[length] + entries.count_distinct() as u32);
        }
        let by_length =
            by_length.into_iter().map(|entries| LengthIndex { entries, ..LengthIndex::default() });
        Self { by_length: by_length.collect(), firsts, clusters }
    }

    pub(crate) fn clusters(&self) -> &Clusters {
        &self.clusters
    }

    pub(crate) fn total(&self) -> u32 {
        self.firsts[Self::LENGTHS]
    }

    /// The number of the first word of this length, when all words are numbered by length.
    pub(crate) fn first(&self, length: usize) -> u32 {
        self.firsts[length]
    }

    /// The length of the word with such a number, and its number within that length.
    pub(crate) fn locate(&self, number: u32) -> (usize, u32) {
        let length = self.firsts.iter().skip(1).take_while(|&&next| next <= number).count();
        (length, number - self.firsts[length])
    }

    pub(crate) fn lexicon(&self, length: usize) -> &Lexicon {
        let build = || IndexBudget::unlimited(|budget| self.new_lexicon(length, budget));
        self.by_length[length].lexicon.get_or_init(build)
    }

    pub(crate) fn changes(&self, length: usize) -> &Changes {
        let build = || IndexBudget::unlimited(|budget| Changes::new(self.lexicon(length), budget));
        self.by_length[length].changes.get_or_init(build)
    }

    /// The moves between `length`, which is not 0, and the length below.
    pub(crate) fn drops(&self, length: usize) -> &Drops {
        let build = || IndexBudget::unlimited(|budget| self.new_drops(length, budget));
        self.by_length[length].drops.get_or_init(build)
    }

    /// Builds within `limits` all that a ladder from a word of `length` letters can need, so that
    /// the methods above have nothing left to do.
    pub(crate) fn build(&self, length: usize, edits: bool, limits: Limits) -> Result<(), Error> {
        // Edits cannot cross a length that has no words.
        let is_reached = |&other: &usize| edits && self.by_length[other].entries.len() > 0;
        let shortest = (0..length).rev().take_while(is_reached).last().unwrap_or(length);
        let longest = (length + 1..Self::LENGTHS).take_while(is_reached).last().unwrap_or(length);
        let budget = &mut IndexBudget::new(limits);
        for length in shortest..=longest {
            let LengthIndex { lexicon, changes, drops, .. } = &self.by_length[length];
            fill(lexicon, || self.new_lexicon(length, budget))?;
            fill(changes, || Changes::new(self.lexicon(length), budget))?;
            if edits {
                fill(drops, || self.new_drops(length, budget))?;
            }
        }
        Ok(())
    }

    fn new_lexicon(&self, length: usize, budget: &mut IndexBudget) -> Result<Lexicon, Error> {
        Lexicon::new(&self.by_length[length].entries, length, &self.clusters, budget)
    }

    fn new_drops(&self, length: usize, budget: &mut IndexBudget) -> Result<Drops, Error> {
        Drops::new(self.lexicon(length), self.lexicon(length - 1), budget)
    }

    /// The lengths for which any index has been built.
    pub(crate) fn indexed(&self) -> impl Iterator<Item = usize> {
        (0..Self::LENGTHS).filter(|&length| self.by_length[length].lexicon.get().is_some())
    }
}

/// No lock is held during `build`: a thread that waited on one could not keep to its own limits.
fn fill<T>(cell: &OnceLock<T>, build: impl FnOnce() -> Result<T, Error>) -> Result<(), Error> {
    if cell.get().is_none() {
        _ = cell.set(build()?);
    }
    Ok(())
}
