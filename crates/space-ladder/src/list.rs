//! The word list.

use std::{fmt, path::Path};

use search_core::Limits;
use statespace_text::Text;

use crate::{
    Error, ListOptions, MAX_LETTERS,
    collector::{Collection, Collector},
    index::WordIndex,
    read,
};

/// A set of words, indexed once for any number of queries on any number of threads.
///
/// A word is a run of letters and digits in any script. Case does not matter, and a letter is
/// what a reader sees as one, composed or not. Other entries, such as `don't` and `ice cream`,
/// are skipped and counted in the [notes](Self::notes). The order of the words affects no answer.
///
/// Each length is indexed when a query first needs it, in time and memory proportional to its
/// letters. A call that takes [`Limits`] holds that work to the limits on time and memory and to
/// the cancel flag; an index that is already built counts against no limit.
#[derive(Clone)]
pub struct WordList {
    pub(crate) index: WordIndex,
    has_frequencies: bool,
    skipped: usize,
    notes: Vec<String>,
}

impl WordList {
    /// A list of the given words.
    ///
    /// Fails only past [`MAX_LETTERS`] in a word or [`MAX_LIST_BYTES`](crate::MAX_LIST_BYTES).
    ///
    /// ```
    /// let list = space_ladder::WordList::new(["Cold", "cord", "cold", "co-op"])?;
    /// assert_eq!((list.len(), list.skipped()), (2, 2));
    /// # Ok::<(), space_ladder::Error>(())
    /// ```
    pub fn new(words: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        Self::with_frequencies(words.into_iter().map(|word| (word, 0.0)))
    }

    /// A list of words with how common each is, as counts or shares.
    ///
    /// A frequency that is not a positive number counts as unknown. A repeated word keeps its
    /// highest.
    pub fn with_frequencies<W: AsRef<str>>(
        words: impl IntoIterator<Item = (W, f64)>,
    ) -> Result<Self, Error> {
        let mut collector = Collector::new(false);
        for (word, frequency) in words {
            let (word, frequency) =
                (word.as_ref(), if frequency.is_finite() { frequency } else { 0.0 });
            collector.add(word, frequency, None).map_err(|cause| Error::bad_word(word, cause))?;
        }
        Ok(Self::from_collection(collector.finish()))
    }

    /// Reads a UTF-8 file in any [`Format`](crate::Format). It fails, naming the option that helps, if
    /// the file can be read in several ways.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, ListOptions::new())
    }

    /// Reads a file as `options` say. An `.aff` file beside a hunspell `.dic` gives its encoding,
    /// and its prefixes and suffixes.
    pub fn open_with(path: impl AsRef<Path>, options: ListOptions) -> Result<Self, Error> {
        Ok(Self::from_collection(read::open(path.as_ref(), options)?))
    }

    /// Reads text in any [`Format`](crate::Format). A [`Reader`](crate::Reader) makes the text from
    /// a file or a stream, in any encoding.
    ///
    /// ```
    /// use space_ladder::{Encoding, ListOptions, Reader, WordList};
    ///
    /// let file = b"word;count\r\nCaf\xe9;12\r\nth\xe9;30\r\n";
    /// let text = Reader::new().encoding(Encoding::LATIN_1).read("menu.csv", &file[..])?;
    /// let list = WordList::parse(&text, ListOptions::new().skip_names(true))?;
    /// assert_eq!((list.len(), list.frequency("thé")), (1, Some(30.0)));
    /// # Ok::<(), space_ladder::Error>(())
    /// ```
    pub fn parse(text: &Text, options: ListOptions) -> Result<Self, Error> {
        Ok(Self::from_collection(read::parse(text, options, None)?))
    }

    /// The built-in list: the lower-case a–z words of Debian's `wamerican`, less slurs. It has no
    /// frequencies. Each call makes a new list, so keep one for many queries.
    #[cfg(feature = "english")]
    pub fn english() -> Self {
        // Its words are normal already, and checking them would be most of a short run's time.
        let mut by_length = vec![crate::entries::Entries::default(); WordIndex::LENGTHS];
        for word in include_str!("../data/english.txt").split_ascii_whitespace() {
            by_length[word.len()].push(word, 0.0);
        }
        let index = WordIndex::new(by_length, Default::default());
        Self { index, has_frequencies: false, skipped: 0, notes: Vec::new() }
    }

    /// How the [built-in list](Self::english) was made, and the copyright and licence text that
    /// must go with every copy of it.
    #[cfg(feature = "english")]
    pub const ENGLISH_LICENSE: &str =
        concat!(include_str!("../data/README.md"), "\n", include_str!("../data/LICENSE-SCOWL"));

    fn from_collection(collection: Collection) -> Self {
        let Collection { index, has_frequencies, skipped, notes } = collection;
        Self { index, has_frequencies, skipped, notes }
    }

    /// The number of distinct words.
    pub fn len(&self) -> usize {
        self.index.total() as usize
    }

    /// Whether it has no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The words of `length` letters, in lower case and sorted by character code.
    pub fn words(&self, length: usize) -> impl Iterator<Item = &str> + Clone {
        self.index.lexicon(clamp_length(length)).entries().words()
    }

    /// Whether the word is in the list, in any case or composition.
    pub fn contains(&self, word: &str) -> bool {
        self.find(word).is_some()
    }

    /// Whether any word came with a frequency.
    pub fn has_frequencies(&self) -> bool {
        self.has_frequencies
    }

    /// The frequency that came with the word.
    pub fn frequency(&self, word: &str) -> Option<f64> {
        let (length, id) = self.find(word)?;
        Some(self.index.lexicon(length).entries().frequency(id)).filter(|&f| f > 0.0)
    }

    /// The number of entries left out: duplicates, names, and those that are not words.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// What was taken or skipped in making the list, as sentences for the user. A clean list
    /// has none.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Indexes the words of `length` letters now, so that no later call waits for it. A limit gives
    /// [`Error::Stopped`].
    pub fn index(&self, length: usize, limits: Limits) -> Result<(), Error> {
        Ok(self.index.build(clamp_length(length), false, limits)?)
    }

    fn find(&self, word: &str) -> Option<(usize, u32)> {
        let letters = self.index.clusters().spelling(word).ok()?;
        Some((letters.len(), self.index.lexicon(letters.len()).find(&letters)?))
    }
}

/// Lengths that no word can have share an empty index.
pub(crate) fn clamp_length(length: usize) -> usize {
    length.min(MAX_LETTERS + 1)
}

impl fmt::Debug for WordList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WordList")
            .field("words", &self.len())
            .field("indexed_lengths", &self.index.indexed().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
