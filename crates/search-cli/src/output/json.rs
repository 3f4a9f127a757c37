//! Results as JSON. Fields are written in the order in which they are declared.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use space_grid::{Cell, Direction};

use crate::failure::Status;
use crate::report::{self, Ending};

/// A number of any size. A whole one has no decimal point.
type Number = Box<RawValue>;

fn number(number: impl ToString) -> Option<Number> {
    RawValue::from_string(number.to_string()).ok()
}

#[derive(Serialize)]
pub struct Report<'a> {
    outcome: &'static str,
    #[serde(flatten)]
    route: Route<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<Route<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<Number>,
    #[serde(flatten)]
    check: Option<Check>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paths: Option<&'a [Vec<String>]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waypoints: Option<Spelled<'a, Cell>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<&'static str>,
    stats: Stats,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    engines: Vec<Report<'a>>,
}

/// A path's cost against that of a scenario file.
#[derive(Serialize)]
struct Check {
    expected: Option<Number>,
    matches: bool,
}

impl<'a> Report<'a> {
    pub fn new(report: &'a report::Report) -> Self {
        let (optimal, reason, partial) = match &report.ending {
            Ending::Found { optimal, .. } => (Some(*optimal), None, None),
            Ending::Unreachable { reason } => (None, Some(&**reason), None),
            Ending::Stopped { reason, partial } => (None, Some(&**reason), partial.as_ref()),
        };
        Self {
            outcome: report.status().name(),
            route: Route::new(report.route()),
            optimal,
            reason,
            partial: partial.map(|partial| Route::new(Some(partial))),
            lower_bound: report.lower_bound.and_then(number),
            count: report.count.as_ref().and_then(number),
            check: report.expected.map(|(cost, matches)| Check { expected: number(cost), matches }),
            paths: report.paths.as_deref(),
            waypoints: report.waypoints.as_deref().map(Spelled),
            engine: report.engine.map(|engine| engine.name()),
            stats: Stats::new(&report.stats),
            engines: report.compared.iter().map(Self::new).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Route<'a> {
    moves: Option<usize>,
    cost: Option<Number>,
    #[serde(flatten)]
    steps: Steps<'a>,
}

/// A grid's path may have millions of cells, so it is spelled as it is written.
#[derive(Serialize)]
#[serde(untagged)]
enum Steps<'a> {
    Text { states: &'a [String], actions: &'a [String] },
    Cells { states: Spelled<'a, Cell>, actions: Spelled<'a, Direction> },
}

impl<'a> Route<'a> {
    pub fn new(route: Option<&'a report::Route>) -> Self {
        let steps = match route {
            None => Steps::Text { states: &[], actions: &[] },
            Some(report::Route { cells: Some(path), .. }) => {
                Steps::Cells { states: Spelled(path.states()), actions: Spelled(path.actions()) }
            }
            Some(report::Route { states, actions, .. }) => Steps::Text { states, actions },
        };
        let cost = route.and_then(|route| number(route.cost));
        Self { moves: route.map(report::Route::moves), cost, steps }
    }
}

/// A list whose items are written as strings.
struct Spelled<'a, T>(&'a [T]);

impl<T: Display> Serialize for Spelled<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(T::to_string))
    }
}

#[derive(Serialize)]
pub struct Stats {
    expanded: u64,
    generated: u64,
    stored: usize,
    peak_bytes: usize,
    seconds: f64,
}

impl Stats {
    pub fn new(stats: &search_core::Stats) -> Self {
        let search_core::Stats { expanded, generated, stored, peak_bytes, time, .. } = *stats;
        Self { expanded, generated, stored, peak_bytes, seconds: time.as_secs_f64() }
    }
}

/// The result for a row of a file.
#[derive(Serialize)]
pub struct Row<'a> {
    line: usize,
    #[serde(flatten)]
    labels: BTreeMap<&'static str, &'a str>,
    #[serde(flatten)]
    result: RowResult<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RowResult<'a> {
    Answered(Box<Report<'a>>),
    Bad {
        outcome: &'static str,
        #[serde(flatten)]
        route: Route<'a>,
        error: &'a str,
    },
}

impl<'a> Row<'a> {
    pub fn new(
        line: usize,
        labels: &'a [(&'static str, String)],
        result: &'a Result<report::Report, String>,
    ) -> Self {
        let result = match result {
            Ok(report) => RowResult::Answered(Box::new(Report::new(report))),
            Err(error) => {
                RowResult::Bad { outcome: Status::BadInput.name(), route: Route::new(None), error }
            }
        };
        Self {
            line,
            labels: labels.iter().map(|(name, label)| (*name, &**label)).collect(),
            result,
        }
    }
}
