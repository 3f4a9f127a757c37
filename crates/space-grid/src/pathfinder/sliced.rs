//! A pathfinder's search that runs a slice at a time.

use std::time::Duration;

use search_core::{AStar, Informed, Limits, OutcomeOf, Search, Stats};

use super::finder::Pathfinder;
use super::request::{Request, cell_by_cell};
use super::tables::Tables;
use crate::cell::Cell;
use crate::error::Error;
use crate::grid::Grid;
use crate::jump_points::space::Node;

/// A search that runs in slices, made by [`Pathfinder::start`].
///
/// It borrows nothing, and is handed its pathfinder at each slice. Any number can be under way,
/// and other queries and edits may come between slices. After an edit it starts again, so its path
/// suits the grid as it is when the path is returned. Limits on time and expansions cover all its
/// attempts, and statistics only the last. If an edit puts a wall on the start or the target, the
/// outcome is `Unreachable`.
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
}

#[derive(Debug)]
enum Phase {
    Fresh,
    Paused { search: Paused, version: u64 },
    Ended,
}

impl Pathfinder {
    /// Sets up a [`search`](Self::search) that runs in slices. No work is done yet. It fails as
    /// [`Grid::check_ends`] does.
    pub fn start(
        &mut self,
        start: Cell,
        target: Cell,
        limits: Limits,
    ) -> Result<PathSearch, Error> {
        self.grid().check_ends(start, target)?;
        Ok(PathSearch { request: Request::new(start, target, limits), phase: Phase::Fresh })
    }
}

impl PathSearch {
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
        let (request, Pathfinder { tables, engine }) = (&mut self.request, finder);
        let mut search = match std::mem::replace(&mut self.phase, Phase::Ended) {
            Phase::Paused { search, version } if version == tables.version() => search,
            Phase::Paused { search, .. } => {
                request.charge(&search.stats());
                Paused::new(search.into_engine(), request, tables)
            }
            // It takes the pathfinder's engine with its memory, and returns it at the end.
            Phase::Fresh => Paused::new(std::mem::take(engine), request, tables),
            Phase::Ended => return Err(search_core::Error::SearchEnded.into()),
        };
        let outcome = match &mut search {
            Paused::Cells(search) => slice.run(search, tables.grid())?,
            Paused::JumpPoints(search) => slice
                .run(search, &request.jump_space(tables, None))?
                .map(cell_by_cell)
                .transpose()?,
        };
        match outcome {
            Some(_) => *engine = search.into_engine(),
            None => self.phase = Phase::Paused { search, version: tables.version() },
        }
        Ok(outcome)
    }
}

#[derive(Debug)]
enum Paused {
    Cells(Box<Search<AStar, Cell, f64>>),
    JumpPoints(Box<Search<AStar, Node, f64>>),
}

impl Paused {
    fn new(engine: AStar, request: &Request, tables: &mut Tables) -> Self {
        match request.uses_jump_points(tables) {
            true => Self::JumpPoints(Box::new(engine.start(request.query(tables)))),
            false => Self::Cells(Box::new(engine.start(request.query(tables)))),
        }
    }

    fn stats(&self) -> Stats {
        match self {
            Self::Cells(search) => search.stats(),
            Self::JumpPoints(search) => search.stats(),
        }
    }

    fn into_engine(self) -> AStar {
        match self {
            Self::Cells(search) => search.into_engine(),
            Self::JumpPoints(search) => search.into_engine(),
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
