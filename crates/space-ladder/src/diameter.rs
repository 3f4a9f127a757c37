//! The exact diameter of the graph of one length, by eccentricity bounds.
//!
//! A candidate is a word that may be an end of a shortest ladder longer than any found so far; both
//! ends of such a ladder are candidates. If a word is d moves from a source whose farthest candidate
//! is e moves away, its own farthest is at most d + e away. So each search rules out the words
//! around its source (Takes and Kosters, 2011). Where all words are about equally central that is
//! few, and the rest are searched from many at a time, with one bit for each source.

use std::cmp::Reverse;

use search_core::{Budget, Error};

use crate::{index_budget::IndexBudget, lexicon::Lexicon, rows::Rows};

const UNSEEN: u32 = u32::MAX;

/// A bit for each source of a batch.
type Sources = [u64; 4];
const BATCH: usize = 8 * size_of::<Sources>();

/// The single searches after which their gain is compared with a batch's.
const ROUND: usize = 16;

pub(crate) struct DiameterSearch {
    /// The words of each wildcard group, and the groups of each word.
    groups: Rows,
    groups_of: Rows,
    /// For each word, estimates of its eccentricity from below and from above.
    bounds: Vec<(u32, u32)>,
    /// The words that the last search reached, nearest first, and the moves to each word.
    reached: Vec<u32>,
    moves: Vec<u32>,
    is_group_expanded: Vec<bool>,
    /// In a batch, the sources that have reached each word and each group.
    word_sources: Vec<Sources>,
    group_sources: Vec<Sources>,
    pub(crate) diameter: u32,
    pub(crate) hardest: Option<(u32, u32)>,
}

impl DiameterSearch {
    pub(crate) fn new(lexicon: &Lexicon, budget: &mut IndexBudget) -> Result<Self, Error> {
        let mut groups = Rows::new();
        lexicon.for_each_group(budget, |group| groups.push(group))?;
        Ok(Self {
            groups_of: Rows::from_pairs(lexicon.len(), groups.memberships(), budget)?,
            bounds: vec![(0, 0); lexicon.len()],
            reached: Vec::new(),
            moves: vec![UNSEEN; lexicon.len()],
            is_group_expanded: vec![false; groups.len()],
            word_sources: Vec::new(),
            group_sources: Vec::new(),
            groups,
            diameter: 0,
            hardest: None,
        })
    }

    /// The memory that the groups take.
    pub(crate) fn bytes(&self) -> usize {
        self.groups.bytes() + self.groups_of.bytes() + self.groups.len()
    }

    /// Raises the diameter to the component's, if that is greater. `held` bytes are in use.
    pub(crate) fn cover(
        &mut self,
        component: &[u32],
        held: usize,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        budget.hold(component.len(), held)?;
        // A shortest ladder from a word passes only one of its neighbours.
        for &word in component {
            self.bounds[word as usize].1 = (component.len() - self.degree(word).max(1)) as u32;
        }
        let batch_bytes = (self.moves.len() + self.groups.len()) * size_of::<Sources>();
        let mut candidates = component.to_vec();
        self.prune(&mut candidates);
        let mut batch_gain = BATCH;
        while !candidates.is_empty() {
            let before = candidates.len();
            for is_central in [true, false].into_iter().cycle().take(ROUND) {
                let Some(source) = self.next_source(&candidates, is_central) else { break };
                self.measure(source, budget)?;
                self.prune(&mut candidates);
            }
            // A batch costs about as much as one search for each of its layers.
            let rival_gain = (before - candidates.len()) * self.diameter as usize / ROUND;
            while candidates.len() >= BATCH
                && batch_gain > rival_gain
                && budget.hold(component.len(), held + batch_bytes).is_ok()
            {
                let before = candidates.len();
                self.measure_batch(component, &candidates, budget)?;
                self.prune(&mut candidates);
                batch_gain = before - candidates.len();
            }
        }
        Ok(())
    }

    fn degree(&self, word: u32) -> usize {
        self.groups_of.row(word).iter().map(|&group| self.groups.row(group).len() - 1).sum()
    }

    fn is_candidate(&self, word: u32) -> bool {
        self.bounds[word as usize].1 > self.diameter
    }

    fn prune(&self, candidates: &mut Vec<u32>) {
        candidates.retain(|&word| self.is_candidate(word));
    }

    /// Central words lower the upper bounds, and outlying ones raise the diameter.
    fn next_source(&self, candidates: &[u32], is_central: bool) -> Option<u32> {
        let (words, bounds) = (candidates.iter().copied(), |word: u32| self.bounds[word as usize]);
        match is_central {
            true => {
                words.min_by_key(|&word| (bounds(word).0, Reverse(self.groups_of.row(word).len())))
            }
            false => words.max_by_key(|&word| bounds(word).1),
        }
    }

