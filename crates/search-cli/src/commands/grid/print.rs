//! A grid's path for people to read. It may have millions of cells, so it is streamed.

use std::io::Write;

use space_grid::{Cell, GridPath};

use crate::context::Context;
use crate::failure::{Result, Status};
use crate::output::terminal::{self, FAINT, paint};
use crate::report::Report;
use crate::units;

/// Shows a report, with its waypoints or else with the cells at which its path turns.
pub fn show(report: &Report, context: &Context) -> Result<Status> {
    let path = report.route().and_then(|route| route.cells.as_deref());
    match (path.filter(|_| !context.settings.json), &report.waypoints) {
        (Some(_), Some(waypoints)) => {
            print_waypoints(waypoints)?;
            terminal::print(if report.compared.is_empty() { "" } else { "\n" })?;
        }
        (Some(path), None) if report.compared.is_empty() => print_turns(path)?,
        _ => {}
    }
    context.show_with(report, |_| String::new())
}

/// The waypoints, if there are any, for a row of a scenario.
pub fn outline(report: &Report) -> Option<String> {
    let waypoints = report.waypoints.as_ref().filter(|waypoints| !waypoints.is_empty())?;
    Some(waypoints.iter().map(Cell::to_string).collect::<Vec<_>>().join(" "))
}

/// Each cell at which the path turns, beside the straight run that led to it.
fn print_turns(path: &GridPath) -> Result<()> {
    let turns = path.actions().chunk_by(PartialEq::eq).scan(0, |moves, run| {
        *moves += run.len();
        Some((path.states()[*moves], run))
    });
    print_column(*path.start(), turns, |run| format!("{} {}", run.len(), run[0]))
}

/// Each waypoint, beside its distance from the one before.
fn print_waypoints(waypoints: &[Cell]) -> Result<()> {
    let apart = |a: Cell, b: Cell| f64::from(a.x.abs_diff(b.x)).hypot(a.y.abs_diff(b.y).into());
    let lines = waypoints.windows(2).map(|pair| (pair[1], apart(pair[0], pair[1])));
    print_column(waypoints[0], lines.clone(), units::cost)?;
    let length = units::cost(lines.fold(0.0, |sum, (_, length)| sum + length));
    terminal::print(&format!("{}, length {length}\n", units::counted(waypoints.len(), "waypoint")))
}

fn print_column<T>(
    first: Cell,
    rest: impl Iterator<Item = (Cell, T)> + Clone,
    describe: impl Fn(T) -> String,
) -> Result<()> {
    let cells = rest.clone().map(|(cell, _)| cell).chain([first]);
    let width = cells.map(|cell| cell.to_string().len()).max().unwrap_or(0);
    terminal::stream(|out| {
        writeln!(out, "{first}")?;
        for (cell, step) in rest {
            writeln!(out, "{:width$}  {}", cell.to_string(), paint(FAINT, describe(step)))?;
        }
        Ok(())
    })
}
