//! What a column is for, judged by its name or its cells.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::numbers::{Notation, is_number};
use crate::letters::is_word;

const WORD_NAMES: &str = "word words wordform wordlist term terms token lemma headword entry \
    spelling ortho mot wort palabra parola woord ord słowo слово 단어 词";
const FREQUENCY_NAMES: &str =
    "freq count occurrence occurence anzahl häufigkeit fréquence frecuencia";
/// Columns that hold no words, and say nothing of how common one is or say it backwards.
const OTHER_NAMES: &str =
    "rank id index no nr number row line length len letters syllables day year";

/// So few different words may be labels, such as `easy` and `hard`.
const MAX_LABELS: usize = 5;

pub(super) fn is_among(names: &str, cell: &str) -> bool {
    let cell = cell.trim().to_lowercase();
    names.split(' ').any(|name| name == cell)
}

pub(super) fn names_words(cell: &str) -> bool {
    is_among(WORD_NAMES, cell)
}

pub(super) fn names_frequencies(cell: &str) -> bool {
    let cell = cell.trim().to_lowercase();
    let stem_of = |part: &str| {
        FREQUENCY_NAMES.split(' ').any(|name| part.starts_with(name) && !part.starts_with("countr"))
    };
    cell.split([' ', '_', '-']).any(stem_of) && !cell.contains("rank") && !cell.contains("letter")
}

pub(super) fn names_other(cell: &str) -> bool {
    is_among(OTHER_NAMES, cell)
}

/// What most cells of a column are.
pub(super) struct Column {
    pub(super) numbers: bool,
    consecutive: bool,
    /// Phrases, or a few labels over and over.
    pub(super) notes: bool,
    pub(super) distinct_words: usize,
}

impl Column {
    pub(super) fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let cells: Vec<_> = cells.filter(|c| !c.is_empty()).collect();
        let mostly = |test: fn(&str) -> bool| {
            cells.iter().filter(|cell| test(cell)).count() * 2 > cells.len()
        };
        let distinct = cells.iter().collect::<BTreeSet<_>>().len();
        let numbers = mostly(is_number);
        let values: Vec<_> = cells.iter().filter_map(|c| Notation::default().parse(c)).collect();
        let phrases = mostly(|cell| cell.contains(' '));
        let words = cells.iter().filter(|cell| is_word(cell)).collect::<BTreeSet<_>>();
        Self {
            numbers,
            consecutive: values.len() > 1 && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0),
            notes: phrases || (cells.len() >= 20 && distinct * 4 <= cells.len()),
            distinct_words: if numbers || phrases { 0 } else { words.len() },
        }
    }
}

/// The columns that have about as many different words as any, and not just a few labels.
pub(super) fn word_columns(columns: &[Column]) -> Vec<usize> {
    let most = columns.iter().map(|column| column.distinct_words).max().unwrap_or(0);
    let is_rich = |words| words * 2 > most && (words == most || words > MAX_LABELS);
    (0..columns.len()).filter(|&at| is_rich(columns[at].distinct_words)).collect()
}

/// The column named as frequencies, or else the first with numbers that are not ranks.
pub(super) fn likeliest_frequencies(
    columns: &[Column],
    names: &[Cow<'_, str>],
    words: usize,
) -> Option<usize> {
    let name = |at: usize| names.get(at).map_or("", |name| name);
    let is_rank = |at: usize| {
        columns[at].consecutive
            && (at < words || columns[at + 1..].iter().any(|later| later.numbers))
    };
    let others = || (0..columns.len()).filter(|&at| at != words);
    others().find(|&at| names_frequencies(name(at))).or_else(|| {
        others().find(|&at| columns[at].numbers && !is_rank(at) && !names_other(name(at)))
    })
}
