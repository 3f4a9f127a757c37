//! Files of boards.

use std::borrow::Cow;
use std::collections::BTreeSet;

use statespace_text::{Error, Reader, Record, Text};

use crate::board::Board;
use crate::notation::words;

/// The boards of a file that has one a line.
///
/// A line is a board as [`Board::parse`] reads it, or a table row of which one column is. Boards
/// may be numbered, with or without gaps. Comments, titles and headers are skipped, each with a note.
///
/// ```
/// use space_tiles::BoardFile;
///
/// let text = "name,board\neasy,1 2 3 4 5 6 7 0 8\nhard,867/254/301\n".into();
/// let file = BoardFile::parse(&text, None)?;
/// assert_eq!(file.rows()[1].clone()?.tiles(), [8, 6, 7, 2, 5, 4, 3, 0, 1]);
/// assert_eq!(file.lines(), [2, 3]);
/// # Ok::<(), space_tiles::FileError>(())
/// ```
#[derive(Clone, Debug)]
pub struct BoardFile {
    rows: Vec<Result<Board, Error>>,
    lines: Vec<usize>,
    notes: Vec<String>,
}

impl BoardFile {
    /// Reads the file at `path`, as [`parse`](Self::parse) reads a text.
    pub fn open(path: impl AsRef<std::path::Path>, width: Option<usize>) -> Result<Self, Error> {
        Self::parse(&Reader::new().open(path)?, width)
    }

    /// Reads every line of `text`; `width` is as for [`Board::parse`].
    ///
    /// A bad line keeps its place as an error. The call fails only if no line holds a board.
    pub fn parse(text: &Text, width: Option<usize>) -> Result<Self, Error> {
        let table = text.table(is_heading);
        let records: Vec<_> = table.rows().iter().copied().filter(has_content).collect();
        let mut notes = table.notes().to_vec();
        let first = records.first().ok_or_else(|| text.error(None, "holds no board"))?;
        let read = |board: &dyn for<'a> Fn(&Record<'a>) -> Cow<'a, str>| -> Vec<_> {
            let parse = |row: &Record<'_>| {
                let text = board(row);
                Board::parse(&text, width).map_err(|why| row.error(text.trim(), why))
            };
            records.iter().map(parse).collect()
        };
        let good = |rows: &[Result<Board, Error>]| rows.iter().flatten().count();
        let mut rows = read(&|record| record.untrimmed().into());
        if good(&rows) * 2 <= rows.len() {
            let column = records.iter().find_map(board_column);
            let other =
                read(&|row| column.map_or(split_number(row).1.into(), |at| in_column(row, at)));
            if good(&other) > good(&rows) && (column.is_some() || are_numbered(&records)) {
                rows = other;
                notes.push(first.note(match column {
                    Some(column) => format!("read the boards from column {}", column + 1),
                    None => "read the first value of each line as the board's number".into(),
                }));
            }
        }
        match &rows[0] {
            Err(error) if good(&rows) == 0 => Err(error.clone()),
            _ => Ok(Self { rows, lines: records.iter().map(Record::line).collect(), notes }),
        }
    }

    /// The board of each line, or why it has none, in the file's order.
    pub fn rows(&self) -> &[Result<Board, Error>] {
        &self.rows
    }

    /// The line of each row, counted from 1.
    pub fn lines(&self) -> &[usize] {
        &self.lines
    }

    /// What was skipped, as sentences for the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl Board {
    /// Reads the one board of a file, and gives notes on what it skipped.
    ///
    /// The board is laid out in rows, or on one line as for [`parse`](Self::parse). A title and a
    /// line with its size, such as `3` or `3 4`, may come first, and `#` starts a comment.
    pub fn from_text(text: &Text, width: Option<usize>) -> Result<(Self, Vec<String>), Error> {
        // `x 7 8` above rows of three is a mistyped row.
        let width_below = text.records().last().map(|row| row.values().count());
        let table = text.table(|row| {
            let numbers = row.values().filter(|value| value.parse::<u8>().is_ok()).count();
            is_heading(row) && (numbers < 2 || Some(row.values().count()) != width_below)
        });
        let rows: Vec<_> = table.rows().iter().copied().filter(has_content).collect();
        let (first, rest) = rows.split_first().ok_or_else(|| text.error(None, "holds no board"))?;
        if let Some((row, value)) = rows.iter().find_map(|it| Some((it, it.spreadsheet_error()?))) {
            return Err(row.error(value, "is a spreadsheet's error, not a tile"));
        }
        let tiles =
            |row: &Record<'_>| row.untrimmed().split('#').next().unwrap_or_default().to_owned();
        let parse = |rows: &[Record<'_>]| {
            // Where lines end the rows, semicolons and bars separate tiles.
            let gaps = if rows.len() > 1 { &[';', '|'][..] } else { &[] };
            let lines: Vec<_> = rows.iter().map(|row| tiles(row).replace(gaps, ",")).collect();
            Self::parse(&lines.join("\n"), width).map_err(|cause| text.error(None, cause))
        };
        let (whole, mut notes) = (parse(&rows), table.notes().to_vec());
        let size = tiles(first).replace(['x', 'X', '×', ';'], " ");
        let size: Vec<usize> = words(&size).map(|side| side.parse().unwrap_or(0)).collect();
        // A size line repeats a tile or adds one too high, so no board has two readings.
        if whole.is_ok() || rest.is_empty() || size.len() > 2 || size.contains(&0) {
            return Ok((whole?, notes));
        }
        let board = parse(rest).map_err(|error| match size.len() == rest[0].values().count() {
            true => whole.unwrap_err(),
            false => error,
        })?;
        let (w, h) = board.size();
        if ![&[w][..], &[h], &[w, h], &[h, w], &[w * h], &[w * h - 1]].contains(&&size[..]) {
            return Err(first.error(first.text(), format!("is not the board's size, {w} by {h}")));
        }
        notes.push(first.note("read this line as the board's size"));
        Ok((board, notes))
    }
}

