//! Units of n×n cells. Such a unit moves as a single cell does on a grid of its own, where each
//! cell stands for the square that has it at the top left.

use std::ops::Range;

use crate::cell::Cell;
use crate::error::Error;
use crate::grid::Grid;
use crate::terrain::Terrain;

/// A rectangle of a grid's cells.
pub struct Area {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Area {
    pub fn whole(grid: &Grid) -> Self {
        Self { columns: 0..grid.width(), rows: 0..grid.height() }
    }

    /// The cells from `before` places left of and above `cell`, to `after` right of and below it.
    pub fn around(grid: &Grid, cell: Cell, before: usize, after: usize) -> Self {
        let span = |at: u16, side: usize| {
            usize::from(at).saturating_sub(before)..side.min(usize::from(at) + after + 1)
        };
        Self { columns: span(cell.x, grid.width()), rows: span(cell.y, grid.height()) }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.columns.contains(&cell.x.into()) && self.rows.contains(&cell.y.into())
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let row = |y| self.columns.clone().map(move |x| Cell::new(x as u16, y as u16));
        self.rows.clone().flat_map(row)
    }

    /// What a unit of `size` cells a side stands on at each of these cells, row by row. `terrain`
    /// gives `None` outside the grid.
    pub fn under_unit(
        &self,
        size: usize,
        terrain: impl Fn(Cell) -> Option<Terrain>,
    ) -> Vec<Terrain> {
        let at = |x: usize, y: usize| terrain(Cell::new(x.try_into().ok()?, y.try_into().ok()?));
        let strip = |x, y| together((x..x + size).map(|x| at(x, y).unwrap_or(Terrain::Wall)));
        let rows = self.rows.start..self.rows.end + size - 1;
        let strips: Vec<_> =
            rows.flat_map(|y| self.columns.clone().map(move |x| strip(x, y))).collect();
        let width = self.columns.len();
        let square = |first| together(strips[first..].iter().step_by(width).take(size).copied());
        (0..width * self.rows.len()).map(square).collect()
    }
}

/// The costliest of `cells`, or a wall unless they are all land or all water.
fn together(cells: impl Iterator<Item = Terrain>) -> Terrain {
    let both = |a: Terrain, b: Terrain| match a.joins(b) {
        true => std::cmp::max_by_key(a, b, |terrain| terrain.cost()),
        false => Terrain::Wall,
    };
    cells.reduce(both).unwrap_or(Terrain::Wall)
}

impl Grid {
    /// The grid of a unit of `size` cells a side.
    pub(crate) fn for_unit(&self, size: usize) -> Self {
        let terrain = Area::whole(self).under_unit(size, |cell| self.get(cell));
        Self::from_rows(self.width(), self.movement(), terrain)
    }

    /// Fails if `cell` is outside this grid, which is that of a unit of `size`, or is a wall on it.
    pub(crate) fn check_room(
        &self,
        role: &'static str,
        cell: Cell,
        size: usize,
    ) -> Result<(), Error> {
        match self.inside(role, cell)? {
            Terrain::Wall if size == 1 => Err(Error::OnWall { role, cell }),
            Terrain::Wall => Err(Error::NoRoom { role, cell, size }),
            _ => Ok(()),
        }
    }
}
