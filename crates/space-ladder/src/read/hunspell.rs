//! Hunspell dictionaries: a count, then `stem/FLAGS` and perhaps more fields on each line.

use statespace_text::{Error, Text};

use super::{
    plain::has_extension,
    sink::{MAX_HEADINGS, SAMPLE, Sink},
};
use crate::letters::is_word;

/// The number of records up to and including the count.
fn preamble(text: &Text) -> Option<usize> {
    let mut head = text.records().take(MAX_HEADINGS).take_while(|r| !has_flags(r.text()));
    let count = head.position(|record| record.text().bytes().all(|byte| byte.is_ascii_digit()))?;
    // Before the count there can be a title, but no word.
    text.records().take(count).all(|record| !is_word(record.text())).then_some(count + 1)
}

fn has_flags(line: &str) -> bool {
    line.split_once('/').is_some_and(|(stem, flags)| is_word(stem) && !flags.starts_with(' '))
}

pub(super) fn detect(text: &Text) -> bool {
    let sample = || text.records().take(SAMPLE);
    let flagged = sample().filter(|record| has_flags(record.text())).count();
    let counted = preamble(text).is_some() && (flagged > 0 || has_extension(text, "dic"));
    counted || flagged * 2 > sample().count()
}

pub(super) fn read(text: &Text, sink: &mut Sink<'_>) -> Result<(), Error> {
    sink.note(None, "read as a hunspell dictionary: stems only, without their inflected forms");
    let preamble = preamble(text).unwrap_or(0);
    for title in text.records().take(preamble.saturating_sub(1)) {
        sink.skip_heading(title.text(), title.line());
    }
    for record in text.records().skip(preamble) {
        let entry = record.text().split(['/', '\t']).next().unwrap_or_default();
        // Fields such as `po:noun` may follow a stem that has no flags.
        let fields = entry.find(':').and_then(|colon| entry[..colon].rfind(' '));
        sink.add(&entry[..fields.unwrap_or(entry.len())], None, record.line())?;
    }
    Ok(())
}
