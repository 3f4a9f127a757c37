//! Whether a grid's jump points are few enough for a search by them to beat A*.

use super::rules::Rules;
use crate::grid::Grid;

/// On a smaller grid either method is quick.
const FEWEST_CELLS: usize = 128 * 128;

impl Grid {
    /// Whether the grid is large, and has more than one jump point for every two open cells. A jump
    /// costs about three times what a move does, so there plain A* is quicker. Walls scattered over
    /// a tenth of the cells give 0.6. It is public for the command's choice of an engine.
    #[doc(hidden)]
    pub fn has_dense_jump_points(&self) -> bool {
        if self.cell_count() < FEWEST_CELLS {
            return false;
        }
        let rules = Rules::new(self.movement());
        let (mut open, mut jump_points) = (0, 0);
        for exits in self.cells().map(|cell| self.exits(cell)) {
            open += u32::from(!exits.is_empty());
            jump_points += rules.arrivals(exits).0.count_ones();
        }
        2 * jump_points > open
    }
}
