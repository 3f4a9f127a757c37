//! Routes whose ends are walls: the moves that there would be if those cells were open.

use search_core::{StateSpace, for_each_successor};

use super::request::Request;
use crate::cell::Cell;
use crate::error::Error;
use crate::grid::Grid;
use crate::movement::Direction;
use crate::terrain::Terrain;
use crate::units::Area;

/// A move that the unit's grid lacks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExtraMove {
    pub from: Cell,
    pub way: Direction,
    pub cost: f64,
}

impl ExtraMove {
    pub fn to(&self) -> Cell {
        self.from.offset(self.way.offset())
    }
}

/// A grid with the walls taken away that lie under a unit at its start or its target.
pub struct Vacated<'a> {
    grid: &'a Grid,
    unit_grid: &'a Grid,
    size: usize,
    ends: [Cell; 2],
    under_ends: [Area; 2],
    /// What those walls become.
    pub floor: Terrain,
}

impl<'a> Vacated<'a> {
    pub fn new(grid: &'a Grid, unit_grid: &'a Grid, request: &Request) -> Self {
        let (size, ends) = (request.unit_size, [request.start, request.target]);
        let under_ends = ends.map(|end| Area::around(grid, end, 0, size - 1));
        let is_afloat = under_ends[0].cells().any(|cell| grid.get(cell) == Some(Terrain::Water));
        let ground = Terrain::Ground(unit_grid.counts().lowest_cost());
        let floor = if is_afloat { Terrain::Water } else { ground };
        Self { grid, unit_grid, size, ends, under_ends, floor }
    }

    /// Whether the unit has room at `cell`.
    pub fn fits(&self, cell: Cell) -> bool {
        self.under_unit(&Area::around(self.grid, cell, 0, 0)) != [Terrain::Wall]
    }

    /// Its moves that the unit's grid lacks, sorted by the cell that they leave.
    pub fn extra_moves(&self) -> Result<Vec<ExtraMove>, Error> {
        let mut moves = Vec::new();
        for &end in self.ends.iter().filter(|end| !self.unit_grid.allows(end)) {
            // A grid of the cells whose moves may differ, and of their neighbours.
            let area = Area::around(self.grid, end, self.size + 1, self.size + 1);
            let patch =
                Grid::from_rows(area.columns.len(), self.grid.movement(), self.under_unit(&area));
            let (left, top) = (area.columns.start as u16, area.rows.start as u16);
            for from in Area::around(self.grid, end, self.size, self.size).cells() {
                for_each_successor(
                    &patch,
                    &Cell::new(from.x - left, from.y - top),
                    |way, _, cost| {
                        if !self.unit_grid.exits(from).contains(way) {
                            moves.push(ExtraMove { from, way, cost });
                        }
                    },
                )?;
            }
        }
        moves.sort_unstable_by_key(|extra| (extra.from, extra.way as u8));
        moves.dedup();
        Ok(moves)
    }

    fn under_unit(&self, area: &Area) -> Vec<Terrain> {
        area.under_unit(self.size, |cell| match self.grid.get(cell)? {
            Terrain::Wall if self.under_ends.iter().any(|end| end.contains(cell)) => {
                Some(self.floor)
            }
            terrain => Some(terrain),
        })
    }
}
