//! A space, its queries and the engines to try.

use std::fmt;
use std::time::Duration;

use search_core::generics::{AnyOptions, FromSpace, Options, Targets};
use search_core::{Cost, Engine, Goal, Outcome, Query, StateSpace};

use crate::answer::{Answer, Ending};
use crate::engines::{ClosureSolver, EngineSolver, QueryOf, Task, Tasks};
use crate::error::{Cause, Error};
use crate::harness::{Rounds, Solver};
use crate::table::Table;

/// Engines side by side on the same queries. The [crate's page](crate) has an example.
///
/// `G`, `H` and `O` are the queries' goal, heuristic and options, as in [`Query`]. All the queries have
/// one type, so make them with one closure or function. An engine that cannot take them, such as
/// `Bfs` where there is a score, can join through [`solver`](Self::solver).
#[must_use = "a comparison does nothing until it is run"]
pub struct Comparison<'a, S: StateSpace, G = Targets, H = FromSpace, O = Options> {
    space: &'a S,
    tasks: Tasks<QueryOf<S, G, H, O>>,
    solvers: Vec<Box<dyn Solver<S::Cost> + 'a>>,
    rounds: Rounds,
}

impl<'a, S: StateSpace, G, H, O> Comparison<'a, S, G, H, O> {
    /// A comparison with no engines yet. For a single query, pass `[query]`.
    ///
    /// A query that limits neither time nor expansions is stopped after two seconds. For another
    /// time, give it [`Limits::max_time`](search_core::Limits::max_time).
    pub fn new(
        space: &'a S,
        queries: impl IntoIterator<Item = Query<S::State, S::Cost, G, H, O>>,
    ) -> Self {
        let rounds = Rounds { count: 5, sample: Duration::from_millis(10) };
        let tasks = queries.into_iter().map(Task::new).collect();
        Self { space, tasks, solvers: Vec::new(), rounds }
    }

