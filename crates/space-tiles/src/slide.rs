//! The name of a move.

use std::fmt;

use crate::position::SLOTS;

/// The way in which a tile slides. The blank goes the other way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    pub(crate) fn offset(self) -> (isize, isize) {
        match self {
            Self::Up => (0, -1),
            Self::Down => (0, 1),
            Self::Left => (-1, 0),
            Self::Right => (1, 0),
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        })
    }
}

/// One tile slides into the blank. It prints as `tile 5 up`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slide {
    pub(crate) tile: u8,
    pub(crate) from: u8,
    pub(crate) to: u8,
    /// The number of this slide for the tile 0.
    pub(crate) row: u16,
    pub(crate) direction: Direction,
}

impl Slide {
    pub(crate) const NUMBERS: usize = SLOTS * 4 * SLOTS;

    pub(crate) fn row(to: usize, direction: Direction) -> u16 {
        ((to * 4 + direction as usize) * SLOTS) as u16
    }

    /// Its place in a table of all slides.
    #[inline(always)]
    pub(crate) fn number(&self) -> usize {
        (usize::from(self.row) + usize::from(self.tile)) % Self::NUMBERS
    }

    /// The tile's number.
    #[inline]
    pub fn tile(&self) -> u8 {
        self.tile
    }

    /// The way it slides.
    #[inline]
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// The cell that it leaves, counted from 0 in reading order.
    #[inline]
    pub fn from(&self) -> usize {
        self.from.into()
    }

    /// The cell that it enters, where the blank was.
    #[inline]
    pub fn to(&self) -> usize {
        self.to.into()
    }
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tile {} {}", self.tile, self.direction)
    }
}
