//! Writes out the reachable actions and axioms as lists of literals.
//!
//! A disjunction becomes a derived atom with an axiom for each alternative, so that no condition is
//! multiplied out.

use std::collections::HashMap;

use super::propositional::{GroundAtom, GroundEffect, Literal, Origin, Propositional, normalise};
use crate::datalog::Matcher;
use crate::lists::Lists;
use crate::meter::Stop;
use crate::pddl::model::{Action, Atom, Effect, Formula, Kind, VariableId};

/// Conjunctions, of which one must hold.
type Alternatives = Vec<Vec<Literal>>;

struct Instantiator<'a, 'm> {
    matcher: Matcher<'a, 'm>,
    task: Propositional<'a>,
    axioms: Vec<GroundEffect>,
    disjunctions: HashMap<Alternatives, Literal>,
    /// Those of the operator at hand.
    preconditions: Vec<Literal>,
    effects: Vec<GroundEffect>,
}

pub fn instantiate<'a, 'm>(
    matcher: Matcher<'a, 'm>,
    initial_rows: &[u32],
) -> Result<Propositional<'a>, Stop> {
    let model = matcher.model;
    let mut task = Propositional {
        model,
        relations: Vec::new(),
        atoms: Vec::new(),
        atoms_of: Vec::new(),
        origins: Vec::new(),
        costs: Vec::new(),
        preconditions: Lists::default(),
        effects: Lists::default(),
        conditions: Lists::default(),
        goal: Vec::new(),
    };
    task.conditions.push([]);
    for (id, predicate) in model.predicates.iter().enumerate() {
        let first = task.atoms.len();
        if predicate.kind != Kind::Static {
            task.atoms.extend((0..matcher.relations[id].len()).map(|row| GroundAtom {
                origin: Some(Origin { relation: id as u32, row }),
                is_initial: row < initial_rows[id],
                stratum: model.stratum(id),
            }));
        }
        task.atoms_of.push(first..task.atoms.len());
    }
    matcher.meter.hold(4 * size_of_val(&task.atoms[..]))?;
    let (axioms, preconditions, effects) = Default::default();
    Instantiator { matcher, task, axioms, disjunctions: HashMap::new(), preconditions, effects }
        .run()
}

