//! Answering a query with one engine or with all, alone or in a batch.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use search_core::{Limits, par_stream};

use crate::context::Context;
use crate::engine::{Attempt, Engine, Engines};
use crate::failure::{Failure, Result, Status};
use crate::output::{json::Object, progress, terminal, text};
use crate::report::{Ending, Report};
use crate::units;

/// What each engine gets under `--compare`, unless there is a `--timeout`.
const COMPARE_TIME: Duration = Duration::from_secs(2);

#[derive(Args, Clone, Copy)]
pub struct Choice {
    /// The search engine [default: the best for the puzzle]
    #[arg(long, ignore_case = true)]
    pub engine: Option<Engine>,
    /// Run every engine that applies, side by side, for up to 2 seconds each
    #[arg(long, conflicts_with = "engine")]
    pub compare: bool,
}

/// How a command answers its queries.
pub struct Plan<'a> {
    context: &'a Context,
    choice: Choice,
    best: Engine,
    costs_vary: bool,
}

/// A query in a file.
pub struct Row<Q> {
    pub line: usize,
    /// The parts that its result repeats, with their names in JSON.
    pub labels: Vec<(&'static str, String)>,
    pub query: Result<Q>,
}

impl<Q> Row<Q> {
    pub fn unreadable(line: Option<usize>, error: impl std::fmt::Display) -> Self {
        Self { line: line.unwrap_or(0), labels: Vec::new(), query: Err(Failure::bad_input(error)) }
    }
}

impl<'a> Plan<'a> {
    /// `best` is the engine that runs if the user names none.
    pub fn new(context: &'a Context, choice: Choice, best: Engine) -> Self {
        Self { context, choice, best, costs_vary: false }
    }

    /// Says whether moves differ in cost, so that the fewest need not be the cheapest.
    pub fn costs_vary(self, costs_vary: bool) -> Self {
        match self.choice.engine {
            Some(engine) if costs_vary && engine.counts_moves() => terminal::note(format!(
                "moves differ in cost here, and {} finds the fewest moves; astar finds the cheapest path",
                engine.name()
            )),
            _ if costs_vary && self.choice.compare => terminal::note(
                "moves differ in cost here, so bfs, bidirectional and iddfs, which count moves, are left out",
            ),
            _ => {}
        }
        Self { costs_vary, ..self }
    }

    /// A solver for a command's only query.
    pub fn solver(&self) -> Solver<'_> {
        Solver { plan: self, engines: Engines::default(), neighbours: 0 }
    }

    /// Prints a result for each row as it comes, in order. The status is that of the worst row.
    pub fn batch<Q: Sync>(
        &self,
        rows: &[Row<Q>],
        outline: text::Outline,
        solve: impl Fn(&mut Solver<'_>, &Q) -> Result<Report> + Sync,
    ) -> Result<Status> {
        let (context, began) = (self.context, Instant::now());
        let neighbours = if rows.len() > 1 { context.start_threads().min(rows.len()) - 1 } else { 0 };
        let new_solver = || Solver { neighbours, ..self.solver() };
        let answer = |solver: &mut Solver<'_>, row: &Row<Q>| {
            let query = row.query.as_ref().map_err(Failure::clone);
            let report = query.and_then(|query| solve(solver, query));
            self.render(row, report.or_else(Report::from_failure), outline)
        };
        let mut tally = Tally::default();
        progress::count_rows(0, rows.len());
        let mut deliver = |(status, result): (Status, String)| {
            tally.0[status as usize] += 1;
            let printed = terminal::print(&result);
            progress::count_rows(tally.total(), rows.len());
            match printed.is_err() || terminal::is_closed() || context.is_interrupted() {
                true => ControlFlow::Break(printed),
                false => ControlFlow::Continue(()),
            }
        };
        let ended = if neighbours > 0 {
            par_stream(rows, new_solver, answer, deliver)
        } else {
            let mut solver = new_solver();
            rows.iter().try_for_each(|row| deliver(answer(&mut solver, row)))
        };
        ended.break_value().transpose()?;
        if terminal::is_closed() {
            return progress::hidden(|| Ok(tally.worst()));
        }
        terminal::aside(tally.summary(rows.len(), began.elapsed()));
        Ok(if tally.total() < rows.len() { Status::Stopped } else { tally.worst() })
    }

