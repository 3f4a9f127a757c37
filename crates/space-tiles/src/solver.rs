//! The solver, which chooses the engine and the heuristic for a board.

use std::fmt;
use std::path::PathBuf;
use std::sync::OnceLock;

use search_core::{Budget, Limits, Outcome, Path};

use crate::additive::AdditiveTables;
use crate::attempt::Attempt;
use crate::board::{Board, MAX_CELLS};
use crate::cache::TableCache;
use crate::error::Error;
use crate::event::Event;
use crate::goal_order::GoalOrder;
use crate::lazy_tables::LazyTables;
use crate::slide::Slide;
use crate::threads::Threads;

const SIDES: usize = MAX_CELLS / 2 + 1;

/// A shortest way from `board` to the usual goal, or `None` if it has the other parity.
///
/// This is [`Solver::solve`] with no settings and no limits.
///
/// ```
/// let path = space_tiles::solve(&"1 2 3 4 0 6 7 5 8".parse()?)?.expect("it is solvable");
/// assert_eq!(path.actions()[0].to_string(), "tile 5 up");
/// assert_eq!(path.moves(), 2);
/// # Ok::<(), space_tiles::Error>(())
/// ```
pub fn solve(board: &Board) -> Result<Option<Path<Board, Slide, u32>>, Error> {
    Ok(Solver::new().solve(board, Limits::none())?.into_path()?)
}

/// Solves boards of any size, and gets pattern tables once they would save time.
///
/// Keep one for a series of boards: their work counts together toward the tables, which it then
/// holds. Large tables are also kept in a [cache folder](Self::cache). Threads can share a solver;
/// those that need tables at the same moment each build their own.
///
/// ```
/// use std::time::Duration;
/// use search_core::Limits;
/// use space_tiles::Solver;
///
/// let solver = Solver::new().goal("012/345/678".parse()?).on_event(|event| eprintln!("{event}"));
/// let limits = Limits::none().max_time(Duration::from_secs(60));
/// let outcome = solver.solve(&"724/506/831".parse()?, limits)?;
/// assert_eq!(outcome.path().map(|path| path.moves()), Some(26));
/// # Ok::<(), space_tiles::Error>(())
/// ```
pub struct Solver {
    goal: Goal,
    weight: f64,
    cache: TableCache,
    /// By width and height, which fix the goal.
    by_size: Vec<OnceLock<LazyTables>>,
}

#[derive(Clone, Copy, Debug)]
enum Goal {
    Board(Board),
    Order(GoalOrder),
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver for shortest paths to the usual goal of each board's size.
    pub fn new() -> Self {
        Self::with(Goal::Order(GoalOrder::BlankLast), 1.0, TableCache::in_user_cache())
    }

    fn with(goal: Goal, weight: f64, cache: TableCache) -> Self {
        Self { goal, weight, cache, by_size: (0..SIDES * SIDES).map(|_| OnceLock::new()).collect() }
    }

    /// Solves toward `goal`. A board of another size is then an error.
    #[must_use]
    pub fn goal(self, goal: Board) -> Self {
        Self::with(Goal::Board(goal), self.weight, self.cache)
    }

    /// Solves each board toward the goal of its own size in this `order`. It replaces any
    /// [`goal`](Self::goal).
    #[must_use]
    pub fn goal_order(self, order: GoalOrder) -> Self {
        Self::with(Goal::Order(order), self.weight, self.cache)
    }

    /// Accepts paths up to `weight` times the shortest, found by weighted A*. Most 5×5 boards need
    /// that: try 1.5. A search fails unless `weight` is finite and at least 1.
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Keeps large tables in `folder`, or nowhere. A damaged file is built again, and a folder that
    /// cannot be written only costs time.
    ///
    /// The default is `statespace` in `$XDG_CACHE_HOME`, or else in `~/.cache`, `~/Library/Caches`
    /// or `%LOCALAPPDATA%`. On Unix a new folder, and the default one, is private to its owner.
    #[must_use]
    pub fn cache(self, folder: impl Into<Option<PathBuf>>) -> Self {
        Self::with(self.goal, self.weight, TableCache { folder: folder.into(), ..self.cache })
    }

    /// Tells `listener` what happens to the tables. Reports from within a build or a search go to
    /// [`Limits::on_progress`].
    #[must_use]
    pub fn on_event(mut self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        self.cache.listener = Some(Box::new(listener));
        self
    }

    /// Finds a path from `board` to the goal; the same one whatever the cache holds. A board of the
    /// other parity is unreachable at once.
    ///
    /// The limits on time and memory and the cancel flag cover the tables too. If those do not
    /// fit, the search goes on without them. The statistics count the tables' time and bytes, but
    /// not the expansions that built them.
    pub fn solve(
        &self,
        board: &Board,
        limits: Limits,
    ) -> Result<Outcome<Board, Slide, u32>, Error> {
        self.solve_on(Threads::One, board, limits)
    }

    /// The tables that estimate the moves to `goal`, for use with any engine. The solver's own
    /// goal does not matter. They are loaded or built now, unless the solver holds them; a limit
    /// gives [`search_core::Error::Stopped`].
    pub fn tables_for_goal(&self, goal: &Board, limits: Limits) -> Result<AdditiveTables, Error> {
        self.tables_on(Threads::One, goal, limits)
    }

    pub(crate) fn goal_for(&self, board: &Board) -> Board {
        match self.goal {
            Goal::Board(goal) => goal,
            Goal::Order(order) => order.goal_for(board),
        }
    }

    pub(crate) fn lazy_tables(&self, goal: &Board) -> &LazyTables {
        self.by_size[goal.width() * SIDES + goal.height()]
            .get_or_init(|| LazyTables::new(goal, &self.cache))
    }

    pub(crate) fn tables_on(
        &self,
        threads: Threads,
        goal: &Board,
        limits: Limits,
    ) -> Result<AdditiveTables, Error> {
        // The solver holds tables for its own goals only.
        if *goal != self.goal_for(goal) {
            return Ok(self.cache.tables(goal, limits, threads)?);
        }
        Ok(self.lazy_tables(goal).tables(&self.cache, limits, threads)?.clone())
    }

    pub(crate) fn solve_on(
        &self,
        threads: Threads,
        board: &Board,
        limits: Limits,
    ) -> Result<Outcome<Board, Slide, u32>, Error> {
        let (lazy_tables, budget) = (self.lazy_tables(&self.goal_for(board)), Budget::new(limits));
        let attempt =
            Attempt { lazy_tables, cache: &self.cache, weight: self.weight, threads, budget };
        match lazy_tables.goal.cells() {
            ..=16 => attempt.solve::<u64>(board),
            _ => attempt.solve::<u128>(board),
        }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("goal", &self.goal)
            .field("weight", &self.weight)
            .field("cache", &self.cache.folder)
            .finish_non_exhaustive()
    }
}
