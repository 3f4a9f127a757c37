//! What orders a beam of boards.

use std::fmt;

use crate::board::Board;
use crate::position::{Packing, Position, SLOTS};

/// The weight of the penalty against the estimate. It was tuned on Korf and Felner's 24-puzzles,
/// where anything from 0.2 to 0.4 does about as well.
const WEIGHT: f64 = 0.3;

/// A [score](search_core::Query::score) that leads a [`Beam`](search_core::Beam) to shorter paths
/// than a heuristic alone does.
///
/// A tile that is left far from its cell costs more moves later than any lower bound can charge.
/// So the score adds d × (d − 2) to the estimate, with a small weight, for each tile's distance d
/// along each axis.
///
/// ```
/// use search_core::{Beam, Heuristic, Query};
/// use space_tiles::{BeamScore, Board, Manhattan, Tiles};
///
/// let goal = Board::ordered(3, 3)?;
/// let (tiles, manhattan, score) = (Tiles::new(&goal)?, Manhattan::new(&goal), BeamScore::new(&goal));
/// let query = Query::new(tiles.position(&"867/254/301".parse()?)?, tiles.goal())
///     .heuristic_object(manhattan.clone())
///     .score(|position, _| score.of(position, manhattan.estimate(position)));
/// assert_eq!(Beam::new().search(&tiles, query)?.path().map(|path| path.moves()), Some(31));
/// # Ok::<(), space_tiles::Error>(())
/// ```
#[derive(Clone)]
pub struct BeamScore {
    /// By cell, then by tile.
    penalties: [[i8; SLOTS]; SLOTS],
}

impl BeamScore {
    /// The score toward `target`, for a space of that size.
    pub fn new(target: &Board) -> Self {
        let (mut penalties, width) = ([[0; SLOTS]; SLOTS], target.width());
        let along = |a: usize, b: usize| a.abs_diff(b) as i8 * (a.abs_diff(b) as i8 - 2);
        for (cell, row) in penalties.iter_mut().enumerate().take(target.cells()) {
            for (home, &tile) in target.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
                row[usize::from(tile)] =
                    along(cell % width, home % width) + along(cell / width, home / width);
            }
        }
        Self { penalties }
    }

    /// The score of `position`, to which a heuristic gives `estimate`.
    #[inline]
    pub fn of<P: Packing>(&self, position: &Position<P>, estimate: u32) -> f64 {
        let penalty =
            |cell: usize| i32::from(self.penalties[cell][usize::from(position.tile(cell))]);
        f64::from(estimate) + WEIGHT * f64::from((0..P::CELLS).map(penalty).sum::<i32>())
    }
}

impl fmt::Debug for BeamScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BeamScore").finish_non_exhaustive()
    }
}
