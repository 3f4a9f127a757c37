//! `statespace plan`.

mod check;
mod plan_file;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use search_core::{Limits, Outcome, OutcomeOf, PathOf};
use space_planning::{Pddl, Source, Task};

use self::plan_file::PlanFile;
use crate::context::Context;
use crate::failure::{Failure, Result, Status};
use crate::output::{json, text};
use crate::report::{Ending, Report, Route};

const EXAMPLES: &str = "\
Examples:
  statespace plan domain.pddl problem.pddl
  statespace plan domain.pddl problem.pddl --optimal
  statespace plan domain.pddl problem.pddl --improve --plan-file steps.plan --timeout 60
  statespace plan domain.pddl problem.pddl --check steps.plan";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// The PDDL file with the predicates and actions
    domain: PathBuf,
    /// The PDDL file with the objects, the initial state and the goal
    problem: PathBuf,
    /// Find the cheapest plan, and prove that it is
    #[arg(long, conflicts_with_all = ["improve", "check"])]
    optimal: bool,
    /// Go on to cheaper plans, until a limit, Ctrl-C or a proof that none is cheaper
    #[arg(long, conflicts_with = "check")]
    improve: bool,
    /// Also write the plan to this file, in the format of the planning competitions
    #[arg(long, value_name = "FILE")]
    plan_file: Option<PathBuf>,
    /// Replay this plan instead of searching, and name the first step and condition that fail
    #[arg(long, value_name = "FILE", conflicts_with = "plan_file")]
    check: Option<PathBuf>,
}

impl From<space_planning::Error> for Failure {
    fn from(error: space_planning::Error) -> Self {
        match error {
            space_planning::Error::Search(error) => error.into(),
            other => Self::bad_input(other),
        }
    }
}

/// The stages of the work, which share one timeout.
struct Stages<'a> {
    context: &'a Context,
    began: Instant,
}

impl Stages<'_> {
    fn limits(&self, stage: &'static str) -> Limits {
        self.context.time_left(self.context.limits(stage), self.began.elapsed())
    }

    /// Reads a file with no cancel flag, so that Ctrl-C still ends a wait for input.
    fn source(&self, path: &Path) -> Result<Source> {
        let limits = Limits::none().max_bytes(self.context.memory());
        let limits = self.context.time_left(limits, self.began.elapsed());
        Ok(match is_standard_input(path) {
            true => Source::read("standard input", io::stdin().lock(), limits)?,
            false => Source::open(path, limits)?,
        })
    }
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn run(options: Options, context: &Context) -> Result<Status> {
    let inputs = [&options.domain, &options.problem];
    if inputs.into_iter().chain(&options.check).filter(|path| is_standard_input(path)).count() > 1 {
        return Err(Failure::bad_input("only one file can be -, the standard input"));
    }
    let plan_file =
        options.plan_file.as_ref().map(|path| PlanFile::new(path, &inputs)).transpose()?;
    let stages = Stages { context, began: Instant::now() };
    let (domain, problem) = (stages.source(&options.domain)?, stages.source(&options.problem)?);
    let to_check = options.check.as_ref().map(|path| stages.source(path)).transpose()?;
    let pddl = Pddl::from_sources(&domain, &problem, stages.limits("reading"))?;
    if let Some(plan) = to_check {
        return check::show(&pddl.check(&plan, stages.limits("checking"))?, context);
    }
    let task = pddl.ground(stages.limits("grounding"))?;
    drop((domain, problem, pddl));

    // The file comes first, as output may block. If it fails, the plan is still shown.
    let mut saved = None;
    let mut save = |plan: &PathOf<Task>| {
        saved = plan_file.as_ref().map(|file| file.write(&task.plan_text(plan)));
    };
    let limits = stages.limits("planning");
    let outcome = if options.improve {
        task.improve_plan(limits, save)?
    } else {
        let outcome = if options.optimal { task.optimal_plan(limits)? } else { task.plan(limits)? };
        if let Some(plan) = outcome.path() {
            save(plan);
        }
        outcome
    };
    let mut report = report(&task, &outcome);
    report.stats.time = stages.began.elapsed();
    let draw = |route: &Route| route.actions.iter().flat_map(|step| [step, "\n"]).collect();
    let bound = match (&outcome, outcome.lower_bound()) {
        (Outcome::Stopped { .. }, Some(cost)) => {
            format!("lower bound {cost}: no plan costs less\n")
        }
        _ => String::new(),
    };
    context.print(|| json::Report::new(&report), || bound + &text::report(&report, draw))?;
    saved.transpose().map(|_| report.status())
}

fn report(task: &Task, outcome: &OutcomeOf<Task>) -> Report {
    // A state has too many facts to list.
    let route = |plan: &PathOf<Task>| Route {
        actions: plan.actions().iter().map(|&id| task.operator(id).name().to_owned()).collect(),
        cost: plan.cost() as f64,
        ..Route::default()
    };
    let ending = match outcome {
        Outcome::Found { path, optimal, .. } => {
            Ending::Found { route: route(path), optimal: *optimal }
        }
        Outcome::Unreachable { .. } => Ending::Unreachable {
            reason: match task.unreachable_goal() {
                Some(goal) => format!("nothing can achieve the goal {goal}"),
                None => "no state that can be reached meets the whole goal".to_owned(),
            },
        },
        Outcome::Stopped { reason, partial, .. } => {
            Ending::Stopped { reason: reason.to_string(), partial: partial.as_ref().map(route) }
        }
    };
    let lower_bound = outcome.lower_bound().map(|bound| bound as f64);
    Report { lower_bound, ..Report::new(ending, *outcome.stats()) }
}
