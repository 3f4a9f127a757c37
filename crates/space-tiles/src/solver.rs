//! Solving boards with no choices to make.
//!
//! Nobody knows beforehand whether a board is hard. So the solver searches without tables until
//! that has cost a fair part of what they would, and only then gets them. IDA* meets the shortest
//! paths in the same order under any heuristic, so the answer does not depend on when that happens.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use search_core::{
    AStar, Budget, Heuristic, IdaStar, Limits, Outcome, OutcomeOf, Path, Query, StopReason,
};

use crate::additive::AdditiveTables;
use crate::board::{Board, MAX_CELLS};
use crate::error::Error;
use crate::event::Event;
use crate::linear_conflict::LinearConflict;
use crate::partition::{Partition, Pattern};
use crate::position::{Packing, Position};
use crate::slide::Slide;
use crate::space::Tiles;
use crate::store::Store;
use crate::threads::Threads;

/// A board that needs fewer expansions never waits for tables.
const EASY: u64 = 2_000;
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

/// Solves boards of any size, and gets pattern tables once they pay.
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
    goal: Option<Board>,
    weight: f64,
    store: Store,
    /// By width and height, which fix the goal.
    accounts: Vec<OnceLock<Account>>,
}

/// The tables for one goal, or the work done for want of them.
pub struct Account {
    tables: OnceLock<AdditiveTables>,
    /// About a tenth of the time that a build takes, in expansions.
    price: u64,
    /// The expansions after which tables pay: fewer if they only need loading.
    patience: u64,
    spent: AtomicU64,
}

impl Account {
    /// Whether the tables are here, or would pay by now.
    #[cfg(feature = "parallel")]
    pub fn is_due(&self) -> bool {
        self.tables.get().is_some() || self.patience_left() == 0
    }

    fn patience_left(&self) -> u64 {
        self.patience.saturating_sub(self.spent.load(Relaxed))
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver for shortest paths to the usual goal of each board's size.
    pub fn new() -> Self {
        Self::with(None, 1.0, Store::in_user_cache())
    }

    fn with(goal: Option<Board>, weight: f64, store: Store) -> Self {
        Self {
            goal,
            weight,
            store,
            accounts: (0..SIDES * SIDES).map(|_| OnceLock::new()).collect(),
        }
    }

    /// Solves toward `goal`. A board of another size is then an error.
    #[must_use]
    pub fn goal(self, goal: Board) -> Self {
        Self::with(Some(goal), self.weight, self.store)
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
    /// or `%LOCALAPPDATA%`.
    #[must_use]
    pub fn cache(self, folder: impl Into<Option<PathBuf>>) -> Self {
        Self::with(self.goal, self.weight, Store { folder: folder.into(), ..self.store })
    }

    /// Tells `listener` what happens to the tables. Reports from within a build or a search go to
    /// [`Limits::on_progress`].
    #[must_use]
    pub fn on_event(mut self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        self.store.listener = Some(Arc::new(listener));
        self
    }

    /// Finds a path from `board` to the goal; the same one whatever the cache holds. A board of the
    /// other parity is unreachable at once.
    ///
    /// The limits on time and memory and the cancel flag cover the tables too. If those do not
    /// fit, the search goes on without them.
    pub fn solve(
        &self,
        board: &Board,
        limits: Limits,
    ) -> Result<Outcome<Board, Slide, u32>, Error> {
        self.solve_on(Threads::One, board, limits)
    }

    /// The tables for `board`'s goal, loaded or built now unless this solver has them, for use
    /// with any engine. A limit gives [`search_core::Error::Stopped`].
    pub fn tables(&self, board: &Board, limits: Limits) -> Result<AdditiveTables, Error> {
        Ok(self.tables_on(Threads::One, &self.goal_for(board), limits)?.clone())
    }

    pub(crate) fn goal_for(&self, board: &Board) -> Board {
        self.goal.unwrap_or_else(|| board.sorted())
    }

    pub(crate) fn account(&self, goal: &Board) -> &Account {
        self.accounts[goal.width() * SIDES + goal.height()].get_or_init(|| {
            let patterns = Partition::new(goal).patterns;
            let work = |pattern: &Pattern| pattern.placements() / 4;
            let work_left = |pattern| work(pattern) / if self.store.has(pattern) { 16 } else { 1 };
            Account {
                tables: OnceLock::new(),
                price: 10 * EASY + patterns.iter().map(work).sum::<u64>(),
                patience: 10 * EASY + patterns.iter().map(work_left).sum::<u64>(),
                spent: AtomicU64::new(0),
            }
        })
    }

    pub(crate) fn tables_on(
        &self,
        threads: Threads,
        goal: &Board,
        limits: Limits,
    ) -> Result<&AdditiveTables, search_core::Error> {
        let kept = &self.account(goal).tables;
        if let Some(tables) = kept.get() {
            return Ok(tables);
        }
        // No lock is held meanwhile: a thread that waited on one could not keep to its limits.
        let tables = self.store.tables(goal, limits, threads)?;
        Ok(kept.get_or_init(|| tables))
    }

    pub(crate) fn solve_on(
        &self,
        threads: Threads,
        board: &Board,
        limits: Limits,
    ) -> Result<Outcome<Board, Slide, u32>, Error> {
        let goal = self.goal_for(board);
        match goal.cells() {
            ..=16 => self.solve_in(threads, &Tiles::<u64>::packed(&goal)?, board, limits),
            _ => self.solve_in(threads, &Tiles::<u128>::packed(&goal)?, board, limits),
        }
    }

    fn solve_in<P: Packing>(
        &self,
        threads: Threads,
        tiles: &Tiles<P>,
        board: &Board,
        limits: Limits,
    ) -> Result<Outcome<Board, Slide, u32>, Error> {
        let (start, budget) = (tiles.position(board)?, Budget::new(limits));
        let account = self.account(&tiles.goal);
        let mut job = Job { solver: self, account, threads, tiles, start, budget };
        let outcome = match job.try_without_tables()? {
            Some(outcome) => outcome,
            None => job.finish()?,
        };
        Ok(outcome.map(|position| tiles.board(&position), |slide| slide))
    }
}

struct Job<'a, P> {
    solver: &'a Solver,
    account: &'a Account,
    threads: Threads,
    tiles: &'a Tiles<P>,
    start: Position<P>,
    budget: Budget,
}

impl<P: Packing> Job<'_, P> {
    fn query(&self) -> Query<Position<P>, u32> {
        Query::new(self.start, self.tiles.goal()).limits(self.budget.remaining())
    }

