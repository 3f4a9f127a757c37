//! A text as rows of cells, with one separator throughout.

use std::borrow::Cow;

use crate::cells::{Cells, Splitter};
use crate::error::{Error, quoted};
use crate::record::{Record, SEPARATORS, is_comment, trim};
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

    /// The headings and comments that were skipped, as sentences for the user.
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
        self.table_with(|_| false, is_heading)
    }

    /// As [`table`](Self::table), for values that may look like a comment, as `#000` does. A line
    /// holds data if `is_value` accepts its text up to the first space.
    pub fn table_with(
        &self,
        is_value: impl Fn(&str) -> bool + Copy,
        mut is_heading: impl FnMut(&Record<'_>) -> bool,
    ) -> Table<'_> {
        let all = self.records_with(true, is_value);
        let is_heading = |row: &Record<'_>| row.spreadsheet_error().is_none() && is_heading(row);
        let mut records: Vec<_> = all.clone().take(MAX_HEADINGS).take_while(is_heading).collect();
        // Below a header, a line that leaves a quote open starts a row of several lines.
        let is_cut =
            |row: &Record<'_>| b",;".iter().any(|&by| Splitter::new(by).split(row.raw).is_open);
        records.truncate((1..records.len()).find(|&at| is_cut(&records[at])).unwrap_or(usize::MAX));
        let (headings, mut notes) = (records.len(), Vec::new());
        notes.extend(records.iter().map(|heading| {
            heading.note(format!("skipped {} as a title or header", quoted(heading.text())))
        }));
        let body = all.skip(headings);
        match self.separator(records.last(), body.clone()) {
            Some(by) => records.extend(self.split_rows(body, by).map(|(row, _)| row)),
            None => records.extend(body),
        }
        let long = records.iter().find(|row| row.text.contains('\n'));
        notes.extend(long.map(|row| row.note("a quoted cell spans lines")));
        let is_kept = |line| records.binary_search_by_key(&line, Record::line).is_ok();
        let mut comments =
            self.lines().filter(|&(line, text)| is_comment(trim(text)) && !is_kept(line));
        if let Some((line, first)) = comments.next() {
            let more = match comments.count() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            notes.push(
                self.note(line, format!("skipped the comment {}{more}", quoted(trim(first)))),
            );
        }
        Table { records, headings, notes }
    }

    /// The line number and the trimmed, unquoted cells of each row that holds data.
    ///
    /// Cells are quoted as in CSV, and an unclosed quote is an error, unless `separator` is a tab
    /// or a space, which stands for any run of white space.
    pub fn rows(
        &self,
        separator: u8,
    ) -> impl Iterator<Item = Result<(usize, Vec<Cow<'_, str>>), Error>> {
        let records = self.records_with(separator == b' ', |_| false);
        self.split_rows(records, separator).map(|(row, Cells { cells, is_open })| match is_open {
            true => Err(self.error(row.line(), "a quote is opened and never closed")),
            false => Ok((row.line(), cells)),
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
                header.map_or(1, |header| Splitter::new(separator).split(header.raw).cells.len());
            let rows = self.split_rows(body.clone().take(SAMPLE), separator);
            let widths: Vec<_> = rows.map(|(_, split)| split.cells.len()).collect();
            let rows_of =
                |width| widths.iter().chain([&header]).filter(|&own| own == width).count();
            let most = widths.iter().filter(|&&width| width > 1).map(rows_of).max()?;
            (header > 1 || widths[0] > 1).then_some((most, separator))
        };
        let best = SEPARATORS.into_iter().rev().filter_map(agreement).max_by_key(|&(most, _)| most);
        best.map(|(_, separator)| separator)
    }

    /// Each row, joined to the lines that its quoted cells run over, and its cells.
    fn split_rows<'a>(
        &'a self,
        records: impl Iterator<Item = Record<'a>>,
        separator: u8,
    ) -> impl Iterator<Item = (Record<'a>, Cells<'a>)> {
        let (mut splitter, mut next_line) = (Splitter::new(separator), 0);
        records.filter_map(move |mut row| {
            if row.line() < next_line {
                return None;
            }
            row.separator = Some(separator);
            let split = splitter.split(row.raw);
            let start = row.raw.as_ptr().addr() - self.as_str().as_ptr().addr();
            if split.is_open
                && let Some(long) = splitter.long_row(&self.as_str()[start..])
            {
                (row.raw, row.text) = (long, trim(long));
                next_line = row.line() + long.lines().count();
                return Some((row, Cells { is_open: false, ..splitter.split(long) }));
            }
            Some((row, split))
        })
    }
}
