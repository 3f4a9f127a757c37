//! One query to a pathfinder: the choice between jump points and plain A*, and what each needs.

use search_core::{Limits, Outcome, OutcomeOf, Query, Stats};

use super::tables::Tables;
use crate::cell::Cell;
use crate::error::Error;
use crate::grid::Grid;
use crate::jump_points::leg::fill_in;
use crate::jump_points::space::{JumpSpace, Node};
use crate::picture::recorder::Recorder;

#[derive(Debug)]
pub struct Request {
    pub start: Cell,
    pub target: Cell,
    limits: Limits,
    limits_depth: bool,
}

impl Request {
    pub fn new(start: Cell, target: Cell, limits: Limits) -> Self {
        Self { start, target, limits_depth: limits.depth().is_some(), limits }
    }

    /// Takes the work of an abandoned search off the limits.
    pub fn charge(&mut self, spent: &Stats) {
        self.limits = std::mem::take(&mut self.limits).after(spent);
    }

    /// The engine would take a limit on depth for one on jumps, so that rules them out.
    pub fn uses_jump_points(&self, tables: &mut Tables) -> bool {
        !self.limits_depth && tables.favours_jumps()
    }

    /// Where the labels prove that there is no path the query has no start, so nothing is expanded.
    pub fn query<T: From<Cell>>(&self, tables: &mut Tables) -> Query<T, f64> {
        let starts = tables.shares_component(self.start, self.target).then(|| self.start.into());
        Query::from_starts(starts).target(self.target.into()).limits(self.limits.clone())
    }

    pub fn jump_space<'a>(
        &self,
        tables: &'a mut Tables,
        recorder: Option<&'a Recorder<'a>>,
    ) -> JumpSpace<'a> {
        let (grid, table) = tables.jumps();
        let cost = grid.counts().lowest_cost().into();
        JumpSpace { grid, table, target: self.target, cost, recorder }
    }
}

/// The outcome of a search by jump points, with the cells between them filled in.
pub fn cell_by_cell(outcome: OutcomeOf<JumpSpace<'_>>) -> Result<OutcomeOf<Grid>, Error> {
    let mut outcome = outcome.map(Node::cell, |way| way);
    if let Outcome::Found { path, .. } | Outcome::Stopped { partial: Some(path), .. } = &mut outcome
    {
        *path = fill_in(path)?;
    }
    Ok(outcome)
}
