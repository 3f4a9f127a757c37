//! Searching a grid by jump points or by one of the common engines.

use std::sync::{Mutex, OnceLock, PoisonError};

use search_core::{Limits, OutcomeOf};
use space_grid::{Cell, Grid, Pathfinder, Recorder};

use super::options::Options;
use crate::context::Context;
use crate::engine::{Attempt, Engine};
use crate::failure::Result;
use crate::output::terminal;
use crate::report::{Report, Route};
use crate::solver::Plan;

/// What a pathfinder holds: its copy of the grid, the labels and the jumps.
const PATHFINDER_BYTES_PER_CELL: usize = 3 + 4 + 16;

pub struct Searches<'a> {
    grid: &'a Grid,
    smooth: bool,
    /// Built when it is first needed, and then cloned, so that all threads share its tables.
    original: OnceLock<Pathfinder>,
    /// The clones that no thread is using now.
    idle: Mutex<Vec<Pathfinder>>,
}

impl<'a> Searches<'a> {
    /// Jump points are the default only for a scenario: their table takes longer to build than A*
    /// takes for one query.
    pub fn plan(grid: &'a Grid, options: &Options, context: &'a Context) -> (Self, Plan<'a>) {
        let mut choice = options.choice;
        let is_named = choice.engine == Some(Engine::Jps);
        let is_wanted = is_named || choice.compare || options.scen.is_some();
        let bytes = (grid.width() * grid.height()).saturating_mul(PATHFINDER_BYTES_PER_CELL);
        let obstacle = if !grid.supports_jump_points() {
            Some("diagonal moves, cells of one cost, and sides of at most 32,767")
        } else {
            (is_wanted && bytes > context.memory()).then_some("more memory than the limit")
        };
        if let (true, Some(need)) = (is_named, obstacle) {
            terminal::note(format!("jps needs {need}, so astar is used"));
            choice.engine = None;
        }
        let best = if is_wanted && obstacle.is_none() { Engine::Jps } else { Engine::Astar };
        let (original, idle) = Default::default();
        let plan = Plan::new(context, choice, best).costs_vary(!grid.has_equal_costs());
        (Self { grid, smooth: options.smooth, original, idle }, plan)
    }

    pub fn run(
        &self,
        attempt: Attempt<'_>,
        start: Cell,
        target: Cell,
        recorder: Option<&Recorder<'_>>,
    ) -> Result<OutcomeOf<Grid>> {
        match (attempt.engine, recorder) {
            (Engine::Jps, _) => self.jump(start, target, attempt.limits, recorder),
            (_, Some(recorder)) => attempt.search(recorder, start, target),
            (_, None) => attempt.search(self.grid, start, target),
        }
    }

    fn jump(
        &self,
        start: Cell,
        target: Cell,
        limits: Limits,
        recorder: Option<&Recorder<'_>>,
    ) -> Result<OutcomeOf<Grid>> {
        let original = self.original.get_or_init(|| Pathfinder::new(self.grid.clone()));
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut finder = idle().pop().unwrap_or_else(|| original.clone());
        let outcome = match recorder {
            Some(recorder) => finder.search_recorded(start, target, limits, recorder),
            None => finder.search(start, target, limits),
        };
        idle().push(finder);
        Ok(outcome?)
    }

    pub fn report(&self, outcome: OutcomeOf<Grid>, start: Cell, target: Cell) -> Report {
        let why_not = || format!("no way leads from {start} to {target}");
        let report = Report::from_outcome(&outcome, Route::of_cells, why_not);
        let smooth = || outcome.path().map_or_else(Vec::new, |path| self.grid.smooth(path));
        Report { waypoints: self.smooth.then(smooth), ..report }
    }
}
