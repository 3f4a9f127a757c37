//! The words of one length, found by their letters.

use std::sync::OnceLock;

use hashbrown::{HashTable, hash_table::Entry};
use search_core::Error;

use crate::{
    entries::Entries,
    index_budget::IndexBudget,
    letters::{Clusters, Letter, MAX_LETTERS, Spelling},
};

/// A word's key is the sum of its letters, each times the weight of its position. Changing or
/// blanking one letter then takes constant time, whatever the word's length.
const WEIGHTS: [u64; MAX_LETTERS + 1] = {
    let mut weights = [0; MAX_LETTERS + 1];
    let mut position = 0;
    while position < weights.len() {
        weights[position] = mix(mix(position as u64 + 1)) | 1;
        position += 1;
    }
    weights
};

/// The most that a hash table of word numbers takes for each word.
const TABLE_BYTES: usize = 12;

const fn mix(key: u64) -> u64 {
    let product = key as u128 * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

fn term(letter: Letter, position: usize) -> u64 {
    u64::from(letter).wrapping_mul(WEIGHTS[position])
}

fn key(letters: &[Letter]) -> u64 {
    letters.iter().enumerate().fold(0, |sum, (at, &letter)| sum.wrapping_add(term(letter, at)))
}

fn same_but_for(position: usize, a: &[Letter], b: &[Letter]) -> bool {
    a[..position] == b[..position] && a[position + 1..] == b[position + 1..]
}

/// Distinct words of one length, numbered in sorted order.
#[derive(Clone, Debug)]
pub(crate) struct Lexicon {
    length: usize,
    entries: Entries,
    letters: Vec<Letter>,
    ids: HashTable<u32>,
    alphabet: OnceLock<Vec<Letter>>,
}

impl Lexicon {
    pub(crate) fn new(
        entries: &Entries,
        length: usize,
        clusters: &Clusters,
        budget: &mut IndexBudget,
    ) -> Result<Self, Error> {
        let entries = entries.sorted(budget)?;
        budget.allocate(entries.len() * (length * size_of::<Letter>() + TABLE_BYTES), 0)?;
        let mut letters = Vec::with_capacity(entries.len() * length);
        for word in entries.words() {
            budget.step()?;
            clusters.spell(word, length, &mut letters);
        }
        let hash = |&id: &u32| mix(key(&letters[id as usize * length..][..length]));
        let mut ids = HashTable::with_capacity(entries.len());
        for id in 0..entries.len() as u32 {
            budget.step()?;
            ids.insert_unique(hash(&id), id, hash);
        }
        Ok(Self { length, entries, letters, ids, alphabet: OnceLock::new() })
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The letters in each word.
    pub(crate) fn length(&self) -> usize {
        self.length
    }

    pub(crate) fn entries(&self) -> &Entries {
        &self.entries
    }

    #[inline]
    pub(crate) fn letters(&self, id: u32) -> &[Letter] {
        &self.letters[id as usize * self.length..][..self.length]
    }

    pub(crate) fn find(&self, letters: &[Letter]) -> Option<u32> {
        self.ids.find(mix(key(letters)), |&id| self.letters(id) == letters).copied()
    }

    /// The words that equal `pattern` everywhere but at `position`, where they have any letter.
    pub(crate) fn matching(
        &self,
        pattern: &[Letter],
        position: usize,
    ) -> impl Iterator<Item = u32> {
        let rest = key(pattern).wrapping_sub(term(pattern[position], position));
        self.alphabet().iter().filter_map(move |&letter| {
            let fits = |&id: &u32| {
                let word = self.letters(id);
                word[position] == letter && same_but_for(position, word, pattern)
            };
            self.ids.find(mix(rest.wrapping_add(term(letter, position))), fits).copied()
        })
    }

    /// The words that `longer` becomes on losing a letter, each once.
    pub(crate) fn within(&self, longer: &[Letter]) -> impl Iterator<Item = u32> {
        let distinct = (0..longer.len()).filter(|&at| at == 0 || longer[at] != longer[at - 1]);
        distinct.filter_map(|at| {
            let mut shorter = Spelling::from_slice(longer);
            shorter.remove(at);
            self.find(&shorter)
        })
    }

    fn alphabet(&self) -> &[Letter] {
        self.alphabet.get_or_init(|| {
            let last = self.letters.iter().copied().max().unwrap_or(0);
            let mut used = vec![false; last as usize + 1];
            self.letters.iter().for_each(|&letter| used[letter as usize] = true);
            (0..=last).filter(|&letter| used[letter as usize]).collect()
        })
    }

    /// Visits each wildcard group: two or more words that differ at one position only. Every
    /// pair of neighbours shares exactly one group. The budget counts each group as kept.
    pub(crate) fn for_each_group(
        &self,
        budget: &mut IndexBudget,
        mut visit: impl FnMut(&[u32]),
    ) -> Result<(), Error> {
        const NONE: u32 = u32::MAX;
        let scratch = self.len() * (size_of::<u64>() + size_of::<u32>() + TABLE_BYTES);
        budget.allocate(0, scratch)?;
        let words = 0..self.len() as u32;
        let keys: Vec<u64> = words.clone().map(|id| key(self.letters(id))).collect();
        let mut firsts = HashTable::with_capacity(self.len());
        // A group is a chain from its first word; walking it leaves `next` clean again.
        let mut next = vec![NONE; self.len()];
        let (mut leaders, mut group) = (Vec::new(), Vec::new());
        for position in 0..self.length {
            let hash = |&id: &u32| {
                mix(keys[id as usize].wrapping_sub(term(self.letters(id)[position], position)))
            };
            firsts.clear();
            for id in words.clone() {
                budget.step()?;
                let fits =
                    |&other: &u32| same_but_for(position, self.letters(id), self.letters(other));
                match firsts.entry(hash(&id), fits, hash) {
                    Entry::Vacant(slot) => drop(slot.insert(id)),
                    Entry::Occupied(slot) => {
                        let leader = *slot.get();
                        next[id as usize] = std::mem::replace(&mut next[leader as usize], id);
                        if next[id as usize] == NONE {
                            leaders.push(leader);
                        }
                    }
                }
            }
            for mut member in leaders.drain(..) {
                group.clear();
                while member != NONE {
                    group.push(member);
                    member = std::mem::replace(&mut next[member as usize], NONE);
                }
                group[1..].reverse();
                budget.allocate(size_of_val(&*group) + size_of::<u32>(), scratch)?;
                visit(&group);
            }
        }
        Ok(())
    }
}
