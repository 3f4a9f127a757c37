//! The steps that can be taken on a grid.

use std::fmt;

/// √2 to the nearest 2⁻³². Sums of it are exact up to 2²¹, so paths of equal length tie exactly,
/// and A* does not reopen a cell over a rounding error.
pub const DIAGONAL: f64 = 6_074_001_000.0 / 4_294_967_296.0;

/// Which neighbours a move can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Movement {
    /// Those that share a side.
    FourWay,
    /// The diagonal ones too, at √2 times the cost, if both cells beside the move could be entered.
    EightWay,
}

impl Movement {
    /// The length of the shortest way to a diagonal neighbour.
    #[inline]
    pub(crate) fn across_corner(self) -> f64 {
        match self {
            Self::FourWay => 2.0,
            Self::EightWay => DIAGONAL,
        }
    }
}

/// The action of a move. North is up, toward row 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Direction {
    North,
    East,
    South,
    West,
    NorthEast,
    SouthEast,
    SouthWest,
    NorthWest,
}

impl Direction {
    pub(crate) const ALL: [Self; 8] = {
        use Direction::*;
        [North, East, South, West, NorthEast, SouthEast, SouthWest, NorthWest]
    };

    /// The change in `x` and in `y`.
    #[inline]
    pub fn offset(self) -> (i16, i16) {
        const OFFSETS: [(i16, i16); 8] =
            [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)];
        OFFSETS[self as usize]
    }

    #[inline]
    pub(crate) fn length(self) -> f64 {
        const LENGTHS: [f64; 8] = [1.0, 1.0, 1.0, 1.0, DIAGONAL, DIAGONAL, DIAGONAL, DIAGONAL];
        LENGTHS[self as usize]
    }

    #[inline]
    pub(crate) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::North => "north",
            Self::East => "east",
            Self::South => "south",
            Self::West => "west",
            Self::NorthEast => "north-east",
            Self::SouthEast => "south-east",
            Self::SouthWest => "south-west",
            Self::NorthWest => "north-west",
        })
    }
}

/// A set of directions, one bit each.
#[derive(Clone, Copy, Default)]
pub struct Directions(u8);

impl Directions {
    #[inline(always)]
    pub fn matching(movement: Movement, is_in: impl Fn(Direction) -> bool) -> Self {
        let mut bits = 0;
        for way in Direction::ALL {
            bits |= u8::from(is_in(way)) << way as u8;
        }
        Self(if movement == Movement::FourWay { bits & 0xf } else { bits })
    }

    /// Less the diagonals that lack one of the straight directions beside them.
    #[inline]
    pub fn without_cut_corners(self) -> Self {
        let straight = self.0 & 0xf;
        let next_clockwise = straight >> 1 | straight << 3;
        Self(self.0 & ((straight & next_clockwise) << 4 | 0xf))
    }

    /// As `for_each`. For the full set, which is the usual one, `visit` is compiled once for each
    /// direction, so that offsets and lengths are constants.
    #[inline(always)]
    pub fn for_each_unrolled(self, mut visit: impl FnMut(Direction)) {
        macro_rules! visit {
            ($($way:ident)*) => {
                if self.0 == u8::MAX {
                    $(visit(Direction::$way);)*
                } else {
                    self.for_each(visit);
                }
            };
        }
        visit!(North East South West NorthEast SouthEast SouthWest NorthWest);
    }

    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }
}

impl Iterator for Directions {
    type Item = Direction;

    #[inline(always)]
    fn next(&mut self) -> Option<Direction> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(Direction::ALL[lowest as usize])
    }
}
