//! Every shortest ladder of a query.

use search_core::{AStar, AllPaths, Budget, Limits, PathCount, Query, Stats};

use crate::{Answer, Error, Ladder, LadderSpace, Word, dot::Dot, error::check_output};

/// Every shortest ladder between two words, from [`LadderSpace::all_shortest`]. There is at least
/// one. Each word is held once, so it stays small when the ladders are beyond listing.
#[derive(Clone, Debug)]
pub struct Ladders<'a> {
    space: &'a LadderSpace<'a>,
    paths: AllPaths<Word, u32>,
}

impl LadderSpace<'_> {
    /// Every ladder with the fewest moves from the start to `target`.
    ///
    /// ```
    /// use space_ladder::{Limits, WordList};
    ///
    /// let list = WordList::new(["hot", "dot", "dog", "lot", "log", "cog"])?;
    /// let space = list.space("hit")?;
    /// let all = space.all_shortest("cog", Limits::none())?.into_found()?.unwrap();
    /// assert_eq!(all.count(), 2);
    /// assert!(all.iter().all(|ladder| ladder.moves() == 4));
    /// # Ok::<(), space_ladder::Error>(())
    /// ```
    pub fn all_shortest(&self, target: &str, limits: Limits) -> Result<Answer<Ladders<'_>>, Error> {
        let limits = match self.index_within(limits) {
            Err(Error::Stopped { reason, stats }) => return Ok(Answer::Stopped { reason, stats }),
            indexed => indexed?,
        };
        let Some(end) = self.target(target)? else {
            return Ok(self.unreachable(target, Stats::default()));
        };
        let query = Query::new(self.start(), end).limits(limits);
        match AStar::new().all_paths(self, query).map_err(Error::from) {
            Ok(paths) if paths.is_empty() => Ok(self.unreachable(target, *paths.stats())),
            Ok(paths) => {
                Ok(Answer::Found { stats: *paths.stats(), value: Ladders { space: self, paths } })
            }
            Err(Error::Stopped { reason, stats }) => Ok(Answer::Stopped { reason, stats }),
            Err(error) => Err(error),
        }
    }

    /// The [commonest](Ladders::commonest) of the shortest ladders from the start to `target`.
    /// The list must have frequencies.
    pub fn commonest(&self, target: &str, limits: Limits) -> Result<Answer<Ladder>, Error> {
        self.need_frequencies()?;
        Ok(self.all_shortest(target, limits)?.map(|ladders| ladders.best_by_frequency()))
    }

    fn need_frequencies(&self) -> Result<(), Error> {
        if self.list().has_frequencies() { Ok(()) } else { Err(Error::NoFrequencies) }
    }
}

impl Ladders<'_> {
    /// How many there are, exactly.
    pub fn count(&self) -> PathCount {
        self.paths.count()
    }

    /// Whether there is only one.
    pub fn is_unique(&self) -> bool {
        self.paths.is_unique()
    }

    /// The moves that each takes.
    pub fn moves(&self) -> usize {
        self.paths.cost().unwrap_or(0) as usize
    }

    /// The words that lie on any of them, each before those that it leads to.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.paths.states().iter().map(|&word| self.space.spell(word))
    }

    /// Each ladder in turn, made as it is asked for, in the same order on every run.
    pub fn iter(&self) -> impl Iterator<Item = Ladder> {
        self.paths.iter().map(|states| self.space.spell_path(&states))
    }

    /// All the ladders, sorted. Each of their words counts as a stored state.
    ///
    /// More than [`MAX_OUTPUT`](crate::MAX_OUTPUT) words in all is [`Error::TooLarge`], and a
    /// limit gives [`Error::Stopped`].
    pub fn to_vec(&self, limits: Limits) -> Result<Vec<Ladder>, Error> {
        let count = self.count().to_u64().unwrap_or(u64::MAX);
        let words =
            check_output("words in the ladders", count.saturating_mul(self.moves() as u64 + 1))?;
        let longest = self.words().map(str::len).max().unwrap_or(0);
        let mut budget = Budget::new(limits);
        budget.hold(words, words.saturating_mul(2 * size_of::<String>() + longest))?;
        let listed = self.iter().map(|ladder| budget.expand().map(|()| ladder));
        let mut ladders = listed.collect::<Result<Vec<_>, _>>()?;
        ladders.sort_unstable();
        Ok(ladders)
    }

    /// The ladder whose words have the greatest product of frequencies, so that one rare word
    /// is not outweighed by one very common word. A word without a frequency counts as half as
    /// common as the rarest on any of the ladders. The list must have frequencies.
    pub fn commonest(&self) -> Result<Ladder, Error> {
        self.space.need_frequencies().map(|()| self.best_by_frequency())
    }

    /// The graph of all the ladders, in Graphviz DOT. It fails as [`to_vec`](Self::to_vec) does,
    /// counting edges.
    pub fn dot(&self, limits: Limits) -> Result<String, Error> {
        let words: Vec<_> = self.words().collect();
        check_output("edges", (0..words.len()).map(|at| self.paths.next(at).len() as u64).sum())?;
        let edges =
            (0..words.len()).flat_map(|from| self.paths.next(from).map(move |to| (from, to)));
        Dot::LADDERS.write(&words, edges, &mut Budget::new(limits))
    }

    fn best_by_frequency(&self) -> Ladder {
        let states = self.paths.states();
        let known: Vec<f64> = states.iter().map(|&word| self.space.frequency(word).ln()).collect();
        let unknown =
            known.iter().copied().filter(|log| log.is_finite()).reduce(f64::min).unwrap_or(0.0)
                - 2f64.ln();

        // Words come before those they lead to, so a backward pass finds each one's best successor.
        let mut best = vec![(0.0, None); states.len()];
        for at in (0..states.len()).rev() {
            let next = self.paths.next(at).max_by(|&a, &b| f64::total_cmp(&best[a].0, &best[b].0));
            best[at] = (known[at].max(unknown) + next.map_or(0.0, |next| best[next].0), next);
        }
        let path = std::iter::successors(self.paths.starts().next(), |&at| best[at].1);
        self.space.spell_path(&path.map(|at| states[at]).collect::<Vec<_>>())
    }
}
