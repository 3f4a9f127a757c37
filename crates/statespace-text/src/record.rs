use std::fmt;

use crate::cells;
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
    pub(crate) fn new(name: &'a str, line: usize, raw: &'a str, commented: bool) -> Option<Self> {
        let raw = if commented { before_comment(raw) } else { raw };
        let text = trim(raw);
        let skipped = match text.as_bytes() {
            [b's', b'e', b'p', b'=', ..] => text.len() <= "sep=;".len(),
            [first, ..] if first.is_ascii_alphanumeric() => false,
            _ => is_comment(text) || text.chars().all(|c| is_gap(c) || c == '"'),
        };
        (!skipped).then_some(Self { name, line, raw, text, separator: None })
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
    pub fn cells(&self) -> Vec<&'a str> {
        let is_used = |&by: &u8| self.text.contains(outside_quotes(|c| c == char::from(by)));
        let cells = match self.separator.or_else(|| SEPARATORS.into_iter().find(is_used)) {
            Some(separator) => cells::split(&mut cells::parser(separator), self.raw).0,
            None => self.text.split(outside_quotes(is_space)).filter(|it| !it.is_empty()).collect(),
        };
        cells.into_iter().map(clean).collect()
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
    ["#", "//", "```"].iter().any(|mark| trimmed.starts_with(mark))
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
