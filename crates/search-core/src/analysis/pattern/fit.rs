//! Testing a stored table against its space: all of a small one, and a sample of a large one.

use std::collections::HashSet;

use super::build::{Minimized, build};
use super::cells::FAR;
use super::expansion::with_representative;
use super::table::PatternTable;
use crate::search::budget::Budget;
use crate::vocabulary::error::Error;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::space::Reversible;
use crate::vocabulary::visit::{for_each_predecessor, for_each_successor};

/// The table of a space with at most this many ranks is built again, and compared.
const REBUILT_RANKS: usize = 1 << 20;

/// The steps of all the walks through a larger space, and the most of one walk.
const STEPS: usize = 1 << 15;
const LONGEST_WALK: usize = 512;

/// A walk ends after this many steps in a row that lead no farther from the targets.
const IDLE_STEPS: usize = 4;

/// Whether `table` is what a build would give.
pub fn fits<S: Reversible<Cost: TryInto<u8>>, E: Fn(&S::State) -> usize>(
    table: &PatternTable,
    space: &S,
    targets: &[S::State],
    minimized: Minimized<E>,
    budget: &mut Budget,
) -> Result<bool, Error> {
    let index = space.state_index().ok_or(Error::MissingIndex)?;
    let count = minimized.as_ref().map_or(index.count(), |&(entries, _)| entries);
    if table.entries().len() != count {
        return Ok(false);
    }
    if index.count() <= REBUILT_RANKS {
        let (targets, limits) = (targets.iter().cloned(), budget.remaining());
        return Ok(*table == build(space, targets, minimized, limits, 1, |_, _, _, _| Ok(None))?);
    }
    let number = |state: &_| minimized.as_ref().map_or_else(|| index.rank(state), |by| by.1(state));
    let targets: Vec<_> = targets.iter().filter(|target| space.allows(target)).collect();
    let walker = Walker {
        space,
        entry: |state: &_| table.entries().get(number(state)).copied().unwrap_or(FAR),
        targets: targets.iter().copied().collect(),
        is_minimized: minimized.is_some(),
    };
    if targets.is_empty() {
        return Ok(table.entries().iter().all(|&entry| entry == FAR));
    }
    if targets.iter().any(|target| (walker.entry)(target) > 0) {
        return Ok(false);
    }
    let mut step = 0;
    while step < STEPS {
        budget.poll()?;
        if !walker.walk(targets[pick(step, targets.len())].clone(), &mut step)? {
            return Ok(false);
        }
    }
    Ok(true)
}

struct Walker<'a, S: Reversible, F> {
    space: &'a S,
    /// What the table holds for a state.
    entry: F,
    targets: HashSet<&'a S::State>,
    /// Then an entry may be below its state's distance.
    is_minimized: bool,
}

impl<S: Reversible<Cost: TryInto<u8>>, F: Fn(&S::State) -> u8> Walker<'_, S, F> {
    /// Walks backward from a target, to higher entries where it can, so that it meets every distance.
    /// False if an entry on the way or beside it is too high, or the last one too low.
    fn walk(&self, mut state: S::State, step: &mut usize) -> Result<bool, Error> {
        let (last_step, mut idle_steps) = (*step + LONGEST_WALK, 0);
        // The state is no farther than this from a target.
        let mut bound = 0_u8;
        let mut neighbours = Vec::new();
        while *step < last_step && idle_steps < IDLE_STEPS {
            *step += 1;
            for_each_predecessor(self.space, &state, |previous, cost| {
                let bound = bound.saturating_add(cost.try_into().unwrap_or(FAR));
                with_representative(self.space, previous, |state| {
                    neighbours.push(Neighbour { entry: (self.entry)(&state), bound, state });
                });
            })?;
            if neighbours.iter().any(|neighbour| neighbour.entry > neighbour.bound) {
                return Ok(false);
            }
            neighbours.retain(|neighbour| neighbour.entry < FAR);
            let here = (self.entry)(&state);
            if neighbours.iter().any(|neighbour| neighbour.entry > here) {
                neighbours.retain(|neighbour| neighbour.entry > here);
                idle_steps = 0;
            } else if neighbours.is_empty() {
                break;
            } else {
                idle_steps += 1;
            }
            let next = neighbours.swap_remove(pick(*step, neighbours.len()));
            (state, bound) = (next.state, if self.is_minimized { next.bound } else { next.entry });
            neighbours.clear();
        }
        Ok(self.is_minimized || S::IS_SYMMETRIC || self.descends(state, step)?)
    }

    /// Whether moves lead from `state` towards a target as cheaply as the entries say.
    fn descends(&self, mut state: S::State, step: &mut usize) -> Result<bool, Error> {
        for _ in 0..LONGEST_WALK {
            if self.targets.contains(&state) {
                break;
            }
            *step += 1;
            let (here, mut onward) = ((self.entry)(&state), None);
            for_each_successor(self.space, &state, |_, next, cost| {
                if (self.entry)(&next).saturating_add(cost.try_into().unwrap_or(FAR)) <= here {
                    onward.get_or_insert(next);
                }
            })?;
            let Some(next) = onward else { return Ok(false) };
            state = next;
        }
        Ok(true)
    }
}

struct Neighbour<T> {
    state: T,
    entry: u8,
    bound: u8,
}

/// One of `count` choices: as if at random, but the same on every run.
fn pick(step: usize, count: usize) -> usize {
    let mix = |word: u64| (word ^ word >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(step as u64)) >> 32) as usize % count
}
