//! The pattern databases that the search looks its estimates up in.

use super::pattern::Pattern;
use super::{INFINITE, add_costs};
use crate::Values;

/// Something for each abstract state of the pattern with this number.
struct Table<T> {
    pattern: usize,
    entries: Vec<T>,
}

/// Tables that share the operators' costs between them, so that their sum is admissible.
#[derive(Default)]
pub struct Partition(Vec<Table<u32>>);

impl Partition {
    /// Adds distances to the pattern's table. Infinite ones are left to the tables of dead ends.
    pub fn add(&mut self, pattern: usize, mut entries: Vec<u32>) {
        entries.iter_mut().filter(|entry| **entry == INFINITE).for_each(|entry| *entry = 0);
        match self.0.binary_search_by_key(&pattern, |table| table.pattern) {
            Ok(at) => (self.0[at].entries.iter_mut().zip(entries))
                .for_each(|(sum, more)| *sum = add_costs(*sum, more)),
            Err(at) => self.0.insert(at, Table { pattern, entries }),
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn sum(&self, rank_of: impl Fn(usize) -> u32) -> u64 {
        self.0.iter().map(|table| u64::from(table.entries[rank_of(table.pattern) as usize])).sum()
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|table| size_of_val(table) + size_of_val(&table.entries[..])).sum()
    }
}

/// The highest of several partitions' sums.
#[derive(Default)]
pub struct Tables {
    patterns: Vec<Pattern>,
    dead_ends: Vec<Table<bool>>,
    /// Tables of dead ends that have not yet shown that they are worth looking up.
    spare_dead_ends: Vec<Table<bool>>,
    partitions: Vec<Partition>,
    /// The patterns that the partitions use.
    in_use: Vec<usize>,
    dead_end_bytes: usize,
    partition_bytes: usize,
    /// Room for a state's values, and for its rank in each pattern.
    values: Vec<u32>,
    ranks: Vec<u32>,
}

impl Tables {
    /// Gives the pattern a number.
    pub fn add_pattern(&mut self, pattern: Pattern) -> usize {
        self.patterns.push(pattern);
        self.ranks.push(0);
        self.patterns.len() - 1
    }

    pub fn add_dead_ends(&mut self, pattern: usize, distances: &[u32]) {
        let entries = distances.iter().map(|&distance| distance == INFINITE).collect();
        self.spare_dead_ends.push(Table { pattern, entries });
        self.dead_end_bytes += distances.len();
    }

    /// Takes a spare table into use, if it alone shows that this state is a dead end.
    pub fn learn_dead_end(&mut self, values: &Values<'_>) {
        let rank = |table: &Table<bool>| self.patterns[table.pattern].rank(values) as usize;
        let shows = |table: &Table<bool>| table.entries[rank(table)];
        if !self.dead_ends.iter().any(shows)
            && let Some(at) = self.spare_dead_ends.iter().position(shows)
        {
            self.dead_ends.push(self.spare_dead_ends.remove(at));
        }
    }

    pub fn add_partition(&mut self, partition: Partition) {
        self.partitions.push(partition);
        self.take_stock();
    }

    /// Drops, oldest first, the partitions without which no sample's estimate is lower.
    pub fn keep_best_for<'a>(&mut self, samples: impl Iterator<Item = Values<'a>>) {
        let mut winners: Vec<Vec<usize>> = Vec::new();
        for values in samples {
            if let Some(best) = self.estimate(&values) {
                let is_best = |&at: &usize| self.partitions[at].sum(|p| self.ranks[p]) == best;
                winners.push((0..self.partitions.len()).filter(is_best).collect());
            }
        }
        let mut numbers = 0..;
        self.partitions.retain(|_| {
            let number = numbers.next();
            let is_needed =
                winners.iter().any(|tied| tied.len() == 1 && tied.first() == number.as_ref());
            if !is_needed {
                winners.iter_mut().for_each(|tied| tied.retain(|&other| Some(other) != number));
            }
            is_needed
        });
        self.take_stock();
    }

    fn take_stock(&mut self) {
        let tables = self.partitions.iter().flat_map(|partition| &partition.0);
        self.in_use = tables.map(|table| table.pattern).collect();
        self.in_use.sort_unstable();
        self.in_use.dedup();
        self.partition_bytes = self.partitions.iter().map(Partition::bytes).sum();
    }

    /// `None` for a dead end. The state must be one that the initial state reaches.
    #[inline]
    pub fn estimate(&mut self, values: &Values<'_>) -> Option<u64> {
        self.values.clear();
        self.values.extend(values.facts().map(|fact| fact.value));
        let rank = |pattern: usize| self.patterns[pattern].rank_by(|v| self.values[v as usize]);
        if self.dead_ends.iter().any(|table| table.entries[rank(table.pattern) as usize]) {
            return None;
        }
        self.in_use.iter().for_each(|&pattern| self.ranks[pattern] = rank(pattern));
        let sums = self.partitions.iter().map(|partition| partition.sum(|p| self.ranks[p]));
        Some(sums.max().unwrap_or(0))
    }

    pub fn estimate_by(&self, partition: &Partition, values: &Values<'_>) -> u64 {
        partition.sum(|pattern| self.patterns[pattern].rank(values))
    }

    /// The work of one estimate.
    pub fn estimate_work(&self) -> usize {
        let lookups: usize = self.partitions.iter().map(Partition::len).sum();
        self.values.len() / 2 + 2 * (self.dead_ends.len() + self.in_use.len()) + lookups / 2
    }

    pub fn bytes(&self) -> usize {
        self.dead_end_bytes + self.partition_bytes + 128 * self.patterns.len()
    }
}
