//! Finds mutex groups: sets of atoms of which at most one is ever true.
//!
//! A candidate says, for example, that for each `x` at most one of `(at x *)` and `(in x *)` holds.
//! It is proved by induction over the ground operators. One that fails is tried again with a
//! predicate that the offending operator deletes (Helmert 2009).

use std::collections::{HashSet, VecDeque};

use super::propositional::{GroundEffect, Literal, Propositional};
use super::prune::Kept;
use crate::datalog::Relation;
use crate::lists::Lists;
use crate::meter::{Meter, Stop};
use crate::pddl::model::{Kind, ObjectId, PredicateId};

// The search ends after so many steps, and so many more for each effect. Groups only save room.
const BASE_EFFORT: usize = 2_000_000;
const EFFORT_PER_EFFECT: usize = 50;
/// The most ways that are tried of matching a group's objects with the arguments of one atom.
const MAX_PLACEMENTS: usize = 8;

/// A predicate, and the positions of the arguments that say to which group an atom belongs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Part {
    predicate: PredicateId,
    key: Vec<usize>,
}

/// Its parts have different predicates, and keys of one length.
type Candidate = Vec<Part>;

/// An operator that may make `atom` the second true one of its group.
struct Threat {
    operator: usize,
    atom: usize,
}

struct Prover<'a> {
    task: &'a Propositional<'a>,
    kept: &'a Kept,
    /// For each predicate, the operators that add one of its atoms.
    adders: Lists<u32>,
    /// The group of each atom, under the candidate at hand.
    group_of: Vec<Option<u32>>,
    /// Operators whose preconditions the candidate at hand rules out.
    ruled_out: Vec<usize>,
    /// The steps taken so far, and the most that are allowed.
    effort: usize,
    max_effort: usize,
}

/// The groups, as lists of atoms. Operators that need two atoms of one group are dropped.
pub fn mutex_groups(
    task: &Propositional<'_>,
    kept: &mut Kept,
    meter: &mut Meter,
) -> Result<Lists<u32>, Stop> {
    let mut waiting = VecDeque::new();
    for (predicate, declared) in task.model.predicates.iter().enumerate() {
        if declared.kind == Kind::Fluent && !task.atoms_of[predicate].is_empty() {
            // All arguments but one, or all of them.
            let key = |counted| (0..declared.arity).filter(|&at| at != counted).collect();
            waiting.extend((0..=declared.arity).map(|at| vec![Part { predicate, key: key(at) }]));
        }
    }
    let mut seen: HashSet<Candidate> = waiting.iter().cloned().collect();
    let mut prover = Prover::new(task, kept);
    let (mut groups, mut impossible) = (Lists::default(), Vec::new());
    while prover.effort < prover.max_effort
        && let Some(candidate) = waiting.pop_front()
    {
        let effort_before = prover.effort;
        let members = prover.assign_groups(&candidate);
        match prover.find_threat(&candidate) {
            Some(threat) => {
                let refined = prover.refine(&candidate, &threat);
                waiting.extend(refined.into_iter().filter(|new| seen.insert(new.clone())));
            }
            None => {
                for group in members.iter().filter(|group| group.len() > 1) {
                    groups.push(group.iter().copied());
                }
                impossible.append(&mut prover.ruled_out);
            }
        }
        members.items().iter().for_each(|&atom| prover.group_of[atom as usize] = None);
        meter.work(prover.effort - effort_before)?;
    }
    impossible.into_iter().for_each(|operator| kept.operators[operator] = false);
    Ok(groups)
}

impl<'a> Prover<'a> {
    fn new(task: &'a Propositional<'a>, kept: &'a Kept) -> Self {
        let effects = task.effects.items().iter().zip(&kept.effects);
        let adds = effects.filter(|&(effect, &is_kept)| is_kept && effect.literal.is_positive());
        let pairs =
            adds.filter_map(|(add, _)| Some((task.predicate(add.literal.atom())?, add.operator)));
        let adders = Lists::grouped(task.model.predicates.len(), pairs);
        let group_of = vec![None; task.atoms.len()];
        let max_effort = BASE_EFFORT + EFFORT_PER_EFFECT * task.effects.items().len();
        Self { task, kept, adders, group_of, ruled_out: Vec::new(), effort: 0, max_effort }
    }

