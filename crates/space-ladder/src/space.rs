//! One query's view of a list.

use std::fmt;
use std::hint::cold_path;

use search_core::{
    Budget, Consistent, Heuristic, Informed, Limits, Moves, Reversible, StateIndex, StateSpace,
    index_by,
};
use smallvec::SmallVec;

use crate::{
    Error, Rules, WordList,
    distance::{edit_distance, hamming_distance},
    letters::{Letter, Spelling, normalize},
    lexicon::Lexicon,
    rows::RowsView,
};

/// A word's number in a [`LadderSpace`]; [`LadderSpace::spell`] gives its text.
///
/// Spaces of one list share their numbers if both allow edits, or if neither does and their
/// words have one length. The exception is a start that is not in the list. Elsewhere a number
/// means another word, or makes a call panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Word(pub(crate) u32);

/// The numbers of some words.
type Words = SmallVec<[u32; 64]>;

/// The ladders from one start, as a [`StateSpace`] for any engine.
///
/// It is a view of the list's shared index, and allocates nothing unless words are banned or
/// the start is not in the list. No move leads back to such a start. Every move costs 1, and its
/// action is `()`: a [`Ladder`](crate::Ladder) tells which letter changed. The heuristic is the
/// Hamming distance or, with edits, the Levenshtein distance; both are consistent.
///
/// ```
/// use search_core::AStar;
/// use space_ladder::WordList;
///
/// let list = WordList::new(["hot", "dot", "dog", "lot", "log", "cog"])?;
/// let space = list.space("hit")?;
/// let target = space.target("cog")?.expect("cog is in the list");
/// let path = AStar::new().path(&space, space.start(), target)?.expect("there is a ladder");
/// assert_eq!(path.cost(), 4);
/// assert_eq!(space.spell(path.states()[1]), "hot");
/// # Ok::<(), space_ladder::Error>(())
/// ```
#[derive(Clone)]
pub struct LadderSpace<'a> {
    /// Every word's moves where the index holds them as they are; otherwise no rows.
    direct: RowsView<'a>,
    list: &'a WordList,
    /// The only words in play, unless edits are allowed.
    fixed: Option<&'a Lexicon>,
    /// The number of listed words in play, which is also the number of an unlisted start.
    listed: u32,
    start: Word,
    unlisted: Option<Box<UnlistedStart>>,
    /// Sorted.
    banned: Vec<Word>,
}

/// A start that is not in the list.
#[derive(Clone)]
struct UnlistedStart {
    text: String,
    letters: Spelling,
    /// Sorted.
    neighbours: Vec<Word>,
}

impl WordList {
    /// The space of the ladders from `start`, which need not be in the list.
    pub fn space(&self, start: &str) -> Result<LadderSpace<'_>, Error> {
        self.space_with(start, &Rules::new())
    }

    /// As [`space_with`](Self::space_with), but first builds within `limits` every index that a
    /// search of the space can need. A limit gives [`Error::Stopped`].
    pub fn space_within(
        &self,
        start: &str,
        rules: &Rules,
        limits: Limits,
    ) -> Result<LadderSpace<'_>, Error> {
        self.index.build(self.spelling(start)?.len(), rules.edits, limits)?;
        self.space_with(start, rules)
    }

    /// The space of the ladders from `start` under the given rules.
    pub fn space_with(&self, start: &str, rules: &Rules) -> Result<LadderSpace<'_>, Error> {
        let letters = self.spelling(start)?;
        let fixed = (!rules.edits).then(|| self.index.lexicon(letters.len()));
        let listed = fixed.map_or(self.index.total(), |lexicon| lexicon.len() as u32);
        let mut space = LadderSpace {
            direct: RowsView::default(),
            list: self,
            fixed,
            listed,
            start: Word(listed),
            unlisted: None,
            banned: Vec::new(),
        };
        let changes = self.index.changes(letters.len());
        match space.find(&letters) {
            Some(word) => space.start = word,
            None => {
                let (text, neighbours) = (normal_form(start), space.neighbours_of(&letters));
                space.unlisted = Some(Box::new(UnlistedStart { text, letters, neighbours }));
            }
        }
        for word in &rules.banned {
            let found = space.find(&self.spelling(word)?);
            let is_start = || normal_form(word) == space.spell(space.start);
            let banned = found.or_else(|| is_start().then_some(space.start));
            space.banned.extend(banned);
        }
        space.banned.sort_unstable();
        if !rules.edits && space.banned.is_empty() && changes.large_groups.len() == 0 {
            space.direct = changes.adjacent.view();
        }
        Ok(space)
    }

    #[inline]
    pub(crate) fn spelling(&self, word: &str) -> Result<Spelling, Error> {
        self.index.clusters().spelling(word).map_err(|error| Error::bad_word(word, error))
    }
}

