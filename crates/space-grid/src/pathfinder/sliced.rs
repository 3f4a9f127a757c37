//! A pathfinder's search that runs a slice at a time.

use std::cell::RefCell;
use std::time::Duration;

use search_core::{AStar, Informed, OutcomeOf, Search, Stats};

use super::finder::Pathfinder;
use super::plan::{Method, Plan, REPAIR_STEPS};
use super::request::Request;
use super::spaces::{Context, cell_by_cell, without_turns};
use super::tables::Tables;
use crate::cell::Cell;
use crate::error::Error;
use crate::grid::Grid;
use crate::landmarks::Targets;
use crate::node::Node;
use crate::stamps::{Stamps, StampsSeen, TilesRead};

/// A search does without landmarks once their repair has made it start again this often. An edit
/// anywhere can change them, so else it might never end.
const MOST_LANDMARK_RESTARTS: u8 = 2;

/// A search that runs in slices, made by [`Pathfinder::start`] or
/// [`RouteBuilder::start`](crate::RouteBuilder::start).
///
/// It borrows nothing, and is handed its pathfinder at each slice. Any number can be under way,
/// and other queries and edits may come between slices. Its path is the cheapest on the grid as it
/// is when the path is returned. If an edit puts a wall on the start or the target, the outcome is
/// `Unreachable`.
///
/// It starts again after an edit within four cells of those that it has looked at, and otherwise
/// goes on. Limits on time and expansions cover all its attempts, and statistics only the last.
///
/// ```
/// use std::time::Duration;
/// use search_core::Limits;
/// use space_grid::{Cell, Grid, Movement, Pathfinder, Terrain};
///
/// let mut finder = Pathfinder::new(Grid::from_fn(99, 99, Movement::FourWay, |_| Terrain::OPEN)?);
/// let mut search = finder.start(Cell::new(0, 0), Cell::new(98, 98), Limits::none())?;
/// let outcome = loop {
///     if let Some(outcome) = search.run_for(&mut finder, Duration::from_millis(1))? {
///         break outcome;
///     }
/// };
/// assert_eq!(outcome.path().map(|path| path.moves()), Some(196));
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a search does nothing until it is run"]
pub struct PathSearch {
    request: Request,
    phase: Phase,
    landmark_restarts: u8,
}

#[derive(Debug)]
enum Phase {
    Fresh,
    Paused(Box<Attempt>),
    Ended,
}

impl PathSearch {
    pub(super) fn new(request: Request) -> Self {
        Self { request, phase: Phase::Fresh, landmark_restarts: 0 }
    }

    /// Searches for about `time`, and always a little. `None` means that there is more to do.
    /// The repair after edits comes on top of that time.
    ///
    /// After an outcome or an error, further calls fail with [`search_core::Error::SearchEnded`].
    pub fn run_for(
        &mut self,
        finder: &mut Pathfinder,
        time: Duration,
    ) -> Result<Option<OutcomeOf<Grid>>, Error> {
        self.run(finder, Slice::Time(time))
    }

    /// As [`run_for`](Self::run_for), for exactly this many expansions if the search lasts.
    pub fn step(
        &mut self,
        finder: &mut Pathfinder,
        expansions: u64,
    ) -> Result<Option<OutcomeOf<Grid>>, Error> {
        self.run(finder, Slice::Expansions(expansions))
    }

    fn run(
        &mut self,
        finder: &mut Pathfinder,
        slice: Slice,
    ) -> Result<Option<OutcomeOf<Grid>>, Error> {
        let mut attempt = match std::mem::replace(&mut self.phase, Phase::Ended) {
            Phase::Paused(attempt) => self.resume(attempt, finder)?,
            // It takes the pathfinder's engine with its memory, and returns it at the end.
            Phase::Fresh => self.attempt(std::mem::take(&mut finder.engines.general), finder)?,
            Phase::Ended => return Err(search_core::Error::SearchEnded.into()),
        };
        let tables = finder.tables_mut(self.request.unit_size)?;
        let outcome = attempt.run(&self.request, tables, slice)?;
        match outcome {
            Some(_) => finder.engines.general = attempt.search.into_engine(),
            None => self.phase = Phase::Paused(attempt),
        }
        Ok(outcome)
    }

    /// The same attempt if all that it has read is still true, and else a new one.
    fn resume(
        &mut self,
        attempt: Box<Attempt>,
        finder: &mut Pathfinder,
    ) -> Result<Box<Attempt>, Error> {
        if attempt.suits_grid(&self.request, finder)? {
            if attempt.suits_tables(&self.request, finder.tables_mut(self.request.unit_size)?) {
                return Ok(attempt);
            }
            self.landmark_restarts += u8::from(attempt.plan.uses_landmarks);
        }
        let limits = std::mem::take(&mut self.request.limits);
        self.request.limits = limits.after(&attempt.search.stats());
        self.attempt(attempt.search.into_engine(), finder)
    }

