//! Finds the words and the frequencies among the columns of a table.

use std::collections::BTreeSet;

use statespace_text::{Error, Text};

use super::{
    Format,
    numbers::{Notation, is_number},
    roles::{Column, likeliest_frequencies, likeliest_words, names_words},
    sink::{MAX_HEADINGS, SAMPLE},
    table::{MAX_COLUMNS, Separator},
};
use crate::letters::{self, is_word};

pub(super) struct Row {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// Where a table keeps what.
pub(super) struct Layout {
    pub(super) separator: Separator,
    /// The title and header rows.
    pub(super) headings: Vec<Row>,
    /// Which of them names the columns.
    pub(super) header: Option<usize>,
    pub(super) width: usize,
    pub(super) words: usize,
    pub(super) frequencies: Option<usize>,
    pub(super) notation: Notation,
}

impl Layout {
    /// The layout, if the file is a table and not just words with separators between them.
    pub(super) fn detect(text: &Text) -> Option<Self> {
        Separator::ALL.into_iter().find_map(|separator| Self::find(text, separator, false))
    }

    /// The layout of a file that is said to have this format.
    pub(super) fn insist(text: &Text, format: Format) -> Result<Self, Error> {
        let found = Self::detect(text).or_else(|| {
            let used = |separator: &Separator| match separator {
                Separator::Byte(byte) => text.as_str().as_bytes().contains(byte),
                Separator::Spaces => true,
            };
            Separator::ALL.into_iter().filter(used).find_map(|by| Self::find(text, by, true))
        });
        let line = text.records().next().map(|record| record.line());
        match found {
            Some(layout) if format == Format::Csv || layout.frequencies.is_some() => Ok(layout),
            Some(_) => Err(text.error(line, "expected a word and its count, but found no counts")),
            None => Err(text.error(line, format!("read as {format}, it has no column of words"))),
        }
    }

    fn find(text: &Text, separator: Separator, insist: bool) -> Option<Self> {
        let mut rows = sample(text, separator);
        let usual = usual_width(&rows).filter(|&width| insist || width > 1)?;
        let named = (0..rows.len().min(MAX_HEADINGS)).find(|&at| is_header(&rows[at..], usual));
        if named.is_none() && rows.len() == 1 && usual > 2 && !insist {
            return None;
        }
        let width = named.map_or(usual, |header| rows[header].cells.len());
        let body = &rows[named.map_or(usize::from(rows.len() > 1), |header| header + 1)..];
        let columns: Vec<_> = (0..width).map(|column| profile(body, column)).collect();

        let by_name = named.and_then(|at| rows[at].cells.iter().position(|cell| names_words(cell)));
        let words = by_name.or_else(|| likeliest_words(&columns))?;
        let numeric = columns.iter().position(|column| column.numbers);
        // `word` and its synonyms may turn up in any list, so a header alone proves little.
        let headed = named.is_some_and(|at| {
            let first_full = rows[..at].iter().all(|row| row.filled() < width);
            first_full && (words == 0 || width <= 3) && (body.is_empty() || !is_one_length(&rows))
        });
        let annotated = headed || columns.iter().any(|column| column.notes);
        if !insist && numeric.is_none() && (separator == Separator::Spaces || !annotated) {
            return None;
        }

        let headings = named.map_or_else(|| first_data(&rows, width, words, numeric), |at| at + 1);
        let header = headings.checked_sub(1).filter(|&at| rows[at].cells.len() == width);
        let names = header.map_or(&[][..], |at| &rows[at].cells);
        let frequencies = likeliest_frequencies(&columns, names, words);
        let counts = rows[headings..].iter().filter_map(|row| Some(row.cell(frequencies?)));
        let notation = Notation::of(counts);
        rows.truncate(headings);
        Some(Self { separator, headings: rows, header, width, words, frequencies, notation })
    }
}

/// Without a known name in the header, data starts where the numbers or the full rows do.
fn first_data(rows: &[Row], width: usize, words: usize, numeric: Option<usize>) -> usize {
    let is_data = |row: &Row| match numeric {
        Some(column) => {
            is_number(row.cell(column)) || (row.filled() == 1 && is_word(row.cell(words)))
        }
        None => row.cells.len() >= width && !row.cell(words).contains(' '),
    };
    rows.iter().take(MAX_HEADINGS + 1).position(is_data).unwrap_or(0)
}

fn profile(rows: &[Row], column: usize) -> Column {
    Column::of(rows.iter().map(|row| row.cell(column)))
}

fn sample(text: &Text, separator: Separator) -> Vec<Row> {
    let mut rows = Vec::new();
    // An error ends the sample early, and is reported if the file is read this way.
    let _ = separator.for_each_row(text, |line, cells| {
        let mut cells: Vec<String> = cells.iter().map(|&cell| cell.into()).collect();
        if separator == Separator::Spaces && is_spaced_count(&cells) {
            let count = cells.split_off(1).concat();
            cells.push(count);
        }
        rows.push(Row { line, cells });
        Ok(rows.len() < SAMPLE)
    });
    rows
}

/// Whether the row is like `the 1 234 567`.
pub(super) fn is_spaced_count(cells: &[impl AsRef<str>]) -> bool {
    let digits = |cell: &str| cell.bytes().all(|byte| byte.is_ascii_digit());
    let [_, first, rest @ ..] = cells else { return false };
    let mut groups = rest.iter().map(AsRef::as_ref);
    first.as_ref().len() <= 3 && digits(first.as_ref()) && groups.all(|g| g.len() == 3 && digits(g))
}

/// The number of cells that more than half of the rows have, not counting a title.
fn usual_width(rows: &[Row]) -> Option<usize> {
    let body = &rows[usize::from(rows.len() > 1)..];
    let mut widths: Vec<_> = body.iter().map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    let median = *widths.get(widths.len() / 2)?;
    let agreed = widths.iter().filter(|&&width| width == median).count() * 2 >= widths.len();
    let headed = rows.first().is_some_and(|row| row.cells.iter().any(|cell| names_words(cell)));
    ((agreed || headed) && median <= MAX_COLUMNS).then_some(median)
}

/// Whether the first row holds no data and names a column that has words below it. Those rows
/// may omit empty cells at their end.
fn is_header(rows: &[Row], width: usize) -> bool {
    let (cells, below) = (&rows[0].cells, &rows[1..]);
    let has_words = |column| column < width && !profile(below, column).numbers;
    (width..=width + 2).contains(&cells.len())
        && cells.iter().position(|cell| names_words(cell)).is_some_and(has_words)
        && !cells.iter().any(|cell| is_number(cell))
}

/// Ladder words tend to share a length; the cells of a table do not.
fn is_one_length(rows: &[Row]) -> bool {
    let cells = rows.iter().flat_map(|row| &row.cells).filter(|cell| !cell.is_empty());
    cells.map(|cell| letters::split(cell).count()).collect::<BTreeSet<_>>().len() == 1
}
