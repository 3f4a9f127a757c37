//! The Manhattan distance.

use std::fmt;

use search_core::{Heuristic, Informed};

use crate::board::Board;
use crate::position::{Packing, Position, SLOTS};
use crate::slide::{Direction, Slide};
use crate::space::Tiles;

/// The sum of the tiles' distances from their cells in a target. It is consistent, is updated
/// from the one tile that moved, and is what [`Tiles`] gives the informed engines.
#[derive(Clone)]
pub struct Manhattan {
    /// By cell, then by tile.
    distances: [[u8; SLOTS]; SLOTS],
    /// What each slide adds, by its [number](Slide::number).
    changes: [i8; Slide::NUMBERS],
}

impl Manhattan {
    /// The heuristic toward `target`, for a space of that size.
    pub fn new(target: &Board) -> Self {
        let (mut distances, width) = ([[0; SLOTS]; SLOTS], target.width());
        let places: [_; SLOTS] = std::array::from_fn(|cell| (cell % width, cell / width));
        for (row, (x, y)) in distances.iter_mut().zip(places).take(target.cells()) {
            for (&tile, (home_x, home_y)) in target.tiles().iter().zip(places) {
                row[usize::from(tile)] = (x.abs_diff(home_x) + y.abs_diff(home_y)) as u8;
            }
            row[0] = 0;
        }
        let mut changes = [0; Slide::NUMBERS];
        for from in 0..target.cells() {
            for direction in Direction::ALL {
                let Some(to) = target.beside(from, direction.offset()) else { continue };
                let row = &mut changes[Slide::between(from, to, direction).number()..][..SLOTS];
                for (tile, change) in row.iter_mut().enumerate() {
                    *change = distances[to][tile] as i8 - distances[from][tile] as i8;
                }
            }
        }
        Self { distances, changes }
    }

    #[inline(always)]
    fn distance(&self, cell: usize, tile: u8) -> u32 {
        self.distances[cell % SLOTS][usize::from(tile) % SLOTS].into()
    }
}

impl<P: Packing> Heuristic<Tiles<P>> for Manhattan {
    fn is_consistent(&self) -> bool {
        true
    }

    #[inline]
    fn estimate(&self, position: &Position<P>) -> u32 {
        (0..P::CELLS).map(|cell| self.distance(cell, position.tile(cell))).sum()
    }

    #[inline(always)]
    fn update(&self, _: &Position<P>, before: u32, slide: &Slide, _: &Position<P>) -> u32 {
        before.wrapping_add_signed(self.changes[slide.number()].into())
    }
}

impl<P: Packing> Informed for Tiles<P> {
    fn heuristic(&self, target: &Position<P>) -> impl Heuristic<Self> {
        Manhattan::new(&self.board(target))
    }

    fn heuristic_from(&self, start: &Position<P>) -> impl Heuristic<Self> {
        self.heuristic(start)
    }
}

impl fmt::Debug for Manhattan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Manhattan").finish_non_exhaustive()
    }
}
