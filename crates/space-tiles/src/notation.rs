//! The ways in which people write a board.

use std::str::FromStr;

use crate::board::{Board, MAX_CELLS};
use crate::error::Error;

/// Characters of a bad tile that an error keeps.
const SHOWN: usize = 30;

impl Board {
    /// Reads tiles in reading order, with `0` or `_` for the blank.
    ///
    /// On a board with neither, the blank is an empty cell, as in `4,,6`, or else the highest number.
    /// Spaces or commas separate the tiles; a board of up to ten cells needs neither. Slashes,
    /// brackets, semicolons, bars or line ends separate the rows. A board without rows is
    /// `width` wide, or else square. Errors name the tile and its place.
    ///
    /// ```
    /// use space_tiles::Board;
    ///
    /// let board = Board::parse("4 1 2 5 0 3", Some(3))?;
    /// for text in ["4,1,2/5,_,3", "[[4, 1, 2], [5, 0, 3]]", "412/503", "4 1 2\n5 0 3"] {
    ///     assert_eq!(Board::parse(text, None)?, board);
    /// }
    /// # Ok::<(), space_tiles::Error>(())
    /// ```
    pub fn parse(text: &str, width: Option<usize>) -> Result<Self, Error> {
        let cells = text.split(ends_row).flat_map(words).count();
        if cells > MAX_CELLS {
            return Err(Error::CellCount { cells });
        }
        Self::from_rows(&rows(text), width)
            .or_else(|error| Self::from_rows(&rows_with_empty_cells(text), width).or(Err(error)))
    }

    fn from_rows(rows: &[Vec<&str>], width: Option<usize>) -> Result<Self, Error> {
        let tiles = rows.iter().flatten().zip(1..).map(|(word, place)| tile(word, place));
        let mut tiles = tiles.collect::<Result<Vec<_>, _>>()?;
        let cells = tiles.len();
        if cells < 4 {
            return Err(Error::CellCount { cells });
        }
        if !tiles.contains(&0)
            && let Some(highest) = tiles.iter_mut().find(|tile| usize::from(**tile) == cells)
        {
            *highest = 0;
        }
        // One tile a row is a list with another separator.
        if rows.len() > 1 && rows.len() < cells {
            let width = width.unwrap_or(rows[0].len());
            return match rows.iter().position(|row| row.len() != width) {
                Some(at) => Err(Error::RaggedRow { row: at + 1, cells: rows[at].len(), width }),
                None => Self::new(width, &tiles),
            };
        }
        let square = Some(cells.isqrt()).filter(|side| side * side == cells);
        Self::new(width.or(square).ok_or(Error::UnknownWidth { cells })?, &tiles)
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text, None)
    }
}

fn ends_row(c: char) -> bool {
    "/;|[](){}\n\r".contains(c)
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || ",，\"'“”‘’\u{feff}\u{200b}".contains(c)
}

pub fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split(is_gap).filter(|word| !word.is_empty())
}

fn rows(text: &str) -> Vec<Vec<&str>> {
    let rows = text.split(ends_row).map(|row| words(row).collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| !row.is_empty()).collect();
    // Every board has a tile of one digit, so without one, padded or not, each word is a row.
    let all = rows.concat();
    let are_rows = all.iter().all(|word| word.len() > 1 && word.chars().all(is_short_tile))
        && all.iter().map(|word| word.len()).sum::<usize>() <= 10
        && (all.len() == 1 || all.iter().any(|word| !word.starts_with(['0', '_'])));
    if !are_rows {
        return rows;
    }
    all.iter().map(|row| row.split_inclusive(is_short_tile).collect()).collect()
}

/// The rows as a spreadsheet saves them, less any columns that are empty throughout.
fn rows_with_empty_cells(text: &str) -> Vec<Vec<&str>> {
    let rows = text.split(ends_row).filter(|row| words(row).next().is_some());
    let rows = rows.map(|row| row.split([',', '\t']).map(|cell| cell.trim_matches(is_gap)));
    let rows: Vec<Vec<_>> = rows.map(Iterator::collect).collect();
    let is_used = |&at: &usize| {
        rows.len() == 1 || rows.iter().any(|row| row.get(at).is_some_and(|cell| !cell.is_empty()))
    };
    rows.iter().map(|row| (0..row.len()).filter(is_used).map(|at| row[at]).collect()).collect()
}

fn is_short_tile(c: char) -> bool {
    c.is_ascii_digit() || c == '_'
}

fn tile(word: &str, place: usize) -> Result<u8, Error> {
    if word.bytes().all(|byte| byte == b'_') {
        return Ok(0);
    }
    // Programs write whole numbers as `7.0` or `7E+00`.
    let number = word.parse().ok().filter(|&number: &f64| f64::from(number as u8) == number);
    let refuse = || Error::NotATile { text: word.chars().take(SHOWN).collect(), place };
    number.map(|number| number as u8).ok_or_else(refuse)
}
