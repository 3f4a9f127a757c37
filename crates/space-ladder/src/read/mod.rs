//! Word lists and pair files as people have them.

mod affixes;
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
use statespace_text::{Error, Reader, Text};

use crate::collector::Collection;
use affixes::Affixes;
use hunspell::AffFile;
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
    let Some(aff) = AffFile::beside(path, options.encoding)? else {
        return parse(&Reader::new().encoding(options.encoding).open(path)?, options, None);
    };
    let is_hunspell = options.format.is_none_or(|format| format == Format::Hunspell);
    let affixes = is_hunspell.then(|| aff.affixes()).transpose()?;
    parse(&aff.decode(|reader| reader.open(path))?, options, affixes.as_ref())
}

pub(crate) fn parse(
    text: &Text,
    options: ListOptions,
    affixes: Option<&Affixes>,
) -> Result<Collection, Error> {
    // Guesses look only at the start, so that they are quick even if all of the text is one line.
    let end = text.as_str().floor_char_boundary(json::preamble(text).1 + (128 << 10));
    let head = Text::from(&text.as_str()[..end]);
    let with_names = options.clone().skip_names(false);
    let mut sink = Sink::new(text, &head, &options);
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
        sink = Sink::new(text, &head, &with_names);
        sink.note(None, "every word is capitalised, so none was taken for a name");
        read(&mut sink);
    }
    sink.finish()
}
