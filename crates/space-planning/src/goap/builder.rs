//! Puts a domain together.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::rules::{Bits, Rules};
use super::variable::Slot;
use super::{Condition, Counter, Domain, Effect, Variable};
use crate::Error;

/// The most values of one variable.
const MAX_VALUES: usize = 4096;

/// Makes a [`Domain`] whose actions have labels of type `L`.
///
/// The variables may take 128 bits in all: one for a flag, and `n` for up to 2ⁿ values. One variable
/// has at most 4,096 values. The first mistake is kept, and [`build`](Self::build) reports it.
#[derive(Debug)]
pub struct DomainBuilder<L> {
    rules: Rules,
    labels: Vec<L>,
    mistake: Option<String>,
}

/// The action that was just added to a [`DomainBuilder`].
#[derive(Debug)]
pub struct ActionBuilder<'a, L>(&'a mut DomainBuilder<L>);

impl<L> Default for DomainBuilder<L> {
    fn default() -> Self {
        Self { rules: Rules::default(), labels: Vec::new(), mistake: None }
    }
}

impl<L: PartialEq + Debug> DomainBuilder<L> {
    /// A builder with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a variable that is true or false. It starts false.
    pub fn flag(&mut self, name: &str) -> Variable<bool> {
        self.choice(name, [false, true])
    }

    /// Adds a variable that has one of `values`, such as those of an enum. It starts as the first.
    pub fn choice<T>(&mut self, name: &str, values: impl IntoIterator<Item = T>) -> Variable<T> {
        let values: Arc<[T]> = values.into_iter().take(MAX_VALUES + 1).collect();
        let shift = self.rules.slots().next_back().map_or(0, |slot| slot.shift + slot.width());
        let (index, last) = (self.rules.slots().len(), values.len().saturating_sub(1) as u32);
        let slot = Arc::new(Slot { name: name.to_owned(), index, shift, last });
        if values.is_empty() || values.len() > MAX_VALUES {
            self.note(format!("`{name}` must have from 1 to {MAX_VALUES} values"));
        } else if shift + slot.width() > Bits::BITS {
            self.note(format!("`{name}` does not fit: the variables may take {} bits", Bits::BITS));
        } else {
            self.rules.add_variable(slot.clone());
        }
        Variable { slot, values }
    }

    /// Adds a whole number that stays within `range`. It starts as the lowest.
    pub fn counter(&mut self, name: &str, range: RangeInclusive<i32>) -> Counter {
        Counter(self.choice(name, range))
    }

    /// Adds an action, which plans will name by `label`. No two may have the same one.
    pub fn action(&mut self, label: L, cost: u32) -> ActionBuilder<'_, L> {
        if self.labels.contains(&label) {
            self.note(format!("two actions have the label {label:?}"));
        }
        self.labels.push(label);
        self.rules.add_action(cost);
        ActionBuilder(self)
    }

    /// The domain, or an error that names the first mistake.
    pub fn build(self) -> Result<Domain<L>, Error> {
        match self.mistake {
            Some(mistake) => Err(Error::Goap(mistake)),
            None => Ok(Domain { rules: Arc::new(self.rules), labels: self.labels.into() }),
        }
    }

    fn note(&mut self, mistake: String) {
        self.mistake.get_or_insert(mistake);
    }
}

impl<L: PartialEq + Debug> ActionBuilder<'_, L> {
    /// Adds conditions that must hold before the action.
    pub fn needs(self, conditions: impl IntoIterator<Item = Condition>) -> Self {
        self.add(conditions, Rules::add_condition)
    }

    /// Adds effects, at most one for each variable.
    pub fn does(self, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.add(effects, Rules::add_effect)
    }

    fn add<P>(
        self,
        parts: impl IntoIterator<Item = P>,
        add: impl Fn(&mut Rules, usize, &P) -> Result<(), String>,
    ) -> Self {
        let action = self.0.labels.len() - 1;
        for part in parts {
            if let Err(cause) = add(&mut self.0.rules, action, &part) {
                self.0.note(format!("in the action {:?}, {cause}", self.0.labels[action]));
            }
        }
        self
    }
}
