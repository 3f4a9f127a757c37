//! A place on a grid.

use std::fmt;
use std::hash::{Hash, Hasher};

/// A place on a grid. It is written and read as `x,y`.
///
/// ```
/// use space_grid::Cell;
///
/// assert_eq!("3,4".parse::<Cell>()?, Cell::new(3, 4));
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, align(4))]
pub struct Cell {
    /// The column, from 0 at the left.
    pub x: u16,
    /// The row, from 0 at the top.
    pub y: u16,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    #[inline]
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }

    /// A step off the top or the left wraps to 65,535, which is outside every grid.
    #[inline]
    pub(crate) fn offset(self, (dx, dy): (i16, i16)) -> Self {
        Self::new(self.x.wrapping_add_signed(dx), self.y.wrapping_add_signed(dy))
    }

    /// The cell that `steps` moves by `offset` lead to.
    #[inline]
    pub(crate) fn offset_times(self, (dx, dy): (i16, i16), steps: i16) -> Self {
        self.offset((dx * steps, dy * steps))
    }

    /// The change in `x` and in `y` from this cell to `other`.
    #[inline]
    pub(crate) fn offset_to(self, other: Self) -> (i32, i32) {
        (i32::from(other.x) - i32::from(self.x), i32::from(other.y) - i32::from(self.y))
    }
}

impl Hash for Cell {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(u32::from(self.y) << 16 | u32::from(self.x));
    }
}

impl From<(u16, u16)> for Cell {
    #[inline]
    fn from((x, y): (u16, u16)) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({self})")
    }
}
