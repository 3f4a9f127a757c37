//! One ladder, in one call.

use std::cell::RefCell;

use search_core::{BidirectionalBfs, Limits, Outcome, Query, Stats};

use crate::{Answer, Error, Ladder, LadderSpace, Word, WordList};

thread_local! {
    /// Most queries touch so few words that setting up an engine would be most of their cost.
    static ENGINE: RefCell<BidirectionalBfs> = RefCell::default();
}

/// A shortest ladder from `start` to `target` over `words`, or `None` if there is none.
///
/// Every word after the first must be among `words`. For more than one query, keep a
/// [`WordList`].
///
/// ```
/// let words = ["hot", "dot", "dog", "lot", "log", "cog"];
/// let ladder = space_ladder::shortest_ladder("hit", "cog", words)?;
/// assert_eq!(ladder.map(|ladder| ladder.moves()), Some(4));
/// # Ok::<(), space_ladder::Error>(())
/// ```
pub fn shortest_ladder(
    start: &str,
    target: &str,
    words: impl IntoIterator<Item: AsRef<str>>,
) -> Result<Option<Ladder>, Error> {
    WordList::new(words)?.ladder(start, target)
}

impl WordList {
    /// A shortest ladder, or `None` if there is none. For rules, limits and the reason why there
    /// is none, use [`LadderSpace::shortest`].
    pub fn ladder(&self, start: &str, target: &str) -> Result<Option<Ladder>, Error> {
        self.space(start)?.shortest(target, Limits::none())?.into_found()
    }

    /// The word to play after `word` on a shortest ladder to `target`; `None` if there is no
    /// ladder or no move is left. [`LadderSpace::hints`] answers for every word at once.
    pub fn hint(&self, word: &str, target: &str) -> Result<Option<String>, Error> {
        Ok(self.ladder(word, target)?.and_then(|ladder| ladder.into_words().into_iter().nth(1)))
    }
}

impl LadderSpace<'_> {
    /// A ladder with the fewest moves from the start to `target`, by bidirectional BFS. The same
    /// query always gives the same ladder. Each thread keeps one engine for all such calls.
    pub fn shortest(&self, target: &str, limits: Limits) -> Result<Answer<Ladder>, Error> {
        let limits = match self.index_within(limits) {
            Err(Error::Stopped { reason, stats }) => return Ok(Answer::Stopped { reason, stats }),
            indexed => indexed?,
        };
        let Some(end) = self.target(target)? else {
            return Ok(self.unreachable(target, Stats::default()));
        };
        let query = Query::new(self.start(), end).limits(limits);
        let outcome = ENGINE.with(|engine| match engine.try_borrow_mut() {
            Ok(mut engine) => engine.search(self, query),
            // A progress callback has asked a query of its own.
            Err(_) => BidirectionalBfs::new().search(self, query),
        })?;
        Ok(self.answer(target, outcome))
    }

    /// An engine's outcome for a search from the start to `target`, as text and with the reason
    /// if there is no ladder.
    pub fn answer<C>(&self, target: &str, outcome: Outcome<Word, (), C>) -> Answer<Ladder> {
        match outcome {
            Outcome::Found { path, stats, .. } => {
                Answer::Found { value: self.spell_path(path.states()), stats }
            }
            Outcome::Unreachable { stats, .. } => self.unreachable(target, stats),
            Outcome::Stopped { reason, stats, .. } => Answer::Stopped { reason, stats },
        }
    }

    pub(crate) fn unreachable<T>(&self, target: &str, stats: Stats) -> Answer<T> {
        Answer::Unreachable { reason: self.why_no_ladder(target), stats }
    }
}
