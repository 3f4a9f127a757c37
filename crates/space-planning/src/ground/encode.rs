//! Turns atoms into finite-domain variables: one for each chosen mutex group, and a flag for the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::propositional::{Literal, Propositional};
use super::prune::Kept;
use crate::lists::Lists;
use crate::meter::{Meter, Stop};
use crate::{Fact, TaskBuilder};

/// An effect on a variable.
struct Change {
    fact: Fact,
    is_add: bool,
    conditions: Vec<Fact>,
}

struct Encoder<'a> {
    task: &'a Propositional<'a>,
    kept: &'a Kept,
    /// The atoms of each variable. A flag has one, and is 1 if that is true. Any other variable has
    /// a value for each atom, and then perhaps one for none of them.
    members: Lists<u32>,
    /// The fact that says that an atom is true. Atoms that never change have none.
    facts: Vec<Option<Fact>>,
    /// The variables that an operator can leave with no true atom.
    can_be_empty: Vec<bool>,
    builder: TaskBuilder,
}

/// A builder that holds the task, and the goal.
pub fn encode(
    task: &Propositional<'_>,
    kept: &Kept,
    groups: &Lists<u32>,
    meter: &mut Meter,
) -> Result<(TaskBuilder, Vec<Fact>), Stop> {
    let members = choose_variables(task, kept, groups);
    let mut facts = vec![None; task.atoms.len()];
    for (atoms, variable) in members.iter().zip(0..) {
        for (&atom, value) in atoms.iter().zip(u32::from(atoms.len() == 1)..) {
            facts[atom as usize] = Some(Fact { variable, value });
        }
    }
    let can_be_empty = vec![false; members.len()];
    let mut encoder =
        Encoder { task, kept, members, facts, can_be_empty, builder: TaskBuilder::new() };
    encoder.add_operators(meter)?;
    let mut body = Vec::new();
    for axiom in kept.effects_of(task, task.axiom_operator()) {
        if let Some(head) = encoder.fact(axiom.literal)
            && encoder.translate(task.condition(axiom), &mut body)
        {
            encoder.builder.axiom(&body, head.variable);
            meter.hold(32 + 3 * size_of_val(&body[..]))?;
        }
    }
    encoder.add_variables();
    for group in groups.iter() {
        let facts = group.iter().filter_map(|&atom| encoder.facts[atom as usize]);
        encoder.builder.mutex_groups.push(facts);
    }
    let goal = task.goal_literals().filter_map(|literal| encoder.fact(literal)).collect();
    Ok((encoder.builder, goal))
}

/// Covers the kept atoms greedily with the largest groups. An atom that some condition negates
/// stays a flag, so that every condition is one fact.
fn choose_variables(task: &Propositional<'_>, kept: &Kept, groups: &Lists<u32>) -> Lists<u32> {
    let mut is_free = kept.atoms.clone();
    let mut flags = Vec::new();
    let operators = (0..kept.operators.len()).filter(|&operator| kept.operators[operator]);
    let conditions = operators.flat_map(|operator| {
        let of_effects = kept.effects_of(task, operator).flat_map(|effect| task.condition(effect));
        task.preconditions[operator].iter().chain(of_effects).copied()
    });
    conditions.chain(task.goal_literals()).for_each(|literal| {
        if !literal.is_positive() && std::mem::take(&mut is_free[literal.atom()]) {
            flags.push(literal.atom());
        }
    });

    let mut members = Lists::default();
    let mut largest: BinaryHeap<_> =
        groups.iter().map(<[_]>::len).zip((0..).map(Reverse)).collect();
    while let Some((size, Reverse(group))) = largest.pop() {
        let free = groups[group].iter().copied().filter(|&atom| is_free[atom as usize]);
        match free.clone().count() {
            0 | 1 => {}
            left if left < size => largest.push((left, Reverse(group))),
            _ => {
                let variable = members.push(free);
                members[variable].iter().for_each(|&atom| is_free[atom as usize] = false);
            }
        }
    }
    flags.extend((0..is_free.len()).filter(|&atom| is_free[atom]));
    flags.sort_unstable();
    for atom in flags {
        members.push([atom as u32]);
    }
    members
}

