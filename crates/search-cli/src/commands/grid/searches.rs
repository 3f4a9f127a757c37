//! Searching a grid by jump points or by one of the common engines.

use std::sync::{Mutex, OnceLock, PoisonError};

use space_grid::{Cell, Grid, Pathfinder, Picture, Recorder};

use super::options::Options;
use crate::context::Context;
use crate::engine::{Attempt, Engine};
use crate::failure::Result;
use crate::output::terminal;
use crate::report::{Report, Route};
use crate::solver::Plan;

/// What a pathfinder holds: its copy of the grid, the labels and the jumps.
const PATHFINDER_BYTES_PER_CELL: usize = 3 + 5 + 16;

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
        let is_wanted =
            is_named || choice.compare || (options.scen.is_some() && !grid.has_dense_jump_points());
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

    /// Makes one attempt, and adds its panel to `picture`.
    pub fn run(
        &self,
        attempt: Attempt<'_>,
        start: Cell,
        target: Cell,
        picture: Option<&mut Picture<'_>>,
    ) -> Result<Report> {
        let (grid, engine) = (self.grid, attempt.engine);
        let recorder = picture.is_some().then(|| Recorder::new(grid));
        let outcome = match (engine, &recorder) {
            (Engine::Jps, Some(recorder)) => self.with_finder(|finder| {
                finder.search_recorded(start, target, attempt.limits, recorder)
            })?,
            (Engine::Jps, None) => {
                self.with_finder(|it| it.search(start, target, attempt.limits))?
            }
            (_, Some(recorder)) => attempt.search(recorder, start, target)?,
            (_, None) => attempt.search(grid, start, target)?,
        };
        let waypoints = outcome.path().filter(|_| self.smooth).map(|path| grid.smooth(path));
        let waypoints = waypoints.unwrap_or_default();
        if let Some((picture, recorder)) = picture.zip(recorder) {
            picture.add_panel(engine.name(), &recorder, &outcome).add_waypoints(&waypoints);
        }
        let why_not = || format!("no way leads from {start} to {target}");
        let report = Report::from_outcome(&outcome, Route::of_cells, why_not);
        Ok(Report { waypoints: self.smooth.then_some(waypoints), ..report })
    }

    pub fn draw_field(&self, target: Cell, picture: &mut Picture<'_>) -> Result<()> {
        picture.add_field("flow field", &self.with_finder(|finder| finder.flow_field([target]))?);
        Ok(())
    }

    fn with_finder<T>(&self, search: impl FnOnce(&mut Pathfinder) -> T) -> T {
        let original = self.original.get_or_init(|| Pathfinder::always_jumping(self.grid.clone()));
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut finder = idle().pop().unwrap_or_else(|| original.clone());
        let result = search(&mut finder);
        idle().push(finder);
        result
    }
}
