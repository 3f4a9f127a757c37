//! Results as JSON.

use std::io::{self, Write};
use std::sync::Arc;

use search_core::Stats;
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use space_grid::GridPath;

use crate::failure::Status;
use crate::report::{Ending, Report, Route};

/// A JSON object whose fields keep their order.
#[must_use]
pub struct Object(Vec<(&'static str, Value)>);

/// A field's value. A grid's path may have millions of cells, so it is spelled as it is written.
enum Value {
    Json(Box<RawValue>),
    States(Arc<GridPath>),
    Actions(Arc<GridPath>),
    Objects(Vec<Object>),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Json(json) => json.serialize(serializer),
            Self::States(path) => Spelled(path.states()).serialize(serializer),
            Self::Actions(path) => Spelled(path.actions()).serialize(serializer),
            Self::Objects(objects) => objects.serialize(serializer),
        }
    }
}

/// A list whose items are written as strings.
struct Spelled<'a, T>(&'a [T]);

impl<T: ToString> Serialize for Spelled<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(T::to_string))
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A number of any size. A whole one has no decimal point.
fn number(number: impl ToString) -> Option<Box<RawValue>> {
    RawValue::from_string(number.to_string()).ok()
}

impl Object {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    fn with(mut self, name: &'static str, value: Value) -> Self {
        self.0.push((name, value));
        self
    }

    pub fn field(self, name: &'static str, value: impl Serialize) -> Self {
        let json = to_raw_value(&value).expect("text, numbers and lists are JSON");
        self.with(name, Value::Json(json))
    }

    /// A field that is left out if it has no value.
    pub fn optional(self, name: &'static str, value: Option<impl Serialize>) -> Self {
        value.into_iter().fold(self, |object, value| object.field(name, value))
    }

    pub fn write_line(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }

    pub fn stats(self, stats: &Stats) -> Self {
        let stats = Self::new()
            .field("expanded", stats.expanded)
            .field("generated", stats.generated)
            .field("stored", stats.stored)
            .field("peak_bytes", stats.peak_bytes)
            .field("seconds", stats.time.as_secs_f64());
        self.field("stats", stats)
    }

    pub fn route(self, route: Option<&Route>) -> Self {
        let object = self
            .field("moves", route.map(Route::moves))
            .field("cost", route.and_then(|route| number(route.cost)));
        if let Some(path) = route.and_then(|route| route.cells.clone()) {
            return object
                .with("states", Value::States(path.clone()))
                .with("actions", Value::Actions(path));
        }
        object
            .field("states", route.map_or(&[][..], |route| &route.states))
            .field("actions", route.map_or(&[][..], |route| &route.actions))
    }

    /// The result for a row of a file.
    pub fn row(
        line: usize,
        labels: &[(&'static str, String)],
        result: &Result<Report, String>,
    ) -> Self {
        let row = Self::new().field("line", line);
        let row = labels.iter().fold(row, |row, (name, label)| row.field(name, label));
        match result {
            Ok(report) => row.report(report),
            Err(why) => {
                row.field("outcome", Status::BadInput.name()).route(None).field("error", why)
            }
        }
    }

    pub fn report(self, report: &Report) -> Self {
        let object = self.field("outcome", report.status().name()).route(report.route());
        let engines: Vec<_> = report.compared.iter().map(|it| Self::new().report(it)).collect();
        let object = match &report.ending {
            Ending::Found { optimal, .. } => object.field("optimal", optimal),
            Ending::Unreachable { reason } | Ending::Stopped { reason, partial: None } => {
                object.field("reason", reason)
            }
            Ending::Stopped { reason, partial } => {
                object.field("reason", reason).field("partial", Self::new().route(partial.as_ref()))
            }
        }
        .optional("lower_bound", report.lower_bound.and_then(number))
        .optional("count", report.count.as_ref().map(number))
        .optional("expected", report.expected.map(|(cost, _)| number(cost)))
        .optional("matches", report.expected.map(|(_, matches)| matches))
        .optional("paths", report.paths.as_ref())
        .optional("waypoints", report.waypoints.as_deref().map(Spelled))
        .optional("engine", report.engine.map(|engine| engine.name()))
        .stats(&report.stats);
        if engines.is_empty() { object } else { object.with("engines", Value::Objects(engines)) }
    }
}
