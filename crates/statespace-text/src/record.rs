use std::borrow::Cow;
use std::fmt;

use crate::cells::Splitter;
use crate::error::{Error, located, quoted};

/// Column separators, in order of trust: a comma beside one of the others is a decimal mark.
pub(crate) const SEPARATORS: [u8; 4] = *b"\t;|,";

/// One line of data, from [`Text::records`](crate::Text::records), or one row of a
/// [`Table`](crate::Table), in which a quoted cell may span lines.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    name: &'a str,
    line: usize,
    /// Untrimmed, since a leading tab is an empty cell.
    pub(crate) raw: &'a str,
    pub(crate) text: &'a str,
    /// The separator of the table that it is part of.
    pub(crate) separator: Option<u8>,
}

impl<'a> Record<'a> {
    #[inline]
    pub(crate) fn new(name: &'a str, line: usize, raw: &'a str, is_commented: bool) -> Self {
        let raw = if is_commented { before_comment(raw) } else { raw };
        Self { name, line, raw, text: trim(raw), separator: None }
    }

    #[inline]
    pub(crate) fn holds_data(&self) -> bool {
        match self.text.as_bytes() {
            [b's', b'e', b'p', b'=', ..] => self.text.len() > "sep=;".len(),
            [first, ..] if first.is_ascii_alphanumeric() => true,
            _ => !is_comment(self.text) && !self.text.chars().all(|c| is_gap(c) || c == '"'),
        }
    }

    /// Its line number, counted from 1.
    #[inline]
    pub fn line(&self) -> usize {
        self.line
    }

    /// The line without surrounding spaces or a trailing comment. Never empty.
    #[inline]
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// As [`text`](Self::text), with the spaces around it, where a tab may end an empty cell.
    pub fn untrimmed(&self) -> &'a str {
        self.raw
    }

    /// The first value that a spreadsheet wrote for a failed formula, such as `#DIV/0!` or `#N/A`.
    pub fn spreadsheet_error(&self) -> Option<&'a str> {
        self.values().find(|value| is_spreadsheet_error(value))
    }

    /// The line as a flat list: split at spaces, tabs, commas, semicolons and bars, less the
    /// quotes and square brackets around values. No value is empty.
    ///
    /// ```
    /// let text = statespace_text::Text::from(r#"["0201", '0101';; 1212]"#);
    /// assert!(text.records().flat_map(|record| record.values()).eq(["0201", "0101", "1212"]));
    /// ```
    pub fn values(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let values = self.text.split(is_gap).map(|value| {
            // `="0201"` is how a spreadsheet keeps a leading zero.
            let value = value.strip_prefix("=\"").unwrap_or(value);
            unquote(value.trim_matches(['[', ']'])).trim_matches(['"', '“', '”'])
        });
        values.filter(|value| !value.is_empty())
    }

    /// The line as columns, trimmed and unquoted; empty ones keep their place. It is split at its
    /// table's separator, or else at the first of tab, semicolon, bar and comma that it has outside
    /// double quotes, or else at spaces.
    ///
    /// ```
    /// let text = statespace_text::Text::from(r#"7,"1, 2, 3, 0",,easy one"#);
    /// assert_eq!(text.records().next().unwrap().cells(), ["7", "1, 2, 3, 0", "", "easy one"]);
    /// ```
    pub fn cells(&self) -> Vec<Cow<'a, str>> {
        let is_used = |&by: &u8| self.text.contains(outside_quotes(|c| c == char::from(by)));
        if let Some(by) = self.separator.or_else(|| SEPARATORS.into_iter().find(is_used)) {
            return Splitter::new(by).split(self.raw).cells;
        }
        let cells = self.text.split(outside_quotes(is_space)).filter(|cell| !cell.is_empty());
        cells.map(|cell| clean(cell).into()).collect()
    }

    /// An error that names the file, this line, the value and the cause.
    pub fn error(&self, value: &str, cause: impl fmt::Display) -> Error {
        Error::new(self.name, Some(self.line), format_args!("{}: {cause}", quoted(value)))
    }

    /// A note that names the file and this line.
    pub fn note(&self, note: impl fmt::Display) -> String {
        located(self.name, Some(self.line), note)
    }
}

/// Includes the invisible characters left by joining files and copying from web pages.
#[inline]
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn is_gap(c: char) -> bool {
    is_space(c) || matches!(c, ';' | '|' | ',' | '，' | '、' | '；')
}

#[inline]
pub(crate) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim_matches(is_space),
    }
}

pub(crate) fn clean(cell: &str) -> &str {
    trim(unquote(trim(cell)))
}

pub(crate) fn is_comment(trimmed: &str) -> bool {
    // After a tab may come the next cell of a header, or just the comment's sentence.
    let is_cell = match trimmed.as_bytes() {
        [b'#', b'\t', rest @ ..] => rest.contains(&b'\t') || !rest.contains(&b' '),
        [b'#', next, ..] => SEPARATORS.contains(next),
        _ => false,
    };
    ["#", "//", "```"].iter().any(|mark| trimmed.starts_with(mark))
        && !is_cell
        && !trimmed.split(is_gap).next().is_some_and(is_spreadsheet_error)
}

fn is_spreadsheet_error(value: &str) -> bool {
    let name = value.strip_prefix('#').and_then(|rest| rest.strip_suffix(['!', '?']));
    value == "#N/A" || name.is_some_and(|name| name.len() > 2 && !name.contains(char::is_lowercase))
}

fn before_comment(line: &str) -> &str {
    let mut marks = line.match_indices(outside_quotes(|c| c == '#' || c == '/'));
    let comment = marks.find(|&(at, _)| {
        let after = line[at..].strip_prefix('#').or_else(|| line[at..].strip_prefix("//"));
        line[..at].ends_with(is_space) && after.is_some_and(|after| after.starts_with(is_space))
    });
    comment.map_or(line, |(at, _)| &line[..at])
}

/// A pattern that matches what `wanted` does, but not between double quotes.
fn outside_quotes(wanted: impl Fn(char) -> bool) -> impl FnMut(char) -> bool {
    let mut inside = false;
    move |c| {
        inside ^= c == '"';
        !inside && wanted(c)
    }
}

fn unquote(value: &str) -> &str {
    let pairs = [("\"", "\""), ("=\"", "\""), ("'", "'"), ("“", "”"), ("‘", "’")];
    let inner = |(open, close)| value.strip_prefix(open)?.strip_suffix(close);
    pairs.into_iter().find_map(inner).unwrap_or(value)
}
