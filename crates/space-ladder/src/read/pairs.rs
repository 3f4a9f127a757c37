//! Files of queries, one a line.

use std::path::Path;

use statespace_text::{Reader, Record, Text};

use super::{numbers::is_number, roles::is_among, sink::MAX_HEADINGS};
use crate::letters::{have_one_length, normalize};
use crate::{Error, FileError};

const START_NAMES: &str = "from start source begin first src origin word1 a";
const TARGET_NAMES: &str = "to target goal end last second dst dest destination finish word2 b";
const ARROWS: [&str; 5] = ["->", "-->", "=>", "→", "-"];

/// A start and a target, as a file spelled them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    line: usize,
    start: String,
    target: String,
}

impl Pair {
    /// The line that it was on, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The first word.
    pub fn start(&self) -> &str {
        &self.start
    }

    /// The second word.
    pub fn target(&self) -> &str {
        &self.target
    }
}

/// The queries in a pair file.
///
/// Each line has two words, separated by spaces, a comma, a semicolon, a tab or an arrow, and
/// perhaps followed by numbers. Under a header that names the columns (`from` and `to`, `start`
/// and `target` or `goal`), there may be any others. Titles and comments are skipped with a note;
/// any other line keeps its place as an error that names it. Lengths are not compared, since with
/// edits they may differ.
///
/// ```
/// use space_ladder::{Pairs, Text};
///
/// let pairs = Pairs::parse(&Text::from("from,to\ncold,warm\n\nhead -> tail\n"))?;
/// let second = pairs.rows()[1].clone()?;
/// assert_eq!((second.line(), second.start(), second.target()), (4, "head", "tail"));
/// # Ok::<(), space_ladder::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pairs {
    rows: Vec<Result<Pair, FileError>>,
    notes: Vec<String>,
}

impl Pairs {
    /// Reads a file, as [`Reader::open`] does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(&Reader::new().open(path)?)
    }

    /// Reads text that a [`Reader`] made from a file or a stream. It fails only if there are
    /// rows and none of them is a pair.
    pub fn parse(text: &Text) -> Result<Self, Error> {
        let (last, header) = (text.records().last(), find_header(text));
        let table = text.table(|record| match header {
            Some((line, _)) => record.line() <= line,
            None => last.is_some_and(|last| is_title(record, &last)),
        });
        let columns = header.map(|(_, columns)| columns);
        let mut notes = table.notes().to_vec();
        notes.extend(table.rows().is_empty().then(|| text.note(None, "there are no pairs")));
        let rows: Vec<_> = table.rows().iter().map(|row| read_pair(row, columns)).collect();
        match rows.first() {
            Some(Err(error)) if rows.iter().all(Result::is_err) => Err(error.clone().into()),
            _ => Ok(Self { rows, notes }),
        }
    }

    /// Each row's query, or why it is not one, in the order of the file.
    pub fn rows(&self) -> &[Result<Pair, FileError>] {
        &self.rows
    }

    /// What was skipped, as sentences for the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

fn words<'a>(record: &Record<'a>) -> Vec<&'a str> {
    let values = record.values().filter(|value| !ARROWS.contains(value));
    let parts = values.flat_map(|value| value.split("->")).flat_map(|value| value.split('→'));
    let mut words: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    if words.len() == 3 && words[1].eq_ignore_ascii_case("to") {
        words.remove(1);
    }
    words
}

/// The line that names the start's and the target's columns, with no query above it.
fn find_header(text: &Text) -> Option<(usize, (usize, usize))> {
    let head: Vec<_> = text.records().take(MAX_HEADINGS).collect();
    let (at, columns) =
        head.iter().enumerate().find_map(|(at, r)| Some((at, named_columns(r)?)))?;
    let is_query = |record: &Record<'_>| {
        let is_alike = is_separated(record) == is_separated(&head[at]);
        is_sure_pair(record) && is_alike && !record.cells()[0].contains(' ')
    };
    (!head[..at].iter().any(is_query)).then_some((head[at].line(), columns))
}

fn is_separated(record: &Record<'_>) -> bool {
    record.text().contains([',', ';', '\t', '|', '>', '→'])
}

fn named_columns(record: &Record<'_>) -> Option<(usize, usize)> {
    let cells = record.cells();
    let name = |cell: &str| cell.to_lowercase().replace([' ', '_', '-'], "");
    let find =
        |names| cells.iter().position(|it| is_among(names, name(it).trim_end_matches("word")));
    let (start, target) = (find(START_NAMES)?, find(TARGET_NAMES)?);
    // Some names make a fair query too, as `from` and `last` do.
    let usual = ["source target", "word1 word2", "begin target"];
    let names = format!("{} {}", cells[start], cells[target]).to_lowercase();
    (!is_sure_pair(record) || usual.contains(&names.as_str())).then_some((start, target))
}

fn is_sure_pair(record: &Record<'_>) -> bool {
    let words = words(record);
    words.len() == 2 && have_one_length(words)
}

/// A title differs from the file's last line in style, so that a mistyped pair is not one.
fn is_title(record: &Record<'_>, last: &Record<'_>) -> bool {
    let own = words(record);
    let capital = |record: &Record<'_>| record.text().starts_with(char::is_uppercase);
    let differs = (capital(record) && !capital(last))
        || (own.len() > 1 && is_separated(last) && !is_separated(record))
        || record.text().contains(':');
    let sentence = own.len() > 2 && !have_one_length([own[0], own[1]]) && !is_number(own[2]);
    record.line() < last.line()
        && (sentence || (differs && !(own.len() > 1 && have_one_length(own))))
}

fn read_pair(record: &Record<'_>, columns: Option<(usize, usize)>) -> Result<Pair, FileError> {
    let (cells, words) = (record.cells(), words(record));
    let named =
        columns.and_then(|(start, target)| Some((&**cells.get(start)?, &**cells.get(target)?)));
    let (start, target) = match (named, words.as_slice()) {
        (Some(pair), _) if columns != Some((0, 1)) || words.len() != 2 => pair,
        (_, &[from, to, ref rest @ ..]) if rest.iter().all(|value| is_number(value)) => (from, to),
        _ => return Err(record.error(record.text(), "expected two words, a start and a target")),
    };
    for word in [start, target] {
        let checked = normalize(word, &mut String::new());
        checked.map_err(|error| record.error(word, format_args!("not a word: {error}")))?;
    }
    Ok(Pair { line: record.line(), start: start.into(), target: target.into() })
}
