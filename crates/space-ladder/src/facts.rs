//! The shape of the graph of one length.

use std::cmp::Reverse;

use petgraph::unionfind::UnionFind;
use search_core::{Budget, Limits};

use crate::{
    Error, WordList, group_graph::GroupGraph, links::Changes, list::clamp_length, rows::Rows,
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
    /// one from every word.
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
        let changes = self.index.changes(clamp_length(length));
        let words = changes.adjacent.len();
        budget.hold(0, words * BYTES_PER_WORD)?;

        let members = components(changes);
        let mut components: Vec<_> = members.iter().filter(|words| !words.is_empty()).collect();
        components.sort_by_key(|words| Reverse(words.len()));
        let mut search = DiameterSearch::new(changes);
        for component in &components {
            search.cover(component, &mut budget)?;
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

/// The most that the components, bounds and candidates take together.
const BYTES_PER_WORD: usize = 40;

/// The words of each component, in the row of one of them.
fn components(changes: &Changes) -> Rows {
    let mut sets = UnionFind::new(changes.adjacent.len());
    let chains =
        changes.large_groups.iter().flat_map(|group| group.windows(2).map(|two| (two[0], two[1])));
    for (a, b) in changes.adjacent.memberships().chain(chains) {
        sets.union(a, b);
    }
    let labels = sets.into_labeling();
    Rows::from_pairs(labels.len(), labels.iter().copied().zip(0..))
}

/// Takes and Kosters' bounding of eccentricities. A word at distance d from one whose farthest
/// word is e away has its own farthest between max(d, e − d) and e + d away, so each search rules
/// out many words as ends of a longer ladder.
struct DiameterSearch<'a> {
    graph: GroupGraph<'a>,
    /// For each word, the least and the most that its eccentricity can be.
    bounds: Vec<(u32, u32)>,
    diameter: u32,
    hardest: Option<(u32, u32)>,
}

impl<'a> DiameterSearch<'a> {
    fn new(changes: &'a Changes) -> Self {
        Self {
            graph: GroupGraph(changes),
            bounds: vec![(0, u32::MAX); changes.adjacent.len()],
            diameter: 0,
            hardest: None,
        }
    }

    /// Raises the diameter to the component's, if that is greater.
    fn cover(&mut self, component: &[u32], budget: &mut Budget) -> Result<(), Error> {
        let changes = self.graph.0;
        // A ladder from a word passes only one of its neighbours.
        for &word in component {
            self.bounds[word as usize].1 = (component.len() - changes.degree(word)) as u32;
        }
        if component.len() == 1 {
            return Ok(());
        }
        let mut candidates = component.to_vec();
        // Central words lower the upper bounds, and outlying ones raise the diameter.
        for is_central in [true, false].into_iter().cycle() {
            candidates.retain(|&word| self.bounds[word as usize].1 > self.diameter);
            let bounds = |word: u32| self.bounds[word as usize];
            let source = match is_central {
                true => candidates
                    .iter()
                    .min_by_key(|&&word| (bounds(word).0, Reverse(changes.degree(word)))),
                false => candidates.iter().max_by_key(|&&word| bounds(word).1),
            };
            let Some(&source) = source else { break };
            self.measure(source, budget)?;
        }
        Ok(())
    }

    fn measure(&mut self, source: u32, budget: &mut Budget) -> Result<(), Error> {
        let distances = self.graph.distances(source, u32::MAX, budget)?;
        let reached = || self.graph.reached(&distances);
        let (farthest, eccentricity) =
            reached().max_by_key(|&(word, moves)| (moves, Reverse(word))).unwrap_or((source, 0));
        for (word, moves) in reached() {
            let (least, most) = &mut self.bounds[word as usize];
            *least = moves.max(eccentricity - moves).max(*least);
            *most = (eccentricity + moves).min(*most);
        }
        if eccentricity > self.diameter {
            (self.diameter, self.hardest) = (eccentricity, Some((source, farthest)));
        }
        Ok(())
    }
}
