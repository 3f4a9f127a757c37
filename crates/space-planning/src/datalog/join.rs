//! Nested loops over indices that list the matches of a body.

use std::collections::BTreeMap;
use std::ops::Range;

use super::body::{Body, Filter};
use super::relation::Relation;
use crate::meter::{Meter, Stop};
use crate::pddl::model::{Atom, Model, ObjectId, Term, VariableId};

/// A body with its atoms put in order.
#[derive(Debug)]
pub struct Join {
    /// The first step binds nothing. It holds the tests that can be made at once.
    steps: Vec<Step>,
}

/// One loop.
#[derive(Debug)]
struct Step {
    source: Source,
    /// The atoms of the body, by position, whose variables are all bound from here on.
    lookups: Vec<usize>,
    filters: Vec<usize>,
    /// Whether later steps read what this one binds. If not, they fail for all its rows or for none.
    is_read_later: bool,
    /// Whether this step or a later one binds an output. If not, one match is enough.
    outputs_remain: bool,
}

#[derive(Debug)]
enum Source {
    Once,
    /// The objects of a variable's type.
    Objects(VariableId),
    /// The rows for the atom at `position`: all of them, or those that an index gives.
    Rows {
        position: usize,
        index: Option<usize>,
        columns: Vec<Column>,
    },
}

/// What to do with an object in a row.
#[derive(Clone, Copy, Debug)]
enum Column {
    Bind(VariableId),
    Compare(Term),
}

/// What a join is asked for.
pub struct Request<'a> {
    pub body: &'a Body,
    /// The variables whose values are wanted.
    pub outputs: &'a [VariableId],
    /// Whether a variable has its value before the join starts.
    pub is_given: &'a dyn Fn(VariableId) -> bool,
    /// The position of an atom that must be the outermost loop.
    pub first: Option<usize>,
}

fn variables(terms: &[Term]) -> impl Iterator<Item = VariableId> {
    terms.iter().filter_map(|term| term.variable())
}

impl Join {
    /// Orders the atoms greedily: next comes the one that should match the fewest rows.
    pub fn plan(request: &Request<'_>, relations: &mut [Relation]) -> Self {
        let Request { body, outputs, is_given, mut first } = *request;
        // The step that binds each variable.
        let mut bound_at: BTreeMap<VariableId, usize> = BTreeMap::new();
        let mut atoms: Vec<usize> = (0..body.atoms.len()).collect();
        let mut filters: Vec<usize> = (0..body.filters.len()).collect();
        let mut steps: Vec<Step> = Vec::new();
        let mut source = Source::Once;
        loop {
            let is_free = |variable| !is_given(variable) && !bound_at.contains_key(&variable);
            let free = |terms: &[Term]| variables(terms).filter(|&id| is_free(id)).count();
            let is_ready = |at: &mut usize| first.is_none() && free(&body.atoms[*at].terms) == 0;
            let lookups = atoms.extract_if(.., is_ready).collect();
            let filters =
                filters.extract_if(.., |at| free(body.filters[*at].terms()) == 0).collect();
            steps.push(Step {
                source,
                lookups,
                filters,
                is_read_later: false,
                outputs_remain: false,
            });

            let matches = |&position: &usize| {
                let Atom { predicate, terms } = &body.atoms[position];
                let rows = f64::from(relations[*predicate].len());
                rows.powf(free(terms) as f64 / terms.len() as f64)
            };
            let fewest = || atoms.iter().copied().min_by(|a, b| matches(a).total_cmp(&matches(b)));
            let is_first = first.is_some();
            if let Some(position) = first.take().or_else(fewest) {
                atoms.retain(|&other| other != position);
                let Atom { predicate, terms } = &body.atoms[position];
                let is_known = |&at: &usize| !terms[at].variable().is_some_and(is_free);
                let known: Vec<usize> = (0..terms.len()).filter(is_known).collect();
                let is_indexed = !is_first && !known.is_empty();
                let index = is_indexed.then(|| relations[*predicate].index_on(known));
                let column = |&term: &Term| match term {
                    Term::Variable(id) if !is_given(id) && !bound_at.contains_key(&id) => {
                        bound_at.insert(id, steps.len());
                        Column::Bind(id)
                    }
                    _ => Column::Compare(term),
                };
                source =
                    Source::Rows { position, index, columns: terms.iter().map(column).collect() };
            } else if let Some(&variable) = outputs.iter().find(|&&variable| is_free(variable)) {
                bound_at.insert(variable, steps.len());
                source = Source::Objects(variable);
            } else {
                break;
            }
        }
        Self::note_dependencies(&mut steps, request, &bound_at);
        Self { steps }
    }

