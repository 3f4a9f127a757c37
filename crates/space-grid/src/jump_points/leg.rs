//! The moves between two jump points, and the cell-by-cell path that they add up to.

use std::iter::repeat_n;

use search_core::{Error, Moves, Path, StateSpace};

use crate::cell::Cell;
use crate::grid::GridPath;
use crate::movement::Direction;

/// The way between two cells on open ground: so many diagonal moves, then so many straight ones.
pub struct Leg {
    pub diagonal: (Direction, i16),
    pub straight: (Direction, i16),
}

impl Leg {
    #[inline]
    pub fn between(from: Cell, to: Cell) -> Self {
        let (dx, dy) = from.offset_to(to);
        let both = dx.abs().min(dy.abs());
        let (rest_x, rest_y) = (dx - both * dx.signum(), dy - both * dy.signum());
        Self {
            diagonal: (Direction::of_signs(dx, dy), both as i16),
            straight: (Direction::of_signs(rest_x, rest_y), (rest_x + rest_y).abs() as i16),
        }
    }
}

/// The path through `jump_points` with every cell between them, on a grid whose cells cost `cost`.
pub fn fill_in(jump_points: &[Cell], cost: f64) -> Result<GridPath, Error> {
    let mut ways = Vec::new();
    for pair in jump_points.windows(2) {
        let Leg { diagonal, straight } = Leg::between(pair[0], pair[1]);
        for (way, moves) in [diagonal, straight] {
            ways.extend(repeat_n(way, moves as usize));
        }
    }
    let numbers = (0..=ways.len() as u32).collect();
    let path = Path::replay(&Itinerary { ways: &ways, cost }, numbers)?;
    let (mut cell, mut offsets) = (jump_points[0], ways.iter().map(|way| way.offset()));
    let next_cell = |_| {
        let next = cell.offset(offsets.next().unwrap_or_default());
        std::mem::replace(&mut cell, next)
    };
    Ok(path.map(next_cell, |way| way))
}

/// A space whose only path takes these moves; a state is the number taken so far. A `Path` is made
/// by replaying a space, and the grid would try eight moves for each one that is wanted.
struct Itinerary<'a> {
    ways: &'a [Direction],
    cost: f64,
}

impl StateSpace for Itinerary<'_> {
    type State = u32;
    type Action = Direction;
    type Cost = f64;

    #[inline]
    fn successors(&self, &taken: &u32, out: &mut impl Moves<Self>) {
        if let Some(&way) = self.ways.get(taken as usize) {
            out.push_weighted(way, taken + 1, self.cost * way.length());
        }
    }
}
