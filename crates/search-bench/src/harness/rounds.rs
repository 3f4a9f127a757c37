//! Running solvers in turn, timing them and checking that they agree.

use std::time::{Duration, Instant};

use search_core::Cost;

use crate::answer::Answer;
use crate::engines::ClosureSolver;
use crate::error::{Cause, Error};
use crate::heap::peak_during;
use crate::row::Row;
use crate::table::Table;

/// The time that an engine gets for a query that sets no limit.
pub const DEFAULT_TIME: Duration = Duration::from_secs(2);

/// One way to answer all the queries of a comparison.
pub trait Solver<C> {
    /// Its name in the table.
    fn name(&self) -> String;

    /// Gets ready for a run, before the clock starts.
    fn prepare(&mut self) {}

    /// Answers every query. Slow counting and checking belong in the run that is not timed.
    fn run(&mut self, is_timed: bool) -> Result<(), Error>;

    /// The answers of the last run.
    fn answers(&self) -> Vec<Answer<C>>;

    /// Whether the last run used up a time limit, so that timing it again would show nothing.
    fn ran_out_of_time(&self) -> bool {
        false
    }
}

impl<C, S: Solver<C> + ?Sized> Solver<C> for Box<S> {
    fn name(&self) -> String {
        S::name(self)
    }

    fn prepare(&mut self) {
        S::prepare(self);
    }

    fn run(&mut self, is_timed: bool) -> Result<(), Error> {
        S::run(self, is_timed)
    }

    fn answers(&self) -> Vec<Answer<C>> {
        S::answers(self)
    }

    fn ran_out_of_time(&self) -> bool {
        S::ran_out_of_time(self)
    }
}

/// The solvers' names, with a number after each that repeats an earlier one.
pub fn names<C>(solvers: &[impl Solver<C>]) -> Vec<String> {
    let plain: Vec<_> = solvers.iter().map(Solver::name).collect();
    let unique = |(at, name): (usize, &String)| match plain[..at]
        .iter()
        .filter(|earlier| *earlier == name)
        .count()
    {
        0 => name.clone(),
        repeats => format!("{name} ({})", repeats + 1),
    };
    plain.iter().enumerate().map(unique).collect()
}

/// How solvers are timed.
#[derive(Clone, Copy, Debug)]
pub struct Rounds {
    /// How often each solver is timed.
    pub count: usize,
    /// A quick run is repeated until its sample lasts this long.
    pub sample: Duration,
}

impl Rounds {
    /// Each solver first runs once, to count its heap and to warm it up. Then they take turns, and
    /// the turn to go first rotates. Every sample's answers are checked.
    pub fn measure<C: Cost>(self, solvers: Vec<impl Solver<C>>) -> Result<Table<C>, Error> {
        let (mut rows, mut solvers) = first_runs(solvers)?;
        for round in 0..self.count {
            for turn in 0..solvers.len() {
                let at = (round + turn) % solvers.len();
                let Some(solver) = &mut solvers[at] else { continue };
                let time = self.sample(solver)?;
                let again = Row::from_parts(&rows[at].name, solver.answers(), Vec::new());
                rows.iter().try_for_each(|row| again.check_against(row))?;
                if round == 0 {
                    rows[at].times.clear();
                }
                rows[at].times.push(time);
            }
        }
        Table::from_rows(rows)
    }

    fn sample<C>(self, solver: &mut impl Solver<C>) -> Result<Duration, Error> {
        let (began, mut total, mut runs) = (Instant::now(), Duration::ZERO, 0);
        while runs == 0 || began.elapsed() < self.sample {
            (total, runs) = (total + timed(solver)?, runs + 1);
        }
        Ok(total / runs)
    }
}

/// Runs each named solver once on a single query, and checks that they agree. The times are those
/// that the answers report, which leave out any setting up.
pub fn run_once<'a, C: Cost>(
    solvers: impl Iterator<Item = (&'a str, impl FnMut() -> Result<Answer<C>, Cause>)>,
) -> Result<Table<C>, Error> {
    let solvers = solvers.map(|(name, mut solve)| ClosureSolver::new(name, move |_| solve(), 1));
    let (mut rows, _) = first_runs(solvers.collect())?;
    for row in &mut rows {
        if let Some(stats) = row.answers[0].stats() {
            row.times = vec![stats.time];
        }
    }
    Table::from_rows(rows)
}

fn timed<C>(solver: &mut impl Solver<C>) -> Result<Duration, Error> {
    solver.prepare();
    let began = Instant::now();
    solver.run(true).map(|()| began.elapsed())
}

type FirstRuns<C, S> = (Vec<Row<C>>, Vec<Option<S>>);

/// A row from one run of each solver. One that ran out of time is dropped, with its memory.
fn first_runs<C: Cost, S: Solver<C>>(solvers: Vec<S>) -> Result<FirstRuns<C, S>, Error> {
    let (mut rows, mut kept) = (Vec::<Row<C>>::new(), Vec::new());
    for (name, mut solver) in names(&solvers).into_iter().zip(solvers) {
        solver.prepare();
        let began = Instant::now();
        let (result, peak_heap) = peak_during(|| solver.run(false));
        let times = vec![result.map(|()| began.elapsed())?];
        let ran_out_of_time = solver.ran_out_of_time();
        let row = Row { name, answers: solver.answers(), times, peak_heap, ran_out_of_time };
        rows.iter().try_for_each(|earlier| row.check_against(earlier))?;
        rows.push(row);
        kept.push((!ran_out_of_time).then_some(solver));
    }
    Ok((rows, kept))
}

/// Checks one run of each solver, and has criterion time those that did not run out of time.
#[cfg(feature = "criterion")]
pub fn register<C: Cost>(
    criterion: &mut criterion::Criterion,
    group: &str,
    solvers: Vec<impl Solver<C>>,
) -> Result<Table<C>, Error> {
    use std::panic::{self, AssertUnwindSafe};

    let (rows, solvers) = first_runs(solvers)?;
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(criterion::SamplingMode::Flat);
    for (row, solver) in rows.iter().zip(solvers) {
        let Some(mut solver) = solver else { continue };
        let mut failure = None;
        let mut sample = |runs| {
            let total: Result<Duration, _> = (0..runs).map(|_| timed(&mut solver)).sum();
            // Criterion takes no error and saves any time that it gets, so the way out is to unwind.
            total.unwrap_or_else(|error| {
                failure = Some(error);
                panic::resume_unwind(Box::new(()))
            })
        };
        let unwound = panic::catch_unwind(AssertUnwindSafe(|| {
            group.bench_function(&row.name, |bencher| bencher.iter_custom(&mut sample));
        }));
        if let Err(payload) = unwound {
            return Err(failure.unwrap_or_else(|| panic::resume_unwind(payload)));
        }
    }
    group.finish();
    Table::from_rows(rows)
}
