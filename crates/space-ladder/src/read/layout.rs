//! Finds the words and the frequencies among the columns of a table.

use std::borrow::Cow;

use statespace_text::Text;

use super::numbers::{Notation, is_number, is_spaced_count};
use super::roles::{Column, likeliest_frequencies, names_words, word_columns};
use super::sink::{MAX_HEADINGS, SAMPLE};
use crate::letters::{have_one_length, is_word};

/// In order of trust: a comma beside one of the others is a decimal or thousands mark.
const SEPARATORS: [u8; 5] = *b"\t;|, ";

/// A wider file is a list of words.
const MAX_COLUMNS: usize = 512;

pub(super) type Row<'a> = Vec<Cow<'a, str>>;

/// Where a table keeps what.
pub(super) struct Layout {
    pub(super) separator: u8,
    /// The number of title and header rows.
    pub(super) headings: usize,
    pub(super) width: usize,
    pub(super) words: usize,
    /// Every column that may hold the words, if no name settles it.
    pub(super) candidates: Vec<usize>,
    pub(super) frequencies: Option<usize>,
    pub(super) notation: Notation,
}

impl Layout {
    /// The layout, if the file is a table and not just words with separators between them.
    pub(super) fn detect(text: &Text) -> Option<Self> {
        separators(text).find_map(|separator| Self::find(text, separator, None, false))
    }

    /// The layout of a file that is said to be a table, perhaps with its words in `column`.
    pub(super) fn insist(text: &Text, column: Option<&str>) -> Option<Self> {
        let used =
            separators(text).filter(|&by| by == b' ' || text.as_str().contains(char::from(by)));
        let find = |insist| used.clone().find_map(|by| Self::find(text, by, column, insist));
        find(false).or_else(|| find(true))
    }

    fn find(text: &Text, separator: u8, column: Option<&str>, insist: bool) -> Option<Self> {
        // An error ends the sample early, and is reported if the file is read this way.
        let mut rows: Vec<_> =
            text.rows(separator).map_while(|row| Some(row.ok()?.1)).take(SAMPLE).collect();
        for row in rows.iter_mut().filter(|row| separator == b' ' && is_spaced_count(row)) {
            row.truncate(2);
        }
        let number = column.and_then(|column| column.parse::<usize>().ok()?.checked_sub(1));
        let name = column.filter(|_| number.is_none());
        let is_name = |cell: &Cow<'_, str>| {
            name.map_or(names_words(cell), |name| cell.eq_ignore_ascii_case(name))
        };
        let profile = |rows: &[Row<'_>], at| Column::of(rows.iter().map(|row| cell(row, at)));

        let usual = usual_width(&rows, rows.first()?.iter().any(is_name))
            .filter(|&width| insist || width > 1)?;
        // A header holds no data and names a column with words below it. Rows may omit empty cells.
        let named = (0..rows.len().min(MAX_HEADINGS)).find_map(|at| {
            let words = rows[at].iter().position(is_name).filter(|&words| words < usual)?;
            let fits = (usual..=usual + 2).contains(&rows[at].len())
                && !rows[at].iter().any(|it| is_number(it));
            (fits && !profile(&rows[at + 1..], words).numbers).then_some((at, words))
        });
        if named.is_none() && (name.is_some() || (rows.len() == 1 && usual > 2 && !insist)) {
            return None;
        }
        let width = named.map_or(usual, |(at, _)| rows[at].len());
        let body = &rows[named.map_or(usize::from(rows.len() > 1), |(at, _)| at + 1)..];
        let columns: Vec<_> = (0..width).map(|at| profile(body, at)).collect();
        let chosen = number.or(named.map(|(_, words)| words));
        let candidates = chosen.map_or_else(|| word_columns(&columns), |words| vec![words]);
        let words = *candidates.first()?;
        let numeric = columns.iter().position(|column| column.numbers);

        // `word` and its synonyms may turn up in any list, so a header alone proves little. Ladder
        // words tend to share a length; the cells of a table do not.
        let is_headed = named.is_some_and(|(at, _)| {
            rows[..at].iter().all(|row| filled(row).count() < width)
                && (words == 0 || width <= 3)
                && (body.is_empty() || !have_one_length(rows.iter().flat_map(|row| filled(row))))
        });
        let is_annotated = separator != b' ' && (is_headed || columns.iter().any(|it| it.notes));
        if words >= width || !(insist || numeric.is_some() || is_annotated) {
            return None;
        }

        // Without a known name in the header, data starts where the numbers or the full rows do.
        let is_data = |row: &Row<'_>| match numeric {
            Some(at) => {
                is_number(cell(row, at)) || (filled(row).count() == 1 && is_word(cell(row, words)))
            }
            None => row.len() >= width && !cell(row, words).contains(' '),
        };
        let first_data = rows.iter().take(MAX_HEADINGS + 1).position(is_data).unwrap_or(0);
        let headings = named.map_or(first_data, |(at, _)| at + 1);
        let header = rows[..headings].last().filter(|header| header.len() == width);
        let frequencies = likeliest_frequencies(&columns, header.map_or(&[], |it| it), words);
        let notation =
            Notation::of(rows[headings..].iter().filter_map(|row| Some(cell(row, frequencies?))));
        Some(Self { separator, headings, width, words, candidates, frequencies, notation })
    }
}

/// The separators to try. That of a header goes first, as quoted cells may be full of another.
fn separators(text: &Text) -> impl Iterator<Item = u8> + Clone {
    let has_header = |&by: &u8| {
        let mut rows = text.rows(by).map_while(|row| Some(row.ok()?.1));
        let Some((header, row)) = rows.next().zip(rows.next()) else { return false };
        let words = header.iter().position(|cell| names_words(cell));
        by != b' ' && header.len() > 1 && words.is_some_and(|at| is_word(cell(&row, at)))
    };
    SEPARATORS.into_iter().find(has_header).into_iter().chain(SEPARATORS)
}

pub(super) fn cell<'a>(row: &'a [Cow<'_, str>], column: usize) -> &'a str {
    row.get(column).map_or("", |cell| cell)
}

fn filled<'a>(row: &'a [Cow<'_, str>]) -> impl Iterator<Item = &'a str> {
    row.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
}

/// The median number of cells below the first row, if most rows have it or there is a header.
fn usual_width(rows: &[Row<'_>], has_header: bool) -> Option<usize> {
    let mut widths: Vec<_> = rows[usize::from(rows.len() > 1)..].iter().map(Vec::len).collect();
    widths.sort_unstable();
    let median = widths[widths.len() / 2];
    let agreed = widths.iter().filter(|&&width| width == median).count() * 2 >= widths.len();
    ((agreed || has_header) && median <= MAX_COLUMNS).then_some(median)
}
