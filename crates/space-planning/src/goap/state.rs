//! What a character knows of the world.

use std::fmt::{self, Debug};
use std::sync::Arc;

use super::rules::{Bits, Rules};
use super::{Condition, Variable};
use crate::Error;

/// A value for each variable of one domain. [`Domain::state`](super::Domain::state) makes one.
///
/// Its methods fail if given a variable of another domain, or a value that the variable cannot have.
#[derive(Clone)]
pub struct State {
    pub(super) rules: Arc<Rules>,
    pub(super) bits: Bits,
}

impl State {
    /// The value of `variable`.
    pub fn get<T: Clone>(&self, variable: &Variable<T>) -> Result<T, Error> {
        self.rules.check(&variable.slot).map_err(Error::Goap)?;
        Ok(variable.values[variable.slot.read(self.bits) as usize].clone())
    }

    /// Gives `variable` a value.
    pub fn set<T: PartialEq + Debug>(
        &mut self,
        variable: &Variable<T>,
        value: T,
    ) -> Result<&mut Self, Error> {
        let position = self.rules.check(&variable.slot).and_then(|()| variable.position(&value));
        self.bits = variable.slot.write(self.bits, position.map_err(Error::Goap)?);
        Ok(self)
    }

    /// Whether all the `conditions` hold.
    pub fn meets(&self, conditions: &[Condition]) -> Result<bool, Error> {
        Ok(self.rules.conjunction(conditions).map_err(Error::Goap)?.holds(self.bits))
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rules, &other.rules) && self.bits == other.bits
    }
}

impl Eq for State {}

/// Shows each value by its place among the variable's values.
impl Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.rules.slots().map(|slot| (&slot.name, slot.read(self.bits)));
        f.debug_map().entries(values).finish()
    }
}
