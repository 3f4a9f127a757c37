//! Hunspell dictionaries: a count, then `stem/FLAGS` and perhaps more fields on each line.

use std::path::Path;

use statespace_text::{Encoding, Error, Reader, Text};

use super::numbers::is_digits;
use super::sink::{MAX_HEADINGS, SAMPLE, Sink, has_extension};
use crate::{collector::Tally, letters::is_word};

/// The settings whose flag marks a stem that is no word by itself.
const NOT_WORDS: [&str; 4] = ["FORBIDDENWORD", "NEEDAFFIX", "PSEUDOROOT", "ONLYINCOMPOUND"];

/// An `.aff` file, and the encoding that it declares.
pub(crate) struct Affixes {
    text: Text,
    pub(super) encoding: Option<Encoding>,
}

impl Affixes {
    pub(super) fn beside(dictionary: &Path) -> Result<Option<Self>, Error> {
        let path = ["aff", "AFF"].map(|extension| dictionary.with_extension(extension));
        let path = path.iter().find(|path| has_extension(dictionary, "dic") && path.is_file());
        let Some(path) = path else { return Ok(None) };
        let text = Reader::new().encoding(Encoding::LATIN_1).open(path)?;
        let name = values(&text, "SET").next().map(|name| name.trim_start_matches("microsoft-"));
        let encoding = name
            .and_then(|name| name.trim_end_matches("-2533").replace("TIS", "TIS-").parse().ok());
        // Comments are often in another encoding than the declared one.
        Ok(Some(Self {
            text: Reader::new().encoding(encoding).open(path).unwrap_or(text),
            encoding,
        }))
    }

    /// A test of whether a stem with the given flags is no word.
    fn excludes(&self) -> impl Fn(&str) -> bool {
        let marks: Vec<_> = NOT_WORDS.iter().flat_map(|name| values(&self.text, name)).collect();
        // The first `AF` line is a count, so aliases are numbered from 1.
        let aliases: Vec<_> = values(&self.text, "AF").collect();
        let notation = values(&self.text, "FLAG").next();
        move |flags| {
            let flags = flags.parse().ok().and_then(|at: usize| aliases.get(at)).unwrap_or(&flags);
            marks.iter().any(|mark| match notation {
                Some("num") => flags.split(',').any(|flag| flag == *mark),
                Some("long") => {
                    flags.char_indices().step_by(2).any(|(at, _)| flags[at..].starts_with(mark))
                }
                _ => flags.contains(mark),
            })
        }
    }
}

/// The value on each line that sets `name`.
fn values<'a>(text: &'a Text, name: &'a str) -> impl Iterator<Item = &'a str> {
    let lines = text.lines().map(|(_, line)| line.split_ascii_whitespace());
    lines.filter_map(move |mut fields| fields.next().filter(|&own| own == name).and(fields.next()))
}

/// The number of records before the count, where there can be a title but no word.
fn count_position(text: &Text) -> Option<usize> {
    let lines = text.records().take(MAX_HEADINGS).map(|record| record.text());
    lines
        .take_while(|line| is_digits(line) || !(has_flags(line) || is_word(line)))
        .position(is_digits)
}

fn has_flags(line: &str) -> bool {
    line.split_once('/').is_some_and(|(stem, flags)| is_word(stem) && !flags.starts_with(' '))
}

pub(super) fn detect(sink: &Sink<'_>) -> bool {
    let sample = || sink.head.records().take(SAMPLE);
    let flagged = sample().filter(|record| has_flags(record.text())).count();
    let is_likely = flagged > 0 || has_extension(sink.text.name(), "dic");
    (is_likely && count_position(sink.head).is_some()) || flagged * 2 > sample().count()
}

pub(super) fn read(affixes: Option<&Affixes>, sink: &mut Sink<'_>) {
    let (text, excludes) = (sink.text, affixes.map(Affixes::excludes));
    sink.note(None, "read as a hunspell dictionary: stems only, without their inflected forms");
    let (count, mut excluded) = (count_position(text), Tally::default());
    text.records().take(count.unwrap_or(0)).for_each(|it| sink.skip_heading(it.text(), it.line()));
    for record in text.records().skip(count.map_or(0, |at| at + 1)) {
        let entry = record.text().split('\t').next().unwrap_or_default();
        // Fields such as `po:noun` may follow.
        let fields = entry.find(':').and_then(|colon| entry[..colon].rfind(' '));
        let entry = &entry[..fields.unwrap_or(entry.len())];
        let (stem, flags) = entry.split_once('/').unwrap_or((entry, ""));
        match excludes.as_ref().zip(flags.split(' ').next()) {
            Some((excludes, flags)) if excludes(flags) => excluded.add(stem, Some(record.line())),
            _ => sink.add(stem, None, Some(record.line())),
        }
    }
    let note = excluded.note("as the .aff file says, skipped", "stem", "stems");
    note.into_iter().for_each(|note| sink.note(None, note));
}
