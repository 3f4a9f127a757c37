//! How far each cell can jump in each direction, and the repair of that after edits.

use std::cmp::Reverse;

use super::rules::Rules;
use crate::cell::Cell;
use crate::grid::{Grid, block};
use crate::movement::Direction::{self, *};
use crate::stamps::Stamps;

/// A longer diagonal jump is made in parts. An edit changes straight jumps in three rows and three
/// columns, and diagonal ones only this far from those, instead of all over an open map.
const LONGEST_DIAGONAL: i16 = 32;

/// The jumps of a grid that [supports them](Grid::supports_jump_points).
///
/// A jump of `n > 0` stops after `n` moves: at a jump point or, on a diagonal, where a straight
/// jump leads to one. Otherwise `-n` moves are possible, and they pass nothing of interest.
#[derive(Clone)]
pub struct JumpTable {
    pub rules: Rules,
    jumps: Vec<[i16; 8]>,
    pub stamps: Stamps,
}

impl JumpTable {
    pub fn new(grid: &Grid) -> Self {
        let jumps = vec![[0; 8]; grid.cell_count()];
        let mut table =
            Self { rules: Rules::new(grid.movement()), jumps, stamps: Stamps::new(grid) };
        // A jump is worked out from those of the next cell, so that cell comes first.
        table.fill(grid, grid.cells(), [North, West]);
        table.fill(grid, grid.cells().rev(), [South, East]);
        table.fill(grid, grid.cells(), [NorthWest, NorthEast]);
        table.fill(grid, grid.cells().rev(), [SouthWest, SouthEast]);
        table
    }

    #[inline]
    pub fn jumps(&self, grid: &Grid, cell: Cell) -> &[i16; 8] {
        &self.jumps[grid.rank(cell)]
    }

    /// Brings the table up to date after the `edited` cells changed. No jump is changed twice.
    pub fn repair(&mut self, grid: &Grid, edited: &[Cell]) {
        self.stamps.renew();
        // For each direction, the cells at which a jump may now stop, or no longer.
        let mut stops: [Vec<Cell>; 8] = Default::default();
        for way in Direction::ALL {
            let ((dx, dy), back) = (way.offset(), way.opposite().offset());
            let near = || edited.iter().flat_map(|&cell| block(cell));
            let before = stops[way as usize].drain(..).chain(near()).map(|cell| cell.offset(back));
            let mut suspects: Vec<_> = before.chain(near()).collect();
            let progress =
                |cell: &Cell| i32::from(cell.x) * i32::from(dx) + i32::from(cell.y) * i32::from(dy);
            suspects.sort_unstable_by_key(|cell| Reverse(progress(cell)));
            for mut cell in suspects {
                while grid.contains(cell) {
                    let new = self.work_out(grid, cell, way);
                    let old =
                        std::mem::replace(&mut self.jumps[grid.rank(cell)][way as usize], new);
                    if new == old {
                        break;
                    }
                    self.stamps.mark(cell);
                    if !way.is_diagonal() && (new > 0) != (old > 0) {
                        stops[way.turned(-1) as usize].push(cell);
                        stops[way.turned(1) as usize].push(cell);
                    }
                    cell = cell.offset(back);
                }
            }
        }
    }

    #[inline(always)]
    fn fill(&mut self, grid: &Grid, cells: impl Iterator<Item = Cell>, ways: [Direction; 2]) {
        cells.for_each(|cell| {
            for way in ways {
                self.jumps[grid.rank(cell)][way as usize] = self.work_out(grid, cell, way);
            }
        });
    }

    /// The jump from `cell`, given those from the next cell that `way`.
    #[inline(always)]
    fn work_out(&self, grid: &Grid, cell: Cell, way: Direction) -> i16 {
        if !grid.exits(cell).contains(way) {
            return 0;
        }
        let next = cell.offset(way.offset());
        let jumps = self.jumps(grid, next);
        let branches =
            way.is_diagonal() && way.sides().iter().any(|&side| jumps[side as usize] > 0);
        match jumps[way as usize] {
            _ if branches || self.rules.is_jump_point(grid.exits(next), way) => 1,
            onward if way.is_diagonal() && onward.abs() >= LONGEST_DIAGONAL - 1 => LONGEST_DIAGONAL,
            onward if onward > 0 => onward + 1,
            onward => onward - 1,
        }
    }
}
