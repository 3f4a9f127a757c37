//! `statespace ladder`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use search_core::{AStar, PathOf, Query};
use space_ladder::{
    Encoding, Ladder, LadderSpace, Limits, MAX_OUTPUT, Pairs, Rules, Word, WordList,
};

use super::word_list::WordListOptions;
use crate::batch::{Batch, Row};
use crate::context::Context;
use crate::engine::Engine;
use crate::failure::{Failure, Result, Status};
use crate::input;
use crate::output::{terminal, text};
use crate::report::{Ending, Report, Route};
use crate::solver::{Choice, Plan, Solver};

const EXAMPLES: &str = "\
Examples:
  statespace ladder cold warm
  statespace ladder head tail --all --ban heal,teal
  statespace ladder cold warm --k 20
  statespace ladder cat tiger --edits
  statespace ladder black white --all --dot | dot -Tsvg > ladders.svg
  statespace ladder --pairs pairs.csv --words words.txt --count --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(
    override_usage = "statespace ladder [OPTIONS] <FROM> <TO>\n       statespace ladder [OPTIONS] --pairs <FILE>"
)]
pub struct Options {
    /// The first word; it need not be in the list
    #[arg(required_unless_present = "pairs")]
    from: Option<String>,
    /// The last word
    #[arg(required_unless_present = "pairs")]
    to: Option<String>,
    /// Answer a file of queries, two words a line, with one result a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    pairs: Option<PathBuf>,
    /// The encoding of that file [default: utf-8]
    #[arg(long, value_name = "NAME", requires = "pairs")]
    pairs_encoding: Option<Encoding>,
    /// List every shortest ladder
    #[arg(long)]
    all: bool,
    /// Count the shortest ladders
    #[arg(long)]
    count: bool,
    /// List the N shortest ladders that repeat no word, going on to longer ones if need be
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..), allow_negative_numbers = true, conflicts_with_all = ["all", "count", "prefer_common", "dot"])]
    k: Option<usize>,
    /// Words that may not be used
    #[arg(long, value_name = "A,B,...")]
    ban: Vec<String>,
    /// Let a move also add or drop a letter
    #[arg(long)]
    edits: bool,
    /// Of the shortest ladders, take the one with the commonest words; the list needs frequencies
    #[arg(long)]
    prefer_common: bool,
    /// Print the ladder, or with --all every shortest one, as a Graphviz graph
    #[arg(long, conflicts_with_all = ["pairs", "compare"])]
    dot: bool,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    list: WordListOptions,
}

pub fn run(options: Options, context: &Context) -> Result<Status> {
    options.choice.check()?;
    if let Some(engine) = options.choice.engine.filter(|engine| engine.is_suboptimal())
        && (options.all || options.count || options.prefer_common)
    {
        return Err(Failure::bad_input(format!(
            "--all, --count and --prefer-common need a shortest ladder, which {} does not promise",
            engine.name()
        )));
    }
    if options.dot {
        context.refuse_json("--dot")?;
    }
    let list = options.list.load()?;
    if options.prefer_common && !list.has_frequencies() {
        let cause = "--prefer-common needs frequencies; give --words a list of words and counts";
        return Err(Failure::bad_input(cause));
    }
    let rules = Rules::new().edits(options.edits).ban(input::items(&options.ban));
    // The rows of a file share the index, so no row's time applies to it.
    let time = context.settings.timeout.filter(|_| options.pairs.is_none());
    let indexing = context.limits("indexing").max_time(time.unwrap_or(Duration::MAX));
    let ladders = Ladders { options: &options, list, rules, indexing };
    let plan = Plan::new(context, options.choice, Engine::Bidirectional);
    let (Some(from), Some(to)) = (&options.from, &options.to) else {
        return ladders.batch(&plan, options.pairs.as_deref().expect("clap requires it"), context);
    };
    let report = ladders.answer(&mut plan.solver(), from, to)?;
    match &report.graph {
        Some(dot) if report.status() == Status::Found => {
            terminal::print(dot)?;
            options.count.then(|| terminal::aside(text::verdict(&report)));
        }
        _ if options.dot => terminal::aside(text::report(&report, text::steps).trim_end()),
        _ => return context.show(&report),
    }
    Ok(report.status())
}

struct Ladders<'a> {
    options: &'a Options,
    list: WordList,
    rules: Rules,
    indexing: Limits,
}

