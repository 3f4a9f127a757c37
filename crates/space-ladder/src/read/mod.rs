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
use statespace_text::{Encoding, Error, Reader, Text};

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
    let head = head(text);
    let head = head.as_ref().unwrap_or(text);
    match format {
        Some(Format::Plain) => plain::read_all(text, sink),
        Some(Format::Lines) => plain::read_lines(text, sink),
        Some(Format::Json) => json::read(text, sink),
        Some(Format::Hunspell) => hunspell::read(text, sink),
        Some(format @ (Format::Csv | Format::Frequency)) => {
            columns::read(text, &Layout::insist(head, format)?, sink)
        }
        None if json::detect(text) => json::read(text, sink),
        None if hunspell::detect(head) => hunspell::read(text, sink),
        None => match Layout::detect(head) {
            Some(layout) => columns::read(text, &layout, sink),
            None => plain::read_guessing(text, head, sink),
        },
    }
}

/// The start of a long text, so that guessing is quick even if all of it is one line.
fn head(text: &Text) -> Option<Text> {
    let whole = text.as_str();
    let first_line = text.records().next()?.line();
    let preamble: usize = text.lines().take(first_line - 1).map(|(_, line)| line.len() + 1).sum();
    let end = whole.floor_char_boundary(preamble + (128 << 10));
    let head = (end < whole.len()).then(|| &whole.as_bytes()[..end])?;
    Reader::new().encoding(Encoding::UTF_8).read(text.name(), head).ok()
}
