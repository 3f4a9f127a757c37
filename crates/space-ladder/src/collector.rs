//! Gathers entries into a list, and keeps count of those it leaves out.

use crate::{
    entries::Entries,
    index::WordIndex,
    letters::{Clusters, WordError, is_word},
};

/// The most bytes of words that a list may hold: 256 MiB.
pub const MAX_LIST_BYTES: usize = 256 << 20;

/// An entry that puts the list past a limit.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum LimitError {
    #[error("{}", WordError::TooLong)]
    LongWord,
    #[error("the list is larger than the limit of {} MiB", MAX_LIST_BYTES >> 20)]
    LongList,
}

/// How often something happened, and the first example.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    count: usize,
    first: String,
}

impl Tally {
    pub(crate) fn add(&mut self, example: &str, line: Option<usize>) {
        if self.count == 0 {
            let place = line.map(|line| format!(" on line {line}")).unwrap_or_default();
            self.first = format!("{}{place}", shown(example));
        }
        self.count += 1;
    }

    /// `verb`, the count and the fitting noun, if it happened at all.
    pub(crate) fn note(&self, verb: &str, one: &str, many: &str) -> Option<String> {
        match self.count {
            0 => None,
            1 => Some(format!("{verb} 1 {one}: {}", self.first)),
            count => Some(format!("{verb} {count} {many}, the first being {}", self.first)),
        }
    }
}

/// A value as a message shows it: quoted, and shortened if long.
pub(crate) fn shown(value: &str) -> String {
    let head: String = value.chars().take(40).collect();
    format!("{head:?}{}", if head.len() < value.len() { "…" } else { "" })
}

/// What a [`Collector`] gathered.
pub(crate) struct Collection {
    pub(crate) index: WordIndex,
    pub(crate) has_frequencies: bool,
    pub(crate) skipped: usize,
    pub(crate) notes: Vec<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Collector {
    by_length: Vec<Entries>,
    clusters: Clusters,
    scratch: String,
    bytes: usize,
    skip_names: bool,
    has_frequencies: bool,
    names: Tally,
    non_words: Tally,
}

impl Collector {
    pub(crate) fn new(skip_names: bool) -> Self {
        Self {
            by_length: vec![Entries::default(); WordIndex::LENGTHS],
            skip_names,
            ..Self::default()
        }
    }

    /// Takes the entry if it is a word, and says whether it is. A frequency of zero is none.
    #[inline]
    fn offer(
        &mut self,
        entry: &str,
        frequency: f64,
        line: Option<usize>,
    ) -> Result<bool, LimitError> {
        if self.skip_names && entry.starts_with(char::is_uppercase) && is_word(entry) {
            self.names.add(entry, line);
            return Ok(true);
        }
        let (word, length) = match self.clusters.intern(entry, &mut self.scratch) {
            Ok(normal) => normal,
            Err(WordError::TooLong) => return Err(LimitError::LongWord),
            Err(WordError::Empty | WordError::Foreign(_)) => return Ok(false),
        };
        self.bytes += word.len();
        if self.bytes > MAX_LIST_BYTES {
            return Err(LimitError::LongList);
        }
        self.has_frequencies |= frequency > 0.0;
        self.by_length[length].push(word, frequency);
        Ok(true)
    }

    /// Takes the entry, or counts it as skipped.
    #[inline]
    pub(crate) fn add(
        &mut self,
        entry: &str,
        frequency: f64,
        line: Option<usize>,
    ) -> Result<(), LimitError> {
        if !self.offer(entry, frequency, line)? {
            let trimmed = entry.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            if trimmed == entry || !self.offer(trimmed, frequency, line)? {
                self.skip(trimmed, line);
            }
        }
        Ok(())
    }

    pub(crate) fn skip(&mut self, entry: &str, line: Option<usize>) {
        self.non_words.add(entry, line);
    }

    /// Whether there were words, and all were left out as names.
    pub(crate) fn has_only_names(&self) -> bool {
        self.bytes == 0 && self.names.count > 0
    }

    pub(crate) fn finish(self) -> Collection {
        let taken: usize = self.by_length.iter().map(Entries::len).sum();
        let index = WordIndex::new(self.by_length, self.clusters);
        let repeats = taken - index.total() as usize;
        let notes = [
            self.non_words.note(
                "skipped",
                "entry that is not a word",
                "entries that are not words",
            ),
            self.names.note("skipped", "capitalised name", "capitalised names"),
            (repeats > 0).then(|| {
                format!("skipped {repeats} duplicate{}", if repeats > 1 { "s" } else { "" })
            }),
            (taken == 0).then(|| "the list has no words".to_owned()),
        ];
        Collection {
            index,
            has_frequencies: self.has_frequencies,
            skipped: self.non_words.count + self.names.count + repeats,
            notes: notes.into_iter().flatten().collect(),
        }
    }
}