/// A line with a word and few numbers cannot be a mistyped board.
fn is_heading(record: &Record<'_>) -> bool {
    let count = |word: &str, kind: fn(char) -> bool| word.matches(kind).count();
    let is_word =
        |word: &str| 2 * count(word, char::is_alphabetic) >= count(word, char::is_numeric).max(1);
    let is_number = |word: &&str| word.chars().all(char::is_numeric);
    let words = || record.text().split([';', '|']).flat_map(words);
    words().any(is_word)
        && words().filter(is_number).count() < 3
        && !record.cells().iter().any(|cell| might_be_board(cell))
}

/// Not a bracket of a JSON array or a rule under a header.
fn has_content(record: &Record<'_>) -> bool {
    !record.text().chars().all(|c| "[]-=+|:, ".contains(c))
}

/// A board, or a list of numbers too long to be anything else.
fn might_be_board(text: &str) -> bool {
    use crate::Error::{CellCount, NotATile};
    match text.parse::<Board>() {
        Ok(_) => true,
        Err(NotATile { .. } | CellCount { .. }) => false,
        Err(_) => text.len() > "31/12/2000".len(),
    }
}

/// The one column that looks like a board.
fn board_column(record: &Record<'_>) -> Option<usize> {
    let cells = record.cells();
    let mut columns = (0..cells.len()).filter(|&at| might_be_board(&cells[at]));
    columns.next().filter(|_| cells.len() > 1 && columns.next().is_none())
}

/// The whole line if that cell is empty, so that the error has something to show.
fn in_column<'a>(record: &Record<'a>, column: usize) -> Cow<'a, str> {
    let cell = record.cells().into_iter().nth(column);
    cell.filter(|cell| !cell.is_empty()).unwrap_or(record.text().into())
}

/// Whether each line starts with a number of its own. A lone line that also ends with it may as
/// well be a board and its count of moves.
fn are_numbered(records: &[Record<'_>]) -> bool {
    let numbers: BTreeSet<_> = records.iter().filter_map(|row| split_number(row).0).collect();
    let repeats = |row: &Record<'_>| row.values().next() == row.values().last();
    numbers.len() == records.len() && (records.len() > 1 || !repeats(&records[0]))
}

fn split_number<'a>(row: &Record<'a>) -> (Option<u64>, &'a str) {
    let rest = row.text().trim_start_matches(|c: char| c.is_ascii_digit());
    let number = row.text()[..row.text().len() - rest.len()].parse().ok();
    (number, rest.strip_prefix(['.', ':', ')', ',', '\t']).unwrap_or(rest))
}