    /// Adds an engine, such as `Bfs::new()`, `AStar::new().weight(2.0)` or `Dijkstra::new().packed()`.
    pub fn engine(mut self, engine: impl Engine<S, G, H, O> + 'a) -> Self
    where
        G: Goal<S::State> + Clone + 'a,
        H: Clone + 'a,
        O: AnyOptions<S::State, S::Cost> + Clone + 'a,
    {
        self.solvers.push(Box::new(EngineSolver::new(self.space, engine, self.tasks.clone())));
        self
    }

    /// Adds your own solver. It gets a query's place in the list, and returns one of these:
    ///
    /// - an `Option` of the least cost, where `None` says that there is no path;
    /// - an [`Outcome`];
    /// - an [`Answer`], to say that a path is unproved or that the solver gave up;
    /// - a `Result` of any of those, such as what `search` or `par_search` returns.
    ///
    /// Nothing can stop a closure, so it must keep to limits of its own.
    ///
    /// ```
    /// use search_bench::Comparison;
    /// use search_core::{Bfs, Dijkstra, Query, space_from_fn};
    ///
    /// let line = space_from_fn(|&n: &u32, out| out.push((), n + 1));
    /// let targets = [10, 200];
    /// let query = |at: usize| Query::new(0, targets[at]);
    /// let table = Comparison::new(&line, (0..2).map(query))
    ///     .engine(Bfs::new())
    ///     .solver("a formula", |at| Some(targets[at]))
    ///     .solver("a new engine each time", |at| Dijkstra::new().search(&line, query(at)))
    ///     .run()?;
    /// assert_eq!(table.rows()[1].cost(), Some(210));
    /// # Ok::<(), search_bench::Error>(())
    /// ```
    pub fn solver<R: IntoAnswer<S::Cost>>(
        mut self,
        name: &str,
        mut solve: impl FnMut(usize) -> R + 'a,
    ) -> Self {
        let solve = move |query| solve(query).into_answer();
        self.solvers.push(Box::new(ClosureSolver::new(name, solve, self.tasks.len())));
        self
    }

    /// Times each solver this often, in place of five times. With 0, the first run gives the time.
    pub fn rounds(mut self, rounds: usize) -> Self {
        self.rounds.count = rounds;
        self
    }

    /// Runs every solver on every query, and checks the answers against each other.
    ///
    /// It fails if two answers contradict each other, or if a search fails. A search that meets a
    /// limit is no failure: the table shows it as stopped.
    pub fn run(self) -> Result<Table<S::Cost>, Error> {
        let rounds = self.rounds;
        self.finish(|solvers| rounds.measure(solvers))
    }

    /// As [`run`](Self::run), but criterion does the timing, as a group of this name.
    ///
    /// Each solver first runs once, to check the answers, and the table is of that run. A solver
    /// that runs out of time there is not given to criterion. One that fails later ends the
    /// comparison with its error, and criterion saves no time for it.
    #[cfg(feature = "criterion")]
    pub fn register(
        self,
        criterion: &mut criterion::Criterion,
        group: &str,
    ) -> Result<Table<S::Cost>, Error> {
        self.finish(|solvers| crate::harness::register(criterion, group, solvers))
    }

    fn finish(
        self,
        measure: impl FnOnce(Vec<Box<dyn Solver<S::Cost> + 'a>>) -> Result<Table<S::Cost>, Error>,
    ) -> Result<Table<S::Cost>, Error> {
        if self.tasks.is_empty() || self.solvers.is_empty() {
            return Err(Error::Empty);
        }
        let mut table = measure(self.solvers)?;
        table.notes = notes(&table, std::mem::needs_drop::<S::State>());
        Ok(table)
    }
}

/// Why solvers stopped, and what would mislead a reader of the table.
fn notes<C: Cost>(table: &Table<C>, states_own_memory: bool) -> Vec<String> {
    let mut notes = Vec::new();
    for row in table.rows() {
        notes.extend(row.answers().iter().find_map(|answer| match answer.ending() {
            Ending::Stopped(reason) => Some(format!("{} stopped: {reason}.", row.name())),
            _ => None,
        }));
        if row.ran_out_of_time && !row.was_stopped() {
            notes.push(format!("{} was still looking for better at the time limit.", row.name()));
        }
    }
    if states_own_memory && table.rows().iter().any(|row| row.peak_heap.is_none()) {
        let note = "Memory leaves out what unpacked states own: search_bench::CountingAllocator counts it.";
        notes.push(note.into());
    }
    if cfg!(debug_assertions) {
        notes.push("This is a debug build. For times that mean something, use --release.".into());
    }
    notes
}

impl<S: StateSpace, G, H, O> fmt::Debug for Comparison<'_, S, G, H, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Comparison")
            .field("queries", &self.tasks.len())
            .field("solvers", &self.solvers.iter().map(Solver::name).collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}

/// What the closure given to [`Comparison::solver`] may return.
#[diagnostic::on_unimplemented(
    message = "a solver cannot return `{Self}`",
    note = "return an `Option<{C}>` of the least cost, an `Outcome`, an `Answer`, or a `Result` of one"
)]
pub trait IntoAnswer<C> {
    fn into_answer(self) -> Result<Answer<C>, Cause>;
}

impl<C: Cost> IntoAnswer<C> for Answer<C> {
    fn into_answer(self) -> Result<Self, Cause> {
        Ok(self)
    }
}

impl<C: Cost> IntoAnswer<C> for Option<C> {
    fn into_answer(self) -> Result<Answer<C>, Cause> {
        Ok(self.into())
    }
}

impl<T, A, C: Cost> IntoAnswer<C> for Outcome<T, A, C> {
    fn into_answer(self) -> Result<Answer<C>, Cause> {
        Ok(self.into())
    }
}

impl<C, R: IntoAnswer<C>, E: Into<Cause>> IntoAnswer<C> for Result<R, E> {
    fn into_answer(self) -> Result<Answer<C>, Cause> {
        self.map_err(Into::into)?.into_answer()
    }
}
