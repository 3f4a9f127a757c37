//! Answering a query with one engine or with all.

use std::time::Duration;

use clap::builder::{ArgPredicate, RangedU64ValueParser};
use clap::{Args, ValueEnum};
use search_bench::harness::DEFAULT_TIME;
use search_core::Limits;

use crate::compare;
use crate::context::Context;
use crate::engine::{Attempt, Engine, Engines};
use crate::failure::{Failure, Result};
use crate::output::terminal;
use crate::report::{Ending, Report};

#[derive(Args, Clone, Copy)]
pub struct Choice {
    /// The search engine [default: the best for the puzzle]
    #[arg(
        long,
        ignore_case = true,
        default_value_if("beam_width", ArgPredicate::IsPresent, "beam")
    )]
    pub engine: Option<Engine>,
    /// Make one pass of beam search, keeping N states of each layer [default: wider and wider]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..), allow_negative_numbers = true)]
    beam_width: Option<usize>,
    /// Run every optimal engine that applies, side by side, for up to 2 seconds each
    #[arg(long, conflicts_with_all = ["engine", "beam_width"])]
    pub compare: bool,
}

impl Choice {
    pub fn check(&self) -> Result<()> {
        match self.engine {
            Some(engine) if engine != Engine::Beam && self.beam_width.is_some() => {
                Err(Failure::bad_input(format!(
                    "--beam-width applies to beam, not to {}",
                    engine.name()
                )))
            }
            _ => Ok(()),
        }
    }
}

/// How a command answers its queries.
pub struct Plan<'a> {
    context: &'a Context,
    choice: Choice,
    best: Engine,
    costs_vary: bool,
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
        self.one_solver_of(1)
    }

    /// One of so many `solvers`, which share the memory and the cores.
    pub fn one_solver_of(&self, solvers: usize) -> Solver<'_> {
        Solver { plan: self, engines: Engines::new(self.choice.beam_width), solvers }
    }
}

/// A plan and the engines of one thread.
pub struct Solver<'a> {
    plan: &'a Plan<'a>,
    engines: Engines,
    solvers: usize,
}

impl Solver<'_> {
    /// Hands `search` the chosen engine or, under `--compare`, each in turn.
    pub fn solve(
        &mut self,
        mut search: impl FnMut(Attempt<'_>) -> Result<Report>,
    ) -> Result<Report> {
        let Plan { choice, best, costs_vary, .. } = *self.plan;
        if !choice.compare {
            return self.attempt(choice.engine.unwrap_or(best), &mut search);
        }
        // Jump points apply only where they are the best engine.
        let applies = |&engine: &Engine| {
            !(engine.is_suboptimal() || costs_vary && engine.counts_moves())
                && (engine != Engine::Jps || best == Engine::Jps)
        };
        compare::run(Engine::value_variants().iter().copied().filter(applies), best, |engine| {
            let report = self.attempt(engine, &mut search);
            self.engines = Engines::default();
            report
        })
    }

    /// This solver's share of the limits, for work that follows `spent` on the same query.
    pub fn limits(&self, task: &'static str, spent: Duration) -> Limits {
        let context = self.plan.context;
        let limits = context.limits(task).max_bytes(context.memory() / self.solvers);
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
            limits = limits.max_time(DEFAULT_TIME);
        }
        // A comparison is fair on one thread, since only two of the engines can use more.
        let parallel = matches!(engine, Engine::Bfs | Engine::Idastar)
            && self.solvers == 1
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