impl Encoder<'_> {
    /// The fact that a literal makes true as an effect. `None` if its atom is not kept.
    fn fact(&self, literal: Literal) -> Option<Fact> {
        let fact = self.facts[literal.atom()]?;
        Some(match (literal.is_positive(), self.members[fact.variable as usize].len()) {
            (true, _) => fact,
            (false, 1) => Fact { value: 0, ..fact },
            (false, atoms) => Fact { value: atoms as u32, ..fact },
        })
    }

    /// Puts the facts of a reachable condition into `facts`. False if they exclude each other.
    fn translate(&self, literals: &[Literal], facts: &mut Vec<Fact>) -> bool {
        facts.clear();
        facts.extend(literals.iter().filter_map(|&literal| self.fact(literal)));
        facts.sort_unstable();
        facts.windows(2).all(|pair| pair[0].variable != pair[1].variable)
    }

    fn add_operators(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let (task, mut name) = (self.task, String::new());
        let (mut preconditions, mut changes, mut effects) = (Vec::new(), Vec::new(), Vec::new());
        for (operator, &origin) in task.origins.iter().enumerate() {
            if !self.kept.operators[operator]
                || !self.translate(&task.preconditions[operator], &mut preconditions)
            {
                continue;
            }
            changes.clear();
            changes.extend(self.kept.effects_of(task, operator).filter_map(|effect| {
                self.change(effect.literal, task.condition(effect), &preconditions)
            }));
            drop_overridden(&mut changes);
            if changes.is_empty() {
                continue;
            }
            effects.clear();
            effects.extend(changes.iter().filter(|c| c.conditions.is_empty()).map(|c| c.fact));
            name.clear();
            task.write_name(&mut name, origin);
            let mut added =
                self.builder.operator(&name, task.costs[operator], &preconditions, &effects);
            for Change { fact, is_add, conditions } in &changes {
                self.can_be_empty[fact.variable as usize] |= !is_add;
                if !conditions.is_empty() {
                    added.when(conditions, *fact);
                }
                meter.hold(size_of::<Fact>() + size_of_val(&conditions[..]))?;
            }
            meter.hold(48 + name.len() + 2 * size_of_val(&preconditions[..]))?;
        }
        Ok(())
    }

    /// An effect in terms of variables. `None` if it can never apply.
    fn change(&self, literal: Literal, condition: &[Literal], required: &[Fact]) -> Option<Change> {
        let (fact, is_add) = (self.fact(literal)?, literal.is_positive());
        let value_in = |facts: &[Fact], variable| {
            facts
                .binary_search_by_key(&variable, |fact| fact.variable)
                .ok()
                .map(|at| facts[at].value)
        };
        let mut conditions = Vec::new();
        if !self.translate(condition, &mut conditions)
            || conditions.iter().any(|fact| value_in(required, fact.variable).is_some())
        {
            return None;
        }
        // Deleting one atom of a group empties the variable only if that atom is the true one.
        if !is_add && self.members[fact.variable as usize].len() > 1 {
            let deleted = self.fact(!literal)?;
            match value_in(required, fact.variable).or(value_in(&conditions, fact.variable)) {
                Some(value) if value == deleted.value => {}
                Some(_) => return None,
                None => conditions.push(deleted),
            }
        }
        Some(Change { fact, is_add, conditions })
    }

    fn add_variables(&mut self) {
        for (atoms, &can_be_empty) in self.members.iter().zip(&self.can_be_empty) {
            let atom = |&atom: &u32| self.task.atoms[atom as usize];
            let mut names: Vec<_> =
                atoms.iter().map(|&id| self.task.atom_name(id as usize)).collect();
            let initial = atoms.iter().position(|id| atom(id).is_initial);
            match (&names[..], atom(&atoms[0]).stratum) {
                ([name], Some(stratum)) => self.builder.derived_variable(name, stratum),
                ([name], None) => self
                    .builder
                    .variable([&format!("(not {name})"), name], initial.is_some().into()),
                _ => {
                    if can_be_empty || initial.is_none() {
                        names.push("(none of those)".to_owned());
                    }
                    self.builder.variable(names, initial.unwrap_or(atoms.len()) as u32)
                }
            };
        }
    }
}

/// Puts each variable's deletes before its adds, which must win, and drops the changes that
/// another one always overrides or repeats.
fn drop_overridden(changes: &mut Vec<Change>) {
    changes
        .sort_by_key(|change| (change.fact.variable, change.is_add, change.conditions.is_empty()));
    let mut at = changes.len();
    while let Some(earlier) = at.checked_sub(1) {
        let Change { fact, conditions, .. } = &changes[earlier];
        let mut later =
            changes[at..].iter().take_while(|other| other.fact.variable == fact.variable);
        if later.any(|other| other.conditions.iter().all(|needed| conditions.contains(needed))) {
            changes.remove(earlier);
        }
        at = earlier;
    }
}
