//! How a request is to be searched, on the grid as it is now.

use std::collections::BTreeSet;

use search_core::{Query, StateSpace};

use super::finder::Pathfinder;
use super::nearest::nearest_reached;
use super::occupied::{ExtraMove, Vacated};
use super::request::Request;
use super::tables::Tables;
use crate::cell::Cell;
use crate::error::Error;
use crate::landmarks::{LandmarkBound, Landmarks};
use crate::node::OnCell;

/// The cells that a query or a slice gives to the repair of the landmarks: a fraction of a
/// millisecond, and enough for most edits.
pub const REPAIR_STEPS: u64 = 8192;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Cells,
    /// On a grid whose every cell costs this much.
    JumpPoints(u8),
    FewestTurns,
}

#[derive(Debug)]
pub struct Plan {
    pub method: Method,
    pub uses_landmarks: bool,
    /// The cells at which the path may end; none if the labels prove that there is no path.
    pub ends: Vec<Cell>,
    pub extra_moves: Vec<ExtraMove>,
    /// The ends, and the open cells that extra moves leave.
    pub stops: Vec<Cell>,
    /// No move costs less than this, times its length.
    pub lowest_cost: u8,
}

impl Plan {
    /// Also readies the tables that the plan reads.
    pub fn new(request: &Request, finder: &mut Pathfinder) -> Result<Self, Error> {
        let mut plan = Self::without_tables(request, finder)?;
        let tables = finder.tables_mut(request.unit_size)?;
        // The engine would take a limit on depth for one on jumps, so that rules them out.
        let limits_depth = request.limits.depth().is_some();
        if plan.method == Method::Cells && !limits_depth && tables.favours_jumps() {
            tables.repair_jumps();
            plan.method = Method::JumpPoints(tables.grid().counts().lowest_cost());
        } else {
            tables.repair_landmarks(REPAIR_STEPS);
            // The cells that a large unit leaves may open a shorter way than the landmarks know.
            let may_cut_through = request.unit_size > 1 && !tables.grid().allows(&request.start);
            plan.uses_landmarks = tables.landmarks().is_some() && !may_cut_through;
        }
        Ok(plan)
    }

    /// The plan that reads neither jumps nor landmarks.
    pub fn without_tables(request: &Request, finder: &mut Pathfinder) -> Result<Self, Error> {
        let (grid, unit_grid) = finder.grids(request.unit_size)?;
        let is_inside = grid.contains(request.start) && grid.contains(request.target);
        let (mut extra_moves, mut lowest_cost) = (Vec::new(), unit_grid.counts().lowest_cost());
        let mut has_start = is_inside && unit_grid.allows(&request.start);
        if is_inside && request.allows_occupied_ends {
            let vacated = Vacated::new(grid, unit_grid, request);
            extra_moves = vacated.extra_moves()?;
            lowest_cost = lowest_cost.min(vacated.floor.cost());
            has_start = vacated.fits(request.start);
        }
        let tables = finder.tables_mut(request.unit_size)?;
        let ends = if has_start { ends(request, &extra_moves, tables) } else { Vec::new() };
        let left = extra_moves.iter().map(|extra| extra.from);
        let mut stops: Vec<_> = left.filter(|cell| tables.grid().allows(cell)).collect();
        stops.dedup();
        stops.extend(&ends);
        let method = if request.has_fewest_turns { Method::FewestTurns } else { Method::Cells };
        Ok(Self { method, uses_landmarks: false, ends, extra_moves, stops, lowest_cost })
    }

    pub fn query<T: OnCell, C>(&self, request: &Request) -> Query<T, C> {
        let ends = self.ends.iter().map(|&end| end.into());
        Query::from_start(request.start.into()).targets(ends).limits(request.limits.clone())
    }

    pub fn landmarks<'a>(&self, tables: &'a Tables) -> Option<&'a Landmarks> {
        if self.uses_landmarks { tables.landmarks() } else { None }
    }

    /// The landmarks' bound from an open cell to `end`, if they are in use.
    ///
    /// Landmarks know nothing of extra moves, so this bounds the way to the first of those near the
    /// target. A cheapest path needs none near the start once it has left it.
    pub fn bound_to<'a>(
        &self,
        end: Cell,
        request: &Request,
        tables: &'a Tables,
    ) -> Option<LandmarkBound<'a>> {
        let (grid, landmarks) = (tables.grid(), self.landmarks(tables)?);
        let is_near_target = |cell: &Cell| {
            let (dx, dy) = cell.offset_to(request.target);
            dx.abs().max(dy.abs()) as usize <= request.unit_size
        };
        let near = self.extra_moves.iter().map(|extra| extra.from).filter(is_near_target);
        let open = near.chain([end]).filter(|cell| grid.allows(cell));
        landmarks.bound_to(grid, open)
    }
}

/// The target if the start reaches it, or else the nearest cells if the request accepts them.
fn ends(request: &Request, extra_moves: &[ExtraMove], tables: &mut Tables) -> Vec<Cell> {
    let (grid, components) = tables.components();
    // A wall that extra moves cross is a component of its own.
    let component = |cell| components.of(grid, cell).ok_or(cell);
    let mut reached = BTreeSet::from([component(request.start)]);
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for extra in extra_moves {
            has_grown |=
                reached.contains(&component(extra.from)) && reached.insert(component(extra.to()));
        }
    }
    let is_reached = |cell| reached.contains(&component(cell));
    if is_reached(request.target) {
        vec![request.target]
    } else if request.accepts_nearest {
        nearest_reached(grid, request.target, is_reached)
    } else {
        Vec::new()
    }
}
