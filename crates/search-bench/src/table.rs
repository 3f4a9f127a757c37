//! The rows of a comparison, and how they are shown.

use std::fmt;

use search_core::Cost;

use crate::answer::{Answer, Ending};
use crate::error::Error;
use crate::harness::{layout, units};
use crate::row::Row;

const MISSING: &str = "-";

/// The result of a [`Comparison`](crate::Comparison). Print it, or read its [rows](Self::rows).
#[derive(Clone, Debug)]
pub struct Table<C> {
    rows: Vec<Row<C>>,
    pub(crate) notes: Vec<String>,
}

impl<C: Cost> Table<C> {
    /// Fails if the rows contradict each other.
    pub(crate) fn from_rows(rows: Vec<Row<C>>) -> Result<Self, Error> {
        for (at, row) in rows.iter().enumerate() {
            rows[..at].iter().try_for_each(|earlier| row.check_against(earlier))?;
        }
        Ok(Self { rows, notes: Vec::new() })
    }

    /// A row for each engine or closure, in the order in which they were added.
    pub fn rows(&self) -> &[Row<C>] {
        &self.rows
    }

    /// How much more the paths of `row` cost than the cheapest that any row has: 0.05 is 5% more.
    /// If the queries maximise, it is how much less they gain than the best.
    ///
    /// `None` if it found no path, was stopped, or the costs have no
    /// [magnitude](Cost::magnitude).
    pub fn gap(&self, row: &Row<C>) -> Option<f64> {
        let (mut own, mut least) = (0.0, 0.0);
        for (query, cost) in found(row) {
            let costs = self.answers_to(query).filter_map(Answer::cost);
            let is_worse = |a: C, b: C| {
                if self.maximizes(query) { b.clearly_exceeds(a) } else { a.clearly_exceeds(b) }
            };
            let best = costs.fold(cost, |a, b| if is_worse(a, b) { b } else { a });
            (own, least) = (own + cost.magnitude()?, least + best.magnitude()?);
        }
        let gap = if own == least { 0.0 } else { (own / least - 1.0).abs() };
        (found(row).next().is_some() && !row.was_stopped()).then_some(gap)
    }

    /// The table as Markdown.
    pub fn markdown(&self) -> String {
        let notes = self.notes.iter().map(|note| format!("\n{}\n", layout::escape(note)));
        let escaped = |line: Vec<String>| line.iter().map(|cell| layout::escape(cell)).collect();
        layout::markdown(self.cells().into_iter().map(escaped)) + &notes.collect::<String>()
    }

    fn answers_to(&self, query: usize) -> impl Iterator<Item = &Answer<C>> {
        self.rows.iter().filter_map(move |row| row.answers.get(query))
    }

    /// The header, and a line for each row. The gap and the spread are left out if no row has one.
    fn cells(&self) -> Vec<Vec<String>> {
        let column = |title: &str, cell: &dyn Fn(&Row<C>) -> Option<String>| {
            let cells = self.rows.iter().map(|row| cell(row).unwrap_or(MISSING.into()));
            std::iter::once(title.to_owned()).chain(cells).collect::<Vec<_>>()
        };
        let if_used =
            |cells: Vec<String>| cells[1..].iter().any(|it| it != MISSING).then_some(cells);
        let has_gaps = self
            .rows
            .iter()
            .any(|row| self.gap(row).is_some_and(|gap| gap > 0.0 || is_unproved(row)));
        let columns = [
            Some(column("engine", &|row| Some(row.name.clone()))),
            Some(column("outcome", &|row| Some(outcome(row)))),
            Some(column("moves", &|row| row.moves().map(units::count))),
            Some(column("cost", &total_cost)),
            has_gaps.then(|| column("gap", &|row| self.gap_cell(row))),
            Some(column("expanded", &|row| row.expanded().map(units::count))),
            Some(column("memory", &|row| row.peak_bytes().map(units::size))),
            Some(column("time", &|row| Some(units::time(row.time())))),
            if_used(column("spread", &spread)),
        ];
        let line = |at: usize| columns.iter().flatten().map(|cells| cells[at].clone()).collect();
        (0..=self.rows.len()).map(line).collect()
    }

    fn maximizes(&self, query: usize) -> bool {
        self.answers_to(query).any(|it| it.upper_bound().is_some())
    }

    /// Where the cheapest path is unproved, the gap lies between that to the best path and that to
    /// the best lower bound.
    fn gap_cell(&self, row: &Row<C>) -> Option<String> {
        let least = self.gap(row)? * 100.0;
        let is_proved = |query| {
            self.answers_to(query)
                .any(|it| matches!(it.ending(), Ending::Cheapest | Ending::MostGain))
        };
        if found(row).all(|(query, _)| is_proved(query)) {
            return Some(format!("{least:.1}%"));
        }
        let (mut own, mut bound) = (0.0, 0.0);
        for (query, cost) in found(row) {
            let bounds = self.answers_to(query).filter_map(|it| it.lower_bound()?.magnitude());
            let upper = self
                .answers_to(query)
                .filter_map(|it| it.upper_bound()?.magnitude())
                .reduce(f64::min);
            (own, bound) =
                (own + cost.magnitude()?, bound + upper.unwrap_or(bounds.fold(0.0, f64::max)));
        }
        let most = (own / bound - 1.0).abs() * 100.0;
        Some(match most.is_finite() && most >= least {
            true => format!("{least:.1}–{most:.1}%"),
            false => format!("≥ {least:.1}%"),
        })
    }
}

fn is_unproved<C: Cost>(row: &Row<C>) -> bool {
    row.answers.iter().any(|it| *it.ending() == Ending::Unproved)
}

/// The queries for which `row` has a path, with its cost.
fn found<C: Cost>(row: &Row<C>) -> impl Iterator<Item = (usize, C)> {
    row.answers.iter().enumerate().filter_map(|(query, answer)| Some((query, answer.cost()?)))
}

fn outcome<C: Cost>(row: &Row<C>) -> String {
    let count = |is_it: fn(&Answer<C>) -> bool| row.answers.iter().filter(|it| is_it(it)).count();
    let kinds = [
        (
            count(|it| it.cost().is_some()),
            if is_unproved(row) { "found, unproved" } else { "found" },
        ),
        (count(|it| *it.ending() == Ending::Unreachable), "unreachable"),
        (count(Answer::is_stopped), "stopped"),
    ];
    let seen = kinds.into_iter().filter(|&(count, _)| count > 0).map(|(count, kind)| {
        if count == row.answers.len() { kind.to_owned() } else { format!("{count} {kind}") }
    });
    seen.collect::<Vec<_>>().join("; ")
}

/// Magnitudes are summed, since a small cost type can hold each path and not their total.
fn total_cost<C: Cost>(row: &Row<C>) -> Option<String> {
    if let Some(total) = row.cost().map(|total| format!("{total:?}")) {
        let is_float = total.contains('.') && total.parse::<f64>().is_ok();
        return Some(total.parse().ok().filter(|_| is_float).map_or(total, units::cost));
    }
    let total = found(row).map(|(_, cost)| cost.magnitude()).reduce(|a, b| Some(a? + b?))??;
    (!row.was_stopped()).then(|| units::cost(total))
}

fn spread<C: Cost>(row: &Row<C>) -> Option<String> {
    let range = *row.times.iter().max()? - *row.times.iter().min()?;
    let share = range.div_duration_f64(row.time()) / 2.0;
    (row.times.len() > 1 && share.is_finite()).then(|| format!("±{:.0}%", share * 100.0))
}

impl<C: Cost> fmt::Display for Table<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&layout::text(&self.cells(), |column| column < 2))?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}