/// The word as the list would hold it. It has been checked already.
pub(crate) fn normal_form(word: &str) -> String {
    let mut normal = String::new();
    normalize(word.trim(), &mut normal).map_or_else(|_| word.to_owned(), |_| normal)
}

impl<'a> LadderSpace<'a> {
    /// The word that the space was made for.
    #[inline]
    pub fn start(&self) -> Word {
        self.start
    }

    /// The state of a word, or `None` if no ladder can end on it because it is neither in the
    /// list nor the start. Without edits, a word of another length is an error.
    pub fn target(&self, word: &str) -> Result<Option<Word>, Error> {
        let letters = self.list.spelling(word)?;
        if self.fixed.is_some_and(|lexicon| lexicon.length() != letters.len()) {
            let start = self.spell(self.start).to_owned();
            return Err(Error::DifferentLengths { start, target: normal_form(word) });
        }
        let is_start =
            || self.unlisted.as_ref().is_some_and(|start| start.text == normal_form(word));
        Ok(self.find(&letters).or_else(|| is_start().then_some(self.start)))
    }

    /// The text of a word, in lower case and composed form.
    pub fn spell(&self, word: Word) -> &str {
        match self.unlisted_at(word) {
            Some(unlisted) => &unlisted.text,
            None => {
                let (lexicon, id) = self.locate(word);
                lexicon.entries().word(id)
            }
        }
    }

    pub(crate) fn list(&self) -> &'a WordList {
        self.list
    }

    /// Indexes the other lengths that edits can reach, and gives what is left of `limits`.
    pub(crate) fn index_within(&self, limits: Limits) -> Result<Limits, Error> {
        if self.fixed.is_some() {
            return Ok(limits);
        }
        let budget = Budget::new(limits);
        self.list.index.build(self.letters(self.start).len(), true, budget.remaining())?;
        Ok(budget.remaining())
    }

    pub(crate) fn has_bans(&self) -> bool {
        !self.banned.is_empty()
    }

    /// Zero if it has none.
    pub(crate) fn frequency(&self, word: Word) -> f64 {
        if self.unlisted_at(word).is_some() {
            return 0.0;
        }
        let (lexicon, id) = self.locate(word);
        lexicon.entries().frequency(id)
    }

    /// Whether no word is one move away, banned or not.
    pub(crate) fn is_isolated(&self, word: Word) -> bool {
        self.neighbours(word).is_empty() && !self.follows_unlisted_start(word)
    }

    /// The listed words that are one move from any word at all, in order.
    pub(crate) fn neighbours_of(&self, letters: &[Letter]) -> Vec<Word> {
        let (index, length) = (&self.list.index, letters.len());
        let mut words = Vec::new();
        for position in 0..length {
            let lexicon = index.lexicon(length);
            let others =
                lexicon.matching(letters, position).filter(|&id| lexicon.letters(id) != letters);
            words.extend(others.map(|id| self.word(length, id)));
        }
        if self.fixed.is_none() {
            words.extend(
                index.lexicon(length - 1).within(letters).map(|id| self.word(length - 1, id)),
            );
            for position in 0..=length {
                let mut gapped = Spelling::from_slice(letters);
                gapped.insert(position, 0);
                let longer = index.lexicon(length + 1).matching(&gapped, position);
                words.extend(longer.map(|id| self.word(length + 1, id)));
            }
        }
        words.sort_unstable();
        words.dedup();
        words
    }

    fn word(&self, length: usize, id: u32) -> Word {
        Word(if self.fixed.is_some() { id } else { self.list.index.first(length) + id })
    }

    #[inline]
    fn locate(&self, word: Word) -> (&'a Lexicon, u32) {
        self.fixed.map(|lexicon| (lexicon, word.0)).unwrap_or_else(|| {
            let (length, id) = self.list.index.locate(word.0);
            (self.list.index.lexicon(length), id)
        })
    }

    #[inline]
    fn find(&self, letters: &[Letter]) -> Option<Word> {
        let lexicon = self.fixed.unwrap_or_else(|| self.list.index.lexicon(letters.len()));
        lexicon.find(letters).map(|id| self.word(letters.len(), id))
    }

    #[inline]
    fn unlisted_at(&self, word: Word) -> Option<&UnlistedStart> {
        self.unlisted.as_deref().filter(|_| word == self.start)
    }

    #[inline]
    fn follows_unlisted_start(&self, word: Word) -> bool {
        self.unlisted.as_ref().is_some_and(|start| start.neighbours.binary_search(&word).is_ok())
    }

    #[inline]
    fn letters(&self, word: Word) -> &[Letter] {
        match self.unlisted_at(word) {
            Some(unlisted) => &unlisted.letters,
            None => {
                let (lexicon, id) = self.locate(word);
                lexicon.letters(id)
            }
        }
    }

    fn neighbours(&self, word: Word) -> Words {
        if let Some(unlisted) = self.unlisted_at(word) {
            return unlisted.neighbours.iter().map(|next| next.0).collect();
        }
        let (lexicon, id) = self.locate(word);
        let (index, length) = (&self.list.index, lexicon.length());
        let mut words = Words::new();
        let mut add = |length, ids: &[u32]| {
            let first = self.word(length, 0).0;
            words.extend(ids.iter().map(|id| first + id));
        };
        index.changes(length).runs(id).for_each(|ids| add(length, ids));
        if self.fixed.is_none() {
            add(length - 1, index.drops(length).down.row(id));
            add(length + 1, index.drops(length + 1).up.row(id));
        }
        words
    }

    /// Out of line, so that an engine's inner loop holds nothing but the walk over `direct`.
    #[inline(never)]
    fn allowed_neighbours(&self, word: Word) -> Words {
        if !self.allows(&word) {
            return Words::new();
        }
        let mut words = self.neighbours(word);
        if self.has_bans() {
            words.retain(|&mut next| self.allows(&Word(next)));
        }
        words
    }

    #[inline]
    fn estimate_to(&self, end: Word) -> impl Fn(&Word) -> u32 {
        let end = self.letters(end);
        move |&word| match self.fixed {
            Some(_) => hamming_distance(self.letters(word), end),
            None => edit_distance(self.letters(word), end),
        }
    }
}

