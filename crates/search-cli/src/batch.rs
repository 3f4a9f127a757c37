//! Answering a file of queries.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::time::Instant;

use search_core::par_stream;

use crate::context::Context;
use crate::failure::{Failure, Result, Status};
use crate::output::{json::Object, progress, terminal, text};
use crate::report::Report;
use crate::solver::{Plan, Solver};
use crate::units::{self, count};

const WORST_FIRST: [Status; 4] =
    [Status::BadInput, Status::Stopped, Status::Unreachable, Status::Found];

/// A query in a file.
pub struct Row<Q> {
    pub line: usize,
    /// The parts that its result repeats, with their names in JSON.
    pub labels: Vec<(&'static str, String)>,
    pub query: Result<Q>,
}

impl<Q> Row<Q> {
    /// A row that holds no query. `error` names its line.
    pub fn unreadable(line: Option<usize>, error: impl Display) -> Self {
        Self { line: line.unwrap_or(0), labels: Vec::new(), query: Err(Failure::bad_input(error)) }
    }
}

/// A row's result as it will be printed, and what the summary counts of it.
struct Rendered {
    result: String,
    status: Status,
    differs: bool,
}

/// Prints a result for each row as it comes, in order. Its status is that of the worst row.
pub struct Batch<'a, Q> {
    context: &'a Context,
    rows: &'a [Row<Q>],
    outline: text::Outline,
    began: Instant,
    /// The rows printed, by status.
    printed: [usize; 4],
    /// Those whose cost is not the one in the file.
    differing: usize,
}

/// Whether a batch goes on; if not, whether printing failed.
pub type Flow = ControlFlow<Result<()>>;

impl<'a, Q: Sync> Batch<'a, Q> {
    pub fn new(context: &'a Context, rows: &'a [Row<Q>], outline: text::Outline) -> Self {
        progress::count_rows(0, rows.len());
        Self { context, rows, outline, began: Instant::now(), printed: [0; 4], differing: 0 }
    }

    /// The number of rows that are answered at once.
    pub fn threads(&self) -> usize {
        if self.rows.len() > 1 { self.context.start_threads().min(self.rows.len()) } else { 1 }
    }

    /// Answers the rows with a solver on each thread.
    pub fn solve(
        mut self,
        plan: &Plan<'_>,
        solve: impl Fn(&mut Solver<'_>, &Q) -> Result<Report> + Sync,
    ) -> Result<Status> {
        let (threads, render) = (self.threads(), self.renderer());
        let answer = |solver: &mut Solver<'_>, row: &Row<Q>| {
            let query = row.query.as_ref().map_err(Failure::clone);
            render(row, query.and_then(|query| solve(solver, query)))
        };
        let flow = if threads > 1 {
            par_stream(self.rows, || plan.one_solver_of(threads), answer, |row| self.print(row))
        } else {
            let mut solver = plan.solver();
            self.rows.iter().try_for_each(|row| self.print(answer(&mut solver, row)))
        };
        self.finish(flow)
    }

    /// For a puzzle that answers its readable rows by itself: takes the next one's result.
    pub fn accept(&mut self, report: Result<Report>) -> Flow {
        self.print(self.renderer()(&self.rows[self.done()], report))?;
        self.pass_unreadable()
    }

    /// Prints the unreadable rows that come next.
    pub fn pass_unreadable(&mut self) -> Flow {
        while let Some(row @ Row { query: Err(failure), .. }) = self.rows.get(self.done()) {
            self.print(self.renderer()(row, Err(failure.clone())))?;
        }
        Flow::Continue(())
    }

    pub fn finish(self, flow: Flow) -> Result<Status> {
        flow.break_value().transpose()?;
        let worst = self.statuses().next().unwrap_or(Status::Found);
        if terminal::is_closed() {
            return progress::hidden(|| Ok(worst));
        }
        terminal::aside(self.summary());
        Ok(if self.done() < self.rows.len() { Status::Stopped } else { worst })
    }

    fn renderer(&self) -> impl Fn(&Row<Q>, Result<Report>) -> Rendered + Sync + use<Q> {
        let (json, outline) = (self.context.settings.json, self.outline);
        move |row, report| {
            let report = report.or_else(Report::from_failure).map_err(Failure::into_message);
            let result = if json {
                let line = Object::new().field("line", row.line);
                let object =
                    row.labels.iter().fold(line, |object, (name, label)| object.field(name, label));
                match &report {
                    Ok(report) => object.report(report).line(),
                    Err(message) => object.error(message).line(),
                }
            } else {
                text::row(&row.labels, &report, outline)
            };
            let differs = matches!(report, Ok(Report { expected: Some((_, false)), .. }));
            Rendered {
                result,
                status: report.map_or(Status::BadInput, |report| report.status()),
                differs,
            }
        }
    }

    fn print(&mut self, Rendered { result, status, differs }: Rendered) -> Flow {
        self.printed[status as usize] += 1;
        self.differing += usize::from(differs);
        let printed = terminal::print(&result);
        progress::count_rows(self.done(), self.rows.len());
        match printed.is_err() || terminal::is_closed() || self.context.is_interrupted() {
            true => Flow::Break(printed),
            false => Flow::Continue(()),
        }
    }

    fn done(&self) -> usize {
        self.printed.iter().sum()
    }

    fn statuses(&self) -> impl DoubleEndedIterator<Item = Status> {
        WORST_FIRST.into_iter().filter(|&status| self.printed[status as usize] > 0)
    }

    fn summary(&self) -> String {
        let rows = units::counted(self.rows.len(), "row");
        let mut summary = format!("{rows} in {}", units::time(self.began.elapsed()));
        for status in self.statuses().rev() {
            let name = if status == Status::BadInput { "bad" } else { status.name() };
            summary += &format!(", {} {name}", count(self.printed[status as usize]));
        }
        if self.differing > 0 {
            summary += &format!(", {} not at the file's cost", count(self.differing));
        }
        if self.done() < self.rows.len() {
            summary += &format!(", {} not answered", count(self.rows.len() - self.done()));
        }
        summary
    }
}
