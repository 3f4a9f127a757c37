//! What a query allows.

/// Banned words and extra moves for one query. They need no new index.
///
/// ```
/// use space_ladder::{Limits, Rules, WordList};
///
/// let list = WordList::new(["cot", "coat", "boat", "bat"])?;
/// let space = list.space_with("cat", &Rules::new().edits(true).ban(["coat"]))?;
/// let ladder = space.shortest("boat", Limits::none())?.into_found()?.unwrap();
/// assert_eq!(ladder.words(), ["cat", "bat", "boat"]);
/// # Ok::<(), space_ladder::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Rules {
    pub(crate) banned: Vec<String>,
    pub(crate) edits: bool,
}

impl Rules {
    /// Carroll's rules: a move changes one letter, and every word of the list may be used.
    pub const fn new() -> Self {
        Self { banned: Vec::new(), edits: false }
    }

    /// Keeps these words, too, out of every ladder. A banned start or target has none.
    pub fn ban(mut self, words: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.banned.extend(words.into_iter().map(|word| word.as_ref().to_owned()));
        self
    }

    /// Whether a move may also add or drop one letter.
    pub fn edits(self, edits: bool) -> Self {
        Self { edits, ..self }
    }
}
