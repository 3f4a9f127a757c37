//! Answering a file of queries.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::time::Instant;

use search_core::par_stream;

use crate::context::Context;
use crate::failure::{Failure, Result, Status};
use crate::interrupt;
use crate::output::{json, progress, terminal, text};
use crate::report::Report;
use crate::solver::{Plan, Solver};
use crate::units::{count, counted, time};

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

/// Prints a result for each row as it comes, in order. Its status is that of the worst row.
pub struct Batch<'a, Q> {
    context: &'a Context,
    rows: &'a [Row<Q>],
    outline: text::Outline,
    /// The rows printed, by status.
    printed: [usize; 4],
    /// Those whose cost is not the one in the file.
    differing: usize,
}

/// Whether a batch goes on; if not, whether printing failed.
type Flow = ControlFlow<Result<()>>;

impl<'a, Q: Sync> Batch<'a, Q> {
    pub fn new(context: &'a Context, rows: &'a [Row<Q>], outline: text::Outline) -> Self {
        Self { context, rows, outline, printed: [0; 4], differing: 0 }
    }

    /// The number of rows that are answered at once.
    pub fn threads(&self) -> usize {
        if self.rows.len() > 1 { self.context.start_threads().min(self.rows.len()) } else { 1 }
    }

    /// Answers the rows with a solver on each thread.
    pub fn solve(
        self,
        plan: &Plan<'_>,
        solve: impl Fn(&mut Solver<'_>, &Q) -> Result<Report> + Sync,
    ) -> Result<Status> {
        let threads = self.threads();
        let solver = || plan.one_solver_of(threads);
        self.run(|queries, deliver| {
            par_stream(queries, solver, |s, query| solve(s, query), deliver)
        })
    }

    /// Gives `answer` the queries of the readable rows, and a call that takes each result in turn.
    pub fn run(
        mut self,
        answer: impl FnOnce(&[&Q], &mut dyn FnMut(Result<Report>) -> Flow) -> Flow,
    ) -> Result<Status> {
        let (rows, began) = (self.rows, Instant::now());
        let queries: Vec<_> = rows.iter().flat_map(|row| &row.query).collect();
        let mut flow = self.print(None);
        if flow.is_continue() {
            flow = answer(&queries, &mut |report| self.print(Some(report)));
        }
        flow.break_value().transpose()?;

        let counts = WORST_FIRST.map(|status| (status, self.printed[status as usize]));
        let worst = counts.iter().find(|(_, rows)| *rows > 0).map_or(Status::Found, |it| it.0);
        if terminal::is_closed() {
            return Ok(worst);
        }
        let name = |status: Status| if status == Status::BadInput { "bad" } else { status.name() };
        let left = rows.len() - self.done();
        let parts = counts.into_iter().rev().map(|(status, rows)| (name(status), rows));
        let parts =
            parts.chain([("not at the file's cost", self.differing), ("not answered", left)]);
        let mut summary = format!("{} in {}", counted(rows.len(), "row"), time(began.elapsed()));
        summary
            .extend(parts.filter(|it| it.1 > 0).map(|(what, n)| format!(", {} {what}", count(n))));
        terminal::aside(summary);
        Ok(if left > 0 { Status::Stopped } else { worst })
    }

    /// Prints the next row's result if there is one, and the unreadable rows that follow.
    fn print(&mut self, mut next: Option<Result<Report>>) -> Flow {
        while let Some(row) = self.rows.get(self.done())
            && let Some(report) = next.take().or(row.query.as_ref().err().cloned().map(Err))
        {
            let report = report.or_else(Report::from_failure).map_err(Failure::into_message);
            self.printed[report.as_ref().map_or(Status::BadInput, Report::status) as usize] += 1;
            self.differing +=
                usize::from(matches!(report, Ok(Report { expected: Some((_, false)), .. })));
            let json = || json::Row::new(row.line, &row.labels, &report);
            let printed =
                self.context.print(json, || text::row(&row.labels, &report, self.outline));
            progress::count_rows(self.done(), self.rows.len());
            if printed.is_err() || terminal::is_closed() || interrupt::is_set() {
                return Flow::Break(printed);
            }
        }
        Flow::Continue(())
    }

    fn done(&self) -> usize {
        self.printed.iter().sum()
    }
}
