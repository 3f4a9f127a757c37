//! An arrangement of tiles, as people see it.

use std::fmt;

use crate::error::Error;

pub const MAX_CELLS: usize = 25;

/// An arrangement of tiles. Both sides are at least 2, and there are at most 25 cells.
///
/// It prints as [`parse`](Self::parse) reads it, and with `{:#}` as a grid.
///
/// ```
/// let board: space_tiles::Board = "[[4,1,2],[5,_,3]]".parse()?;
/// assert_eq!((board.width(), board.height()), (3, 2));
/// assert_eq!(board.to_string(), "4 1 2 / 5 0 3");
/// assert_eq!(format!("{board:#}"), "4 1 2\n5 _ 3");
/// # Ok::<(), space_tiles::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    width: u8,
    height: u8,
    tiles: [u8; MAX_CELLS],
}

impl Board {
    /// A board from its `tiles` in reading order, with 0 for the blank.
    ///
    /// It fails unless they fill whole rows and each number below their count is there once.
    pub fn new(width: usize, tiles: &[u8]) -> Result<Self, Error> {
        let cells = tiles.len();
        if width >= 2 && !cells.is_multiple_of(width) {
            return Err(Error::RaggedRow { row: cells / width + 1, cells: cells % width, width });
        }
        let ordered = Self::ordered(width, cells.checked_div(width).unwrap_or(0))?;
        for (at, &tile) in tiles.iter().enumerate() {
            if usize::from(tile) >= cells {
                return Err(Error::TileOutOfRange { tile, place: at + 1, cells });
            }
            if let Some(first) = tiles[..at].iter().position(|&earlier| earlier == tile) {
                let missing = (0..).find(|tile| !tiles.contains(tile)).unwrap_or(0);
                return Err(Error::RepeatedTile {
                    tile,
                    first: first + 1,
                    second: at + 1,
                    missing,
                });
            }
        }
        Ok(ordered.with_tiles(|cell| tiles[cell]))
    }

    /// The usual goal: the tiles in order, with the blank last.
    pub fn ordered(width: usize, height: usize) -> Result<Self, Error> {
        if width < 2 || height < 2 || width.saturating_mul(height) > MAX_CELLS {
            return Err(Error::BadSize { width, height });
        }
        Ok(Self { width: width as u8, height: height as u8, tiles: [0; MAX_CELLS] }.sorted())
    }

    /// The usual goal for a board of this size.
    #[must_use]
    pub fn sorted(&self) -> Self {
        self.with_tiles(|cell| ((cell + 1) % self.cells()) as u8)
    }

    /// The cells in a row.
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// The rows.
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// The tiles in reading order, with 0 for the blank.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles[..self.cells()]
    }

    /// Whether any moves lead to `goal`, which parity tells at once. Half of all boards of a size
    /// reach one another, and so do the other half.
    pub fn can_reach(&self, goal: &Self) -> bool {
        self.size() == goal.size() && self.parity() == goal.parity()
    }

    pub(crate) fn cells(&self) -> usize {
        self.width() * self.height()
    }

    pub(crate) fn size(&self) -> (usize, usize) {
        (self.width(), self.height())
    }

    pub(crate) fn blank(&self) -> usize {
        self.tiles.iter().position(|&tile| tile == 0).unwrap_or(0)
    }

    /// No move changes this: one along a row keeps the order of the tiles, and one between rows
    /// passes `width - 1` of them.
    pub(crate) fn parity(&self) -> bool {
        let tiles = self.tiles().iter().copied().filter(|&tile| tile != 0);
        is_odd(tiles) ^ self.row_parity(self.blank())
    }

    /// What a blank in `cell` adds to the parity.
    pub(crate) fn row_parity(&self, cell: usize) -> bool {
        cell / self.width() * (self.width() - 1) % 2 == 1
    }

    /// The cell next to `cell` in the direction `(dx, dy)`, if the board has one.
    pub(crate) fn beside(&self, cell: usize, (dx, dy): (isize, isize)) -> Option<usize> {
        let x = (cell % self.width()).checked_add_signed(dx).filter(|&x| x < self.width())?;
        let y = (cell / self.width()).checked_add_signed(dy).filter(|&y| y < self.height())?;
        Some(y * self.width() + x)
    }

    pub(crate) fn with_tiles(&self, tile_in: impl Fn(usize) -> u8) -> Self {
        let mut tiles = [0; MAX_CELLS];
        (0..self.cells()).for_each(|cell| tiles[cell] = tile_in(cell));
        Self { tiles, ..*self }
    }
}

/// Whether an odd number of pairs of `tiles` are out of order.
#[inline(always)]
pub fn is_odd(tiles: impl IntoIterator<Item = u8>) -> bool {
    const BELOW: [u32; 32] = {
        let (mut below, mut tile) = ([0; 32], 0);
        while tile < 32 {
            below[tile] = (1 << tile) - 1;
            tile += 1;
        }
        below
    };
    // Bit t of `passed` says whether an odd number of the tiles so far are above t.
    let (mut passed, mut odd) = (0, 0);
    for tile in tiles {
        odd ^= passed >> (tile % 32);
        passed ^= BELOW[usize::from(tile % 32)];
    }
    odd % 2 == 1
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = if f.alternate() && self.cells() > 10 { 2 } else { 1 };
        for (cell, tile) in self.tiles().iter().enumerate() {
            f.write_str(match (cell, cell % self.width()) {
                (0, _) => "",
                (_, 0) if f.alternate() => "\n",
                (_, 0) => " / ",
                _ => " ",
            })?;
            match tile {
                0 if f.alternate() => write!(f, "{:>digits$}", '_')?,
                _ => write!(f, "{tile:digits$}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}
