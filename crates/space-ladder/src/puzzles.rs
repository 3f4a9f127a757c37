//! Making puzzles.

use std::collections::BTreeSet;

use search_core::{Budget, Distances, Limits, StopReason, for_each_successor};

use crate::{
    Error, Ladder, MAX_OUTPUT, WordList, entries::Entries, group_graph::GroupGraph,
    list::clamp_length,
};

/// What [`WordList::puzzles`] is to make.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct PuzzleOptions {
    length: usize,
    moves: usize,
    count: usize,
    unique: bool,
    seed: u64,
}

impl PuzzleOptions {
    /// One puzzle on words of `length` letters whose shortest ladder takes `moves`, with seed 0.
    pub fn new(length: usize, moves: usize) -> Self {
        Self { length, moves, count: 1, unique: false, seed: 0 }
    }

    /// How many puzzles to make.
    pub fn count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// Whether each puzzle must have only one shortest ladder.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// The same seed and words give the same puzzles on every machine. Versions may differ.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// The result of [`WordList::puzzles`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzles {
    ladders: Vec<Ladder>,
    stopped: Option<StopReason>,
}

impl Puzzles {
    /// A solution to each puzzle; its first and last words are the puzzle.
    pub fn ladders(&self) -> &[Ladder] {
        &self.ladders
    }

    /// The limit that ended the work, if one did. Otherwise, fewer puzzles than were asked for
    /// means that the list has no more.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }
}

impl WordList {
    /// Random puzzles, no two with the same pair of words, from as many different starts as can be.
    ///
    /// A limit keeps the puzzles made so far. Holding [`MAX_OUTPUT`] words counts as reaching the
    /// limit on states.
    ///
    /// ```
    /// use space_ladder::{Limits, PuzzleOptions, WordList};
    ///
    /// let list = WordList::new(["hot", "dot", "dog", "lot", "log", "cog"])?;
    /// let puzzles = list.puzzles(PuzzleOptions::new(3, 2).count(3).unique(true).seed(7), Limits::none())?;
    /// assert_eq!(puzzles.ladders().len(), 3);
    /// # Ok::<(), space_ladder::Error>(())
    /// ```
    pub fn puzzles(&self, options: PuzzleOptions, limits: Limits) -> Result<Puzzles, Error> {
        let budget = Budget::new(limits);
        match self.index(options.length, budget.remaining()) {
            Err(Error::Stopped { reason, .. }) => {
                return Ok(Puzzles { ladders: Vec::new(), stopped: Some(reason) });
            }
            indexed => indexed?,
        }
        let graph = GroupGraph(self.index.changes(clamp_length(options.length)));
        let mut generator = Generator {
            options,
            graph,
            budget,
            entries: self.index.lexicon(clamp_length(options.length)).entries(),
            random: fastrand::Rng::with_seed(options.seed),
            exhausted: vec![false; graph.words() as usize],
            path_counts: vec![0; graph.nodes()],
            used: BTreeSet::new(),
            ladders: Vec::new(),
        };
        let stopped = match generator.run() {
            Ok(()) => None,
            Err(Error::Stopped { reason, .. }) => Some(reason),
            Err(error) => return Err(error),
        };
        Ok(Puzzles { ladders: generator.ladders, stopped })
    }
}

struct Generator<'a> {
    options: PuzzleOptions,
    graph: GroupGraph<'a>,
    budget: Budget,
    entries: &'a Entries,
    random: fastrand::Rng,
    /// Words known to start no further puzzle.
    exhausted: Vec<bool>,
    /// Scratch: the shortest ladders to each node, counted up to 255.
    path_counts: Vec<u8>,
    used: BTreeSet<(u32, u32)>,
    ladders: Vec<Ladder>,
}

impl Generator<'_> {
    /// Goes round the starts in a random order, asking each for its share of what is missing.
    fn run(&mut self) -> Result<(), Error> {
        let mut starts: Vec<u32> = (0..self.graph.words()).collect();
        self.shuffle(&mut starts);
        while !starts.is_empty() {
            for &start in &starts {
                let missing = self.options.count - self.ladders.len();
                if missing == 0 {
                    return Ok(());
                }
                if !self.exhausted[start as usize] {
                    self.draw(start, missing.div_ceil(starts.len()))?;
                }
            }
            starts.retain(|&start| !self.exhausted[start as usize]);
        }
        Ok(())
    }

    /// Makes up to `share` puzzles from one start.
    fn draw(&mut self, start: u32, share: usize) -> Result<(), Error> {
        let moves = u32::try_from(self.options.moves).unwrap_or(u32::MAX);
        let distances = self.graph.distances(start, moves, &mut self.budget)?;
        let reached = || self.graph.reached(&distances);
        let farthest = reached().map(|(_, distance)| distance).max().unwrap_or(0);
        // Nothing is farther from a word than its way here plus the farthest way from here.
        for (word, _) in reached().filter(|&(_, distance)| distance + farthest < moves) {
            self.exhausted[word as usize] = true;
        }

        let ends = reached().filter(|&(_, distance)| distance == moves).map(|(word, _)| word);
        let mut targets: Vec<_> =
            ends.filter(|&end| !self.used.contains(&(start.min(end), start.max(end)))).collect();
        if self.options.unique && !targets.is_empty() {
            self.count_paths(start, &distances)?;
            targets.retain(|&target| self.path_counts[target as usize] == 1);
        }
        targets.sort_unstable();
        self.shuffle(&mut targets);
        self.exhausted[start as usize] |= targets.len() <= share;
        for target in targets.into_iter().take(share) {
            self.check_limits()?;
            let path = distances.path(&target)?.map(|path| path.into_parts().0).unwrap_or_default();
            let words = path.into_iter().filter(|&node| node < self.graph.words());
            self.ladders.push(Ladder::new(words.map(|word| self.entries.word(word))));
            self.used.insert((start.min(target), start.max(target)));
        }
        Ok(())
    }

    fn count_paths(
        &mut self,
        start: u32,
        distances: &Distances<GroupGraph<'_>>,
    ) -> Result<(), Error> {
        let mut nodes: Vec<_> =
            distances.iter().map(|(&node, distance)| (distance, node)).collect();
        // Groups have the higher numbers, and must pass on their counts before equally far words.
        nodes.sort_unstable_by_key(|&(distance, node)| (distance, !node));
        nodes
            .iter()
            .for_each(|&(_, node)| self.path_counts[node as usize] = u8::from(node == start));
        for (distance, node) in nodes {
            let path_counts = self.path_counts[node as usize];
            for_each_successor(&self.graph, &node, |(), next, cost| {
                if distances.distance(&next).is_ok_and(|known| known == Some(distance + cost)) {
                    self.path_counts[next as usize] =
                        self.path_counts[next as usize].saturating_add(path_counts);
                }
            })?;
        }
        Ok(())
    }

    fn check_limits(&mut self) -> Result<(), Error> {
        let words = (self.ladders.len() + 1) * (self.options.moves + 1);
        if words > MAX_OUTPUT {
            return Err(Error::Stopped { reason: StopReason::States, stats: self.budget.stats() });
        }
        self.budget.expand()?;
        Ok(self.budget.hold(0, words * (2 * size_of::<String>() + self.options.length))?)
    }

    /// Draws 32-bit numbers, since the draws of `usize` differ between machines.
    fn shuffle(&mut self, words: &mut [u32]) {
        for last in 1..words.len() {
            words.swap(last, self.random.u32(..=last as u32) as usize);
        }
    }
}
