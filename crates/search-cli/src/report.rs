//! The answer to one query, whatever the puzzle.

use std::sync::Arc;

use search_bench::Answer;
use search_core::{Cost, Outcome, Path, Stats};
use space_grid::{Cell, GridPath};

use crate::engine::Engine;
use crate::failure::{Failure, Result, Status};

/// A path, as text.
#[derive(Clone, Default)]
pub struct Route {
    pub states: Vec<String>,
    pub actions: Vec<String>,
    pub cost: f64,
    /// A grid's path, in place of the two lists. It may have millions of cells, so they are spelled
    /// only as they are printed.
    pub cells: Option<Arc<GridPath>>,
}

impl Route {
    pub fn new<T, A: ToString, C: Cost + Into<f64>>(
        path: &Path<T, A, C>,
        spell: impl Fn(&T) -> String,
    ) -> Self {
        Self {
            states: path.states().iter().map(spell).collect(),
            actions: path.actions().iter().map(A::to_string).collect(),
            cost: path.cost().into(),
            cells: None,
        }
    }

    pub fn of_cells(path: &GridPath) -> Self {
        Self { cost: path.cost(), cells: Some(Arc::new(path.clone())), ..Self::default() }
    }

    pub fn moves(&self) -> usize {
        self.cells.as_ref().map_or(self.actions.len(), |path| path.moves())
    }
}

#[derive(Clone)]
pub enum Ending {
    /// `optimal` says that no path is cheaper.
    Found {
        route: Route,
        optimal: bool,
    },
    Unreachable {
        reason: String,
    },
    Stopped {
        reason: String,
        partial: Option<Route>,
    },
}

#[derive(Clone)]
pub struct Report {
    pub ending: Ending,
    /// No path costs less than this.
    pub lower_bound: Option<f64>,
    pub stats: Stats,
    pub engine: Option<Engine>,
    /// Under `--compare`, each engine's own report.
    pub compared: Vec<Report>,
    /// Those reports side by side.
    pub table: Option<String>,
    /// The number of shortest paths, in decimal.
    pub count: Option<String>,
    /// The states of every shortest path, or of the k shortest.
    pub paths: Option<Vec<Vec<String>>>,
    /// The path or paths for Graphviz.
    pub graph: Option<String>,
    /// The cost that a scenario file gives, and whether the path matches it.
    pub expected: Option<(f64, bool)>,
    /// Under `--smooth`, the cells to walk between.
    pub waypoints: Option<Vec<Cell>>,
}

impl Report {
    pub fn new(ending: Ending, stats: Stats) -> Self {
        let (engine, compared, count, paths, graph, expected, waypoints) = Default::default();
        Self {
            ending,
            lower_bound: None,
            stats,
            engine,
            compared,
            table: None,
            count,
            paths,
            graph,
            expected,
            waypoints,
        }
    }

    /// `why_not` is asked only if the target is unreachable.
    pub fn from_outcome<T, A, C: Copy + Into<f64>>(
        outcome: &Outcome<T, A, C>,
        route: impl FnOnce(&Path<T, A, C>) -> Route,
        why_not: impl FnOnce() -> String,
    ) -> Self {
        let ending = match outcome {
            Outcome::Found { path, optimal, .. } => {
                Ending::Found { route: route(path), optimal: *optimal }
            }
            Outcome::Unreachable { .. } => Ending::Unreachable { reason: why_not() },
            Outcome::Stopped { reason, partial, .. } => {
                Ending::Stopped { reason: reason.to_string(), partial: partial.as_ref().map(route) }
            }
        };
        Self {
            lower_bound: outcome.lower_bound().map(C::into),
            ..Self::new(ending, *outcome.stats())
        }
    }

    /// An answer that needed no search.
    pub fn unreachable(reason: impl ToString) -> Self {
        Self::new(Ending::Unreachable { reason: reason.to_string() }, Stats::default())
    }

    /// A stop as a report; bad input stays a failure.
    pub fn from_failure(failure: Failure) -> Result<Self> {
        match failure {
            Failure::Stopped { reason, stats } => {
                Ok(Self::new(Ending::Stopped { reason, partial: None }, stats))
            }
            bad_input => Err(bad_input),
        }
    }

    pub fn status(&self) -> Status {
        match self.ending {
            Ending::Found { .. } => Status::Found,
            Ending::Unreachable { .. } => Status::Unreachable,
            Ending::Stopped { .. } => Status::Stopped,
        }
    }

    /// Whether it is a best path, or a proof that there is none.
    pub fn is_proved(&self) -> bool {
        matches!(self.ending, Ending::Found { optimal: true, .. } | Ending::Unreachable { .. })
    }

    pub fn route(&self) -> Option<&Route> {
        match &self.ending {
            Ending::Found { route, .. } => Some(route),
            _ => None,
        }
    }

    /// This report as an answer in a comparison.
    pub fn answer(&self) -> Answer<f64> {
        use search_bench::Ending::{Cheapest, Stopped, Unproved, Unreachable};
        let ending = match &self.ending {
            Ending::Found { optimal: true, .. } => Cheapest,
            Ending::Found { .. } => Unproved,
            Ending::Unreachable { .. } => Unreachable,
            Ending::Stopped { reason, .. } => Stopped(reason.clone()),
        };
        let (cost, moves) = self.route().map(|route| (route.cost, route.moves())).unzip();
        Answer::from_parts(ending, cost, moves, Some(self.stats))
    }

    /// Counts further work on the same query.
    pub fn charge(&mut self, more: &Stats) {
        self.stats.expanded += more.expanded;
        self.stats.generated += more.generated;
        self.stats.stored = self.stats.stored.max(more.stored);
        self.stats.peak_bytes = self.stats.peak_bytes.max(more.peak_bytes);
        self.stats.time += more.time;
    }
}