    /// Breadth-first search as far as `radius`, in time that follows what it reaches.
    fn search(&mut self, source: u32, radius: u32, budget: &mut Budget) -> Result<(), Error> {
        self.reached.drain(..).for_each(|word| self.moves[word as usize] = UNSEEN);
        self.reached.push(source);
        self.moves[source as usize] = 0;
        let (mut expanded_words, mut expanded_groups) = (0, Vec::new());
        while let Some(&word) = self.reached.get(expanded_words)
            && self.moves[word as usize] < radius
        {
            budget.expand()?;
            expanded_words += 1;
            let moves = self.moves[word as usize] + 1;
            for &group in self.groups_of.row(word) {
                if std::mem::replace(&mut self.is_group_expanded[group as usize], true) {
                    continue;
                }
                expanded_groups.push(group);
                for &next in self.groups.row(group) {
                    if self.moves[next as usize] == UNSEEN {
                        self.moves[next as usize] = moves;
                        self.reached.push(next);
                    }
                }
            }
        }
        expanded_groups.iter().for_each(|&group| self.is_group_expanded[group as usize] = false);
        Ok(())
    }

    /// Searches the whole component from `source`, and tightens every bound.
    fn measure(&mut self, source: u32, budget: &mut Budget) -> Result<(), Error> {
        self.search(source, UNSEEN, budget)?;
        let farthest = self.reached[self.reached.len() - 1];
        let eccentricity = self.moves[farthest as usize];
        budget.descend(eccentricity as usize)?;
        if eccentricity > self.diameter {
            (self.diameter, self.hardest) = (eccentricity, Some((source, farthest)));
        }
        let last_candidate = self.reached.iter().rfind(|&&word| self.is_candidate(word));
        self.tighten(last_candidate.map_or(0, |&word| self.moves[word as usize]));
        Ok(())
    }

    /// Bounds the words just reached, given the moves from their source to its farthest candidate.
    fn tighten(&mut self, eccentricity: u32) {
        for &word in &self.reached {
            let (moves, (least, most)) =
                (self.moves[word as usize], &mut self.bounds[word as usize]);
            *least = moves.max(eccentricity.saturating_sub(moves)).max(*least);
            *most = (eccentricity + moves).min(*most);
        }
    }

    /// Rules out a batch of candidates, and the words around them.
    fn measure_batch(
        &mut self,
        component: &[u32],
        candidates: &[u32],
        budget: &mut Budget,
    ) -> Result<(), Error> {
        // Far apart in the alphabet, so that they rule out different words.
        let sources: Vec<_> =
            candidates.iter().copied().step_by(candidates.len() / BATCH).take(BATCH).collect();
        let eccentricities = self.eccentricities(&sources, component, candidates, budget)?;
        for (source, eccentricity) in sources.into_iter().zip(eccentricities) {
            match self.diameter.checked_sub(eccentricity) {
                Some(slack) => {
                    self.search(source, slack, budget)?;
                    self.tighten(eccentricity);
                }
                None => self.measure(source, budget)?,
            }
        }
        Ok(())
    }

    /// The moves from each source to its farthest candidate, by one breadth-first search for all.
    fn eccentricities(
        &mut self,
        sources: &[u32],
        component: &[u32],
        candidates: &[u32],
        budget: &mut Budget,
    ) -> Result<[u32; BATCH], Error> {
        let (of_word, of_group) = (&mut self.word_sources, &mut self.group_sources);
        of_word.resize(self.moves.len(), Sources::default());
        of_group.resize(self.groups.len(), Sources::default());
        component.iter().for_each(|&word| of_word[word as usize] = Sources::default());
        for (bit, &source) in sources.iter().enumerate() {
            of_word[source as usize][bit / 64] |= 1 << (bit % 64);
        }
        let is_first_of = |word, group| self.groups.row(group)[0] == word;
        let led_by = |&word: &u32| {
            self.groups_of.row(word).iter().filter(move |&&group| is_first_of(word, group))
        };
        let groups: Vec<u32> = component.iter().flat_map(led_by).copied().collect();

        let mut eccentricities = [0; BATCH];
        loop {
            let finished = candidates.iter().fold([u64::MAX; _], |all: Sources, &word| {
                std::array::from_fn(|at| all[at] & of_word[word as usize][at])
            });
            if finished == [u64::MAX; _] {
                return Ok(eccentricities);
            }
            for (bit, eccentricity) in eccentricities.iter_mut().enumerate() {
                *eccentricity += u32::from(finished[bit / 64] >> (bit % 64) & 1 == 0);
            }
            for &group in &groups {
                of_group[group as usize] = union(of_word, self.groups.row(group));
            }
            for &word in component {
                budget.expand()?;
                of_word[word as usize] = union(of_group, self.groups_of.row(word));
            }
        }
    }
}

#[inline]
fn union(sets: &[Sources], members: &[u32]) -> Sources {
    members.iter().fold(Sources::default(), |any, &member| {
        std::array::from_fn(|at| any[at] | sets[member as usize][at])
    })
}
