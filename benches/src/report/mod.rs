//! Measured rows as Markdown, JSON and SVG.

pub mod chart;
pub mod json;
pub mod markdown;
mod units;

use crate::{Row, Section};

/// The rows against `pathfinding` that have a ratio.
fn headline<'a>(rows: &'a [Row<'a>]) -> impl Iterator<Item = (&'a Row<'a>, f64)> {
    let in_section = rows.iter().filter(|row| row.workload.section == Section::Pathfinding);
    in_section.filter_map(|row| Some((row, row.ratio()?)))
}

fn geometric_mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let logs: Vec<f64> = values.map(f64::ln).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

fn geomean(rows: &[Row<'_>]) -> Option<f64> {
    geometric_mean(headline(rows).map(|(_, ratio)| ratio))
}

/// The rows of each section that has any, in the order of the scoreboard.
fn by_section<'a>(rows: &'a [Row<'a>]) -> impl Iterator<Item = (Section, Vec<&'a Row<'a>>)> {
    let mut sections = std::collections::BTreeMap::<_, Vec<_>>::new();
    rows.iter().for_each(|row| sections.entry(row.workload.section).or_default().push(row));
    sections.into_iter()
}
