//! The jump points of a grid, as a state space for A*.

use search_core::{Heuristic, Informed, Moves, StateIndex, StateSpace};

use super::leg::Leg;
use super::table::JumpTable;
use crate::cell::Cell;
use crate::grid::Grid;
use crate::movement::{DIAGONAL, Direction, Directions};
use crate::picture::recorder::{FORWARD, Recorder};

/// The space of one query. Its states are the start, the target and the jump points. A move is a
/// [`Leg`], named by its first direction, so the cell where a diagonal turns is never stored.
pub struct JumpSpace<'a> {
    pub grid: &'a Grid,
    pub table: &'a JumpTable,
    pub start: Cell,
    pub target: Cell,
    /// What each cell costs to enter.
    pub cost: f64,
    pub recorder: Option<&'a Recorder<'a>>,
}

impl JumpSpace<'_> {
    /// Pushes the jump points on the diagonal `way` from `cell` and on its straight branches.
    /// Returns how many moves it went along the diagonal.
    #[inline(always)]
    fn follow_diagonal(&self, mut cell: Cell, way: Direction, out: &mut impl Moves<Self>) -> i16 {
        let (mut jumps, mut moves) = (self.table.jumps(self.grid, cell), 0);
        loop {
            let jump = jumps[way as usize];
            moves += jump.abs();
            if jump <= 0 {
                return moves;
            }
            cell = cell.offset_times(way.offset(), jump);
            let length = DIAGONAL * f64::from(moves);
            if self.table.rules.is_jump_point(self.grid.exits(cell), way) {
                out.push_weighted(way, cell, self.cost * length);
                return moves;
            }
            jumps = self.table.jumps(self.grid, cell);
            for side in way.sides() {
                let jump = jumps[side as usize];
                if jump > 0 {
                    let end = cell.offset_times(side.offset(), jump);
                    out.push_weighted(way, end, self.cost * (length + f64::from(jump)));
                }
            }
        }
    }
}

impl StateSpace for JumpSpace<'_> {
    type State = Cell;
    type Action = Direction;
    type Cost = f64;

    #[inline]
    fn successors(&self, &cell: &Cell, out: &mut impl Moves<Self>) {
        let Self { grid, table, cost, .. } = *self;
        if let Some(recorder) = self.recorder {
            recorder.record(cell, FORWARD);
        }
        let exits = grid.exits(cell);
        let ways = if cell == self.start { exits } else { table.rules.departures(exits) };
        let jumps = table.jumps(grid, cell);
        for way in Directions(ways.0 & Directions::matching(|way| jumps[way as usize] > 0).0 & 0xf)
        {
            let jump = jumps[way as usize];
            out.push_weighted(way, cell.offset_times(way.offset(), jump), cost * f64::from(jump));
        }
        let mut reach = [0; 8];
        for way in Directions(ways.0 & 0xf0) {
            reach[way as usize] = self.follow_diagonal(cell, way, out);
        }

        // The table does not know the target, so jumps pass over it.
        let Leg { diagonal: (way, diagonals), straight: (side, straights) } =
            Leg::between(cell, self.target);
        if diagonals <= reach[way as usize] {
            let turn = cell.offset_times(way.offset(), diagonals);
            if straights <= table.jumps(grid, turn)[side as usize].abs() {
                let length = DIAGONAL * f64::from(diagonals) + f64::from(straights);
                out.push_weighted(way, self.target, cost * length);
            }
        }
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<Cell>> {
        self.grid.state_index()
    }
}

impl Informed for JumpSpace<'_> {
    #[inline]
    fn heuristic(&self, &target: &Cell) -> impl Heuristic<Self> {
        self.grid.distance_to(target)
    }
}
