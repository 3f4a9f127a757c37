//! Rows of symbols, as both map formats have them.

use statespace_text::{Error, Text};

use crate::cell::Cell;
use crate::terrain::Terrain;

/// A line's number and its text.
pub type Row<'a> = (usize, &'a str);

/// Whether a line holds nothing, or only the fence of a Markdown code block.
pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with("```")
}

pub fn length(row: &str) -> usize {
    row.chars().count()
}

/// The terrain of `rows`, which are all `width` long and within the limits on size.
/// `read` gives the cause if it refuses a symbol.
pub fn read_cells(
    text: &Text,
    rows: &[(usize, impl AsRef<str>)],
    width: usize,
    mut read: impl FnMut(Cell, char) -> Result<Terrain, String>,
) -> Result<Vec<Terrain>, Error> {
    let mut terrain = Vec::with_capacity(width * rows.len());
    for (y, (line, row)) in rows.iter().enumerate() {
        for (x, symbol) in row.as_ref().chars().enumerate() {
            let cell = Cell::new(x as u16, y as u16);
            let refuse = |cause| text.error(*line, format!("{symbol:?} at {cell} {cause}"));
            terrain.push(read(cell, symbol).map_err(refuse)?);
        }
    }
    Ok(terrain)
}
