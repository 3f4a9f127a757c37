//! How a question about ladders ended.

use std::fmt;

use search_core::{StateSpace, Stats, StopReason};

use crate::{Error, LadderSpace, space::normal_form};

/// What was asked for, why there is no ladder, or which limit was reached first.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Answer<T> {
    /// The `value` asked for, and the `stats` of the search.
    #[non_exhaustive]
    Found { value: T, stats: Stats },
    /// There is no ladder, for this `reason`.
    #[non_exhaustive]
    Unreachable { reason: NoLadder, stats: Stats },
    /// The limit that `reason` names ended the search; a ladder may exist.
    #[non_exhaustive]
    Stopped { reason: StopReason, stats: Stats },
}

impl<T> Answer<T> {
    /// The work done.
    pub fn stats(&self) -> &Stats {
        match self {
            Self::Found { stats, .. }
            | Self::Unreachable { stats, .. }
            | Self::Stopped { stats, .. } => stats,
        }
    }

    /// The same answer with its value converted.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Answer<U> {
        match self {
            Self::Found { value, stats } => Answer::Found { value: convert(value), stats },
            Self::Unreachable { reason, stats } => Answer::Unreachable { reason, stats },
            Self::Stopped { reason, stats } => Answer::Stopped { reason, stats },
        }
    }

    /// The value, or `None` if there is no ladder. A stop becomes [`Error::Stopped`], never `None`.
    pub fn into_found(self) -> Result<Option<T>, Error> {
        match self {
            Self::Found { value, .. } => Ok(Some(value)),
            Self::Unreachable { .. } => Ok(None),
            Self::Stopped { reason, stats } => Err(Error::Stopped { reason, stats }),
        }
    }
}

/// Why there is no ladder. It displays as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum NoLadder {
    /// The target `word` is not in the list.
    #[non_exhaustive]
    NotInList { word: String },
    /// `word`, the start or the target, is banned.
    #[non_exhaustive]
    Banned { word: String },
    /// No word in the list is one move from `word`, the start or the target.
    #[non_exhaustive]
    NoNeighbours { word: String },
    /// `start` and `target` both have neighbours, but lie in different components of the list.
    /// If there are `bans`, that is the list without the banned words.
    #[non_exhaustive]
    OtherComponent { start: String, target: String, bans: bool },
}

impl fmt::Display for NoLadder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotInList { word } => write!(f, "\"{word}\" is not in the word list"),
            Self::Banned { word } => write!(f, "\"{word}\" is banned"),
            Self::NoNeighbours { word } => {
                write!(f, "\"{word}\" has no neighbours in the word list")
            }
            Self::OtherComponent { start, target, bans } => {
                let less = if *bans { " once the banned words are taken out" } else { "" };
                write!(
                    f,
                    "\"{target}\" is in another component of the word list than \"{start}\"{less}"
                )
            }
        }
    }
}

impl LadderSpace<'_> {
    /// Explains a search from the start to `target` that ended unreachable, or a
    /// [`target`](Self::target) of `None`. It does not search, so it takes the caller's word that
    /// there is no ladder.
    pub fn why_no_ladder(&self, target: &str) -> NoLadder {
        let Ok(Some(end)) = self.target(target) else {
            return NoLadder::NotInList { word: normal_form(target) };
        };
        let ends = [self.start(), end];
        let text = |word| self.spell(word).to_owned();
        if let Some(word) = ends.into_iter().find(|word| !self.allows(word)) {
            NoLadder::Banned { word: text(word) }
        } else if let Some(word) = ends.into_iter().find(|&word| self.is_isolated(word)) {
            NoLadder::NoNeighbours { word: text(word) }
        } else {
            NoLadder::OtherComponent {
                start: text(ends[0]),
                target: text(end),
                bans: self.has_bans(),
            }
        }
    }
}
