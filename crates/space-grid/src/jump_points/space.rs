//! The jump points of a grid, as a state space for A*.

use std::cell::RefCell;

use search_core::{Moves, StateSpace};

use super::leg::Leg;
use super::table::JumpTable;
use crate::cell::Cell;
use crate::grid::Grid;
use crate::movement::{DIAGONAL, Direction};
use crate::node::{Node, OnCell};
use crate::stamps::TilesRead;

/// The space of one query. Its states are the start, the stops and the jump points. A move is a
/// [`Leg`], so the cell where a diagonal turns straight is never stored. Its action is one of the
/// leg's directions.
pub struct JumpSpace<'a> {
    pub grid: &'a Grid,
    pub table: &'a JumpTable,
    /// The cells that no jump may pass over, such as the target.
    pub stops: &'a [Cell],
    /// What each cell costs to enter.
    pub cost: f64,
    pub read: Option<&'a RefCell<TilesRead>>,
}

impl JumpSpace<'_> {
    #[inline(always)]
    fn jumps(&self, cell: Cell) -> &[i16; 8] {
        if let Some(read) = self.read {
            read.borrow_mut().add(cell);
        }
        self.table.jumps(self.grid, cell)
    }

    /// Pushes the jump point, if there is one, that `jump` finds straight on from `cell`, which
    /// lies `so_far` along the leg.
    #[inline(always)]
    fn go_straight(
        &self,
        cell: Cell,
        way: Direction,
        jump: i16,
        so_far: f64,
        out: &mut impl Moves<Self>,
    ) {
        if jump > 0 {
            let end = Node::new(cell.offset_times(way.offset(), jump), Some(way));
            out.push_weighted(way, end, self.cost * (so_far + f64::from(jump)));
        }
    }

    /// Pushes the jump points on the diagonal `way` from `cell` and on its straight branches.
    /// Returns how many moves it went along the diagonal.
    #[inline(always)]
    fn go_diagonally(&self, mut cell: Cell, way: Direction, out: &mut impl Moves<Self>) -> i16 {
        let Self { grid, table, .. } = *self;
        let (mut jumps, mut moves) = (self.jumps(cell), 0);
        let ([left, right], may_stop) = (way.sides(), table.rules.has_diagonal_jump_points());
        loop {
            let jump = jumps[way as usize];
            if jump <= 0 {
                return moves - jump;
            }
            moves += jump;
            cell = cell.offset_times(way.offset(), jump);
            let length = DIAGONAL * f64::from(moves);
            if may_stop && table.rules.is_jump_point(grid.exits(cell), way) {
                out.push_weighted(way, Node::new(cell, Some(way)), self.cost * length);
                return moves;
            }
            jumps = self.jumps(cell);
            self.go_straight(cell, left, jumps[left as usize], length, out);
            self.go_straight(cell, right, jumps[right as usize], length, out);
        }
    }
}

impl StateSpace for JumpSpace<'_> {
    type State = Node;
    type Action = Direction;
    type Cost = f64;

    #[inline]
    fn successors(&self, node: &Node, out: &mut impl Moves<Self>) {
        let Self { grid, table, .. } = *self;
        let cell = node.cell();
        let (exits, jumps) = (grid.exits(cell), self.jumps(cell));
        let ways = node.arrival().map_or(exits, |way| table.rules.departures(exits, way));
        for way in ways.straight() {
            self.go_straight(cell, way, jumps[way as usize], 0.0, out);
        }
        let mut reach = [0; 8];
        for way in ways.diagonal() {
            reach[way as usize] = self.go_diagonally(cell, way, out);
        }

        // The table does not know the stops, so jumps pass over them.
        for &stop in self.stops {
            let Leg { diagonal: (way, diagonals), straight: (side, straights) } =
                Leg::between(cell, stop);
            if diagonals <= reach[way as usize] {
                let turn = cell.offset_times(way.offset(), diagonals);
                if straights <= self.jumps(turn)[side as usize].abs() {
                    let length = DIAGONAL * f64::from(diagonals) + f64::from(straights);
                    out.push_weighted(way, stop.into(), self.cost * length);
                }
            }
        }
    }
}
