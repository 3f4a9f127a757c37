//! What a word is, how it is normalised, and where its letters begin and end.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// The most letters that a word may have.
pub const MAX_LETTERS: usize = 256;

/// A letter as a number: its character, or a number above all characters if it has several.
pub(crate) type Letter = u32;

pub(crate) type Spelling = SmallVec<[Letter; 16]>;

/// Why an entry is not a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum WordError {
    #[error("it has no letters")]
    Empty,
    #[error("{0:?} is not a letter or digit")]
    Foreign(char),
    #[error("it is longer than the limit of {MAX_LETTERS} letters")]
    TooLong,
}

/// Letters of several characters, which need numbers of their own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clusters(BTreeMap<Box<str>, Letter>);

impl Clusters {
    /// Gives the entry in lower case and composed form, and its number of letters.
    #[inline]
    pub(crate) fn intern<'a>(
        &mut self,
        entry: &'a str,
        scratch: &'a mut String,
    ) -> Result<(&'a str, usize), WordError> {
        if let Some(length) = simple_length(entry) {
            return Ok((entry, length));
        }
        let length = normalize(entry, scratch)?;
        if length != scratch.chars().count() {
            for cluster in scratch.graphemes(true).filter(|letter| sole_char(letter).is_none()) {
                if !self.0.contains_key(cluster) {
                    self.0.insert(cluster.into(), char::MAX as u32 + 1 + self.0.len() as u32);
                }
            }
        }
        Ok((scratch, length))
    }

    /// Appends the letters of a normalised word. Clusters that the list lacks match nothing in it.
    pub(crate) fn spell(&self, word: &str, length: usize, out: &mut impl Extend<Letter>) {
        if word.len() == length {
            out.extend(word.bytes().map(Letter::from));
        } else if word.chars().count() == length {
            out.extend(word.chars().map(Letter::from));
        } else {
            out.extend(word.graphemes(true).map(|letter| match sole_char(letter) {
                Some(c) => Letter::from(c),
                None => self.0.get(letter).copied().unwrap_or(Letter::MAX),
            }));
        }
    }

    /// The letters of a word as a user typed it.
    pub(crate) fn spelling(&self, entry: &str) -> Result<Spelling, WordError> {
        let mut letters = Spelling::new();
        match simple_length(entry) {
            Some(length) => self.spell(entry, length, &mut letters),
            None => {
                let mut word = String::new();
                let length = normalize(entry.trim(), &mut word)?;
                self.spell(&word, length, &mut letters);
            }
        }
        Ok(letters)
    }
}

fn sole_char(letter: &str) -> Option<char> {
    let mut chars = letter.chars();
    chars.next().filter(|_| chars.next().is_none())
}

/// The length of a word that is already normal and has one character to a letter. Most are, and
/// this test spares them the Unicode algorithms.
#[inline]
fn simple_length(entry: &str) -> Option<usize> {
    let mut length = entry.bytes().take_while(u8::is_ascii_lowercase).count();
    for c in entry[length..].chars() {
        if !is_simple(c) {
            return None;
        }
        length += 1;
    }
    (1..=MAX_LETTERS).contains(&length).then_some(length)
}

#[inline]
fn is_simple(c: char) -> bool {
    match c {
        'a'..='z' | '0'..='9' => true,
        'ß'..='ʯ' => c.is_lowercase(),
        _ => matches!(c, 'ά'..='ώ' | 'а'..='џ' | 'ぁ'..='ゖ' | '一'..='鿿' | '가'..='힣'),
    }
}

/// Writes the entry in lower case and composed form to `word`, and gives its number of letters.
///
/// Each character maps to one, unlike in full case folding, which turns `ß` into `ss`.
pub(crate) fn normalize(entry: &str, word: &mut String) -> Result<usize, WordError> {
    if let Some(c) = entry.chars().find(|&c| !is_word_char(c)) {
        return Err(WordError::Foreign(c));
    }
    // No letter of any script needs this many bytes.
    if entry.len() > MAX_LETTERS * 64 {
        return Err(WordError::TooLong);
    }
    let lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    word.clear();
    word.extend(entry.chars().map(|c| if is_simple(c) { c } else { lower(c) }));
    let mut length = simple_length(word);
    if length.is_none() {
        // Composing first makes `I` with a combining dot lower-case as `İ` does.
        word.clear();
        word.extend(entry.nfc().map(lower).nfc());
        length = Some(word.graphemes(true).count());
    }
    if entry.ends_with('Σ') && length > Some(1) {
        word.pop();
        word.push('ς');
    }
    match length {
        None | Some(0) => Err(WordError::Empty),
        Some(length) if length > MAX_LETTERS => Err(WordError::TooLong),
        Some(length) => Ok(length),
    }
}

/// Anything but spaces, control characters and punctuation, so that marks and emoji count.
#[inline]
pub(crate) fn is_word_char(c: char) -> bool {
    match c {
        '\0'..='¿' => c.is_alphanumeric(),
        '×' | '÷' | '،' | '؛' | '؟' | '।' | '॥' | '\u{feff}' | '\u{fffd}' => false,
        '\u{200b}' | '\u{200e}'..='\u{206f}' | '、'..='〃' | '〈'..='】' | '・' => false,
        '！'..='･' => c.is_alphanumeric(),
        _ => !c.is_whitespace(),
    }
}

/// Whether the entry is made of letters and digits only.
#[inline]
pub(crate) fn is_word(entry: &str) -> bool {
    let ascii = entry.bytes().take_while(u8::is_ascii_lowercase).count();
    !entry.is_empty() && entry[ascii..].chars().all(is_word_char)
}

/// The letters of a word as a reader sees them.
pub(crate) fn split(word: &str) -> impl Iterator<Item = &str> {
    word.graphemes(true)
}

/// Whether all the words have the same number of letters.
pub(crate) fn have_one_length<'a>(words: impl IntoIterator<Item = &'a str>) -> bool {
    let mut lengths = words.into_iter().map(|word| split(word).count());
    lengths.next().is_none_or(|first| lengths.all(|length| length == first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_agrees_with_the_unicode_algorithms() {
        for c in ('\0'..=char::MAX).filter(|&c| is_simple(c)) {
            let word = format!("{c}{c}a{c}");
            assert!(is_word(&word), "{c}");
            assert_eq!(word.to_lowercase().nfc().collect::<String>(), word);
            assert_eq!(split(&word).count(), 4, "{c}");
        }
    }
}
