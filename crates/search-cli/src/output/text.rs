//! Results for people to read.

use comfy_table::{CellAlignment, Table, presets};
use search_core::Stats;

use super::terminal::{BAD, FAINT, GOOD, STRONG, UNSURE, paint, printable};
use crate::report::{Ending, Report, Route};
use crate::units::{self, count, counted};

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
    match report.engine {
        _ if !report.compared.is_empty() => format!("{}\n{text}", comparison(&report.compared)),
        _ if report.stats == Stats::default() => text,
        engine => text + &work(engine.map_or("work", |engine| engine.name()), &report.stats),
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

fn comparison(reports: &[Report]) -> String {
    let mut rows = vec![
        ["engine", "outcome", "moves", "cost", "expanded", "memory", "time"].map(String::from),
    ];
    rows.extend(reports.iter().map(|report| {
        let or_dash = |show: fn(&Route) -> String| report.route().map_or("-".into(), show);
        let unproved = matches!(report.ending, Ending::Found { optimal: false, .. });
        [
            report.engine.map_or("", |engine| engine.name()).into(),
            if unproved { "found, unproved" } else { report.status().name() }.into(),
            or_dash(|route| count(route.moves())),
            or_dash(|route| units::cost(route.cost)),
            count(report.stats.expanded),
            units::size(report.stats.peak_bytes),
            units::time(report.stats.time),
        ]
    }));
    table(&rows, |column| column < 2)
}

/// Rows in aligned columns, under the first as their header.
pub fn table<const N: usize>(rows: &[[String; N]], is_left: impl Fn(usize) -> bool) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for column in table.column_iter_mut() {
        let side = if is_left(column.index) { CellAlignment::Left } else { CellAlignment::Right };
        column.set_padding((0, 2)).set_cell_alignment(side);
    }
    let text = table.trim_fmt();
    let (header, body) = text.split_once('\n').unwrap_or((&text, ""));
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
        Ok(report) if report.compared.is_empty() => {
            let outline = outline(report).map(|outline| format!(": {outline}")).unwrap_or_default();
            format!("{label}: {}{outline}\n", verdict(report))
        }
        Ok(report) => format!("{label}: {}\n{}\n", verdict(report), comparison(&report.compared)),
    }
}
