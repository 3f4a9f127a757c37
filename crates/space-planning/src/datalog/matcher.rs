//! Lists the bindings of a quantifier that are worth a look.

use std::collections::HashMap;

use super::body::Body;
use super::join::{Join, Request, Run};
use super::relation::Relation;
use crate::meter::{Meter, Stop};
use crate::pddl::model::{Atom, Formula, Model, ObjectId, VariableId};

/// The atoms that are or may be true, and a value for each variable in scope.
pub struct Matcher<'a, 'm> {
    pub model: &'a Model,
    /// One for each predicate, and perhaps more.
    pub relations: Vec<Relation>,
    pub binding: Vec<ObjectId>,
    pub meter: &'m mut Meter,
    /// The joins for each quantified formula, which is known by its address in the model.
    joins: HashMap<*const Formula, Vec<(Body, Join)>>,
}

impl<'a, 'm> Matcher<'a, 'm> {
    /// Starts from the atoms of the initial state.
    pub fn new(model: &'a Model, meter: &'m mut Meter) -> Result<Self, Stop> {
        let mut relations: Vec<_> =
            model.predicates.iter().map(|p| Relation::new(p.arity)).collect();
        for atom in &model.initial {
            relations[atom.predicate].insert(atom.arguments(&[]));
            meter.hold(relations[atom.predicate].row_bytes())?;
        }
        let binding = vec![0; model.variables.len()];
        Ok(Self { model, relations, binding, meter, joins: HashMap::new() })
    }

    /// The row of `atom`, under the binding.
    #[inline]
    pub fn find(&self, atom: &Atom) -> Option<u32> {
        self.relations[atom.predicate].find(atom.arguments(&self.binding))
    }

    #[inline]
    pub fn bind(&mut self, variables: &[VariableId], objects: &[ObjectId]) {
        variables.iter().zip(objects).for_each(|(&id, &object)| self.binding[id] = object);
    }

    #[inline]
    pub fn bind_row(&mut self, variables: &[VariableId], relation: usize, row: u32) {
        let objects = self.relations[relation].tuple(row);
        variables.iter().zip(objects).for_each(|(&id, &object)| self.binding[id] = object);
    }

    /// Values for `variables`, among them all under which `formula` can have the value `truth`.
    /// A formula must always be asked about with the same variables and truth.
    pub fn candidates(
        &mut self,
        variables: &[VariableId],
        formula: &'a Formula,
        truth: bool,
    ) -> Result<Relation, Stop> {
        let Self { model, relations, binding, meter, joins } = self;
        let joins = joins.entry(formula).or_insert_with(|| {
            let mut local = variables.to_vec();
            add_quantified(formula, &mut local);
            local.sort_unstable();
            let is_given = &|variable| local.binary_search(&variable).is_err();
            let plan = |body: Body| {
                let request = Request { body: &body, outputs: variables, is_given, first: None };
                let join = Join::plan(&request, relations);
                (body, join)
            };
            Body::necessary_for(model, formula, truth).into_iter().map(plan).collect()
        });
        let mut found = Relation::new(variables.len());
        let mut held = 0;
        for (body, join) in joins {
            let rows: Vec<_> = body.atoms.iter().map(|a| 0..relations[a.predicate].len()).collect();
            let emit = |binding: &[ObjectId], meter: &mut Meter| {
                found.insert(variables.iter().map(|&variable| binding[variable]));
                held += found.row_bytes();
                meter.hold(found.row_bytes())
            };
            Run { model, relations, body, rows: &rows, binding, meter, emit }.all(join)?;
        }
        meter.release(held);
        Ok(found)
    }
}

fn add_quantified(formula: &Formula, found: &mut Vec<VariableId>) {
    match formula {
        Formula::Atom { .. } | Formula::Equal { .. } => {}
        Formula::And(parts) | Formula::Or(parts) => {
            parts.iter().for_each(|part| add_quantified(part, found));
        }
        Formula::Forall(variables, body) | Formula::Exists(variables, body) => {
            found.extend(variables);
            add_quantified(body, found);
        }
    }
}
