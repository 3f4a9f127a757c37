//! Variables, and the conditions and effects that are written with them.

use std::fmt::Debug;
use std::ops::Deref;
use std::sync::Arc;

/// A variable's name and its place in a state. Its address is its identity.
#[derive(Debug)]
pub struct Slot {
    pub name: String,
    pub index: usize,
    pub shift: u32,
    /// Values are stored as numbers from 0 to this.
    pub last: u32,
}

/// Something that a character knows about the world, with values of type `T`.
#[derive(Clone, Debug)]
pub struct Variable<T> {
    pub(super) slot: Arc<Slot>,
    pub(super) values: Arc<[T]>,
}

/// A variable that holds a whole number. It has the methods of a [`Variable`] too.
#[derive(Clone, Debug)]
pub struct Counter(pub(super) Variable<i32>);

/// What an action or a goal needs of one variable.
///
/// If it was made with a value that the variable cannot have, the call that takes it fails.
#[derive(Clone, Debug)]
pub struct Condition {
    pub(super) slot: Arc<Slot>,
    pub(super) allowed: Result<Allowed, String>,
}

/// What an action does to one variable.
///
/// If it was made with a value that the variable cannot have, building the domain fails.
#[derive(Clone, Debug)]
pub struct Effect {
    pub(super) slot: Arc<Slot>,
    pub(super) change: Result<Change, String>,
}

/// The stored values from `low` to `high`, or all the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowed {
    pub low: u32,
    pub high: u32,
    pub is_negated: bool,
}

impl Allowed {
    pub fn between(low: u32, high: u32) -> Self {
        Self { low, high, is_negated: false }
    }

    #[inline]
    pub fn has(self, value: u32) -> bool {
        (value.wrapping_sub(self.low) <= self.high - self.low) != self.is_negated
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Set(u32),
    Add(i32),
}

impl<T: PartialEq + Debug> Variable<T> {
    /// The condition that it has this value.
    pub fn is(&self, value: T) -> Condition {
        self.condition(&value, |at| Allowed::between(at, at))
    }

    /// The condition that it has any other value.
    pub fn is_not(&self, value: T) -> Condition {
        self.condition(&value, |at| Allowed { is_negated: true, ..Allowed::between(at, at) })
    }

    /// The effect of giving it this value.
    pub fn set(&self, value: T) -> Effect {
        Effect { slot: self.slot.clone(), change: self.position(&value).map(Change::Set) }
    }

    fn condition(&self, value: &T, allowed: impl FnOnce(u32) -> Allowed) -> Condition {
        Condition { slot: self.slot.clone(), allowed: self.position(value).map(allowed) }
    }

    pub(super) fn position(&self, value: &T) -> Result<u32, String> {
        let at = self.values.iter().position(|known| known == value);
        at.map(|at| at as u32).ok_or_else(|| {
            let values = match &self.values[..] {
                [first, _, _, _, _, _, _, .., last] => format!("from {first:?} to {last:?}"),
                few => format!("{few:?}"),
            };
            format!("`{}` cannot be {value:?}: its values are {values}", self.slot.name)
        })
    }
}

impl Counter {
    /// The condition that it is `value` or more.
    pub fn at_least(&self, value: i32) -> Condition {
        self.condition(&value, |at| Allowed::between(at, self.slot.last))
    }

    /// The condition that it is `value` or less.
    pub fn at_most(&self, value: i32) -> Condition {
        self.condition(&value, |at| Allowed::between(0, at))
    }

    /// The effect of adding `amount`, which may be negative. The action applies only where the
    /// result is within the counter's range.
    pub fn add(&self, amount: i32) -> Effect {
        let Slot { name, last, .. } = &*self.slot;
        let change = match amount.unsigned_abs() <= *last {
            true => Ok(Change::Add(amount)),
            false => Err(format!("`{name}` cannot change by {amount}: its range spans {last}")),
        };
        Effect { slot: self.slot.clone(), change }
    }
}

impl Deref for Counter {
    type Target = Variable<i32>;

    fn deref(&self) -> &Variable<i32> {
        &self.0
    }
}
