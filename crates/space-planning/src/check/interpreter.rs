//! Applies actions to a set of true atoms.

use crate::datalog::Matcher;
use crate::meter::{Meter, Stop};
use crate::pddl::model::{Action, Atom, Cost, Formula, Model, ObjectId, PredicateId, VariableId};

/// A state. The matcher's relations hold exactly the atoms that are true.
pub struct Interpreter<'a, 'm>(Matcher<'a, 'm>);

type GroundAtom = (PredicateId, Vec<ObjectId>);

impl<'a, 'm> Interpreter<'a, 'm> {
    pub fn new(model: &'a Model, meter: &'m mut Meter) -> Result<Self, Stop> {
        let mut interpreter = Self(Matcher::new(model, meter)?);
        interpreter.derive()?;
        Ok(interpreter)
    }

    /// Applies an action and gives its cost, or says why it does not apply.
    pub fn take(
        &mut self,
        action: &'a Action,
        arguments: &[ObjectId],
    ) -> Result<Result<u64, String>, Stop> {
        self.0.bind(&action.parameters, arguments);
        if let Some(condition) = self.first_false(&action.precondition)? {
            return Ok(Err(format!("it needs {condition}, which is false")));
        }
        let cost = match self.0.model.cost(action, &self.0.binding) {
            Ok(cost) => cost,
            Err(missing) => {
                return Ok(Err(format!("its cost {} has no value", self.show(missing))));
            }
        };
        let (mut adds, mut deletes) = (Vec::new(), Vec::new());
        for effect in &action.effects {
            for objects in self.0.candidates(&effect.variables, &effect.condition, true)?.tuples() {
                self.0.bind(&effect.variables, objects);
                if self.holds(&effect.condition)? {
                    let ground =
                        |atom: &Atom| (atom.predicate, atom.arguments(&self.0.binding).collect());
                    adds.extend(effect.adds.iter().map(ground));
                    deletes.extend(effect.deletes.iter().map(ground));
                }
            }
        }
        self.change(deletes, adds)?;
        self.derive()?;
        Ok(Ok(cost))
    }

    fn change(&mut self, mut deletes: Vec<GroundAtom>, adds: Vec<GroundAtom>) -> Result<(), Stop> {
        deletes.sort_unstable();
        for gone in deletes.chunk_by(|a, b| a.0 == b.0) {
            let relation = &mut self.0.relations[gone[0].0];
            let stays =
                |tuple: &&[ObjectId]| gone.binary_search_by(|atom| atom.1[..].cmp(tuple)).is_err();
            let before = relation.clone();
            relation.clear();
            for tuple in before.tuples().filter(stays) {
                relation.insert(tuple.iter().copied());
            }
            self.0.meter.work(before.len() as usize)?;
        }
        for (predicate, objects) in adds {
            self.0.relations[predicate].insert(objects.iter().copied());
        }
        Ok(())
    }

    /// Works out the derived predicates afresh, a stratum at a time.
    fn derive(&mut self) -> Result<(), Stop> {
        let model = self.0.model;
        model.derivations.iter().for_each(|rule| self.0.relations[rule.predicate].clear());
        let strata = model
            .derivations
            .chunk_by(|a, b| model.stratum(a.predicate) == model.stratum(b.predicate));
        for rules in strata {
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for rule in rules {
                    for objects in self.0.candidates(&rule.parameters, &rule.body, true)?.tuples() {
                        self.0.bind(&rule.parameters, objects);
                        let tuple = objects.iter().copied();
                        let is_new = self.0.relations[rule.predicate].find(tuple.clone()).is_none();
                        if is_new && self.holds(&rule.body)? {
                            self.0.relations[rule.predicate].insert(tuple);
                            has_grown = true;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn holds(&mut self, formula: &'a Formula) -> Result<bool, Stop> {
        self.0.meter.work(1)?;
        Ok(match formula {
            Formula::Atom { atom, positive } => self.0.find(atom).is_some() == *positive,
            Formula::Equal { terms: [left, right], positive } => {
                (left.value(&self.0.binding) == right.value(&self.0.binding)) == *positive
            }
            Formula::And(parts) => self.find_part(parts, false)?.is_none(),
            Formula::Or(parts) => self.find_part(parts, true)?.is_some(),
            Formula::Forall(variables, body) => !self.find_binding(variables, body, false)?,
            Formula::Exists(variables, body) => self.find_binding(variables, body, true)?,
        })
    }

    fn find_part(
        &mut self,
        parts: &'a [Formula],
        truth: bool,
    ) -> Result<Option<&'a Formula>, Stop> {
        for part in parts {
            if self.holds(part)? == truth {
                return Ok(Some(part));
            }
        }
        Ok(None)
    }

    /// Binds `variables` so that `body` has the value `truth`, if that can be done.
    fn find_binding(
        &mut self,
        variables: &[VariableId],
        body: &'a Formula,
        truth: bool,
    ) -> Result<bool, Stop> {
        for objects in self.0.candidates(variables, body, truth)?.tuples() {
            self.0.bind(variables, objects);
            if self.holds(body)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The smallest part that makes `formula` false, as PDDL, or `None` if it is true.
    pub fn first_false(&mut self, formula: &'a Formula) -> Result<Option<String>, Stop> {
        match formula {
            Formula::And(parts) => match self.find_part(parts, false)? {
                Some(part) => self.first_false(part),
                None => Ok(None),
            },
            Formula::Forall(variables, body) => match self.find_binding(variables, body, false)? {
                true => self.first_false(body),
                false => Ok(None),
            },
            _ => Ok((!self.holds(formula)?).then(|| self.0.model.show(formula, &self.0.binding))),
        }
    }

    fn show(&self, cost: &Cost) -> String {
        let (Matcher { model, binding, .. }, mut text) = (&self.0, String::new());
        if let Cost::Function { function, terms } = cost {
            let arguments: Vec<_> = terms.iter().map(|term| term.value(binding)).collect();
            model.write_call(&mut text, &model.functions[*function].name, &arguments);
        }
        text
    }
}
