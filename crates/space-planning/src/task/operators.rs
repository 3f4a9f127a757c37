//! The operators of a task, in flat tables.

use std::fmt;

use super::Fact;
use crate::lists::{Lists, Names};

/// Names an operator of a [`Task`](super::Task). It is the action in the task's paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OperatorId(pub(crate) u32);

impl OperatorId {
    /// Its place among the task's operators, counted from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A fact that comes to hold under conditions: a conditional effect, or an axiom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect<'a> {
    /// What must hold: sorted, with at most one fact for each variable.
    pub conditions: &'a [Fact],
    /// What then holds.
    pub fact: Fact,
}

#[derive(Clone, Debug, Default)]
pub struct Operators {
    pub names: Names,
    pub costs: Vec<u64>,
    pub preconditions: Lists<Fact>,
    pub effects: Lists<Fact>,
    /// What each operator's conditional effects set.
    pub conditional: Lists<Fact>,
    /// A list for each item of `conditional`.
    pub conditions: Lists<Fact>,
}

impl Operators {
    #[inline]
    pub fn get(&self, id: OperatorId) -> Operator<'_> {
        Operator { all: self, id }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Operator<'_>> + Clone {
        (0..self.costs.len() as u32).map(|index| self.get(OperatorId(index)))
    }

    pub fn bytes(&self) -> usize {
        let lists = [&self.preconditions, &self.effects, &self.conditional, &self.conditions];
        let facts: usize = lists.map(Lists::bytes).iter().sum();
        facts + self.names.bytes() + size_of_val(&self.costs[..])
    }
}

/// An action with its arguments filled in.
///
/// All conditions are read in the state before it. Its plain effects apply first, and then its
/// conditional effects in order, so that the last one to set a variable wins.
#[derive(Clone, Copy)]
pub struct Operator<'a> {
    all: &'a Operators,
    id: OperatorId,
}

impl<'a> Operator<'a> {
    /// How paths name it.
    #[inline]
    pub fn id(self) -> OperatorId {
        self.id
    }

    /// Its name, such as `(drive truck depot market)`.
    pub fn name(self) -> &'a str {
        self.all.names.get(self.id.index())
    }

    /// Its cost, which may be 0.
    #[inline]
    pub fn cost(self) -> u64 {
        self.all.costs[self.id.index()]
    }

    /// What must hold before it: sorted, with at most one fact for each variable.
    #[inline]
    pub fn preconditions(self) -> &'a [Fact] {
        &self.all.preconditions[self.id.index()]
    }

    /// What it always sets: sorted, with at most one fact for each variable.
    #[inline]
    pub fn effects(self) -> &'a [Fact] {
        &self.all.effects[self.id.index()]
    }

    /// What it sets under conditions.
    #[inline]
    pub fn conditional_effects(self) -> impl ExactSizeIterator<Item = Effect<'a>> + Clone {
        let Operators { conditional, conditions, .. } = self.all;
        let effect = |at| Effect { conditions: &conditions[at], fact: conditional.items()[at] };
        conditional.range(self.id.index()).map(effect)
    }
}

impl fmt::Debug for Operator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
