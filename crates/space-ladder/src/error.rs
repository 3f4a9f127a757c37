//! Questions that cannot be answered as asked.

use std::fmt::Display;

use search_core::{Stats, StopReason};

use crate::collector::shown;

/// The most edges that a graph, or words that a listing of ladders, may have.
pub const MAX_OUTPUT: usize = 5_000_000;

/// Bad input, or a limit reached by a call that has no other way to say so. That there is no
/// ladder is an [`Answer`](crate::Answer), not an error. The wording of the messages may change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Error {
    /// A file could not be read, or has a line that cannot be understood.
    #[error(transparent)]
    File(#[from] statespace_text::Error),
    /// `word` is not a word or is past a limit, for the given `cause`.
    #[error("cannot use {} as a word: {cause}", shown(word))]
    #[non_exhaustive]
    BadWord { word: String, cause: String },
    /// `start` and `target` differ in length, and the rules allow no edits.
    #[error(
        "{start:?} has {} and {target:?} has {}; without edits a ladder keeps its length",
        letter_count(start),
        letter_count(target)
    )]
    #[non_exhaustive]
    DifferentLengths { start: String, target: String },
    /// The commonest ladder was asked of a list without frequencies.
    #[error("the word list has no frequencies, so no word is commoner than another")]
    NoFrequencies,
    /// No [`Format`](crate::Format) has this `name`.
    #[error(
        "unknown format {}; try plain, lines, first-word, frequency, csv, tsv, json or hunspell",
        shown(name)
    )]
    #[non_exhaustive]
    UnknownFormat { name: String },
    /// The result would have more `items` than [`MAX_OUTPUT`].
    #[error("there are more {items} than the limit of {MAX_OUTPUT}")]
    #[non_exhaustive]
    TooLarge { items: &'static str },
    /// The limit that `reason` names ended the work, after what `stats` counts.
    #[error("the search stopped: {reason}")]
    #[non_exhaustive]
    Stopped { reason: StopReason, stats: Stats },
    /// An engine failed in some other way.
    #[error(transparent)]
    Search(search_core::Error),
}

impl From<search_core::Error> for Error {
    fn from(error: search_core::Error) -> Self {
        match error {
            search_core::Error::Stopped { reason, stats, .. } => Self::Stopped { reason, stats },
            other => Self::Search(other),
        }
    }
}

/// The count, if it is within [`MAX_OUTPUT`].
pub(crate) fn check_output(items: &'static str, count: u64) -> Result<usize, Error> {
    if count <= MAX_OUTPUT as u64 { Ok(count as usize) } else { Err(Error::TooLarge { items }) }
}

impl Error {
    #[cold]
    pub(crate) fn bad_word(word: &str, cause: impl Display) -> Self {
        Self::BadWord { word: word.into(), cause: cause.to_string() }
    }
}

fn letter_count(word: &str) -> String {
    match crate::letters::split(word).count() {
        1 => "1 letter".into(),
        count => format!("{count} letters"),
    }
}
