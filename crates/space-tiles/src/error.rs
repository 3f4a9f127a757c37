//! Why a board was refused, or a search failed.

/// Why a board was refused, or a search failed. Places and rows count from 1, in reading order.
/// The wording of the messages may change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Error {
    /// The `text` at `place` is neither a number nor a blank.
    #[error("{text:?} at place {place} is not a tile; write numbers, and 0 or _ for the blank")]
    #[non_exhaustive]
    NotATile { text: String, place: usize },
    /// The `tile` at `place` is too high for a board of `cells` cells.
    #[error("tile {tile} at place {place} is not on a board of {cells} cells, whose tiles are 1 to {} and 0 or _ for the blank", cells - 1)]
    #[non_exhaustive]
    TileOutOfRange { tile: u8, place: usize, cells: usize },
    /// The `tile` is at two places, `first` and `second`, and the tile `missing` at none.
    #[error("{} is repeated, at places {first} and {second}, and {} is missing", named(*tile), named(*missing))]
    #[non_exhaustive]
    RepeatedTile { tile: u8, first: usize, second: usize, missing: u8 },
    /// A `row` has `cells` cells on a board that is `width` wide.
    #[error("row {row} has a width of {cells}, but the board's is {width}")]
    #[non_exhaustive]
    RaggedRow { row: usize, cells: usize, width: usize },
    /// No board has this many `cells`.
    #[error("a board has 4 to 25 cells, the blank included, and this has {cells}")]
    #[non_exhaustive]
    CellCount { cells: usize },
    /// The number of `cells` is not a square, and nothing gives the width.
    #[error(
        "{cells} cells make no square; check for a missing tile, give the width, or put / between the rows"
    )]
    #[non_exhaustive]
    UnknownWidth { cells: usize },
    /// A board of this `width` and `height` has a side below 2 or more than 25 cells.
    #[error(
        "no board is {width} wide and {height} high; each side is at least 2, with at most 25 cells in all"
    )]
    #[non_exhaustive]
    BadSize { width: usize, height: usize },
    /// The `board` and the `goal` differ in width or height, given in that order.
    #[error("the board is {} wide and {} high, but the goal is {} wide and {} high", board.0, board.1, goal.0, goal.1)]
    #[non_exhaustive]
    SizesDiffer { board: (usize, usize), goal: (usize, usize) },
    /// A board of this many `cells` does not fit a `u64`.
    #[error("a board of {cells} cells does not fit a u64; use `Tiles::<u128>::packed`")]
    #[non_exhaustive]
    NarrowPacking { cells: usize },
    /// An engine's error.
    #[error(transparent)]
    Search(#[from] search_core::Error),
}

fn named(tile: u8) -> String {
    if tile == 0 { "the blank".to_owned() } else { format!("tile {tile}") }
}
