//! Where every format's reader puts its entries and notes.

use std::{fmt::Display, path::Path};

use statespace_text::{Error, Text};

use super::options::ListOptions;
use crate::collector::{Collection, Collector, shown};

/// Records from which a file's layout is judged.
pub(super) const SAMPLE: usize = 300;

/// The most title and header lines that a file may start with.
pub(super) const MAX_HEADINGS: usize = 8;

/// A file that is being read, and a [`Collector`] whose errors and notes name it.
pub(super) struct Sink<'a> {
    pub(super) text: &'a Text,
    /// The start of the text, from which its layout is guessed.
    pub(super) head: &'a Text,
    pub(super) options: &'a ListOptions,
    pub(super) collector: Collector,
    /// Whether the column or key that the options name has been met.
    pub(super) found_column: bool,
    /// The notes so far, or the first error, after which entries are ignored.
    notes: Result<Vec<String>, Error>,
}

impl<'a> Sink<'a> {
    pub(super) fn new(text: &'a Text, head: &'a Text, options: &'a ListOptions) -> Self {
        let (collector, notes) = (Collector::new(options.skip_names), Ok(Vec::new()));
        Self { text, head, options, collector, found_column: false, notes }
    }

    /// Takes the entry, or counts it as skipped.
    #[inline]
    pub(super) fn add(&mut self, entry: &str, frequency: Option<f64>, line: Option<usize>) {
        if self.notes.is_ok()
            && let Err(cause) = self.collector.add(entry, frequency.unwrap_or(0.0), line)
        {
            self.fail(self.text.error(line, format!("{}: {cause}", shown(entry))));
        }
    }

    pub(super) fn fail(&mut self, error: Error) {
        if self.notes.is_ok() {
            self.notes = Err(error);
        }
    }

    /// Refuses a file that has words in each of several `places`, such as columns.
    pub(super) fn fail_among(&mut self, kind: &str, places: impl Iterator<Item = String>) {
        let places = places.take(8).collect::<Vec<_>>().join(", ");
        let cause = format!("has words in the {kind} {places}; choose one with column `NAME`");
        self.fail(self.text.error(None, cause));
    }

    pub(super) fn skip_heading(&mut self, heading: &str, line: usize) {
        self.note(Some(line), format!("skipped {} as a title or header", shown(heading)));
    }

    pub(super) fn note(&mut self, line: Option<usize>, note: impl Display) {
        self.notes.iter_mut().for_each(|notes| notes.push(self.text.note(line, &note)));
    }

    pub(super) fn finish(self) -> Result<Collection, Error> {
        if let Some(name) = &self.options.column
            && !self.found_column
            && self.notes.is_ok()
        {
            return Err(self.text.error(None, format!("has no column or key {}", shown(name))));
        }
        let (mut notes, collection) = (self.notes?, self.collector.finish());
        notes.extend(collection.notes.iter().map(|note| self.text.note(None, note)));
        Ok(Collection { notes, ..collection })
    }
}

pub(super) fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
