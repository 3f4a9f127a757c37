//! States as a few words of bits.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use super::{Fact, Variable};

const INLINE_WORDS: usize = 3;

/// The values of a task's ordinary variables, packed. Up to 192 bits need no allocation.
///
/// Read it with [`Task::values`](super::Task::values).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State(Words);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Words {
    Inline([u64; INLINE_WORDS]),
    Heap(Box<[u64]>),
}

impl State {
    /// The memory that it takes, with what it owns.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + if let Words::Heap(words) = &self.0 { size_of_val(&**words) } else { 0 }
    }

    #[inline]
    fn words(&self) -> &[u64] {
        match &self.0 {
            Words::Inline(words) => words,
            Words::Heap(words) => words,
        }
    }

    #[inline]
    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        match &mut self.0 {
            Words::Inline(words) => words,
            Words::Heap(words) => words,
        }
    }
}

impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.0 {
            Words::Inline(words) => words.iter().for_each(|&word| hasher.write_u64(word)),
            Words::Heap(words) => words.hash(hasher),
        }
    }
}

/// Where a variable's bits lie.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    word: u32,
    shift: u32,
    mask: u32,
}

/// The slots of all variables. Those of derived variables lie beyond the words that a state stores.
#[derive(Clone, Debug)]
pub struct Packing {
    slots: Vec<Slot>,
    stored_words: usize,
    all_words: usize,
}

impl Packing {
    pub fn new(variables: &[Variable]) -> Self {
        let mut slots = vec![Slot::default(); variables.len()];
        let mut place = |derived: bool, first_word: usize| {
            let (mut word, mut shift) = (first_word as u32, 0);
            for (slot, variable) in slots.iter_mut().zip(variables) {
                if variable.stratum.is_some() == derived {
                    let bits = (variable.size - 1).max(1).ilog2() + 1;
                    if shift + bits > u64::BITS {
                        (word, shift) = (word + 1, 0);
                    }
                    *slot = Slot { word, shift, mask: u32::MAX >> (u32::BITS - bits) };
                    shift += bits;
                }
            }
            word as usize + 1
        };
        let stored_words = place(false, 0).max(INLINE_WORDS);
        let all_words = place(true, stored_words);
        Self { slots, stored_words, all_words }
    }

    /// The state in which every variable is 0.
    pub fn zeros(&self) -> State {
        State(match self.stored_words {
            INLINE_WORDS => Words::Inline([0; INLINE_WORDS]),
            count => Words::Heap(vec![0; count].into()),
        })
    }

    #[inline]
    pub fn set(&self, words: &mut [u64], fact: Fact) {
        let Slot { word, shift, mask } = self.slots[fact.variable as usize];
        let word = &mut words[word as usize];
        *word = *word & !(u64::from(mask) << shift) | u64::from(fact.value) << shift;
    }

    #[inline]
    pub fn values<'a>(&'a self, state: &'a State) -> Values<'a> {
        Values { packing: self, state, words: Cow::Borrowed(state.words()) }
    }
}

/// The values of all variables in one state, the derived ones included.
#[derive(Clone, Debug)]
pub struct Values<'a> {
    packing: &'a Packing,
    state: &'a State,
    words: Cow<'a, [u64]>,
}

impl<'a> Values<'a> {
    /// The value of `variable`.
    #[inline]
    pub fn get(&self, variable: u32) -> u32 {
        let Slot { word, shift, mask } = self.packing.slots[variable as usize];
        (self.words[word as usize] >> shift) as u32 & mask
    }

    /// Whether `fact` holds.
    #[inline]
    pub fn holds(&self, fact: Fact) -> bool {
        self.get(fact.variable) == fact.value
    }

    /// Whether all of `facts` hold.
    #[inline]
    pub fn hold(&self, facts: &[Fact]) -> bool {
        facts.iter().all(|&fact| self.holds(fact))
    }

    /// The facts that hold, one for each variable.
    #[inline]
    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        let variables = 0..self.packing.slots.len() as u32;
        variables.map(|variable| Fact { variable, value: self.get(variable) })
    }

    /// The state that has these values.
    #[inline]
    pub fn state(&self) -> &'a State {
        self.state
    }

    /// Makes room for the derived variables, and makes them false.
    pub(super) fn clear_derived(&mut self) {
        let mut words = vec![0; self.packing.all_words];
        words[..self.packing.stored_words].copy_from_slice(self.state.words());
        self.words = Cow::Owned(words);
    }

    #[inline]
    pub(super) fn derive(&mut self, fact: Fact) {
        self.packing.set(self.words.to_mut(), fact);
    }
}