    fn render<Q>(&self, row: &Row<Q>, report: Result<Report>, outline: text::Outline) -> (Status, String) {
        let report = report.map_err(Failure::into_message);
        let result = if self.context.settings.json {
            let object = Object::new().field("line", row.line);
            let object = row.labels.iter().fold(object, |object, (name, label)| object.field(name, label));
            match &report {
                Ok(report) => object.report(report).line(),
                Err(message) => object.error(message).line(),
            }
        } else {
            text::row(row.line, &row.labels, &report, outline)
        };
        (report.map_or(Status::BadInput, |report| report.status()), result)
    }
}

/// A plan and the engines of one thread.
pub struct Solver<'a> {
    plan: &'a Plan<'a>,
    engines: Engines,
    /// The other solvers at work, which share the memory and the cores.
    neighbours: usize,
}

impl Solver<'_> {
    /// Hands `search` the chosen engine or, under `--compare`, each in turn.
    pub fn solve(&mut self, mut search: impl FnMut(Attempt<'_>) -> Result<Report>) -> Result<Report> {
        let Plan { context, choice, best, costs_vary } = *self.plan;
        if !choice.compare {
            return self.attempt(choice.engine.unwrap_or(best), &mut search);
        }
        let mut compared = Vec::new();
        for &engine in Engine::value_variants() {
            let applies = !(costs_vary && engine.counts_moves());
            if applies && (compared.is_empty() || !context.is_interrupted()) {
                compared.push(self.attempt(engine, &mut search)?);
                self.engines = Engines::default();
            }
        }
        let merit = |report: &&Report| {
            let unproved = matches!(report.ending, Ending::Found { optimal: false, .. });
            (report.status() as u8, unproved, report.engine != Some(best))
        };
        let lead = compared.iter().min_by_key(merit).expect("one engine always applies").clone();
        Ok(Report { compared, ..lead })
    }

    /// This solver's share of the limits, for work that follows `spent` on the same query.
    pub fn limits(&self, task: &'static str, spent: Duration) -> Limits {
        let context = self.plan.context;
        let limits = context.limits(task).max_bytes(context.memory() / (1 + self.neighbours));
        context.time_left(limits, spent)
    }

    fn attempt(
        &mut self,
        engine: Engine,
        search: impl FnOnce(Attempt<'_>) -> Result<Report>,
    ) -> Result<Report> {
        let Plan { context, choice, costs_vary, .. } = *self.plan;
        let mut limits = self.limits(engine.name(), Duration::ZERO);
        if choice.compare && context.settings.timeout.is_none() {
            limits = limits.max_time(COMPARE_TIME);
        }
        // A comparison is fair on one thread, since only two of the engines can use more.
        let parallel = matches!(engine, Engine::Bfs | Engine::Idastar)
            && self.neighbours == 0
            && (!choice.compare || context.settings.threads.is_some())
            && context.start_threads() > 1;
        let attempt = Attempt { engine, engines: &mut self.engines, limits, parallel };
        let mut report = search(attempt).or_else(Report::from_failure)?;
        if let Ending::Found { optimal, .. } = &mut report.ending {
            *optimal &= !(costs_vary && engine.counts_moves());
        }
        Ok(Report { engine: Some(engine), ..report })
    }
}

/// The number of rows with each status.
#[derive(Default)]
struct Tally([usize; 4]);

impl Tally {
    const WORST_FIRST: [Status; 4] = [Status::BadInput, Status::Stopped, Status::Unreachable, Status::Found];

    fn total(&self) -> usize {
        self.0.iter().sum()
    }

    fn seen(&self) -> impl DoubleEndedIterator<Item = Status> {
        Self::WORST_FIRST.into_iter().filter(|&status| self.0[status as usize] > 0)
    }

    fn worst(&self) -> Status {
        self.seen().next().unwrap_or(Status::Found)
    }

    fn summary(&self, rows: usize, time: Duration) -> String {
        let mut summary = format!("{} in {}", units::counted(rows, "row"), units::time(time));
        for status in self.seen().rev() {
            let name = if status == Status::BadInput { "bad" } else { status.name() };
            summary += &format!(", {} {name}", units::count(self.0[status as usize]));
        }
        if self.total() < rows {
            summary += &format!(", {} not answered", units::count(rows - self.total()));
        }
        summary
    }
}
