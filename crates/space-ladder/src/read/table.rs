//! Splits a file into rows of cells, with one separator throughout.

use statespace_text::{Error, Text};

/// What stands between columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    /// With quoting as in CSV, so that a cell may hold separators and line ends.
    Byte(u8),
    Spaces,
}

impl Separator {
    /// In order of trust: a comma beside one of the others is a decimal or thousands mark.
    pub(super) const ALL: [Self; 5] =
        [Self::Byte(b'\t'), Self::Byte(b';'), Self::Byte(b'|'), Self::Byte(b','), Self::Spaces];

    /// Visits the line number and cells of each row that holds data, for as long as `visit`
    /// says to go on.
    pub(super) fn for_each_row(
        self,
        text: &Text,
        mut visit: impl FnMut(usize, &[&str]) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let Self::Byte(separator) = self else {
            let mut cells = Vec::new();
            for record in text.records() {
                cells.clear();
                cells.extend(record.text().split_whitespace().take(MAX_COLUMNS + 1).map(clean));
                if !visit(record.line(), &cells)? {
                    break;
                }
            }
            return Ok(());
        };

        let bytes = text.as_str().as_bytes();
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).comment(Some(b'#'));
        let mut reader = builder.from_reader(bytes);
        let mut row = csv::StringRecord::new();
        while reader.read_record(&mut row).map_err(|error| text.error(None, error))? {
            // A row's own position lies before any blank lines, so count back from its end.
            let end = reader.position();
            let finished = bytes[..end.byte() as usize].ends_with(b"\n");
            let breaks = row.as_slice().matches('\n').count();
            let unclosed = breaks > 0 && ends_inside_quotes(&row, &bytes[..end.byte() as usize]);
            let line = end.line() as usize - breaks - usize::from(finished && !unclosed);
            if unclosed {
                return Err(text.error(line, "a quote is opened and never closed"));
            }
            let cells: smallvec::SmallVec<[&str; 8]> =
                row.iter().take(MAX_COLUMNS + 1).map(clean).collect();
            let blank = cells.iter().all(|cell| cell.is_empty());
            let remark = ["#", "//", "```", "sep="].iter().any(|mark| cells[0].starts_with(mark));
            if !blank && !remark && !visit(line, &cells)? {
                break;
            }
        }
        Ok(())
    }
}

/// Rows are cut off after one more cell than this.
pub(super) const MAX_COLUMNS: usize = 512;

/// A closed cell ends in a quote; one that ran to the end of the file ends in its own last line.
fn ends_inside_quotes(row: &csv::StringRecord, read: &[u8]) -> bool {
    let last = row.iter().next_back().unwrap_or_default();
    last.rfind('\n').is_some_and(|at| read.ends_with(&last.as_bytes()[at..]))
        && !read.trim_ascii_end().ends_with(b"\"")
}

fn clean(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let unquoted = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    unquoted('"').or_else(|| unquoted('\'')).unwrap_or(cell).trim()
}