    fn attempt(&self, engine: AStar, finder: &mut Pathfinder) -> Result<Box<Attempt>, Error> {
        let request = &self.request;
        let mut plan = Plan::new(request, finder)?;
        plan.uses_landmarks &= self.landmark_restarts < MOST_LANDMARK_RESTARTS;
        let tables = finder.tables_mut(request.unit_size)?;
        let mut read = TilesRead::new(tables.stamps());
        if !plan.ends.is_empty() {
            read.add(request.start);
        }
        let search = match plan.method {
            Method::Cells => Paused::Cells(engine.start(plan.query(request))),
            Method::JumpPoints(cost) => Paused::JumpPoints(engine.start(plan.query(request)), cost),
            Method::FewestTurns => Paused::FewestTurns(engine.start(plan.query(request))),
        };
        let (grid_seen, table_seen) = Default::default();
        let targets = targets(&plan, request, tables);
        Ok(Box::new(Attempt { plan, search, read, grid_seen, table_seen, targets }))
    }
}

/// A search, and what it has read.
#[derive(Debug)]
struct Attempt {
    plan: Plan,
    search: Paused,
    read: TilesRead,
    grid_seen: StampsSeen,
    /// The stamps of the jumps or the landmarks, if it uses either.
    table_seen: StampsSeen,
    targets: Vec<Targets>,
}

impl Attempt {
    fn run(
        &mut self,
        request: &Request,
        tables: &Tables,
        slice: Slice,
    ) -> Result<Option<OutcomeOf<Grid>>, Error> {
        let read = RefCell::new(std::mem::take(&mut self.read));
        let context =
            Context { request, plan: &self.plan, tables, recorder: None, read: Some(&read) };
        let outcome = match &mut self.search {
            Paused::Cells(search) => slice.run(search, &context.cells())?,
            Paused::JumpPoints(search, cost) => {
                slice.run(search, &context.jump_points(*cost))?.map(cell_by_cell)
            }
            Paused::FewestTurns(search) => slice.run(search, &context.turns())?.map(without_turns),
        };
        self.read = read.into_inner();
        self.grid_seen.extend(&self.read, tables.stamps());
        if let Some(stamps) = self.table_stamps(tables) {
            self.table_seen.extend(&self.read, stamps);
        }
        Ok(outcome)
    }

    /// Whether no edit has changed a move that it has seen, its ends, or the truth of its estimate.
    fn suits_grid(&self, request: &Request, finder: &mut Pathfinder) -> Result<bool, Error> {
        let stamps = finder.tables_mut(request.unit_size)?.stamps();
        if self.grid_seen.is_latest_of(stamps) {
            return Ok(true);
        }
        if !self.grid_seen.match_those_of(&self.read, stamps) {
            return Ok(false);
        }
        let (old, new) = (&self.plan, Plan::without_tables(request, finder)?);
        Ok(old.ends == new.ends
            && old.extra_moves == new.extra_moves
            && old.lowest_cost <= new.lowest_cost)
    }

    /// Repairs the jumps or the landmarks, and says whether those that it has seen are unchanged.
    fn suits_tables(&self, request: &Request, tables: &mut Tables) -> bool {
        if let Method::JumpPoints(cost) = self.plan.method {
            if !tables.grid().supports_jump_points() || tables.grid().counts().lowest_cost() != cost
            {
                return false;
            }
            tables.repair_jumps();
        } else {
            tables.repair_landmarks(REPAIR_STEPS);
        }
        self.targets == targets(&self.plan, request, tables)
            && (self.table_stamps(tables))
                .is_none_or(|stamps| self.table_seen.match_those_of(&self.read, stamps))
    }

    fn table_stamps<'a>(&self, tables: &'a Tables) -> Option<&'a Stamps> {
        match self.plan.method {
            Method::JumpPoints(_) => Some(&tables.jumps().stamps),
            _ => Some(&self.plan.landmarks(tables)?.stamps),
        }
    }
}

/// The landmarks' costs at the ends, which every estimate depends on; none if they are out of use.
fn targets(plan: &Plan, request: &Request, tables: &Tables) -> Vec<Targets> {
    let bounds = plan.ends.iter().filter_map(|&end| plan.bound_to(end, request, tables));
    bounds.map(|bound| bound.targets).collect()
}

#[derive(Debug)]
enum Paused {
    Cells(Search<AStar, Cell, f64>),
    JumpPoints(Search<AStar, Node, f64>, u8),
    FewestTurns(Search<AStar, Node, (f64, u32)>),
}

impl Paused {
    fn stats(&self) -> Stats {
        match self {
            Self::Cells(search) => search.stats(),
            Self::JumpPoints(search, _) => search.stats(),
            Self::FewestTurns(search) => search.stats(),
        }
    }

    fn into_engine(self) -> AStar {
        match self {
            Self::Cells(search) => search.into_engine(),
            Self::JumpPoints(search, _) => search.into_engine(),
            Self::FewestTurns(search) => search.into_engine(),
        }
    }
}

#[derive(Clone, Copy)]
enum Slice {
    Time(Duration),
    Expansions(u64),
}

impl Slice {
    fn run<S: Informed>(
        self,
        search: &mut Search<AStar, S::State, S::Cost>,
        space: &S,
    ) -> Result<Option<OutcomeOf<S>>, search_core::Error> {
        match self {
            Self::Time(time) => search.run_for(space, time),
            Self::Expansions(expansions) => search.step(space, expansions),
        }
    }
}
