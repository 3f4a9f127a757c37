//! One route with its options, searched at once.

use search_core::{Limits, Outcome, OutcomeOf};

use super::finder::{Engines, Pathfinder};
use super::occupied::Vacated;
use super::plan::{Method, Plan};
use super::request::Request;
use super::sliced::PathSearch;
use super::spaces::{Context, cell_by_cell, without_turns};
use crate::cell::Cell;
use crate::error::Error;
use crate::grid::{Grid, GridPath};
use crate::picture::recorder::Recorder;

/// While a long repair keeps the landmarks out of use, it gets about as much time as the searches.
const REPAIR_PER_EXPANSION: u64 = 2;

/// A route and its options, made by [`Pathfinder::route`]. The options combine freely.
///
/// ```
/// use space_grid::{Cell, Map, Movement, Pathfinder};
///
/// let yard = "..#..\n\
///             .....\n\
///             ..#..\n\
///             .....\n\
///             .....";
/// let mut finder = Pathfinder::new(Map::parse(&yard.into(), Movement::FourWay)?.into_grid());
/// let (start, target) = (Cell::new(0, 0), Cell::new(3, 0));
/// assert_eq!(finder.path(start, target)?.map(|path| path.moves()), Some(5));
///
/// let cart = finder.route(start, target).unit_size(2).fewest_turns().path()?;
/// assert_eq!(cart.map(|path| path.moves()), Some(9));
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a route is searched by `path`, `search` or `start`"]
pub struct RouteBuilder<'a> {
    finder: &'a mut Pathfinder,
    request: Request,
    has_limits: bool,
}

impl<'a> RouteBuilder<'a> {
    pub(super) fn new(finder: &'a mut Pathfinder, start: Cell, target: Cell) -> Self {
        Self { finder, request: Request::new(start, target), has_limits: false }
    }

    /// For a unit of `size` by `size` cells, from 1 to 32. The ends and the path are places of its
    /// top left cell, and a move costs what the costliest cell under it then costs.
    ///
    /// The first use of a size builds its tables: see [`Pathfinder::unit_grid`].
    pub fn unit_size(mut self, size: usize) -> Self {
        self.request.unit_size = size;
        self
    }

    /// Lets the start and the target be walls, as in a game that marks each unit's place with one.
    ///
    /// For this route, the walls under the unit at both ends count as the grid's cheapest ground,
    /// or as water if the start is on water.
    pub fn allow_occupied_ends(mut self) -> Self {
        self.request.allows_occupied_ends = true;
        self
    }

    /// Of the cheapest paths, takes one that changes direction least often. The search then tells
    /// the ways into a cell apart and makes no jumps, so it takes many times longer.
    pub fn fewest_turns(mut self) -> Self {
        self.request.has_fewest_turns = true;
        self
    }

    /// If no path leads to the target, ends at the reachable cell that is nearest to it in a
    /// straight line, and of several at the cheapest. The target may then be a wall.
    pub fn or_nearest(mut self) -> Self {
        self.request.accepts_nearest = true;
        self
    }

    /// Bounds the search, as in [`Pathfinder::search`].
    pub fn limits(mut self, limits: Limits) -> Self {
        (self.request.limits, self.has_limits) = (limits, true);
        self
    }

    /// The cheapest path, or `None` if there is none.
    ///
    /// It fails if an end is outside the grid or has no room for the unit, or at a limit.
    pub fn path(mut self) -> Result<Option<GridPath>, Error> {
        let (plan, request) = (self.plan()?, &self.request);
        let is_direct = plan.method != Method::FewestTurns && plan.extra_moves.is_empty();
        let (&[end], true) = (&plan.ends[..], is_direct && !self.has_limits) else {
            return Ok(self.follow(&plan, None)?.into_path()?);
        };
        let (tables, Engines { direct, .. }) = self.finder.tables_and_engines(request.unit_size)?;
        let context = Context { request, plan: &plan, tables, recorder: None, read: None };
        if let Method::JumpPoints(cost) = plan.method {
            return direct.by_jumps(&context.jump_points(cost).inner, request.start, end);
        }
        let path = direct.by_cells(tables.grid(), request.start, end, &context.estimate(end));
        tables.repair_landmarks(REPAIR_PER_EXPANSION * direct.expanded);
        Ok(path)
    }

    /// As [`path`](Self::path), with statistics, and with an outcome at a limit. It takes about
    /// twice as long, and of several cheapest paths may give another.
    pub fn search(self) -> Result<OutcomeOf<Grid>, Error> {
        self.search_recorded(None)
    }

    /// Sets up a search that runs in slices. It fails on the ends that [`path`](Self::path) does.
    pub fn start(mut self) -> Result<PathSearch, Error> {
        self.check_ends()?;
        Ok(PathSearch::new(self.request))
    }

    pub(super) fn search_recorded(
        mut self,
        recorder: Option<&Recorder<'_>>,
    ) -> Result<OutcomeOf<Grid>, Error> {
        let plan = self.plan()?;
        self.follow(&plan, recorder)
    }

    fn plan(&mut self) -> Result<Plan, Error> {
        self.check_ends()?;
        Plan::new(&self.request, self.finder)
    }

    fn follow(
        self,
        plan: &Plan,
        recorder: Option<&Recorder<'_>>,
    ) -> Result<OutcomeOf<Grid>, Error> {
        let request = &self.request;
        let (tables, engines) = self.finder.tables_and_engines(request.unit_size)?;
        let engine = &mut engines.general;
        let context = Context { request, plan, tables, recorder, read: None };
        let outcome = match plan.method {
            Method::Cells => engine.search(&context.cells(), plan.query(request))?,
            Method::JumpPoints(cost) => {
                cell_by_cell(engine.search(&context.jump_points(cost), plan.query(request))?)
            }
            Method::FewestTurns => {
                without_turns(engine.search(&context.turns(), plan.query(request))?)
            }
        };
        if let Outcome::Found { stats, .. } = &outcome {
            tables.repair_landmarks(REPAIR_PER_EXPANSION * stats.expanded);
        }
        Ok(outcome)
    }

    fn check_ends(&mut self) -> Result<(), Error> {
        let request = &self.request;
        let (grid, unit_grid) = self.finder.grids(request.unit_size)?;
        let check = |role, cell| {
            grid.inside(role, cell)?;
            if request.allows_occupied_ends && Vacated::new(grid, unit_grid, request).fits(cell) {
                return Ok(());
            }
            unit_grid.check_room(role, cell, request.unit_size)
        };
        check("start", request.start)?;
        match request.accepts_nearest {
            true => grid.inside("target", request.target).map(drop),
            false => check("target", request.target),
        }
    }
}