impl StateSpace for LadderSpace<'_> {
    type State = Word;
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, &word: &Word, out: &mut impl Moves<Self>) {
        let found;
        let neighbours = match self.direct.get(word.0) {
            Some(neighbours) => neighbours,
            None => {
                cold_path();
                found = self.allowed_neighbours(word);
                &found
            }
        };
        neighbours.iter().for_each(|&next| out.push((), Word(next)));
    }

    #[inline]
    fn prefetch(&self, word: &Word) {
        self.direct.prefetch(word.0);
    }

    #[inline]
    fn allows(&self, word: &Word) -> bool {
        self.banned.binary_search(word).is_err()
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<Word>> {
        let index = index_by(self.listed as usize + 1, |word: &Word| word.0 as usize);
        Some(index.with_unrank(|rank| Word(rank as u32)))
    }

    fn is_undirected(&self) -> bool {
        self.unlisted.is_none()
    }
}

impl Reversible for LadderSpace<'_> {
    #[inline]
    fn predecessors(&self, word: &Word, out: &mut impl Moves<Self>) {
        if self.unlisted.is_some() {
            cold_path();
            if *word == self.start {
                return;
            }
            if self.follows_unlisted_start(*word) && self.allows(word) && self.allows(&self.start) {
                out.push((), self.start);
            }
        }
        self.successors(word, out);
    }
}

impl Informed for LadderSpace<'_> {
    #[inline]
    fn heuristic(&self, target: &Word) -> impl Heuristic<Self> {
        Consistent(self.estimate_to(*target))
    }

    #[inline]
    fn heuristic_from(&self, start: &Word) -> impl Heuristic<Self> {
        Consistent(self.estimate_to(*start))
    }
}

impl fmt::Debug for LadderSpace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LadderSpace")
            .field("start", &self.spell(self.start))
            .field("edits", &self.fixed.is_none())
            .field("banned", &self.banned.iter().map(|&word| self.spell(word)).collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
