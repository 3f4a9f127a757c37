//! A ladder as text.

use std::fmt;

use crate::{LadderSpace, Word, dot::Dot, letters};

/// Words, each one move from the last. It displays as `cold -> cord -> card`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ladder {
    words: Vec<String>,
}

impl LadderSpace<'_> {
    /// The states of an engine's path as a ladder.
    pub fn spell_path(&self, states: &[Word]) -> Ladder {
        Ladder::new(states.iter().map(|&word| self.spell(word)))
    }
}

impl Ladder {
    pub(crate) fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        Self { words: words.map(str::to_owned).collect() }
    }

    /// The words, both ends included.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The words, both ends included.
    pub fn into_words(self) -> Vec<String> {
        self.words
    }

    /// One fewer than the words.
    pub fn moves(&self) -> usize {
        self.words.len().saturating_sub(1)
    }

    /// What each move does.
    ///
    /// ```
    /// let ladder = space_ladder::shortest_ladder("hit", "hot", ["hot"])?.unwrap();
    /// assert_eq!(ladder.actions().next().unwrap().to_string(), "letter 2: i to o");
    /// # Ok::<(), space_ladder::Error>(())
    /// ```
    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action<'_>> {
        self.words.windows(2).map(|pair| Action::between(&pair[0], &pair[1]))
    }

    /// The ladder in Graphviz DOT.
    pub fn dot(&self) -> String {
        Dot::LADDERS.text(&self.words, (0..self.moves()).map(|at| (at, at + 1))).collect()
    }
}

impl fmt::Display for Ladder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words.join(" -> "))
    }
}

/// One move of a [`Ladder`]. A `position` counts letters from 0, and displays from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Action<'a> {
    /// The letter at `position` changes `from` one `to` another.
    Change { position: usize, from: &'a str, to: &'a str },
    /// `letter` is added, and then stands at `position`.
    Add { position: usize, letter: &'a str },
    /// The `letter` at `position` is dropped.
    Drop { position: usize, letter: &'a str },
}

impl<'a> Action<'a> {
    fn between(before: &'a str, after: &'a str) -> Self {
        let (before, after) = (letters::split(before), letters::split(after));
        let (before, after): (Vec<_>, Vec<_>) = (before.collect(), after.collect());
        let position = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
        let letter = |word: &[&'a str]| word.get(position).copied().unwrap_or_default();
        match before.len().cmp(&after.len()) {
            std::cmp::Ordering::Less => Self::Add { position, letter: letter(&after) },
            std::cmp::Ordering::Greater => Self::Drop { position, letter: letter(&before) },
            std::cmp::Ordering::Equal => {
                Self::Change { position, from: letter(&before), to: letter(&after) }
            }
        }
    }
}

impl fmt::Display for Action<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Change { position, from, to } => {
                write!(f, "letter {}: {from} to {to}", position + 1)
            }
            Self::Add { position, letter } => write!(f, "letter {}: add {letter}", position + 1),
            Self::Drop { position, letter } => write!(f, "letter {}: drop {letter}", position + 1),
        }
    }
}
