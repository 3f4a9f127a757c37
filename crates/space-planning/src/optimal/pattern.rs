//! The variables of a pattern database.

use smallvec::SmallVec;

use crate::{Fact, Task, Values};

/// Some ordinary variables, and a perfect hash of their values.
#[derive(Clone)]
pub struct Pattern {
    digits: Vec<Digit>,
    size: usize,
}

#[derive(Clone, Copy)]
struct Digit {
    variable: u32,
    base: u32,
    weight: u32,
}

/// Facts whose variables are places in a pattern.
pub type LocalFacts = SmallVec<[Fact; 4]>;

impl Pattern {
    /// `None` if it would have more than `max_size` abstract states.
    pub fn new(task: &Task, variables: &[u32], max_size: usize) -> Option<Self> {
        let mut pattern = Self { digits: Vec::new(), size: 1 };
        for &variable in variables {
            let base = task.domain_size(variable);
            pattern.digits.push(Digit { variable, base, weight: pattern.size as u32 });
            pattern.size = pattern.size.checked_mul(base as usize).filter(|&n| n <= max_size)?;
        }
        Some(pattern)
    }

    /// The number of abstract states.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The number of values of the variable at this place.
    pub fn base(&self, place: u32) -> u32 {
        self.digits[place as usize].base
    }

    pub fn variables(&self) -> impl ExactSizeIterator<Item = u32> {
        self.digits.iter().map(|digit| digit.variable)
    }

    /// The abstract state in which each variable has the value that `value_of` gives.
    #[inline]
    pub fn rank_by(&self, value_of: impl Fn(u32) -> u32) -> u32 {
        self.digits.iter().map(|digit| digit.weight * value_of(digit.variable)).sum()
    }

    pub fn rank(&self, values: &Values<'_>) -> u32 {
        self.rank_by(|variable| values.get(variable))
    }

    pub fn value(&self, rank: u32, place: u32) -> u32 {
        let Digit { base, weight, .. } = self.digits[place as usize];
        rank / weight % base
    }

    /// `rank`, with the variable of a local `fact` changed from the value `old`.
    pub fn changed(&self, rank: u32, old: u32, fact: Fact) -> u32 {
        let weight = self.digits[fact.variable as usize].weight;
        rank - old * weight + fact.value * weight
    }

    /// Those of `facts` that are about its variables.
    pub fn localize(&self, facts: &[Fact]) -> LocalFacts {
        let local = |fact: &Fact| {
            let place = self.variables().position(|variable| variable == fact.variable)?;
            Some(Fact { variable: place as u32, ..*fact })
        };
        facts.iter().filter_map(local).collect()
    }
}

/// Whether local `facts` hold where the pattern's variables have these `values`.
#[inline]
pub fn hold(facts: &[Fact], values: &[u32]) -> bool {
    facts.iter().all(|fact| values[fact.variable as usize] == fact.value)
}
