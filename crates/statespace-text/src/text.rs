use std::fmt;

use crate::{Error, Record, error::located};

/// The contents of a file, with LF for every line end and no byte-order mark.
///
/// It comes from a [`Reader`](crate::Reader), or from a string that is already in memory:
///
/// ```
/// let text = statespace_text::Text::from("a\r\nb\rc\n");
/// assert!(text.lines().eq([(1, "a"), (2, "b"), (3, "c")]));
/// ```
#[derive(Clone, Debug)]
pub struct Text {
    name: String,
    string: String,
    pub(crate) notes: Vec<String>,
}

impl Text {
    pub(crate) fn new(name: &str, mut string: String) -> Self {
        let mark = string.len() - string.trim_start_matches('\u{feff}').len();
        string.drain(..mark);
        // DOS programs end a file with Ctrl-Z.
        string.truncate(string.trim_end_matches('\u{1a}').len());
        if string.contains('\r') {
            string = string.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self { name: name.to_owned(), string, notes: Vec::new() }
    }

    /// The path or name under which it was read; empty for a string.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// Guesses made in reading that could be wrong, as sentences for the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Every line, untrimmed and without its line end, with its number counted from 1.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (1..).zip(self.string.split_terminator('\n'))
    }

    /// The lines that hold data.
    ///
    /// Left out are blank lines, rows of empty cells, comment lines (starting with `#` or `//`),
    /// Markdown fences and a spreadsheet's `sep=;` line. A `#` or `//` between spaces starts a
    /// comment too. A value that starts with `#` needs quotes.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        self.records_with(self.string.contains('#') || self.string.contains("//"))
    }

    /// The records, less their trailing comments if the text is `commented`.
    pub(crate) fn records_with(&self, commented: bool) -> impl Iterator<Item = Record<'_>> + Clone {
        self.lines().filter_map(move |(line, text)| Record::new(&self.name, line, text, commented))
    }

    /// An error about this file, or about one of its lines.
    pub fn error(&self, line: impl Into<Option<usize>>, cause: impl fmt::Display) -> Error {
        Error::new(&self.name, line.into(), cause)
    }

    /// A note about this file, or about one of its lines.
    pub fn note(&self, line: impl Into<Option<usize>>, note: impl fmt::Display) -> String {
        located(&self.name, line.into(), note)
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self::new("", string)
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        string.to_owned().into()
    }
}
