//! A text as rows of cells, with one separator throughout.

use crate::cells::{is_open, parser, split};
use crate::error::{Error, quoted};
use crate::record::{Record, SEPARATORS, clean, is_comment, trim};
use crate::text::Text;

/// The most title and header lines that a table may start with.
const MAX_HEADINGS: usize = 8;

/// The rows from which a table's separator is chosen.
const SAMPLE: usize = 100;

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

impl Text {
    /// The [records](Self::records) of a small file, with its title and header lines set apart.
    ///
    /// Up to eight leading records for which `is_heading` holds are headings, and each gets a
    /// note. It should hold only for what cannot be mistyped data, so that a typing error on the
    /// first line is reported like any other.
    pub fn table(&self, is_heading: impl FnMut(&Record<'_>) -> bool) -> Table<'_> {
        let mut records: Vec<_> =
            self.records().take(MAX_HEADINGS).take_while(is_heading).collect();
        // Below a header, a line that leaves a quote open starts a row of several lines.
        let is_cut = |row: &Record<'_>| {
            b",;".iter().any(|&by| split(&mut parser(by), row.raw).0.into_iter().any(is_open))
        };
        records.truncate((1..records.len()).find(|&at| is_cut(&records[at])).unwrap_or(usize::MAX));
        let (headings, mut notes) = (records.len(), self.notes.clone());
        notes.extend(records.iter().map(|heading| {
            heading.note(format!("skipped {} as a title or header", quoted(heading.text())))
        }));
        let body = self.records().skip(headings);
        match self.separator(records.last(), body.clone()) {
            Some(by) => records.extend(self.split_rows(body, by).map(|(row, _)| row)),
            None => records.extend(body),
        }
        let long = records.iter().find(|row| row.text.contains('\n'));
        notes.extend(long.map(|row| row.note("a quoted cell spans lines")));
        let mut comments = self.lines().filter(|(_, line)| is_comment(trim(line)));
        if let Some((line, first)) = comments.next() {
            let more = Some(comments.count()).filter(|&more| more > 0);
            let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
            notes.push(
                self.note(line, format!("skipped the comment {}{more}", quoted(trim(first)))),
            );
        }
        Table { records, headings, notes }
    }

    /// The line number and the trimmed, unquoted cells of each row that holds data.
    ///
    /// Cells are quoted as in CSV, and an unclosed quote is an error, unless `separator` is a tab
    /// or a space, which stands for any run of white space. A doubled quote stays doubled.
    pub fn rows(&self, separator: u8) -> impl Iterator<Item = Result<(usize, Vec<&str>), Error>> {
        let records = self.records_with(separator == b' ');
        self.split_rows(records, separator).map(move |(row, cells)| {
            if !b" \t".contains(&separator) && cells.last().is_some_and(|cell| is_open(cell)) {
                return Err(self.error(row.line(), "a quote is opened and never closed"));
            }
            Ok((row.line(), cells.into_iter().map(clean).collect()))
        })
    }

    /// Of the separators in the header or the first row, that which gives most rows one width.
    fn separator<'a>(
        &'a self,
        header: Option<&Record<'a>>,
        body: impl Iterator<Item = Record<'a>> + Clone,
    ) -> Option<u8> {
        let agreement = |separator| {
            let header =
                header.map_or(1, |header| split(&mut parser(separator), header.raw).0.len());
            let rows = self.split_rows(body.clone().take(SAMPLE), separator);
            let widths: Vec<_> = rows.map(|(_, cells)| cells.len()).collect();
            let rows_of =
                |width| widths.iter().chain([&header]).filter(|&own| own == width).count();
            let most = widths.iter().filter(|&&width| width > 1).map(rows_of).max()?;
            (header > 1 || widths[0] > 1).then_some((most, separator))
        };
        let best = SEPARATORS.into_iter().rev().filter_map(agreement).max_by_key(|&(most, _)| most);
        best.map(|(_, separator)| separator)
    }

    /// Each row, joined to the lines that its quoted cells run over, and its cells as written.
    fn split_rows<'a>(
        &'a self,
        records: impl Iterator<Item = Record<'a>>,
        separator: u8,
    ) -> impl Iterator<Item = (Record<'a>, Vec<&'a str>)> {
        let (mut parser, mut next_line) = (parser(separator), 0);
        records.filter_map(move |mut row| {
            if row.line() < next_line {
                return None;
            } else if separator == b' ' {
                return Some((row, row.text.split_whitespace().collect()));
            }
            row.separator = Some(separator);
            let (cells, _) = split(&mut parser, row.raw);
            if separator != b'\t' && cells.last().is_some_and(|cell| is_open(cell)) {
                let rest =
                    &self.as_str()[row.raw.as_ptr().addr() - self.as_str().as_ptr().addr()..];
                let (cells, length) = split(&mut parser, rest);
                if !cells.iter().any(|cell| is_open(cell)) {
                    (row.raw, row.text) = (&rest[..length], trim(&rest[..length]));
                    next_line = row.line() + row.raw.lines().count();
                    return Some((row, cells));
                }
            }
            Some((row, cells))
        })
    }
}
