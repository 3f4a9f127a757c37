//! A list's words by length, with indexes that are built on first use.

use std::sync::OnceLock;

use crate::{
    entries::Entries,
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
        let index = &self.by_length[length];
        index.lexicon.get_or_init(|| Lexicon::new(&index.entries, length, &self.clusters))
    }

    pub(crate) fn changes(&self, length: usize) -> &Changes {
        self.by_length[length].changes.get_or_init(|| Changes::new(self.lexicon(length)))
    }

    /// The moves between `length`, which is not 0, and the length below.
    pub(crate) fn drops(&self, length: usize) -> &Drops {
        let build = || Drops::new(self.lexicon(length), self.lexicon(length - 1));
        self.by_length[length].drops.get_or_init(build)
    }

    /// The lengths for which any index has been built.
    pub(crate) fn indexed(&self) -> impl Iterator<Item = usize> {
        (0..Self::LENGTHS).filter(|&length| self.by_length[length].lexicon.get().is_some())
    }
}
