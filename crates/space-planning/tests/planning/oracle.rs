//! A plain interpreter of random tasks, which tries every binding. It shares no code with the crate.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

use crate::random::{Atom, Effect, FIRST_DERIVED, Formula, OBJECTS, RandomTask, TYPES, Term};

/// The true atoms, the derived ones included, as bits.
pub type World = u128;

const ATOMS_PER_PREDICATE: usize = OBJECTS * OBJECTS;

fn value(term: Term, binding: &[usize]) -> usize {
    match term {
        Term::Object(object) => object,
        Term::Variable(number) => binding[number],
    }
}

fn bit(predicate: usize, objects: impl Iterator<Item = usize>) -> World {
    1 << (predicate * ATOMS_PER_PREDICATE + objects.fold(0, |sum, object| sum * OBJECTS + object))
}

fn atom_bit(Atom(predicate, terms): &Atom, binding: &[usize]) -> World {
    bit(*predicate, terms.iter().map(|&term| value(term, binding)))
}

/// `binding`, lengthened by each object of a type.
fn extended(binding: &[usize], of_type: usize) -> impl Iterator<Item = Vec<usize>> {
    let objects = (0..OBJECTS).filter(move |object| TYPES[of_type].1 >> object & 1 == 1);
    objects.map(move |object| [binding, &[object]].concat())
}

fn bindings(types: &[usize]) -> Vec<Vec<usize>> {
    types
        .iter()
        .fold(vec![vec![]], |all, &next| all.iter().flat_map(|b| extended(b, next)).collect())
}

pub fn holds(formula: &Formula, world: World, binding: &[usize]) -> bool {
    let part = |part: &Formula| holds(part, world, binding);
    match formula {
        Formula::Atom(atom) => world & atom_bit(atom, binding) != 0,
        Formula::Equal(left, right) => value(*left, binding) == value(*right, binding),
        Formula::Not(inner) => !part(inner),
        Formula::And(parts) => parts.iter().all(part),
        Formula::Or(parts) => parts.iter().any(part),
        Formula::Imply(parts) => !part(&parts[0]) || part(&parts[1]),
        Formula::Forall(of_type, body) => {
            extended(binding, *of_type).all(|b| holds(body, world, &b))
        }
        Formula::Exists(of_type, body) => {
            extended(binding, *of_type).any(|b| holds(body, world, &b))
        }
    }
}

fn collect(
    effects: &[Effect],
    world: World,
    binding: &[usize],
    adds: &mut World,
    deletes: &mut World,
) {
    for effect in effects {
        match effect {
            Effect::Add(atom) => *adds |= atom_bit(atom, binding),
            Effect::Delete(atom) => *deletes |= atom_bit(atom, binding),
            Effect::When(condition, inner) if holds(condition, world, binding) => {
                collect(inner, world, binding, adds, deletes);
            }
            Effect::When(..) => {}
            Effect::Forall(of_type, inner) => {
                extended(binding, *of_type).for_each(|b| collect(inner, world, &b, adds, deletes));
            }
        }
    }
}

impl RandomTask {
    fn with_derived(&self, mut world: World) -> World {
        world &= bit(FIRST_DERIVED, [].into_iter()) - 1;
        for stratum in self.derivations.chunk_by(|a, b| a.predicate == b.predicate) {
            let mut before = None;
            while before.replace(world) != Some(world) {
                for rule in stratum {
                    for binding in bindings(&rule.types) {
                        if holds(&rule.body, world, &binding) {
                            world |= bit(rule.predicate, binding.into_iter());
                        }
                    }
                }
            }
        }
        world
    }

    pub fn start(&self) -> World {
        self.with_derived(self.initial.iter().fold(0, |world, atom| world | atom_bit(atom, &[])))
    }

    pub fn is_goal(&self, world: World) -> bool {
        holds(&self.goal, world, &[])
    }

    /// Every step by name, with its result and its cost if it applies.
    pub fn steps(&self, world: World) -> BTreeMap<String, Option<(World, u64)>> {
        let mut steps = BTreeMap::new();
        let mut derived = BTreeMap::new();
        for (id, action) in self.actions.iter().enumerate() {
            for binding in bindings(&action.types) {
                let toll = action.toll.map_or(Some(0), |term| self.tolls[value(term, &binding)]);
                let mut result = None;
                if let (Some(toll), true) = (toll, holds(&action.precondition, world, &binding)) {
                    let (mut adds, mut deletes) = (0, 0);
                    collect(&action.effects, world, &binding, &mut adds, &mut deletes);
                    let next = world & !deletes | adds;
                    let next = *derived.entry(next).or_insert_with(|| self.with_derived(next));
                    result = Some((next, action.cost + toll));
                }
                let arguments: String =
                    binding.iter().map(|object| format!(" o{object}")).collect();
                steps.insert(format!("(a{id}{arguments})"), result);
            }
        }
        steps
    }

    /// The cost of the cheapest plan, if there is one. `None` if that takes more than `most` states.
    pub fn optimum(&self, most: usize) -> Option<Option<u64>> {
        let mut open = BinaryHeap::from([Reverse((0, self.start()))]);
        let mut closed = HashSet::new();
        while let Some(Reverse((cost, world))) = open.pop() {
            if self.is_goal(world) {
                return Some(Some(cost));
            }
            if closed.len() == most {
                return None;
            }
            if closed.insert(world) {
                let steps = self.steps(world).into_values().flatten();
                open.extend(steps.map(|(next, price)| Reverse((cost + price, next))));
            }
        }
        Some(None)
    }
}
