//! A space and a goal, seen through packed states. The rest of the crate is not generic, so it is
//! compiled once.

use std::collections::HashMap;

use search_core::{Cost, StateSpace, for_each_successor};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::expander::{Expander, SpaceExpander};
use crate::halt::Result;
use crate::identity::encode;
use crate::packed::Packed;
use crate::packing::{UNEQUAL_BYTES, for_each_packed, name, pack, unpack, unpackable};

/// The most moves of one state that an inspection follows.
const INSPECTED_MOVES: usize = 64;

/// What the workers search.
pub struct Problem<'a> {
    pub space: &'a dyn PackedSpace,
    /// Sorted, without repeats.
    pub starts: Vec<Packed>,
    pub is_undirected: bool,
    /// `None` in a census.
    pub goal: Option<Goal<'a>>,
    /// As text, for comparing it with a peer's.
    pub max_cost: Option<String>,
}

impl Problem<'_> {
    /// Only a census of an undirected space can do without its older layers.
    pub fn keeps_all_layers(&self) -> bool {
        !self.is_undirected || self.goal.is_some()
    }
}

pub enum Goal<'a> {
    /// Sorted, without repeats.
    Targets(Vec<Packed>),
    Predicate(&'a (dyn Fn(&Packed) -> Result<bool> + Sync)),
}

impl Goal<'_> {
    pub fn targets(&self) -> &[Packed] {
        match self {
            Self::Targets(targets) => targets,
            Self::Predicate(_) => &[],
        }
    }

    pub fn is_reached(&self, state: &Packed) -> Result<bool> {
        match self {
            Self::Targets(targets) => Ok(targets.binary_search(state).is_ok()),
            Self::Predicate(is_goal) => is_goal(state),
        }
    }
}

/// The moves of a space, between packed representatives.
pub trait PackedSpace: Sync {
    fn is_symmetric(&self) -> bool;

    /// One for each worker.
    fn expander(&self) -> Box<dyn Expander + '_>;

    /// Sorted, without repeats.
    fn successors(&self, state: &Packed) -> Result<Vec<Packed>>;

    /// Of the successors of `state` and their costs, in any order. It is part of the file format.
    fn checksum(&self, state: &Packed) -> Result<u32>;

    fn has_move(&self, from: &Packed, to: &Packed) -> Result<bool>;

    /// Looks two moves ahead of `state` for what would give wrong layers: a move that cannot be
    /// undone in an undirected space, or equal states with different bytes.
    fn inspect(&self, state: &Packed) -> Result<()>;
}

/// Whether moves of these costs come to more than a path may cost.
type CostTest<'a, C> = dyn Fn(&[C]) -> bool + Sync + 'a;

/// A space, and the most that a path in it may cost.
pub struct Rules<'a, S: StateSpace> {
    pub space: &'a S,
    pub cost_too_much: &'a CostTest<'a, S::Cost>,
}

impl<S> PackedSpace for Rules<'_, S>
where
    S: StateSpace<State: Serialize + DeserializeOwned> + Sync,
{
    fn is_symmetric(&self) -> bool {
        S::IS_SYMMETRIC
    }

    fn expander(&self) -> Box<dyn Expander + '_> {
        Box::new(SpaceExpander::new(self))
    }

    fn successors(&self, state: &Packed) -> Result<Vec<Packed>> {
        let mut successors = Vec::new();
        for_each_packed(self.space, state, |next, _| successors.push(next.clone()))?;
        successors.sort_unstable();
        successors.dedup();
        Ok(successors)
    }

    fn checksum(&self, state: &Packed) -> Result<u32> {
        let mut sum = 0_u32;
        for_each_packed(self.space, state, |next, cost| {
            sum = sum.wrapping_add(crc32fast::hash(&encode(&(next, cost.magnitude()))));
        })?;
        Ok(sum)
    }

    fn has_move(&self, from: &Packed, to: &Packed) -> Result<bool> {
        let mut has_move = false;
        for_each_packed(self.space, from, |next, _| has_move |= next == to)?;
        Ok(has_move)
    }

    fn inspect(&self, state: &Packed) -> Result<()> {
        let origin: S::State = unpack(state)?;
        let mut seen = HashMap::from([(origin.clone(), state.clone())]);
        for next in self.successors(state)?.iter().take(INSPECTED_MOVES) {
            let (next, mut onward): (S::State, _) = (unpack(next)?, Vec::new());
            for_each_successor(self.space, &next, |_, mut onward_state, _| {
                self.space.make_representative(&mut onward_state);
                onward.push(onward_state);
            })?;
            if self.space.is_undirected() && !onward.contains(&origin) {
                return Err(Error::OneWay { from: name(&origin), to: name(&next) }.into());
            }
            for state in onward.into_iter().take(INSPECTED_MOVES).chain([next]) {
                let packed = pack(self.space, &state)?;
                if *seen.entry(state.clone()).or_insert_with(|| packed.clone()) != packed {
                    return Err((*unpackable(&state, UNEQUAL_BYTES)).into());
                }
            }
        }
        Ok(())
    }
}
