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
        Self { name: name.to_owned(), string }
    }

    /// The path or name under which it was read; empty for a string.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// Every line, untrimmed and without its line end, with its number counted from 1.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (1..).zip(self.string.split_terminator('\n'))
    }

    /// The lines that hold data.
    ///
    /// Left out are blank lines, rows of empty cells, comment lines (starting with `#` or `//`),
    /// Markdown fences and a spreadsheet's `sep=;` line. A `#` or `//` between spaces starts a
    /// comment too. A `#` that is a cell of its own, as in the header `#,name`, starts none, and nor
    /// does a spreadsheet's error, such as `#DIV/0!`.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        self.records_with(true, |_| false)
    }

    /// The records, among them the lines that start with what `is_value` accepts. If `is_trimmed`,
    /// they lose their trailing comments.
    pub(crate) fn records_with(
        &self,
        is_trimmed: bool,
        is_value: impl Fn(&str) -> bool + Clone,
    ) -> impl Iterator<Item = Record<'_>> + Clone {
        let has_mark = |mark| self.string.contains(mark) && !is_value(mark);
        let is_commented = is_trimmed && (has_mark("#") || has_mark("//"));
        let records =
            self.lines().map(move |(line, raw)| Record::new(&self.name, line, raw, is_commented));
        records.filter(move |record| {
            record.holds_data() || record.text.split_whitespace().next().is_some_and(&is_value)
        })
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
