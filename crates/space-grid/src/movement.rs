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
    /// As `EightWay`, but a diagonal may cut the corner of one wall.
    CutCorners,
    /// As `EightWay`, but a diagonal may cut a corner, and pass between two walls that meet at one.
    PassBetweenCorners,
}

impl Movement {
    /// The length of the shortest way to a diagonal neighbour.
    #[inline]
    pub(crate) fn across_corner(self) -> f64 {
        match self {
            Self::FourWay => 2.0,
            Self::EightWay | Self::CutCorners | Self::PassBetweenCorners => DIAGONAL,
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

    #[inline]
    pub(crate) fn is_diagonal(self) -> bool {
        self as u8 >= 4
    }

    /// The two straight directions that add up to this diagonal.
    #[inline]
    pub(crate) fn sides(self) -> [Self; 2] {
        [Self::ALL[self as usize % 4], Self::ALL[(self as usize + 1) % 4]]
    }

    /// This direction, turned clockwise by so many eighths of a circle.
    pub(crate) fn turned(self, eighths: isize) -> Self {
        let place = 2 * (self as usize % 4) + usize::from(self.is_diagonal());
        let place = place.wrapping_add_signed(eighths) % 8;
        Self::ALL[place / 2 + 4 * (place % 2)]
    }

    /// The direction whose offset has the signs of `dx` and `dy`; north if both are 0.
    #[inline]
    pub(crate) fn of_signs(dx: i32, dy: i32) -> Self {
        use Direction::*;
        const COMPASS: [[Direction; 3]; 3] =
            [[NorthWest, North, NorthEast], [West, North, East], [SouthWest, South, SouthEast]];
        COMPASS[(dy.signum() + 1) as usize][(dx.signum() + 1) as usize]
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
pub struct Directions(pub u8);

impl Directions {
    #[inline(always)]
    pub fn matching(is_in: impl Fn(Direction) -> bool) -> Self {
        let mut bits = 0;
        for way in Direction::ALL {
            bits |= u8::from(is_in(way)) << way as u8;
        }
        Self(bits)
    }

    /// The moves that `movement` allows, given these neighbours that could be entered.
    #[inline]
    pub fn allowed_by(self, movement: Movement) -> Self {
        let straight = self.0 & 0xf;
        let next_clockwise = straight >> 1 | straight << 3;
        let diagonals = match movement {
            Movement::FourWay => 0,
            Movement::EightWay => straight & next_clockwise,
            Movement::CutCorners => straight | next_clockwise,
            Movement::PassBetweenCorners => 0xf,
        };
        Self(self.0 & (diagonals << 4 | 0xf))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn with(self, direction: Direction) -> Self {
        Self(self.0 | 1 << direction as u8)
    }

    #[inline]
    pub fn straight(self) -> Self {
        Self(self.0 & 0xf)
    }

    #[inline]
    pub fn diagonal(self) -> Self {
        Self(self.0 & 0xf0)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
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

    /// As `for_each`, with `visit` compiled once for each direction, whatever the set.
    #[inline(always)]
    pub fn for_each_constant(self, mut visit: impl FnMut(Direction)) {
        macro_rules! visit {
            ($($way:ident)*) => {$(
                if self.contains(Direction::$way) {
                    visit(Direction::$way);
                }
            )*};
        }
        visit!(North East South West);
        if !self.diagonal().is_empty() {
            visit!(NorthEast SouthEast SouthWest NorthWest);
        }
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
