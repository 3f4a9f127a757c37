//! `statespace grid`.

mod options;
mod print;
mod searches;

use std::path::Path;

use same_file::Handle;
use space_grid::{Grid, Map, Movement, Picture, Scenario};

pub use self::options::Options;
use self::options::failure;
use self::searches::Searches;
use crate::batch::{Batch, Row};
use crate::context::Context;
use crate::failure::{Failure, Result, Status};
use crate::input;
use crate::output::{terminal, text};

pub fn run(options: Options, context: &Context) -> Result<Status> {
    options.choice.check()?;
    let file = input::read_bytes(&options.map, options.encoding)?;
    let map = Map::from_bytes(file, options.movement(), &options.maze()).map_err(failure)?;
    terminal::notes(map.notes());
    if let Some(file) = &options.scen {
        return scenario(file, map.into_grid(), &options, context);
    }
    let (start, target) = map.ends(options.from, options.to).map_err(failure)?;
    let (searches, plan) = Searches::plan(map.grid(), &options, context);
    let solve = |mut picture: Option<&mut Picture<'_>>| {
        plan.solver().solve(|attempt| searches.run(attempt, start, target, picture.as_deref_mut()))
    };
    let Some(svg) = &options.svg else { return print::show(&solve(None)?, context) };
    let is_printed = svg == Path::new("-");
    let refuse = |cause: String| Failure::bad_input(format!("--svg {}: {cause}", svg.display()));
    if is_printed {
        context.refuse_json("--svg -")?;
    } else if is_input(svg, &options.map) {
        return Err(refuse("that would overwrite the map".into()));
    }
    let mut picture = Picture::new(map.grid(), start, target);
    let report = solve(Some(&mut picture))?;
    if is_printed {
        terminal::aside(text::verdict(&report));
        return terminal::print(&picture.to_string()).map(|()| report.status());
    }
    let written = std::fs::write(svg, picture.to_string());
    let status = print::show(&report, context)?;
    written.map(|()| status).map_err(|error| refuse(format!("cannot be written: {error}")))
}

fn scenario(file: &Path, mut grid: Grid, options: &Options, context: &Context) -> Result<Status> {
    let text = input::read(file, options.encoding)?;
    let scenario = Scenario::parse_for_map(&text, &options.map, &mut grid)?;
    drop(text);
    let (searches, plan) = Searches::plan(&grid, options, context);
    terminal::notes(scenario.notes());
    let is_checked = grid.movement() == Movement::EightWay;
    if !is_checked {
        terminal::note(
            "published costs are for eight-way moves that cut no corner, so they are not checked",
        );
    }
    let rows = scenario.rows().iter().map(|row| match row {
        Ok(row) => Row {
            line: row.line(),
            labels: vec![("from", row.start().to_string()), ("to", row.target().to_string())],
            query: Ok(row),
        },
        Err(error) => Row::unreadable(error.line(), error),
    });
    Batch::new(context, &rows.collect::<Vec<_>>(), print::outline).solve(&plan, |solver, row| {
        let mut report =
            solver.solve(|attempt| searches.run(attempt, row.start(), row.target(), None))?;
        if is_checked && report.status() != Status::Stopped {
            report.expected =
                Some((row.cost(), report.route().is_some_and(|route| row.matches(route.cost))));
        }
        Ok(report)
    })
}

/// Whether `output` is the file that was read as `input`, under any name.
fn is_input(output: &Path, input: &Path) -> bool {
    // Opening a named pipe would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = if input == Path::new("-") { Handle::stdin().ok() } else { open(input) };
    input.is_some() && input == open(output)
}
