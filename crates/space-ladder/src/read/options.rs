//! How a list is to be read.

use std::{fmt, str::FromStr};

use crate::{Encoding, Error};

/// The layout of a word list. It parses from, and displays as, its name in lower case, as in
/// `first-word`; `tsv`, `dic` and `text` are accepted too.
///
/// In all but JSON, blank lines and lines that start with `#` are passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Words separated by line ends, spaces, commas or semicolons.
    Plain,
    /// One entry a line, so that a line with a space in it is not a word.
    Lines,
    /// A word and its count on each line, in either order.
    Frequency,
    /// Columns separated by commas, semicolons, tabs or bars, usually under a header. Columns
    /// named like `word` and `frequency` are used, or else those that look the part.
    Csv,
    /// An array of words, of `[word, count]` pairs or of objects with a `word`; an object whose
    /// keys are words; or an object that holds such lists.
    Json,
    /// A hunspell `.dic` file. With its `.aff` file beside it, it gives the forms that prefixes and
    /// suffixes make, but no compounds. Without one, it gives only its stems.
    Hunspell,
    /// The word with which each line starts, less the definition, pronunciation or marks after it.
    FirstWord,
}

const NAMES: [(&str, Format); 10] = [
    ("plain", Format::Plain),
    ("lines", Format::Lines),
    ("first-word", Format::FirstWord),
    ("frequency", Format::Frequency),
    ("csv", Format::Csv),
    ("json", Format::Json),
    ("hunspell", Format::Hunspell),
    ("text", Format::Plain),
    ("tsv", Format::Csv),
    ("dic", Format::Hunspell),
];

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        known.map(|&(_, format)| format).ok_or_else(|| Error::UnknownFormat { name: name.into() })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES.iter().find(|(_, format)| format == self).map_or("", |(name, _)| name))
    }
}

/// Settings for [`WordList::parse`](crate::WordList::parse).
#[derive(Clone, Debug, Default)]
pub struct ListOptions {
    pub(super) format: Option<Format>,
    pub(super) skip_names: bool,
    pub(super) encoding: Option<Encoding>,
    pub(super) column: Option<String>,
}

impl ListOptions {
    /// Detects the format and keeps every word.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the format; `None` detects it. With [`Format::Plain`] or [`Format::Lines`], no
    /// line is taken for a title.
    #[must_use]
    pub fn format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Names the encoding for [`WordList::open_with`](crate::WordList::open_with); `None` is UTF-8.
    #[must_use]
    pub fn encoding(self, encoding: impl Into<Option<Encoding>>) -> Self {
        Self { encoding: encoding.into(), ..self }
    }

    /// Takes the words from the column or JSON key of this name. A table's
    /// column can also be named by its number, from 1.
    #[must_use]
    pub fn column(self, name: &str) -> Self {
        Self { column: Some(name.into()), ..self }
    }

    /// Leaves out entries that start with a capital, unless all do.
    #[must_use]
    pub fn skip_names(self, skip_names: bool) -> Self {
        Self { skip_names, ..self }
    }
}
