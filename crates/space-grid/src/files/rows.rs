//! Rows of symbols, as every map in text has them.

use std::borrow::Cow;

use statespace_text::{Error, Text};

use super::symbol::Symbol;
use crate::cell::Cell;
use crate::terrain::Terrain;

/// A line's number and its text.
pub type Line<'a> = (usize, &'a str);

/// What may separate the cells of a list, in place of spaces. A comma beside one of the others is
/// a decimal mark.
pub const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// Ends an error about a list, which may be none.
pub const IF_DRAWN: &str = "; if each character is a cell, use the option `no_separators`";

/// The cells of a map, row by row, and the start and the target if it marks them.
pub struct Cells {
    pub width: usize,
    pub terrain: Vec<Terrain>,
    pub marks: [Option<Cell>; 2],
}

/// A row of a map.
pub struct Row<'a> {
    pub line: usize,
    pub text: Cow<'a, str>,
    /// Whether its cells are the [`fields`] of its text, and not the characters.
    pub is_list: bool,
}

impl<'a> Row<'a> {
    pub fn drawn((line, text): Line<'a>) -> Self {
        Self { line, text: text.into(), is_list: false }
    }

    pub fn listed((line, text): Line<'a>) -> Self {
        Self { line, text: text.into(), is_list: true }
    }

    pub fn width(&self) -> usize {
        if self.is_list { fields(&self.text).count() } else { length(&self.text) }
    }
}

/// Whether a line holds nothing, or only the fence of a Markdown code block.
pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with("```")
}

pub fn length(row: &str) -> usize {
    row.chars().count()
}

/// The parts of a list. Separators at its end are passed over.
pub fn fields(list: &str) -> impl Iterator<Item = &str> + Clone {
    let list = list.trim_end_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c)).trim();
    let separator = SEPARATORS.into_iter().find(|&separator| list.contains(separator));
    let parts = list.split(move |c: char| separator.map_or(c.is_whitespace(), |it| c == it));
    parts.map(str::trim).filter(move |part| separator.is_some() || !part.is_empty())
}

/// The terrain of `rows`, which are all `width` wide and within the limits on size.
/// `read` gives the cause if it refuses a symbol.
pub fn read_cells(
    text: &Text,
    rows: &[Row<'_>],
    width: usize,
    mut read: impl FnMut(Cell, Symbol) -> Result<Terrain, String>,
) -> Result<Vec<Terrain>, Error> {
    let mut terrain = Vec::with_capacity(width * rows.len());
    for (y, row) in rows.iter().enumerate() {
        let mut add = |(x, symbol): (usize, Symbol)| {
            let cell = Cell::new(x as u16, y as u16);
            let refuse = |cause| text.error(row.line, format!("{symbol} at {cell} {cause}"));
            read(cell, symbol).map(|read| terrain.push(read)).map_err(refuse)
        };
        if !row.is_list {
            row.text.chars().map(Symbol::Character).enumerate().try_for_each(add)?;
            continue;
        }
        for (x, field) in fields(&row.text).enumerate() {
            let refuse = || {
                let shown: String = field.chars().take(40).collect();
                text.error(
                    row.line,
                    format!("{shown:?} is not a cell: write a symbol or a whole number{IF_DRAWN}"),
                )
            };
            add((x, Symbol::parse(field).ok_or_else(refuse)?))?;
        }
    }
    Ok(terrain)
}
