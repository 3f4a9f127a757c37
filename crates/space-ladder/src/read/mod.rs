//! Word lists and pair files as people have them.

mod columns;
mod hunspell;
mod json;
mod layout;
mod numbers;
mod options;
mod pairs;
mod plain;
mod roles;
mod sink;

use std::path::Path;

pub use options::{Format, ListOptions};
pub use pairs::{Pair, Pairs};
use statespace_text::{Encoding, Error, Reader, Text};

use crate::collector::Collection;
use hunspell::Affixes;
use layout::Layout;
use sink::Sink;

/// The first rule that holds gives the format. If none does, the file is just words.
fn detect(sink: &Sink<'_>, affixes: Option<&Affixes>) -> Option<Format> {
    let rules: [(Format, &dyn Fn() -> bool); 4] = [
        (Format::Json, &|| json::detect(sink.text)),
        (Format::Hunspell, &|| affixes.is_some() || hunspell::detect(sink)),
        (Format::FirstWord, &|| plain::is_glossary(sink.head)),
        (Format::Csv, &|| sink.options.column.is_some() || Layout::detect(sink.head).is_some()),
    ];
    rules.into_iter().find(|(_, holds)| holds()).map(|(format, _)| format)
}

pub(crate) fn open(path: &Path, options: ListOptions) -> Result<Collection, Error> {
    let affixes = Affixes::beside(path)?;
    let open = |encoding| Reader::new().encoding(encoding).open(path);
    let text = match (options.encoding, affixes.as_ref().and_then(|affixes| affixes.encoding)) {
        // A dictionary is often converted to UTF-8 without its `.aff`.
        (None, declared @ Some(_)) => open(Some(Encoding::UTF_8)).or_else(|_| open(declared)),
        (named, _) => open(named),
    };
    parse(&text?, options, affixes.as_ref())
}

pub(crate) fn parse(
    text: &Text,
    options: ListOptions,
    affixes: Option<&Affixes>,
) -> Result<Collection, Error> {
    // Guesses look only at the start, so that they are quick even if all of the text is one line.
    let end = text.as_str().floor_char_boundary(json::preamble(text).1 + (128 << 10));
    let head = Text::from(&text.as_str()[..end]);
    let mut sink = Sink::new(text, &head, options);
    let format = options.format.or_else(|| detect(&sink, affixes));
    let read = |sink: &mut Sink<'_>| match format {
        Some(Format::Plain) => text.records().for_each(|row| plain::add_values(&row, sink)),
        Some(Format::Lines) => text.records().for_each(|row| plain::add(row.text(), &row, sink)),
        Some(Format::FirstWord) => plain::read_first_words(sink),
        Some(Format::Json) => json::read(sink),
        Some(Format::Hunspell) => hunspell::read(affixes, sink),
        Some(format @ (Format::Csv | Format::Frequency)) => columns::read(format, sink),
        None => plain::read_guessing(sink),
    };
    read(&mut sink);
    if sink.collector.has_only_names() {
        sink = Sink::new(text, &head, options.skip_names(false));
        sink.note(None, "every word is capitalised, so none was taken for a name");
        read(&mut sink);
    }
    let skipped = sink.collector.non_words();
    let is_by_line = !matches!(format, Some(Format::Json | Format::FirstWord));
    if is_by_line && skipped > 1 && text.records().nth(2 * skipped - 1).is_none() {
        sink.note(None, format!("skipped much of the file; {}", plain::TRY_FIRST_WORD));
    }
    sink.finish()
}
