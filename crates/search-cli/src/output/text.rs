//! Results for people to read.

use search_bench::harness::layout;
use search_core::Stats;

use super::terminal::{BAD, FAINT, GOOD, STRONG, UNSURE, paint, printable};
use crate::report::{Ending, Report, Route};
use crate::units::{self, counted};

/// The path as `draw` gives it, how the search ended, and the work that it took.
pub fn report(report: &Report, draw: impl FnOnce(&Route) -> String) -> String {
    let mut text = match (&report.paths, report.route()) {
        (Some(paths), Some(_)) => {
            paths.iter().map(|path| path.join(" -> ") + "\n").collect::<String>() + "\n"
        }
        (None, Some(route)) if report.compared.is_empty() => draw(route) + "\n",
        _ => String::new(),
    };
    text += &(verdict(report) + "\n");
    match (&report.table, report.engine) {
        (Some(table), _) => format!("{}\n{text}", with_header(table)),
        _ if report.stats == Stats::default() => text,
        (_, engine) => text + &work(engine.map_or("work", |engine| engine.name()), &report.stats),
    }
}

/// A state on each line, beside the move that led to it.
pub fn steps(route: &Route) -> String {
    let width = route.states.iter().map(|state| state.chars().count()).max().unwrap_or(0);
    let mut text = format!("{}\n", route.states[0]);
    for (state, action) in route.states[1..].iter().zip(&route.actions) {
        text += &format!("{state:width$}  {}\n", paint(FAINT, action));
    }
    text
}

pub fn work(worker: &str, stats: &Stats) -> String {
    paint(FAINT, format!("{worker}: {}", units::stats(stats))) + "\n"
}

pub fn stopped(reason: &str) -> String {
    format!("{} {reason}", paint(UNSURE, "stopped:"))
}

pub fn unreachable(reason: &str) -> String {
    format!("{} {reason}", paint(BAD, "unreachable:"))
}

pub fn verdict(report: &Report) -> String {
    let mut text = match &report.ending {
        Ending::Found { route, optimal } => {
            let mut text = paint(GOOD, counted(route.moves(), "move"));
            if route.cost != route.moves() as f64 {
                text += &format!(", cost {}", units::cost(route.cost));
            }
            if !optimal {
                text += ", not proved optimal";
                text.extend(
                    report.lower_bound.map(|it| format!(" (lower bound {})", units::cost(it))),
                );
            }
            text
        }
        Ending::Unreachable { reason } => unreachable(reason),
        Ending::Stopped { reason, .. } => stopped(reason),
    };
    if let Some(count) = report.count.as_ref().filter(|count| *count != "0") {
        text += &format!(", {}", counted(count, "shortest ladder"));
    } else if let Some(paths) = report.paths.as_ref().filter(|paths| !paths.is_empty()) {
        text += &format!(", {} listed", counted(paths.len(), "ladder"));
    }
    if let Some((cost, false)) = report.expected {
        text += &paint(UNSURE, format!(", but the file says {}", units::cost(cost)));
    }
    text
}

/// Rows in aligned columns, under the first as their header.
pub fn table<const N: usize>(rows: &[[String; N]], is_left: impl Fn(usize) -> bool) -> String {
    with_header(&layout::text(&rows.iter().map(Vec::from).collect::<Vec<_>>(), is_left))
}

fn with_header(table: &str) -> String {
    let (header, body) = table.split_once('\n').unwrap_or((table, ""));
    format!("{}\n{body}\n", paint(STRONG, header))
}

/// A report's path in brief, where that fits a line.
pub type Outline = fn(&Report) -> Option<String>;

/// The result for a row of a file: one line, unless engines are compared.
pub fn row(labels: &[(&str, String)], report: &Result<Report, String>, outline: Outline) -> String {
    let label = labels.iter().map(|(_, label)| printable(label)).collect::<Vec<_>>().join(" to ");
    match report {
        // The message about a row that could not be read names its line.
        Err(message) if labels.is_empty() => format!("{} {message}\n", paint(BAD, "error:")),
        Err(message) => format!("{label}: {} {message}\n", paint(BAD, "error:")),
        Ok(report @ Report { table: Some(table), .. }) => {
            format!("{label}: {}\n{}\n", verdict(report), with_header(table))
        }
        Ok(report) => {
            let outline = outline(report).map(|outline| format!(": {outline}")).unwrap_or_default();
            format!("{label}: {}{outline}\n", verdict(report))
        }
    }
}
