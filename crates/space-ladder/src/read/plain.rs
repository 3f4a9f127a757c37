//! Lists that hold nothing but words, and perhaps a title.

use std::path::Path;

use statespace_text::{Error, Record, Text};

use super::{
    roles::names_words,
    sink::{MAX_HEADINGS, SAMPLE, Sink},
};
use crate::{
    collector::shown,
    letters::{self, is_word},
};

const SEPARATORS: [char; 6] = [',', ';', '\t', '|', '，', '、'];

pub(super) fn has_extension(text: &Text, extension: &str) -> bool {
    Path::new(text.name()).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(super) fn read_all(text: &Text, sink: &mut Sink<'_>) -> Result<(), Error> {
    text.records().try_for_each(|record| add_values(&record, sink))
}

pub(super) fn read_lines(text: &Text, sink: &mut Sink<'_>) -> Result<(), Error> {
    text.records().try_for_each(|record| sink.add(record.text(), None, record.line()))
}

fn add_values(record: &Record<'_>, sink: &mut Sink<'_>) -> Result<(), Error> {
    record.values().try_for_each(|value| sink.add(value, None, record.line()))
}

/// Reads words, telling titles and phrases from lines of several words by the style of its `head`.
pub(super) fn read_guessing(text: &Text, head: &Text, sink: &mut Sink<'_>) -> Result<(), Error> {
    let sample: Vec<_> = head.records().take(SAMPLE).collect();
    let style = Style::of(&sample);
    let titles = sample.iter().take(MAX_HEADINGS.min(sample.len().saturating_sub(1)));
    let mut headings = titles.enumerate().take_while(|(at, r)| style.is_title(r, *at)).count();
    if let [first, rest @ ..] = &sample[headings..]
        && let Some(label) = sole_value(first)
    {
        if is_label(text, label, rest) {
            headings += 1;
        } else if names_words(label) && !rest.is_empty() {
            sink.note(
                Some(first.line()),
                format!("took {} for a word, not a header", shown(label)),
            );
        }
    }
    sample[..headings].iter().for_each(|record| sink.skip_heading(record.text(), record.line()));

    for record in text.records().skip(headings) {
        if sink.offer(record.text(), record.line())? {
            continue;
        }
        if !style.has_phrases(&record) {
            add_values(&record, sink)?;
            continue;
        }
        for entry in record.text().split(SEPARATORS).filter(|entry| !entry.trim().is_empty()) {
            sink.add(entry.trim_matches([' ', '"', '\'', '[', ']']), None, record.line())?;
        }
    }
    Ok(())
}

/// What most lines of a file are like.
struct Style {
    one_a_line: bool,
    separators: bool,
    lower_case: bool,
    length: Option<usize>,
}

impl Style {
    fn of(sample: &[Record<'_>]) -> Self {
        // The first line is the one most likely to be a title.
        let body = &sample[usize::from(sample.len() > 1)..];
        let mostly = |test: &dyn Fn(&Record<'_>) -> bool| {
            body.iter().filter(|record| test(record)).count() * 2 > body.len()
        };
        let last = body.last().and_then(|record| record.values().find(|value| is_word(value)));
        Self {
            one_a_line: mostly(&|record| sole_value(record).is_some()),
            separators: mostly(&|record| {
                record.text().contains(SEPARATORS) && !has_spaced_cell(record)
            }),
            lower_case: mostly(&|record| !record.text().contains(char::is_uppercase)),
            length: last.map(length).filter(|&last| {
                let odd = body.iter().filter(|record| !all_have_length(record, last)).count();
                odd * 10 <= body.len()
            }),
        }
    }

    fn fits_length(&self, record: &Record<'_>) -> bool {
        self.length.is_some_and(|length| all_have_length(record, length))
    }

    /// Whether spaces on this line are within entries, as in `ice cream`, not between them.
    fn has_phrases(&self, record: &Record<'_>) -> bool {
        (self.one_a_line || self.separators) && has_spaced_cell(record) && !self.fits_length(record)
    }

    fn is_title(&self, record: &Record<'_>, position: usize) -> bool {
        let line = record.text();
        let lone_capital = self.lower_case && line.starts_with(char::is_uppercase);
        if line.ends_with(':') || line.contains(": ") {
            return true;
        }
        if !has_spaced_cell(record)
            || (self.fits_length(record) && !(lone_capital && self.one_a_line))
        {
            return false;
        }
        self.one_a_line
            || (self.separators && !line.contains(SEPARATORS))
            || (position == 0 && !self.separators && (self.length.is_some() || lone_capital))
    }
}

fn sole_value<'a>(record: &Record<'a>) -> Option<&'a str> {
    let mut values = record.values();
    values.next().filter(|_| values.next().is_none())
}

fn has_spaced_cell(record: &Record<'_>) -> bool {
    let mut cells = record.text().split(SEPARATORS);
    cells.any(|cell| {
        cell.split_whitespace().filter(|part| part.contains(char::is_alphanumeric)).nth(1).is_some()
    })
}

fn length(word: &str) -> usize {
    letters::split(word).take(letters::MAX_LETTERS + 1).count()
}

fn all_have_length(record: &Record<'_>, wanted: usize) -> bool {
    record.values().take(SAMPLE).all(|value| length(value) == wanted)
}

/// Whether a lone first value is a count or a column's name. `word` is also a word, so it needs
/// to stand out from the rest.
fn is_label(text: &Text, label: &str, rest: &[Record<'_>]) -> bool {
    let words: Vec<_> = rest.iter().flat_map(Record::values).take(SAMPLE).collect();
    let all = |test: &dyn Fn(&str) -> bool| !words.is_empty() && words.iter().all(|w| test(w));
    let is_number = |value: &str| value.bytes().all(|byte| byte.is_ascii_digit());
    if is_number(label) {
        return all(&|word| !word.contains(|c: char| c.is_ascii_digit()));
    }
    let capitals = |word: &str| word.contains(char::is_uppercase);
    names_words(label)
        && (has_extension(text, "csv")
            || has_extension(text, "tsv")
            || all(&|word| capitals(word) != capitals(label))
            || all(&|word| length(word) == length(words[0]) && length(word) != length(label))
            || (words.len() >= 10 && words.is_sorted() && words[0] < label))
}
