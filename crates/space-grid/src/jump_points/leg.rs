//! The moves between two jump points, and the cell-by-cell path that they add up to.

use std::iter::repeat_n;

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

/// The path through `jump_points` with every cell between them.
pub fn fill_in(jump_points: &[Cell], cost: f64) -> GridPath {
    let legs = || jump_points.windows(2).map(|pair| Leg::between(pair[0], pair[1]));
    let moves = legs().map(|leg| (leg.diagonal.1 + leg.straight.1) as usize).sum();
    let (mut cells, mut ways) = (Vec::with_capacity(moves + 1), Vec::with_capacity(moves));
    cells.push(jump_points[0]);
    for (way, steps) in legs().flat_map(|leg| [leg.diagonal, leg.straight]) {
        let from = cells[ways.len()];
        cells.extend((0..steps).map(|step| from.offset_times(way.offset(), step + 1)));
        ways.extend(repeat_n(way, steps as usize));
    }
    GridPath::from_parts(cells, ways, cost).expect("a cell for each move, and the start")
}
