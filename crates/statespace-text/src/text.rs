use std::fmt;

use crate::{
    Error, Record,
    error::{located, quoted},
    record::{is_comment, trim},
};

/// The most title and header lines that a table may start with.
const MAX_HEADINGS: usize = 8;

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
    notes: Vec<String>,
}

impl Text {
    pub(crate) fn new(name: &str, mut string: String, notes: Vec<String>) -> Self {
        let mark = string.len() - string.trim_start_matches('\u{feff}').len();
        string.drain(..mark);
        // DOS programs end a file with Ctrl-Z.
        string.truncate(string.trim_end_matches('\u{1a}').len());
        Self { name: name.to_owned(), string: with_line_feeds(string), notes }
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
        let text = self.as_str();
        let unfinished = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain(unfinished);
        ends.enumerate().map(move |(index, end)| {
            let line = &text[start..end];
            start = end + 1;
            (index + 1, line)
        })
    }

    /// The lines that hold data.
    ///
    /// Left out are blank lines, rows of empty cells, comment lines (starting with `#` or `//`),
    /// Markdown fences and a spreadsheet's `sep=;` line. A `#` or `//` between spaces starts a
    /// comment too. A value that starts with `#` needs quotes.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        let bytes = self.string.as_bytes();
        let commented =
            memchr::memchr(b'#', bytes).or_else(|| memchr::memmem::find(bytes, b"//")).is_some();
        self.lines().filter_map(move |(line, text)| Record::new(&self.name, line, text, commented))
    }

    /// The [records](Self::records) of a small file, with its title and header lines set apart.
    ///
    /// Up to eight leading records for which `is_heading` holds are headings, and each gets a
    /// note. It should hold only for what cannot be mistyped data, so that a typing error on the
    /// first line is reported like any other.
    pub fn table(&self, mut is_heading: impl FnMut(&Record<'_>) -> bool) -> Table<'_> {
        let records: Vec<_> = self.records().collect();
        let headings = records.iter().take(MAX_HEADINGS).take_while(|r| is_heading(r)).count();
        let mut notes = self.notes.clone();
        notes.extend(records[..headings].iter().map(|heading| {
            heading.note(format!("skipped {} as a title or header", quoted(heading.text())))
        }));
        let mut comments = self.lines().filter(|(_, line)| is_comment(trim(line)));
        if let Some((line, first)) = comments.next() {
            let note = match comments.count() {
                0 => format!("skipped the comment {}", quoted(trim(first))),
                more => format!("skipped the comment {} and {more} more", quoted(trim(first))),
            };
            notes.push(self.note(line, note));
        }
        Table { records, headings, notes }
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
        Self::new("", string, Vec::new())
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        string.to_owned().into()
    }
}

fn with_line_feeds(string: String) -> String {
    if memchr::memchr(b'\r', string.as_bytes()).is_none() {
        return string;
    }
    let mut bytes = string.into_bytes();
    let mut previous = 0;
    bytes.retain_mut(|byte| {
        let repeats = (previous, *byte) == (b'\r', b'\n');
        previous = *byte;
        if *byte == b'\r' {
            *byte = b'\n';
        }
        !repeats
    });
    String::from_utf8(bytes).expect("only ASCII bytes changed")
}

/// The records of a small file, from [`Text::table`].
#[derive(Clone, Debug)]
pub struct Table<'a> {
    records: Vec<Record<'a>>,
    headings: usize,
    notes: Vec<String>,
}

impl<'a> Table<'a> {
    /// The title and header lines. The last one names the columns, if any does.
    pub fn headings(&self) -> &[Record<'a>] {
        &self.records[..self.headings]
    }

    /// The records after the headings.
    pub fn rows(&self) -> &[Record<'a>] {
        &self.records[self.headings..]
    }

    /// The text's own notes, then those on skipped headings and comments.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
