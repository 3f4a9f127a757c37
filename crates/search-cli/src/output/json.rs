//! Results as JSON.

use search_core::Stats;
use serde::Serialize;

use crate::failure::Status;
use crate::report::{Ending, Report, Route};

/// A JSON object under construction. Its fields keep their order, and its numbers have any size.
#[must_use]
pub struct Object(String);

impl Object {
    pub fn new() -> Self {
        Self(String::from("{"))
    }

    pub fn field(self, name: &str, value: impl Serialize) -> Self {
        self.raw(name, &serde_json::to_string(&value).expect("text, numbers and lists are JSON"))
    }

    pub fn objects(self, name: &str, objects: impl Iterator<Item = Self>) -> Self {
        self.raw(name, &format!("[{}]", objects.map(Self::close).collect::<Vec<_>>().join(",")))
    }

    /// A field that is left out if it has no value.
    pub fn optional(self, name: &str, value: Option<impl Serialize>) -> Self {
        value.into_iter().fold(self, |object, value| object.field(name, value))
    }

    pub fn line(self) -> String {
        self.close() + "\n"
    }

    fn raw(mut self, name: &str, json: &str) -> Self {
        let comma = if self.0.len() > 1 { "," } else { "" };
        self.0.extend([comma, "\"", name, "\":", json]);
        self
    }

    fn close(self) -> String {
        self.0 + "}"
    }

    pub fn stats(self, stats: &Stats) -> Self {
        let stats = Self::new()
            .field("expanded", stats.expanded)
            .field("generated", stats.generated)
            .field("stored", stats.stored)
            .field("peak_bytes", stats.peak_bytes)
            .field("seconds", stats.time.as_secs_f64());
        self.raw("stats", &stats.close())
    }

    /// A whole cost has no decimal point.
    fn cost(self, name: &str, cost: Option<f64>) -> Self {
        self.raw(
            name,
            &cost.filter(|cost| cost.is_finite()).map_or("null".into(), |cost| cost.to_string()),
        )
    }

    pub fn route(self, route: Option<&Route>) -> Self {
        self.field("moves", route.map(Route::moves))
            .cost("cost", route.map(|route| route.cost))
            .field("states", route.map_or(&[][..], |route| &route.states))
            .field("actions", route.map_or(&[][..], |route| &route.actions))
    }

    pub fn error(self, message: &str) -> Self {
        self.field("outcome", Status::BadInput.name()).route(None).field("error", message)
    }

    pub fn report(self, report: &Report) -> Self {
        let object = self.field("outcome", report.status().name()).route(report.route());
        let mut object = match &report.ending {
            Ending::Found { optimal, .. } => object.field("optimal", optimal),
            Ending::Unreachable { reason } | Ending::Stopped { reason, .. } => {
                object.field("reason", reason)
            }
        };
        if let Ending::Stopped { partial: Some(partial), .. } = &report.ending {
            object = object.raw("partial", &Self::new().route(Some(partial)).close());
        }
        if let Some(count) = &report.count {
            object = object.raw("count", count);
        }
        if let Some((cost, matches)) = report.expected {
            object = object.cost("expected", Some(cost)).field("matches", matches);
        }
        object = object
            .optional("paths", report.paths.as_ref())
            .optional("engine", report.engine.map(|engine| engine.name()))
            .stats(&report.stats);
        if report.compared.is_empty() {
            return object;
        }
        object.objects("engines", report.compared.iter().map(|report| Self::new().report(report)))
    }
}
