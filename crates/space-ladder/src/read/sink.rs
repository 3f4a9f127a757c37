//! Where every format's reader puts its entries and notes.

use std::fmt::Display;

use statespace_text::{Error, Text};

use crate::collector::{Collection, Collector, LimitError, shown};

/// Records from which a file's layout is judged.
pub(super) const SAMPLE: usize = 300;

/// The most title and header lines that a file may start with.
pub(super) const MAX_HEADINGS: usize = 8;

/// A [`Collector`] whose errors and notes name the file.
pub(super) struct Sink<'a> {
    text: &'a Text,
    collector: Collector,
    notes: Vec<String>,
}

impl<'a> Sink<'a> {
    pub(super) fn new(text: &'a Text, skip_names: bool) -> Self {
        Self { text, collector: Collector::new(skip_names), notes: text.notes().to_vec() }
    }

    /// Takes the entry if it is a word, and says whether it is.
    #[inline]
    pub(super) fn offer(&mut self, entry: &str, line: usize) -> Result<bool, Error> {
        let taken = self.collector.offer(entry, 0.0, Some(line));
        taken.map_err(|cause| self.refuse(entry, Some(line), cause))
    }

    /// Takes the entry, or counts it as skipped.
    pub(super) fn add(
        &mut self,
        entry: &str,
        frequency: Option<f64>,
        line: impl Into<Option<usize>>,
    ) -> Result<(), Error> {
        let line = line.into();
        let taken = self.collector.add(entry, frequency.unwrap_or(0.0), line);
        taken.map_err(|cause| self.refuse(entry, line, cause))
    }

    pub(super) fn skip(&mut self, entry: &str, line: impl Into<Option<usize>>) {
        self.collector.skip(entry, line.into());
    }

    pub(super) fn skip_heading(&mut self, heading: &str, line: usize) {
        self.note(Some(line), format!("skipped {} as a title or header", shown(heading)));
    }

    pub(super) fn note(&mut self, line: Option<usize>, note: impl Display) {
        self.notes.push(self.text.note(line, note));
    }

    pub(super) fn has_only_names(&self) -> bool {
        self.collector.has_only_names()
    }

    pub(super) fn finish(mut self) -> Collection {
        let collection = self.collector.finish();
        self.notes.extend(collection.notes.iter().map(|note| self.text.note(None, note)));
        Collection { notes: self.notes, ..collection }
    }

    #[cold]
    fn refuse(&self, entry: &str, line: Option<usize>, cause: LimitError) -> Error {
        self.text.error(line, format!("{}: {cause}", shown(entry)))
    }
}
