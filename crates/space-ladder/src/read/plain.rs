//! Lists without columns: just words, or a word and then something else on each line.

use statespace_text::{Record, Text};

use super::numbers::is_digits;
use super::roles::names_words;
use super::sink::{MAX_HEADINGS, SAMPLE, Sink, has_extension};
use crate::collector::shown;
use crate::letters::{self, is_word, is_word_char};

const SEPARATORS: [char; 6] = [',', ';', '\t', '|', '，', '、'];

pub(super) fn add(entry: &str, record: &Record<'_>, sink: &mut Sink<'_>) {
    sink.add(entry, None, Some(record.line()));
}

pub(super) fn add_values(record: &Record<'_>, sink: &mut Sink<'_>) {
    record.values().for_each(|value| add(value, record, sink));
}

/// Whether most lines are like `cat: a pet`. In `c: cat cot` and `3: cat dog`, they name groups.
pub(super) fn is_glossary(head: &Text) -> bool {
    let terms = head.records().filter_map(|line| Some(line.text().split_once(": ")?.0.trim()));
    let words = terms.filter(|term| is_word(term) && length(term) > 1 && !is_digits(term));
    words.count() * 2 > head.records().count().max(2)
}

pub(super) fn read_first_words(sink: &mut Sink<'_>) {
    let is_glossary = is_glossary(sink.head);
    for (at, record) in sink.text.records().enumerate() {
        match record.text().split_once(": ") {
            Some((term, _)) if is_glossary => add(term, &record, sink),
            None if is_glossary && at == 0 && !is_word(record.text()) => {
                sink.skip_heading(record.text(), record.line())
            }
            _ => add(first_word(record.text()), &record, sink),
        }
    }
}

/// The word with which a line starts; the whole line if that is none, as with `don't` and `co-op`.
fn first_word(line: &str) -> &str {
    let text = line.trim_start_matches('"');
    let (word, rest) = text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len()));
    let joined = rest.strip_prefix(['\'', '’', '-', '.', '_']).unwrap_or_default();
    if word.is_empty() || joined.starts_with(char::is_alphabetic) { line } else { word }
}

/// Reads words, telling titles and phrases from lines of several words by the file's style.
pub(super) fn read_guessing(sink: &mut Sink<'_>) {
    let (text, sample) = (sink.text, sink.head.records().take(SAMPLE).collect::<Vec<_>>());
    let style = Style::of(&sample);
    let titles = sample.iter().take(MAX_HEADINGS.min(sample.len().saturating_sub(1)));
    let mut headings = titles.enumerate().take_while(|(at, r)| style.is_title(r, *at)).count();
    if let [first, rest @ ..] = &sample[headings..]
        && let Some(label) = sole_value(first)
        && is_label(text, label, rest)
    {
        headings += 1;
    }
    sample[..headings].iter().for_each(|record| sink.skip_heading(record.text(), record.line()));
    if let Some(line) = style.doubtful_line(&sample[headings..]) {
        let readings = "for the word that starts each line use format `first-word`, for all words \
            format `plain`, or for the lines that are one word format `lines`";
        let cause = format!("{}: can be read in several ways; {readings}", shown(line.text()));
        return sink.fail(text.error(line.line(), cause));
    }

    for record in text.records().skip(headings) {
        if is_word(record.text()) {
            add(record.text(), &record, sink);
        } else if style.has_phrases(&record) {
            let entries = record.text().split(SEPARATORS).filter(|entry| !entry.trim().is_empty());
            entries.for_each(|it| add(it.trim_matches([' ', '"', '\'', '[', ']']), &record, sink));
        } else {
            add_values(&record, sink);
        }
    }
}

/// What most lines of a file are like.
struct Style {
    one_a_line: bool,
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
        let odd = |length| body.iter().filter(|record| !all_have_length(record, length)).count();
        Self {
            one_a_line: mostly(&|record| sole_value(record).is_some()),
            lower_case: mostly(&|record| !record.text().contains(char::is_uppercase)),
            length: last.map(length).filter(|&last| odd(last) * 10 <= body.len()),
        }
    }

    /// The first line that may be a word and its definition, pronunciation or marks, if there are
    /// more such lines than a list has phrases. Different words of one length are just words, unless
    /// tabs make columns of them, and so is a list in brackets.
    fn doubtful_line<'a>(&self, lines: &[Record<'a>]) -> Option<Record<'a>> {
        let is_doubtful = |line: &&Record<'_>| match sole_value(line) {
            Some(value) => first_word(value) != value,
            None => {
                let is_first = |value| line.values().next() == Some(value);
                !self.fits_length(line)
                    || line.values().skip(1).any(|value| is_first(value) || !is_word(value))
                    || lines.iter().all(|line| line.text().contains('\t'))
            }
        };
        let doubtful: Vec<_> = lines.iter().filter(is_doubtful).collect();
        let is_common = doubtful.len() > (lines.len() / 5).max(1);
        (is_common && !lines[0].text().starts_with('[')).then(|| *doubtful[0])
    }

    fn fits_length(&self, record: &Record<'_>) -> bool {
        self.length.is_some_and(|length| all_have_length(record, length))
    }

    /// Whether spaces on this line are within entries, as in `ice cream`, not between them.
    fn has_phrases(&self, record: &Record<'_>) -> bool {
        (self.one_a_line || record.text().contains(SEPARATORS))
            && has_spaced_cell(record)
            && !self.fits_length(record)
    }

    fn is_title(&self, record: &Record<'_>, position: usize) -> bool {
        let line = record.text();
        let lone_capital = self.lower_case && line.starts_with(char::is_uppercase);
        let is_like_words = self.fits_length(record) && !(lone_capital && self.one_a_line);
        let may_lead = position == 0 && !line.contains(SEPARATORS);
        let stands_out = self.one_a_line || (may_lead && (self.length.is_some() || lone_capital));
        let has_colon = line.ends_with(':') || line.contains(": ");
        has_colon || (has_spaced_cell(record) && !is_like_words && stands_out)
    }
}

fn sole_value<'a>(record: &Record<'a>) -> Option<&'a str> {
    let mut values = record.values();
    values.next().filter(|_| values.next().is_none())
}

fn has_spaced_cell(record: &Record<'_>) -> bool {
    let has_letters = |part: &&str| part.contains(char::is_alphanumeric);
    let mut cells = record.text().split(SEPARATORS);
    cells.any(|cell| cell.split_whitespace().filter(has_letters).nth(1).is_some())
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
    if is_digits(label) {
        return all(&|word| !word.contains(|c: char| c.is_ascii_digit()));
    }
    let capitals = |word: &str| word.contains(char::is_uppercase);
    names_words(label)
        && (["csv", "tsv"].iter().any(|table| has_extension(text.name(), table))
            || all(&|word| capitals(word) != capitals(label))
            || all(&|word| length(word) == length(words[0]) && length(word) != length(label))
            || (words.len() >= 10 && words.is_sorted() && words[0] < label))
}