    fn arguments(&self, atom: usize) -> &'a [ObjectId] {
        self.task.atoms[atom].origin.map_or(&[], |origin| self.task.arguments(origin))
    }

    /// Sorts the candidate's atoms into groups, less those with two true atoms at the start.
    fn assign_groups(&mut self, candidate: &Candidate) -> Lists<u32> {
        let mut keys = Relation::new(candidate[0].key.len());
        let mut pairs = Vec::new();
        for Part { predicate, key } in candidate {
            for atom in self.task.atoms_of[*predicate].clone() {
                let arguments = self.arguments(atom);
                pairs
                    .push((keys.insert(key.iter().map(|&at| arguments[at])) as usize, atom as u32));
            }
        }
        self.effort += 100 + 4 * pairs.len();
        let mut initial = vec![0; keys.len() as usize];
        for &(group, atom) in &pairs {
            initial[group] += u32::from(self.task.atoms[atom as usize].is_initial);
        }
        pairs.retain(|&(group, _)| initial[group] <= 1);
        pairs.iter().for_each(|&(group, atom)| self.group_of[atom as usize] = Some(group as u32));
        Lists::grouped(initial.len(), pairs.iter().copied())
    }

    fn find_threat(&mut self, candidate: &Candidate) -> Option<Threat> {
        self.ruled_out.clear();
        let mut adds: Vec<&GroundEffect> = Vec::new();
        for part in candidate {
            let operators = self.adders[part.predicate].chunk_by(u32::eq);
            for operator in operators.map(|repeats| repeats[0] as usize) {
                let effects = self.kept.effects_of(self.task, operator);
                adds.clear();
                adds.extend(effects.filter(|effect| self.group(effect.literal).is_some()));
                let Some(first) = adds.first() else { continue };
                let required = &self.task.preconditions[operator];
                let members = required.iter().filter(|&&literal| self.group(literal).is_some());
                self.effort += (1 + adds.len()) * self.task.effects[operator].len()
                    + members.count() * required.len();
                if self.effort > self.max_effort {
                    return Some(Threat { operator, atom: first.literal.atom() });
                }
                if self.is_contradictory(&[required]) {
                    self.ruled_out.push(operator);
                } else if let Some(add) = adds.iter().find(|add| !self.is_safe(add, &adds)) {
                    return Some(Threat { operator, atom: add.literal.atom() });
                }
            }
        }
        None
    }

    /// The group of a positive literal.
    fn group(&self, literal: Literal) -> Option<u32> {
        if literal.is_positive() { self.group_of[literal.atom()] } else { None }
    }

    /// Whether the literals cannot all hold, given that the candidate does.
    fn is_contradictory(&self, lists: &[&[Literal]]) -> bool {
        let literals = || lists.iter().copied().flatten().copied();
        let clash = |a: Literal, b: Literal| a != b && self.group(a) == self.group(b);
        let mut members = literals().filter(|&literal| self.group(literal).is_some());
        members.any(|a| literals().any(|b| clash(a, b)))
    }

    /// Whether `add` replaces the true atom of its group, and no other of `adds` joins it there.
    fn is_safe(&self, add: &GroundEffect, adds: &[&GroundEffect]) -> bool {
        let (task, group) = (self.task, self.group(add.literal));
        let (required, condition) =
            (&task.preconditions[add.operator as usize], task.condition(add));
        let is_known =
            |literal: &Literal| required.contains(literal) || condition.contains(literal);
        let balances = |delete: &GroundEffect| {
            self.group(!delete.literal) == group
                && is_known(&!delete.literal)
                && task.condition(delete).iter().all(is_known)
        };
        let competes = |other: &&GroundEffect| {
            other.literal != add.literal
                && self.group(other.literal) == group
                && !task.condition(other).iter().any(|&literal| is_known(&!literal))
                && !self.is_contradictory(&[required, condition, task.condition(other)])
        };
        (is_known(&add.literal) || task.effects[add.operator as usize].iter().any(balances))
            && !adds.iter().any(competes)
    }

    /// The candidates with one more part, which puts an atom that the operator deletes into the
    /// threatened group.
    fn refine(&mut self, candidate: &Candidate, threat: &Threat) -> Vec<Candidate> {
        let part_for =
            |atom| candidate.iter().find(|p| Some(p.predicate) == self.task.predicate(atom));
        let key = part_for(threat.atom).map_or(&[][..], |part| &part.key);
        let objects: Vec<ObjectId> =
            key.iter().map(|&at| self.arguments(threat.atom)[at]).collect();
        let mut refined = Vec::new();
        for effect in self.kept.effects_of(self.task, threat.operator) {
            let (atom, arguments) = (effect.literal.atom(), self.arguments(effect.literal.atom()));
            if let Some(predicate) = self.task.predicate(atom)
                && !effect.literal.is_positive()
                && part_for(atom).is_none()
                && arguments.len() <= objects.len() + 1
            {
                for key in placements(&objects, arguments) {
                    refined.push(canonical([&candidate[..], &[Part { predicate, key }]].concat()));
                }
            }
        }
        self.effort += 50 * refined.len() * candidate.len();
        refined
    }
}

/// The ways to find each of `objects` at a position of its own in `arguments`.
fn placements(objects: &[ObjectId], arguments: &[ObjectId]) -> Vec<Vec<usize>> {
    objects.iter().fold(vec![Vec::new()], |keys, &object| {
        let longer = keys.iter().flat_map(|key: &Vec<usize>| {
            let free = (0..arguments.len())
                .filter(move |at| arguments[*at] == object && !key.contains(at));
            free.map(move |at| [&key[..], &[at]].concat())
        });
        longer.take(MAX_PLACEMENTS).collect()
    })
}

/// One spelling for all candidates that make the same groups.
fn canonical(mut candidate: Candidate) -> Candidate {
    candidate.sort_unstable();
    let mut order: Vec<usize> = (0..candidate[0].key.len()).collect();
    order.sort_by_key(|&place| candidate[0].key[place]);
    for part in &mut candidate {
        part.key = order.iter().map(|&place| part.key[place]).collect();
    }
    candidate
}
