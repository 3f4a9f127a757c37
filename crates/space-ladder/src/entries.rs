//! The words of one length as they were read.

use hashbrown::HashTable;
use search_core::Error;

use crate::index_budget::IndexBudget;

/// The most words that are sorted without a look at the limits.
const SORTED_AT_ONCE: usize = 1 << 14;

/// Normalised words in one buffer, perhaps with frequencies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entries {
    text: String,
    ends: Vec<u32>,
    /// Ends at the last word that has one.
    frequencies: Vec<f64>,
}

impl Entries {
    /// Adds a word. A frequency of zero stands for none.
    #[inline]
    pub(crate) fn push(&mut self, word: &str, frequency: f64) {
        if frequency > 0.0 {
            self.frequencies.resize(self.ends.len(), 0.0);
            self.frequencies.push(frequency);
        }
        self.text.push_str(word);
        self.ends.push(self.text.len() as u32);
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(crate) fn word(&self, id: u32) -> &str {
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start as usize..self.ends[id as usize] as usize]
    }

    pub(crate) fn frequency(&self, id: u32) -> f64 {
        self.frequencies.get(id as usize).copied().unwrap_or(0.0)
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &str> + Clone {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.text[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    pub(crate) fn count_distinct(&self) -> usize {
        if self.words().is_sorted_by(|a, b| a < b) {
            return self.len();
        }
        let hasher = ahash::RandomState::with_seeds(1, 2, 3, 4);
        let mut seen = HashTable::with_capacity(self.len());
        for (word, id) in self.words().zip(0..) {
            let rehash = |&other: &u32| hasher.hash_one(self.word(other));
            seen.entry(hasher.hash_one(word), |&other| self.word(other) == word, rehash)
                .or_insert(id);
        }
        seen.len()
    }

    /// Each word once, with its highest frequency, in order: so no answer depends on the order
    /// of a file.
    pub(crate) fn sorted(&self, budget: &mut IndexBudget) -> Result<Self, Error> {
        let bytes = self.text.len() + size_of_val(&*self.ends) + size_of_val(&*self.frequencies);
        budget.allocate(bytes, self.len() * size_of::<(&str, u32)>())?;
        let mut order: Vec<(&str, u32)> = self.words().zip(0..).collect();
        if !order.is_sorted() {
            sort(&mut order, budget)?;
        }
        let mut sorted = Self::default();
        sorted.text.reserve_exact(self.text.len());
        for copies in order.chunk_by(|a, b| a.0 == b.0) {
            budget.step()?;
            let frequencies = copies.iter().map(|&(_, id)| self.frequency(id));
            sorted.push(copies[0].0, frequencies.fold(0.0, f64::max));
        }
        Ok(sorted)
    }
}

/// Splits a long list at its median, so that a limit can stop the sort between the parts.
fn sort(words: &mut [(&str, u32)], budget: &mut IndexBudget) -> Result<(), Error> {
    budget.check()?;
    if words.len() <= SORTED_AT_ONCE {
        words.sort_unstable();
        return Ok(());
    }
    let (lower, _, upper) = words.select_nth_unstable(words.len() / 2);
    sort(lower, budget)?;
    sort(upper, budget)
}
