//! The best move from every word.

use search_core::generics::ToTargets;
use search_core::{Distances, Limits};

use crate::{Error, LadderSpace, Word};

/// The way to one target from any word, listed or not, from [`LadderSpace::hints`].
///
/// If a limit stopped the table, a question that it cannot answer gives [`Error::Stopped`].
#[derive(Debug)]
pub struct Hints<'a> {
    space: &'a LadderSpace<'a>,
    distances: Distances<&'a LadderSpace<'a>, ToTargets>,
}

impl LadderSpace<'_> {
    /// A table of hints toward `target` under this space's rules. It takes one search, however
    /// far a player strays. With edits, a limit that stops the indexing gives [`Error::Stopped`].
    ///
    /// ```
    /// use space_ladder::{Limits, WordList};
    ///
    /// let list = WordList::new(["hot", "dot", "dog", "lot", "log", "cog"])?;
    /// let space = list.space("hit")?;
    /// let hints = space.hints("cog", Limits::none())?;
    /// assert_eq!((hints.next("lot")?, hints.moves_left("lot")?), (Some("log"), Some(2)));
    /// # Ok::<(), space_ladder::Error>(())
    /// ```
    pub fn hints(&self, target: &str, limits: Limits) -> Result<Hints<'_>, Error> {
        let limits = self.index_within(limits)?;
        Ok(Hints {
            space: self,
            distances: Distances::to_targets(self, self.target(target)?, limits)?,
        })
    }
}

impl<'a> Hints<'a> {
    /// The word to play after `word`; `None` at the target or if there is no ladder.
    pub fn next(&self, word: &str) -> Result<Option<&'a str>, Error> {
        let next = match self.space.target(word)? {
            Some(state) => self.distances.hint(&state)?.map(|((), next)| next),
            None => self.best_entry(word)?.map(|(_, next)| next),
        };
        Ok(next.map(|next| self.space.spell(next)))
    }

    /// The fewest moves from `word` to the target; `None` if there is no ladder.
    pub fn moves_left(&self, word: &str) -> Result<Option<usize>, Error> {
        let moves = match self.space.target(word)? {
            Some(state) => self.distances.distance(&state)?,
            None => self.best_entry(word)?.map(|(distance, _)| distance + 1),
        };
        Ok(moves.map(|moves| moves as usize))
    }

    /// The neighbour of an unlisted word that is nearest to the target, after its distance.
    fn best_entry(&self, word: &str) -> Result<Option<(u32, Word)>, Error> {
        let neighbours = self.space.neighbours_of(&self.space.list().spelling(word)?);
        // A stopped table has proved the nearest words, so any proved neighbour beats the rest.
        let proved = neighbours
            .iter()
            .filter_map(|&next| Some((self.distances.distance(&next).ok()??, next)));
        match proved.min() {
            None => neighbours
                .iter()
                .try_fold(None, |none, next| Ok(self.distances.distance(next).map(|_| none)?)),
            best => Ok(best),
        }
    }
}
