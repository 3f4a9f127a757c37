//! Carry chips and generators to the top floor, one or two at a time. A chip must not share a floor
//! with a generator unless its own is there. The puzzle is Advent of Code's, 2016, day 11.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::program::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Item {
    Chip(u8),
    Generator(u8),
}

use Item::{Chip, Generator};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Floors {
    lift: usize,
    items: Vec<BTreeSet<Item>>,
}

pub struct Building {
    elements: usize,
}

/// A floor to go to, and the load. A load of one item names it twice.
type Ride = (usize, [Item; 2]);

impl Program for Building {
    type State = Floors;
    type Action = Ride;

    const HAS_SYMMETRY: bool = true;

    fn instance(is_small: bool) -> (Self, Floors, u32) {
        let (elements, floors, rides) = if is_small {
            (2, [vec![Chip(0), Chip(1)], vec![Generator(0)], vec![Generator(1)], vec![]], 11)
        } else {
            let ground = (0..5).map(Generator).chain((2..5).map(Chip)).collect();
            (5, [ground, vec![Chip(0), Chip(1)], vec![], vec![]], 47)
        };
        let items = floors.into_iter().map(BTreeSet::from_iter).collect();
        (Self { elements }, Floors { lift: 0, items }, rides)
    }

    fn is_goal(&self, state: &Floors) -> bool {
        state.items[..3].iter().all(BTreeSet::is_empty)
    }

    fn actions(&self, state: &Floors, mut each: impl FnMut(Ride, u32)) {
        let here = &state.items[state.lift];
        for to in [state.lift + 1, state.lift.wrapping_sub(1)].into_iter().filter(|&to| to < 4) {
            for &first in here {
                here.range(first..).for_each(|&second| each((to, [first, second]), 1));
            }
        }
    }

    fn apply(&self, state: &mut Floors, (to, load): Ride) {
        for item in load {
            state.items[state.lift].remove(&item);
            state.items[to].insert(item);
        }
        state.lift = to;
    }

    fn undo(&self, state: &mut Floors, before: &Floors, (_, load): Ride) {
        self.apply(state, (before.lift, load));
    }

    fn is_legal(&self, state: &Floors) -> bool {
        state.items.iter().all(|floor| {
            let is_safe = |item: &Item| match *item {
                Chip(element) => floor.contains(&Generator(element)),
                Generator(_) => true,
            };
            !floor.iter().any(|item| matches!(item, Generator(_))) || floor.iter().all(is_safe)
        })
    }

    /// Elements are alike, so they are renumbered in the order of their floors.
    fn make_canonical(&self, state: &mut Floors) {
        let mut pairs = vec![(0, 0); self.elements];
        for (floor, items) in state.items.iter_mut().enumerate() {
            for item in std::mem::take(items) {
                match item {
                    Chip(element) => pairs[usize::from(element)].0 = floor,
                    Generator(element) => pairs[usize::from(element)].1 = floor,
                }
            }
        }
        pairs.sort_unstable();
        for (element, (chip, generator)) in (0..).zip(pairs) {
            state.items[chip].insert(Chip(element));
            state.items[generator].insert(Generator(element));
        }
    }
}
