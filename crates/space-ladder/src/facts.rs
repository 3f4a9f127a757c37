//! The shape of the graph of one length.

use std::cmp::Reverse;

use petgraph::unionfind::UnionFind;
use search_core::{Budget, Limits};

use crate::{
    Error, WordList, diameter::DiameterSearch, index_budget::IndexBudget, links::Changes,
    list::clamp_length, rows::Rows,
};

/// Facts about the words of one length, from [`WordList::facts`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Facts {
    /// The number of words.
    pub words: usize,
    /// The number of pairs that are one move apart.
    pub edges: u64,
    /// The number of sets of words that ladders join; an isolated word is one.
    pub components: usize,
    /// The number of words without a neighbour.
    pub isolated: usize,
    /// The number of words in the largest component.
    pub largest_component: usize,
    /// The most moves that any shortest ladder takes, in any component.
    pub diameter: usize,
    /// Two words that are so far apart, in order; `None` if there are no edges.
    pub hardest: Option<(String, String)>,
}

impl WordList {
    /// Facts about the words of `length` letters. A limit gives [`Error::Stopped`].
    ///
    /// The diameter is exact. It takes a few dozen searches on a natural language, and at worst
    /// one from every word, as on a ring or a list of all combinations of some letters.
    ///
    /// ```
    /// use space_ladder::{Limits, WordList};
    ///
    /// let facts = WordList::new(["hot", "dot", "dog", "emu"])?.facts(3, Limits::none())?;
    /// assert_eq!((facts.components, facts.isolated, facts.diameter), (2, 1, 2));
    /// assert_eq!(facts.hardest, Some(("dog".into(), "hot".into())));
    /// # Ok::<(), space_ladder::Error>(())
    /// ```
    pub fn facts(&self, length: usize, limits: Limits) -> Result<Facts, Error> {
        let mut budget = Budget::new(limits);
        self.index(length, budget.remaining())?;
        let changes = self.index.changes(clamp_length(length));
        let words = changes.adjacent.len();
        budget.hold(0, words * BYTES_PER_WORD)?;

        let setup = &mut IndexBudget::new(budget.remaining());
        let members = components(changes, setup)?;
        let mut components: Vec<_> = members.iter().filter(|words| !words.is_empty()).collect();
        components.sort_by_key(|words| Reverse(words.len()));
        let mut search = DiameterSearch::new(self.index.lexicon(clamp_length(length)), setup)?;
        let held = words * BYTES_PER_WORD + search.bytes();
        for component in &components {
            search.cover(component, held, &mut budget)?;
        }

        let entries = self.index.lexicon(clamp_length(length)).entries();
        let spell = |word| entries.word(word).to_owned();
        Ok(Facts {
            words,
            edges: changes.edge_count(),
            components: components.len(),
            isolated: components.iter().filter(|words| words.len() == 1).count(),
            largest_component: components.first().map_or(0, |words| words.len()),
            diameter: search.diameter as usize,
            hardest: search.hardest.map(|(a, b)| (spell(a.min(b)), spell(a.max(b)))),
        })
    }
}

/// The most that the components and the search take for each word.
const BYTES_PER_WORD: usize = 48;

/// The words of each component, in the row of one of them.
fn components(changes: &Changes, budget: &mut IndexBudget) -> Result<Rows, Error> {
    let mut sets = UnionFind::new(changes.adjacent.len());
    let chains =
        changes.large_groups.iter().flat_map(|group| group.windows(2).map(|two| (two[0], two[1])));
    for (a, b) in changes.adjacent.memberships().chain(chains) {
        budget.step()?;
        sets.union(a, b);
    }
    let labels = sets.into_labeling();
    Ok(Rows::from_pairs(labels.len(), labels.iter().copied().zip(0..), budget)?)
}
