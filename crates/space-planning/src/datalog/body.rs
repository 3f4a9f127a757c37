//! Weakens a condition to conjunctions that a join can answer.

use crate::pddl::model::{Atom, Formula, Kind, Model, Term};

// Whatever lies past these limits is left out. That only lets more bindings through.
const MAX_ALTERNATIVES: usize = 16;
const MAX_ATOMS: usize = 100;
const MAX_FILTERS: usize = 1000;

/// The body of a rule: atoms that must be present, and tests on the objects that they bind.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub atoms: Vec<Atom>,
    pub filters: Vec<Filter>,
}

#[derive(Clone, Debug)]
pub enum Filter {
    Equal { terms: [Term; 2], positive: bool },
    Absent(Atom),
}

impl Filter {
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::Equal { terms, .. } => terms,
            Self::Absent(atom) => &atom.terms,
        }
    }
}

impl Body {
    /// Bodies of which one matches wherever `formula` has the value `truth`.
    ///
    /// They may match elsewhere too: they ignore universal conditions, and that an atom which can
    /// change must be false.
    pub fn necessary_for(model: &Model, formula: &Formula, truth: bool) -> Vec<Self> {
        let filter = |filter| vec![Self { atoms: Vec::new(), filters: vec![filter] }];
        let of_part = |part| Self::necessary_for(model, part, truth);
        match (formula, truth) {
            (Formula::Atom { atom, positive }, _) if *positive == truth => {
                vec![Self { atoms: vec![atom.clone()], filters: Vec::new() }]
            }
            (Formula::Atom { atom, .. }, _) => match model.predicates[atom.predicate].kind {
                Kind::Static => filter(Filter::Absent(atom.clone())),
                _ => vec![Self::default()],
            },
            (&Formula::Equal { terms, positive }, _) => {
                filter(Filter::Equal { terms, positive: positive == truth })
            }
            (Formula::And(parts), true) | (Formula::Or(parts), false) => {
                parts.iter().map(of_part).fold(vec![Self::default()], Self::product)
            }
            (Formula::Or(parts), true) | (Formula::And(parts), false) => {
                let alternatives: Vec<Self> = parts.iter().flat_map(of_part).collect();
                let is_true = |body: &Self| body.atoms.is_empty() && body.filters.is_empty();
                match alternatives.len() > MAX_ALTERNATIVES || alternatives.iter().any(is_true) {
                    true => vec![Self::default()],
                    false => alternatives,
                }
            }
            (Formula::Exists(_, body), true) | (Formula::Forall(_, body), false) => of_part(body),
            (Formula::Forall(..), true) | (Formula::Exists(..), false) => vec![Self::default()],
        }
    }

    /// The conjunction of two lists of alternatives.
    fn product(mut left: Vec<Self>, right: Vec<Self>) -> Vec<Self> {
        if let [only] = &right[..] {
            left.iter_mut().for_each(|body| body.extend(only));
            return left;
        }
        if left.len() * right.len() > MAX_ALTERNATIVES {
            return left;
        }
        right.into_iter().flat_map(|body| Self::product(left.clone(), vec![body])).collect()
    }

    fn extend(&mut self, other: &Self) {
        self.atoms.extend(other.atoms.iter().take(MAX_ATOMS - self.atoms.len()).cloned());
        self.filters.extend(other.filters.iter().take(MAX_FILTERS - self.filters.len()).cloned());
    }
}
