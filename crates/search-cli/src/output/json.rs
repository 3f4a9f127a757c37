//! Results as JSON.

use search_core::Stats;
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::failure::Status;
use crate::report::{Ending, Report, Route};

/// A JSON object whose fields keep their order.
#[must_use]
pub struct Object(Vec<(&'static str, Box<RawValue>)>);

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

    pub fn field(mut self, name: &'static str, value: impl Serialize) -> Self {
        self.0.push((name, to_raw_value(&value).expect("text, numbers and lists are JSON")));
        self
    }

    /// A field that is left out if it has no value.
    pub fn optional(self, name: &'static str, value: Option<impl Serialize>) -> Self {
        value.into_iter().fold(self, |object, value| object.field(name, value))
    }

    pub fn line(self) -> String {
        serde_json::to_string(&self).expect("its fields are JSON") + "\n"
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
        if let Some(path) = route.and_then(|route| route.cells.as_deref()) {
            return self.route(Some(&Route::new(path, ToString::to_string)));
        }
        self.field("moves", route.map(Route::moves))
            .field("cost", route.and_then(|route| number(route.cost)))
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
        match &report.ending {
            Ending::Found { optimal, .. } => object.field("optimal", optimal),
            Ending::Unreachable { reason } | Ending::Stopped { reason, partial: None } => {
                object.field("reason", reason)
            }
            Ending::Stopped { reason, partial } => {
                object.field("reason", reason).field("partial", Self::new().route(partial.as_ref()))
            }
        }
        .optional("count", report.count.as_ref().map(number))
        .optional("expected", report.expected.map(|(cost, _)| number(cost)))
        .optional("matches", report.expected.map(|(_, matches)| matches))
        .optional("paths", report.paths.as_ref())
        .optional("waypoints", report.waypoints.as_ref().map(|cells| cells.iter().map(ToString::to_string).collect::<Vec<_>>()))
        .optional("engine", report.engine.map(|engine| engine.name()))
        .stats(&report.stats)
        .optional("engines", Some(engines).filter(|engines| !engines.is_empty()))
    }
}
