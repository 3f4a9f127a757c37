//! Grids and queries that cannot be used as given.

use crate::cell::Cell;

/// The limits on size, which messages state. `Grid` makes them public.
pub const MAX_SIDE: usize = u16::MAX as usize;
pub const MAX_CELLS: usize = 1 << 26;
pub const MAX_UNIT_SIZE: usize = 32;

/// Bad input. That no path exists is an answer, not an error. The wording of the messages may change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Error {
    /// A file could not be read, or has a line that cannot be understood.
    #[error(transparent)]
    File(#[from] statespace_text::Error),
    /// A grid of this `width` and `height` is empty or past the limits.
    #[error(
        "a grid cannot be {width} wide and {height} high: a side has 1 to {MAX_SIDE} cells, and the whole at most {MAX_CELLS}"
    )]
    #[non_exhaustive]
    BadSize { width: usize, height: usize },
    /// `text` does not name a cell.
    #[error("{text:?} is not a cell: write X,Y, two whole numbers from 0 to {}", MAX_SIDE - 1)]
    #[non_exhaustive]
    BadCell { text: String },
    /// `cell`, in the `role` of start, target or cell to change, is not on a grid of this `width`
    /// and `height`.
    #[error(
        "the {role} {cell} is outside the map, where x runs from 0 to {} and y from 0 to {}",
        width - 1,
        height - 1
    )]
    #[non_exhaustive]
    Outside { role: &'static str, cell: Cell, width: usize, height: usize },
    /// `cell`, in the `role` of start or target, is a wall.
    #[error(
        "the {role} {cell} is on a wall (x is the column and y the row, from 0 at the top left)"
    )]
    #[non_exhaustive]
    OnWall { role: &'static str, cell: Cell },
    /// No cell was given for the `role` of start or target, and the map marks none.
    #[error("no {role} was given, and the map marks none")]
    #[non_exhaustive]
    Unmarked { role: &'static str },
    /// A unit of `size` cells a side is empty or past the limit.
    #[error("a unit cannot have {size} cells a side: it has 1 to {MAX_UNIT_SIZE}")]
    #[non_exhaustive]
    BadUnitSize { size: usize },
    /// A unit of `size` cells a side has no room with its top left on `cell`, which is in the
    /// `role` of start or target.
    #[error(
        "a unit of {size}×{size} cells does not fit at the {role} {cell}, its top left cell: it would cover a wall, a shore or the map's edge"
    )]
    #[non_exhaustive]
    NoRoom { role: &'static str, cell: Cell, size: usize },
    /// A field's `range` is negative or NaN.
    #[error("a field cannot have the range {range}: it must be a cost of 0 or more")]
    #[non_exhaustive]
    BadRange { range: f64 },
    /// An engine failed.
    #[error(transparent)]
    Search(#[from] search_core::Error),
}

pub fn check_size(width: usize, height: usize) -> Result<(), Error> {
    let fits = |side| (1..=MAX_SIDE).contains(&side);
    if fits(width) && fits(height) && width * height <= MAX_CELLS {
        Ok(())
    } else {
        Err(Error::BadSize { width, height })
    }
}