    /// `None` if it is time for the tables.
    fn try_without_tables(&mut self) -> Result<Option<OutcomeOf<Tiles<P>>>, Error> {
        let (account, weight) = (self.account, self.solver.weight);
        if weight == 1.0 && account.tables.get().is_some() {
            return Ok(None);
        }
        let query = self.query().heuristic_object(LinearConflict::new(&self.tiles.goal));
        let (outcome, stats) = if weight == 1.0 {
            let mut search = IdaStar::new().parent_only().start(query);
            (search.step(self.tiles, account.patience_left().max(EASY))?, search.stats())
        } else {
            // This path does depend on the heuristic, so each board gets the same try.
            let mut search = AStar::new().weight(weight).start(query);
            (search.step(self.tiles, account.price / 16)?, search.stats())
        };
        account.spent.fetch_add(stats.expanded, Relaxed);
        if outcome.is_none() {
            self.budget.charge(&stats);
        }
        Ok(outcome)
    }

    fn finish(&mut self) -> Result<OutcomeOf<Tiles<P>>, search_core::Error> {
        let goal = &self.tiles.goal;
        match self.solver.tables_on(self.threads, goal, self.budget.remaining()) {
            Ok(tables) if self.budget.hold(0, tables.bytes()).is_ok() => {
                return self.search(tables.clone());
            }
            // The same limit ends the search below, which gives the outcome.
            Err(search_core::Error::Stopped {
                reason: StopReason::Time | StopReason::Cancelled,
                ..
            }) => {}
            Ok(_) | Err(search_core::Error::Stopped { .. }) => {
                self.account.spent.store(0, Relaxed);
                self.solver.store.tell(Event::NoRoom);
            }
            Err(error) => return Err(error),
        }
        self.search(LinearConflict::new(goal))
    }

    fn search(
        &self,
        heuristic: impl Heuristic<Tiles<P>> + Sync,
    ) -> Result<OutcomeOf<Tiles<P>>, search_core::Error> {
        let query = self.query().heuristic_object(heuristic);
        match self.solver.weight {
            1.0 => self.threads.deepen(self.tiles, query),
            weight => AStar::new().weight(weight).search(self.tiles, query),
        }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("goal", &self.goal)
            .field("weight", &self.weight)
            .field("cache", &self.store.folder)
            .finish_non_exhaustive()
    }
}