impl<'a> Instantiator<'a, '_> {
    fn run(mut self) -> Result<Propositional<'a>, Stop> {
        let model = self.task.model;
        for rule in &model.derivations {
            for (row, atom) in self.task.atoms_of[rule.predicate].clone().enumerate() {
                self.matcher.bind_row(&rule.parameters, rule.predicate, row as u32);
                // Another rule for the predicate may have other types.
                let fits = |&id: &VariableId| model.type_of(id).has(self.matcher.binding[id]);
                if rule.parameters.iter().all(fits) {
                    let mut alternatives = Vec::new();
                    self.disjoin(&rule.body, &mut alternatives)?;
                    self.add_axioms(Literal::new(atom, true), &alternatives)?;
                }
            }
        }
        for (relation, action) in (model.predicates.len()..).zip(&model.actions) {
            for row in 0..self.matcher.relations[relation].len() {
                self.matcher.bind_row(&action.parameters, relation, row);
                self.operator(action, Origin { relation: relation as u32, row })?;
            }
        }
        for part in model.goal.conjuncts() {
            let mut literals = Vec::new();
            let can_hold = self.conjoin(part, &mut literals)? && normalise(&mut literals);
            self.task.goal.push(can_hold.then_some(literals));
        }
        let operator = self.task.preconditions.push([]) as u32;
        self.task.effects.push(self.axioms.iter().map(|&axiom| GroundEffect { operator, ..axiom }));
        Ok(Propositional { relations: self.matcher.relations, ..self.task })
    }

    fn operator(&mut self, action: &'a Action, origin: Origin) -> Result<(), Stop> {
        let Ok(cost) = self.task.model.cost(action, &self.matcher.binding) else { return Ok(()) };
        let mut literals = std::mem::take(&mut self.preconditions);
        literals.clear();
        let can_hold =
            self.conjoin(&action.precondition, &mut literals)? && normalise(&mut literals);
        self.preconditions = literals;
        if !can_hold {
            return Ok(());
        }
        self.effects.clear();
        for effect in &action.effects {
            if effect.variables.is_empty() {
                self.effect(effect)?;
                continue;
            }
            let candidates = self.matcher.candidates(&effect.variables, &effect.condition, true)?;
            for objects in candidates.tuples() {
                self.matcher.bind(&effect.variables, objects);
                self.effect(effect)?;
            }
        }

        let Self { task, preconditions, effects, .. } = self;
        effects.sort_unstable();
        effects.dedup();
        let on_each_atom = effects.chunk_by(|a, b| a.literal.atom() == b.literal.atom());
        task.effects.push(on_each_atom.flat_map(|all| changing(all, preconditions)).copied());
        task.preconditions.push(preconditions.iter().copied());
        task.origins.push(origin);
        task.costs.push(cost);
        // The later stages index each precondition and effect once more.
        self.matcher.meter.hold(40 + 2 * size_of_val(&preconditions[..]))
    }

    fn effect(&mut self, effect: &'a Effect) -> Result<(), Stop> {
        let mut literals = Vec::new();
        let is_required = |this: &Self, literal| this.preconditions.binary_search(&literal).is_ok();
        if !(self.conjoin(&effect.condition, &mut literals)? && normalise(&mut literals))
            || literals.iter().any(|&literal| is_required(self, !literal))
        {
            return Ok(());
        }
        literals.retain(|&literal| !is_required(self, literal));
        let condition = self.add_condition(&literals)?;
        let operator = self.task.origins.len() as u32;
        for (atoms, positive) in [(&effect.adds, true), (&effect.deletes, false)] {
            for atom in atoms {
                if let Some(literal) = self.literal(atom, positive) {
                    self.effects.push(GroundEffect { literal, condition, operator });
                    self.matcher.meter.hold(2 * size_of::<GroundEffect>())?;
                }
            }
        }
        Ok(())
    }

    fn add_condition(&mut self, literals: &[Literal]) -> Result<u32, Stop> {
        if literals.is_empty() {
            return Ok(0);
        }
        self.matcher.meter.hold(8 + 2 * size_of_val(literals))?;
        Ok(self.task.conditions.push(literals.iter().copied()) as u32)
    }

    fn add_axioms(&mut self, literal: Literal, alternatives: &Alternatives) -> Result<(), Stop> {
        for body in alternatives {
            let condition = self.add_condition(body)?;
            self.axioms.push(GroundEffect { literal, condition, operator: 0 });
            self.matcher.meter.hold(80 + size_of_val(&body[..]))?;
        }
        Ok(())
    }

    /// `None` if the atom is never true.
    #[inline]
    fn literal(&self, atom: &Atom, positive: bool) -> Option<Literal> {
        let row = self.matcher.find(atom)? as usize;
        Some(Literal::new(self.task.atoms_of[atom.predicate].start + row, positive))
    }

    /// Adds to `literals` what `formula` requires under the binding. False if it cannot hold.
    fn conjoin(&mut self, formula: &'a Formula, literals: &mut Vec<Literal>) -> Result<bool, Stop> {
        self.matcher.meter.work(1)?;
        match formula {
            Formula::Atom { atom, positive } => {
                if self.task.model.predicates[atom.predicate].kind == Kind::Static {
                    return Ok(self.matcher.find(atom).is_some() == *positive);
                }
                let Some(literal) = self.literal(atom, *positive) else { return Ok(!positive) };
                literals.push(literal);
            }
            Formula::Equal { terms, positive } => {
                let [left, right] = terms.map(|term| term.value(&self.matcher.binding));
                return Ok((left == right) == *positive);
            }
            Formula::And(parts) => {
                for part in parts {
                    if !self.conjoin(part, literals)? {
                        return Ok(false);
                    }
                }
            }
            Formula::Forall(variables, body) => {
                for objects in self.matcher.candidates(variables, body, false)?.tuples() {
                    self.matcher.bind(variables, objects);
                    if !self.conjoin(body, literals)? {
                        return Ok(false);
                    }
                }
            }
            Formula::Or(_) | Formula::Exists(..) => {
                let mut alternatives = Vec::new();
                self.disjoin(formula, &mut alternatives)?;
                alternatives.sort_unstable();
                alternatives.dedup();
                match &alternatives[..] {
                    [] => return Ok(false),
                    [first, rest @ ..] if first.is_empty() || rest.is_empty() => {
                        literals.extend(first)
                    }
                    _ => literals.push(self.disjunction(alternatives)?),
                }
            }
        }
        Ok(true)
    }

    /// Adds to `alternatives` the ways in which `formula` can hold under the binding.
    fn disjoin(
        &mut self,
        formula: &'a Formula,
        alternatives: &mut Alternatives,
    ) -> Result<(), Stop> {
        match formula {
            _ if alternatives.last().is_some_and(Vec::is_empty) => {}
            Formula::Or(parts) => {
                parts.iter().try_for_each(|part| self.disjoin(part, alternatives))?
            }
            Formula::Exists(variables, body) => {
                for objects in self.matcher.candidates(variables, body, true)?.tuples() {
                    self.matcher.bind(variables, objects);
                    self.disjoin(body, alternatives)?;
                }
            }
            _ => {
                let mut literals = Vec::new();
                if self.conjoin(formula, &mut literals)? && normalise(&mut literals) {
                    alternatives.push(literals);
                }
            }
        }
        Ok(())
    }

    /// The derived atom that holds where one of `alternatives` does.
    fn disjunction(&mut self, alternatives: Alternatives) -> Result<Literal, Stop> {
        if let Some(&known) = self.disjunctions.get(&alternatives) {
            return Ok(known);
        }
        let atoms = &mut self.task.atoms;
        let lowest = |l: &Literal| atoms[l.atom()].stratum.map(|s| s + u32::from(!l.is_positive()));
        let stratum = alternatives.iter().flatten().filter_map(lowest).max().or(Some(0));
        let literal = Literal::new(atoms.len(), true);
        atoms.push(GroundAtom { origin: None, is_initial: false, stratum });
        self.add_axioms(literal, &alternatives)?;
        self.disjunctions.insert(alternatives, literal);
        Ok(literal)
    }
}

/// Of an operator's sorted effects on one atom, those that can change it.
fn changing<'e>(effects: &'e [GroundEffect], preconditions: &[Literal]) -> &'e [GroundEffect] {
    let (deletes, adds) = effects.split_at(effects.partition_point(|e| !e.literal.is_positive()));
    let left = match (deletes, adds) {
        (_, [add, ..]) if add.condition == 0 => &adds[..1],
        ([delete, ..], []) if delete.condition == 0 => &deletes[..1],
        ([], _) | (_, []) => effects,
        _ => return effects,
    };
    if preconditions.binary_search(&left[0].literal).is_ok() { &[] } else { left }
}
