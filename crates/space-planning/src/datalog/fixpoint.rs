//! Semi-naive evaluation: each round joins only what involves an atom of the round before.

use std::cmp::Ordering;

use super::body::Body;
use super::join::{Join, Request, Run};
use super::relation::Relation;
use crate::meter::{Meter, Stop};
use crate::pddl::model::{Atom, Model, ObjectId, VariableId};

/// Wherever the body matches, the heads hold. An atom's predicate is the index of its relation.
pub struct Rule {
    pub body: Body,
    pub heads: Vec<Atom>,
}

/// Adds to `relations` all that follows from them by `rules`.
pub fn saturate(
    model: &Model,
    rules: &[Rule],
    relations: &mut [Relation],
    meter: &mut Meter,
) -> Result<(), Stop> {
    let mut rules: Vec<_> = rules.iter().map(Planned::new).collect();
    let mut binding = vec![0; model.variables.len()];
    let lengths = |relations: &[Relation]| relations.iter().map(Relation::len).collect::<Vec<_>>();
    for rule in &mut rules {
        rule.seen = rule.lengths(relations);
        rule.fire(None, &rule.seen.clone(), model, relations, &mut binding, meter)?;
    }
    let mut before = Vec::new();
    while before != lengths(relations) {
        before = lengths(relations);
        for rule in &mut rules {
            meter.work(1 + rule.seen.len())?;
            let now = rule.lengths(relations);
            for position in 0..now.len() {
                if rule.seen[position] < now[position] {
                    rule.fire(Some(position), &now, model, relations, &mut binding, meter)?;
                }
            }
            rule.seen = now;
        }
    }
    Ok(())
}

/// A rule, with what it remembers between rounds.
struct Planned<'a> {
    rule: &'a Rule,
    outputs: Vec<VariableId>,
    /// For each atom of the body, how many rows of its relation the rule has been joined with.
    seen: Vec<u32>,
    /// For each atom of the body, the join that starts from its new rows.
    joins: Vec<Option<Join>>,
    /// Roughly how large the relations were when those joins were planned.
    scale: u32,
}

impl<'a> Planned<'a> {
    fn new(rule: &'a Rule) -> Self {
        let terms = rule.heads.iter().flat_map(|head| &head.terms);
        let mut outputs: Vec<_> = terms.filter_map(|term| term.variable()).collect();
        outputs.sort_unstable();
        outputs.dedup();
        let joins = rule.body.atoms.iter().map(|_| None).collect();
        Self { rule, outputs, seen: Vec::new(), joins, scale: 0 }
    }

    fn lengths(&self, relations: &[Relation]) -> Vec<u32> {
        self.rule.body.atoms.iter().map(|atom| relations[atom.predicate].len()).collect()
    }

    /// Adds the heads of the matches whose first new atom is the one at `first`, or of all matches.
    fn fire(
        &mut self,
        first: Option<usize>,
        now: &[u32],
        model: &Model,
        relations: &mut [Relation],
        binding: &mut [ObjectId],
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Self { rule: Rule { body, heads }, outputs, seen, joins, scale } = self;
        let range = |position: usize| match Some(position).cmp(&first) {
            Ordering::Less => 0..seen[position],
            Ordering::Equal => seen[position]..now[position],
            Ordering::Greater => 0..now[position],
        };
        let rows: Vec<_> = (0..now.len()).map(range).collect();
        if rows.iter().any(|range| range.is_empty()) {
            return Ok(());
        }
        // An order that suits small relations can be very slow once they have grown.
        let open = body
            .atoms
            .iter()
            .zip(now)
            .filter(|(atom, _)| atom.terms.iter().any(|t| t.variable().is_some()));
        let current = open.map(|(_, rows)| rows.ilog(8)).sum();
        if std::mem::replace(scale, current) != current {
            joins.fill_with(|| None);
        }
        let mut unkept = None;
        let slot = first.map_or(&mut unkept, |position| &mut joins[position]);
        if slot.is_none() {
            meter.work(body.atoms.len() * (body.atoms.len() + body.filters.len()))?;
        }
        let request = Request { body, outputs, is_given: &|_| false, first };
        let join = slot.get_or_insert_with(|| Join::plan(&request, relations));

        // The relations cannot grow while the join reads them.
        let (mut matches, mut count) = (Vec::new(), 0);
        let emit = |binding: &[ObjectId], meter: &mut Meter| {
            matches.extend(outputs.iter().map(|&variable| binding[variable]));
            count += 1;
            meter.hold(size_of::<ObjectId>() * outputs.len())
        };
        Run { model, relations, body, rows: &rows, binding, meter, emit }.all(join)?;
        for index in 0..count {
            let objects = &matches[index * outputs.len()..];
            outputs.iter().zip(objects).for_each(|(&variable, &object)| binding[variable] = object);
            for head in heads {
                let relation = &mut relations[head.predicate];
                if relation.len() == relation.insert(head.arguments(binding)) {
                    meter.hold(relation.row_bytes())?;
                }
            }
        }
        meter.release(size_of_val(&matches[..]));
        Ok(())
    }
}
