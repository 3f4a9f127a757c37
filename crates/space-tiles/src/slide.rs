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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
// One word, so that it costs one addition to make and one store to keep. From the lowest digit:
// the tile, the direction, the cell entered and the cell left.
pub struct Slide(u32);

impl Slide {
    pub(crate) const NUMBERS: usize = SLOTS * 4 * SLOTS;

    /// The slide of the tile 0.
    pub(crate) fn between(from: usize, to: usize, direction: Direction) -> Self {
        Self((from * Self::NUMBERS + (to * 4 + direction as usize) * SLOTS) as u32)
    }

    /// This slide of the tile 0, by `tile` instead.
    #[inline(always)]
    pub(crate) fn by(self, tile: u8) -> Self {
        Self(self.0 + u32::from(tile))
    }

    /// Its place in a table of all slides.
    #[inline(always)]
    pub(crate) fn number(&self) -> usize {
        self.0 as usize % Self::NUMBERS
    }

    /// The tile's number.
    #[inline]
    pub fn tile(&self) -> u8 {
        (self.number() % SLOTS) as u8
    }

    /// The way it slides.
    #[inline]
    pub fn direction(&self) -> Direction {
        match self.number() / SLOTS % 4 {
            0 => Direction::Up,
            1 => Direction::Down,
            2 => Direction::Left,
            _ => Direction::Right,
        }
    }

    /// The cell that it leaves, counted from 0 in reading order.
    #[inline]
    pub fn from(&self) -> usize {
        self.0 as usize / Self::NUMBERS
    }

    /// The cell that it enters, where the blank was.
    #[inline]
    pub fn to(&self) -> usize {
        self.number() / (4 * SLOTS)
    }
}

impl fmt::Debug for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slide")
            .field("tile", &self.tile())
            .field("direction", &self.direction())
            .field("from", &self.from())
            .field("to", &self.to())
            .finish()
    }
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tile {} {}", self.tile(), self.direction())
    }
}