impl Ladders<'_> {
    fn batch(&self, plan: &Plan<'_>, file: &Path, context: &Context) -> Result<Status> {
        let encoding = self.options.pairs_encoding.or(self.options.list.spare_encoding());
        let own_flag = |failure: Failure| {
            Failure::bad_input(failure.into_message().replace("--encoding", "--pairs-encoding"))
        };
        let pairs = Pairs::parse(&input::read(file, encoding).map_err(own_flag)?)?;
        terminal::notes(pairs.notes());
        let rows = pairs.rows().iter().map(|pair| match pair {
            Ok(pair) => Row {
                line: pair.line(),
                labels: vec![("from", pair.start().into()), ("to", pair.target().into())],
                query: Ok(pair),
            },
            Err(error) => Row::unreadable(error.line(), error),
        });
        Batch::new(context, &rows.collect::<Vec<_>>(), outline)
            .solve(plan, |solver, pair| self.answer(solver, pair.start(), pair.target()))
    }

    fn answer(&self, solver: &mut Solver<'_>, from: &str, to: &str) -> Result<Report> {
        let Options { all, count, k, prefer_common, dot, .. } = *self.options;
        let space = self.list.space_within(from, &self.rules, self.indexing.clone());
        let space = match space.map_err(Failure::from) {
            Ok(space) => space,
            // As an attempt, so that the report of a stop names the engine.
            Err(failure) => return solver.solve(|_| Err(failure.clone())),
        };
        let (target, why_not) = (space.target(to)?, || space.why_no_ladder(to).to_string());
        let mut report = solver.solve(|attempt| {
            let Some(target) = target else { return Ok(Report::unreachable(why_not())) };
            let outcome = attempt.search(&space, space.start(), target)?;
            let ladder = |path: &PathOf<LadderSpace<'_>>| space.spell_path(path.states());
            let graph = outcome.path().filter(|_| dot).map(|path| ladder(path).dot());
            Ok(Report { graph, ..Report::from_outcome(&outcome, |it| route(ladder(it)), why_not) })
        })?;
        if report.status() == Status::Unreachable {
            report.count = (all || count).then(|| "0".into());
            report.paths = (all || k.is_some()).then(Vec::new);
        }
        let added = match k.zip(target) {
            _ if report.status() != Status::Found => Ok(()),
            Some((k, target)) => add_k_ladders(solver, &space, target, k, &mut report),
            None if all || count || prefer_common => {
                self.add_every_ladder(solver, &space, to, &mut report)
            }
            None => Ok(()),
        };
        if let Err(failure) = added {
            let stop = Report::from_failure(failure)?;
            report.charge(&stop.stats);
            report.ending = stop.ending;
        }
        Ok(report)
    }

    /// Adds what only a search for every shortest ladder can tell.
    fn add_every_ladder(
        &self,
        solver: &Solver<'_>,
        space: &LadderSpace<'_>,
        to: &str,
        report: &mut Report,
    ) -> Result<()> {
        let Options { all, count, prefer_common, dot, .. } = *self.options;
        let limits = |report: &Report| solver.limits("all ladders", report.stats.time);
        let answer = space.all_shortest(to, limits(report))?;
        let stats = *answer.stats();
        let Some(ladders) = answer.into_found()? else { return Ok(()) };
        report.charge(&stats);
        report.count = (all || count).then(|| ladders.count().to_string());
        if prefer_common {
            let ladder = ladders.commonest()?;
            report.graph = dot.then(|| ladder.dot());
            report.ending = Ending::Found { route: route(ladder), optimal: true };
        }
        if all && dot {
            report.graph = Some(ladders.dot(limits(report))?);
        } else if all {
            let ladders = ladders.to_vec(limits(report))?;
            report.paths = Some(ladders.into_iter().map(Ladder::into_words).collect());
        }
        Ok(())
    }
}

/// Lists the `k` shortest ladders, or all if there are fewer. The first becomes the report's path.
fn add_k_ladders(
    solver: &Solver<'_>,
    space: &LadderSpace<'_>,
    target: Word,
    k: usize,
    report: &mut Report,
) -> Result<()> {
    let query =
        Query::new(space.start(), target).limits(solver.limits("ladders", report.stats.time));
    let (mut search, mut paths, mut words) = (AStar::new().k_paths(space, query), Vec::new(), 0);
    for path in search.by_ref().take(k) {
        let path = path?;
        words += path.states().len();
        if words > MAX_OUTPUT {
            let reason =
                format!("there are more words in the ladders than the limit of {MAX_OUTPUT}");
            return Err(Failure::stopped(reason, search.stats()));
        }
        paths.push(path);
    }
    report.charge(&search.stats());
    let ladders = || paths.iter().map(|path| space.spell_path(path.states()));
    if let Some(route) = ladders().next().map(route) {
        report.lower_bound = report.lower_bound.and(Some(route.cost));
        report.ending = Ending::Found { route, optimal: true };
    }
    report.paths = Some(ladders().map(Ladder::into_words).collect());
    Ok(())
}

pub fn route(ladder: Ladder) -> Route {
    let actions = ladder.actions().map(|action| action.to_string()).collect();
    Route { actions, cost: ladder.moves() as f64, states: ladder.into_words(), cells: None }
}

fn outline(report: &Report) -> Option<String> {
    let one = std::slice::from_ref(&report.route()?.states);
    let paths = report.paths.as_deref().unwrap_or(one).iter().map(|words| words.join(" "));
    Some(paths.collect::<Vec<_>>().join("; "))
}
