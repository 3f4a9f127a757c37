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
mod table;

pub use options::{Format, ListOptions};
pub use pairs::{Pair, Pairs};
use statespace_text::{Error, Text};

use crate::collector::Collection;
use layout::Layout;
use sink::Sink;

pub(crate) fn word_list(text: &Text, options: ListOptions) -> Result<Collection, Error> {
    let mut sink = Sink::new(text, options.skip_names);
    read(text, options.format, &mut sink)?;
    if sink.has_only_names() {
        sink = Sink::new(text, false);
        sink.note(None, "every word is capitalised, so none was taken for a name");
        read(text, options.format, &mut sink)?;
    }
    Ok(sink.finish())
}

fn read(text: &Text, format: Option<Format>, sink: &mut Sink<'_>) -> Result<(), Error> {
    match format {
        Some(Format::Plain) => plain::read_all(text, sink),
        Some(Format::Lines) => plain::read_lines(text, sink),
        Some(Format::Json) => json::read(text, sink),
        Some(Format::Hunspell) => hunspell::read(text, sink),
        Some(format @ (Format::Csv | Format::Frequency)) => {
            columns::read(text, &Layout::insist(text, format)?, sink)
        }
        None if json::detect(text) => json::read(text, sink),
        None if hunspell::detect(text) => hunspell::read(text, sink),
        None => match Layout::detect(text) {
            Some(layout) => columns::read(text, &layout, sink),
            None => plain::read_guessing(text, sink),
        },
    }
}
