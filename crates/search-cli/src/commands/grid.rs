//! `statespace grid`.

use std::path::{Path, PathBuf};

use clap::Args;
use search_core::OutcomeOf;
use space_grid::{Cell, Grid, Map, Movement, Picture, Recorder, Scenario};
use statespace_text::Encoding;

use crate::batch::{Batch, Row};
use crate::context::Context;
use crate::engine::Engine;
use crate::failure::{Failure, Result, Status};
use crate::input;
use crate::output::{terminal, text};
use crate::report::{Report, Route};
use crate::solver::{Choice, Plan};

const EXAMPLES: &str = "\
Examples:
  statespace grid maze.txt --four-way
  statespace grid arena.map --from 1,11 --to 40,35 --compare --svg engines.svg
  statespace grid arena.map --scen arena.map.scen --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// A Moving AI .map file, or an ASCII maze: # for walls, S and G or E for the ends, digits for costs
    map: PathBuf,
    /// The start, counted from 0 at the top left [default: the maze's S]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    from: Option<Cell>,
    /// The target [default: the maze's G or E]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    to: Option<Cell>,
    /// Allow no diagonal moves
    #[arg(long)]
    four_way: bool,
    /// Draw the map, the path and the cells expanded; with --compare, a panel for each engine
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Answer every row of a Moving AI scenario, and check it against its published cost
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "svg"])]
    scen: Option<PathBuf>,
    /// The encoding of the files, such as utf-16le or latin-1 [default: detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(options: Options, context: &Context) -> Result<Status> {
    let movement = if options.four_way { Movement::FourWay } else { Movement::EightWay };
    let map = Map::parse(&input::read(&options.map, options.encoding)?, movement)?;
    terminal::notes(map.notes());
    let grid = map.grid();
    let plan =
        Plan::new(context, options.choice, Engine::Astar).costs_vary(!grid.has_equal_costs());
    if let Some(file) = &options.scen {
        return scenario(
            &Scenario::parse(&input::read(file, options.encoding)?, grid)?,
            grid,
            &plan,
            context,
        );
    }
    let (start, target) = map.ends(options.from, options.to)?;
    let Some(svg) = &options.svg else {
        let report = plan
            .solver()
            .solve(|attempt| Ok(report(&attempt.search(grid, start, target)?, start, target)))?;
        return context.show_with(&report, legs);
    };
    let is_printed = svg == Path::new("-");
    if is_printed {
        context.refuse_json("--svg -")?;
    } else if is_same_file(svg, &options.map) {
        return Err(Failure::bad_input(format!(
            "--svg {}: that would overwrite the map",
            svg.display()
        )));
    }
    let mut picture = Picture::new(grid, start, target);
    let report = plan.solver().solve(|attempt| {
        let (recorder, engine) = (Recorder::new(grid), attempt.engine);
        let outcome = attempt.search(&recorder, start, target)?;
        picture.add_panel(engine.name(), &recorder, &outcome);
        Ok(report(&outcome, start, target))
    })?;
    if is_printed {
        terminal::aside(text::verdict(&report));
        return terminal::print(&picture.to_string()).map(|()| report.status());
    }
    let written = std::fs::write(svg, picture.to_string());
    let status = context.show_with(&report, legs)?;
    written.map_err(|error| {
        Failure::bad_input(format!("{}: cannot be written: {error}", svg.display()))
    })?;
    Ok(status)
}

fn scenario(
    scenario: &Scenario,
    grid: &Grid,
    plan: &Plan<'_>,
    context: &Context,
) -> Result<Status> {
    terminal::notes(scenario.notes());
    let is_checked = grid.movement() == Movement::EightWay;
    if !is_checked {
        terminal::note("published costs are for eight-way moves, so they are not checked");
    }
    let rows = scenario.rows().iter().map(|row| match row {
        Ok(row) => Row {
            line: row.line(),
            labels: vec![("from", row.start().to_string()), ("to", row.target().to_string())],
            query: Ok(row),
        },
        Err(error) => Row::unreadable(error.line(), error),
    });
    Batch::new(context, &rows.collect::<Vec<_>>(), |_| None).solve(plan, |solver, row| {
        let (start, target) = (row.start(), row.target());
        let mut report = solver
            .solve(|attempt| Ok(report(&attempt.search(grid, start, target)?, start, target)))?;
        if is_checked && report.status() != Status::Stopped {
            report.expected =
                Some((row.cost(), report.route().is_some_and(|route| row.matches(route.cost))));
        }
        Ok(report)
    })
}

fn report(outcome: &OutcomeOf<Grid>, start: Cell, target: Cell) -> Report {
    let why_not = || format!("no way leads from {start} to {target}");
    Report::from_outcome(outcome, |path| Route::new(path, Cell::to_string), why_not)
}

/// The cells at which the path turns, each beside the straight run that led to it.
fn legs(route: &Route) -> String {
    let (mut states, mut runs, mut moves) = (vec![route.states[0].clone()], Vec::new(), 0);
    for run in route.actions.chunk_by(PartialEq::eq) {
        moves += run.len();
        states.push(route.states[moves].clone());
        runs.push(format!("{} {}", run.len(), run[0]));
    }
    text::steps(&Route { states, actions: runs, cost: route.cost })
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