    fn note_dependencies(
        steps: &mut [Step],
        Request { body, outputs, .. }: &Request<'_>,
        bound_at: &BTreeMap<VariableId, usize>,
    ) {
        let last_output = outputs.iter().filter_map(|id| bound_at.get(id).copied()).max();
        for at in 0..steps.len() {
            steps[at].outputs_remain = Some(at) <= last_output;
            let Step { source, lookups, filters, .. } = &steps[at];
            let scanned =
                if let Source::Rows { position, .. } = source { Some(position) } else { None };
            let atoms = lookups.iter().chain(scanned).map(|&atom| &body.atoms[atom].terms[..]);
            let read = atoms.chain(filters.iter().map(|&filter| body.filters[filter].terms()));
            let binders: Vec<_> =
                read.flat_map(variables).filter_map(|id| bound_at.get(&id)).collect();
            for &binder in binders {
                steps[binder].is_read_later |= binder < at;
            }
        }
    }
}

/// A join at work.
pub struct Run<'a, F> {
    pub model: &'a Model,
    pub relations: &'a [Relation],
    pub body: &'a Body,
    /// For each atom of the body, the rows that it may match.
    pub rows: &'a [Range<u32>],
    pub binding: &'a mut [ObjectId],
    pub meter: &'a mut Meter,
    /// Takes each match. The same outputs may come more than once.
    pub emit: F,
}

impl<F: FnMut(&[ObjectId], &mut Meter) -> Result<(), Stop>> Run<'_, F> {
    pub fn all(&mut self, join: &Join) -> Result<(), Stop> {
        self.descend(&join.steps).map(drop)
    }

    /// Runs the loops of `steps`, and says whether anything matched.
    fn descend(&mut self, steps: &[Step]) -> Result<bool, Stop> {
        let Some((step, later)) = steps.split_first() else {
            return (self.emit)(self.binding, self.meter).map(|()| true);
        };
        let mut found = false;
        match &step.source {
            Source::Once => drop(self.visit(step, later, &mut found)?),
            &Source::Objects(variable) => {
                for &object in &self.model.type_of(variable).objects {
                    self.binding[variable] = object;
                    if !self.visit(step, later, &mut found)? {
                        break;
                    }
                }
            }
            Source::Rows { position, index, columns } => {
                let Atom { predicate, terms } = &self.body.atoms[*position];
                let (relation, rows) = (&self.relations[*predicate], &self.rows[*position]);
                let mut next = match *index {
                    Some(index) => relation.newest_match(index, |at| terms[at].value(self.binding)),
                    None => rows.clone().next(),
                };
                while let Some(row) = next {
                    self.meter.work(1)?;
                    if rows.contains(&row)
                        && self.bind(columns, relation.tuple(row))
                        && !self.visit(step, later, &mut found)?
                    {
                        break;
                    }
                    next = match *index {
                        Some(index) => relation.older_match(index, row),
                        None => (row + 1..rows.end).next(),
                    };
                }
            }
        }
        Ok(found)
    }

    #[inline]
    fn bind(&mut self, columns: &[Column], tuple: &[ObjectId]) -> bool {
        columns.iter().zip(tuple).all(|(&column, &object)| match column {
            Column::Bind(variable) => {
                self.binding[variable] = object;
                self.model.type_of(variable).has(object)
            }
            Column::Compare(term) => term.value(self.binding) == object,
        })
    }

    /// Goes on from one turn of a step's loop, and says whether more turns can give anything new.
    #[inline]
    fn visit(&mut self, step: &Step, later: &[Step], found: &mut bool) -> Result<bool, Stop> {
        self.meter.work(1)?;
        let row = |atom: &Atom| self.relations[atom.predicate].find(atom.arguments(self.binding));
        let passes = |&filter: &usize| match &self.body.filters[filter] {
            Filter::Equal { terms: [left, right], positive } => {
                (left.value(self.binding) == right.value(self.binding)) == *positive
            }
            Filter::Absent(atom) => row(atom).is_none(),
        };
        let is_present = |&position: &usize| {
            row(&self.body.atoms[position]).is_some_and(|row| self.rows[position].contains(&row))
        };
        if !(step.filters.iter().all(passes) && step.lookups.iter().all(is_present)) {
            return Ok(true);
        }
        let matched = self.descend(later)?;
        *found |= matched;
        Ok(if matched { step.outputs_remain } else { step.is_read_later })
    }
}
