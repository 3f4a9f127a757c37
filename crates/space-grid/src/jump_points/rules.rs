//! Which cells are jump points, and which moves are worth following from them.

use crate::movement::{Direction, Directions, Movement};

/// The pruning rules of one movement, for each set of exits that a cell can have.
///
/// They read exits and not terrain, so a shore that cannot be crossed acts as a wall.
#[derive(Clone)]
pub struct Rules {
    movement: Movement,
    arrivals: [Directions; 256],
    departures: [[Directions; 8]; 256],
}

impl Rules {
    pub fn new(movement: Movement) -> Self {
        let exits = |bits: usize| Directions(bits as u8);
        let arrivals: [_; 256] = std::array::from_fn(|bits| {
            Directions::matching(|way| {
                exits(bits).contains(way.opposite())
                    && !forced(movement, way, exits(bits)).is_empty()
            })
        });
        let departures = std::array::from_fn(|bits| {
            Direction::ALL.map(|way| natural(way).union(forced(movement, way, exits(bits))))
        });
        Self { movement, arrivals, departures }
    }

    /// Whether a diagonal move can end at a jump point, which takes a corner that may be cut.
    #[inline]
    pub fn has_diagonal_jump_points(&self) -> bool {
        self.movement != Movement::EightWay
    }

    /// Whether a cell with these `exits` is a jump point for a path that arrives going `way`.
    #[inline]
    pub fn is_jump_point(&self, exits: Directions, way: Direction) -> bool {
        self.arrivals(exits).contains(way)
    }

    /// The directions for which a cell with these `exits` is a jump point.
    #[inline]
    pub fn arrivals(&self, exits: Directions) -> Directions {
        self.arrivals[usize::from(exits.0)]
    }

    /// The moves to follow from a cell with these `exits`, after arriving there going `way`.
    #[inline]
    pub fn departures(&self, exits: Directions, way: Direction) -> Directions {
        self.departures[usize::from(exits.0)][way as usize]
    }
}

/// The moves that follow `arrival` on open ground.
fn natural(arrival: Direction) -> Directions {
    let ahead = Directions::default().with(arrival);
    if arrival.is_diagonal() {
        arrival.sides().into_iter().fold(ahead, Directions::with)
    } else {
        ahead
    }
}

/// The moves to forced neighbours: those that a wall keeps the previous cell from reaching as
/// cheaply by itself.
fn forced(movement: Movement, arrival: Direction, exits: Directions) -> Directions {
    let mut forced = Directions::default();
    for side in [-1, 1] {
        let [ahead, beside, behind] = [1, 2, 3].map(|eighths| arrival.turned(side * eighths));
        let opens = |open, blocked| exits.contains(open) && !exits.contains(blocked);
        forced = match (movement, arrival.is_diagonal()) {
            (Movement::EightWay, false) if opens(beside, behind) => forced.with(beside).with(ahead),
            (Movement::EightWay, _) => forced,
            (_, false) if opens(ahead, beside) => forced.with(ahead),
            (_, true) if opens(beside, behind) => forced.with(beside),
            _ => forced,
        };
    }
    forced
}
