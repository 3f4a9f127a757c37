//! A task before grounding. Everything is named by its index in a list of the [`Model`].

use std::collections::BTreeMap;

pub type ObjectId = u32;
pub type TypeId = usize;
pub type PredicateId = usize;
/// Variables are numbered through the whole model, so that one array can bind them all.
pub type VariableId = usize;

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub objects: Vec<String>,
    pub types: Vec<Type>,
    pub variables: Vec<Variable>,
    pub predicates: Vec<Predicate>,
    pub functions: Vec<Function>,
    pub actions: Vec<Action>,
    /// Sorted by the stratum of their heads.
    pub derivations: Vec<Derivation>,
    /// These atoms have no variables.
    pub initial: Vec<Atom>,
    pub goal: Formula,
    /// Without a metric, every action costs 1.
    pub has_metric: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Type {
    pub name: String,
    /// Sorted, with those of its subtypes.
    pub objects: Vec<ObjectId>,
}

impl Type {
    #[inline]
    pub fn has(&self, object: ObjectId) -> bool {
        match self.objects[..] {
            // The objects of a type are mostly declared together.
            [first, .., last] if (last - first) as usize + 1 == self.objects.len() => {
                (first..=last).contains(&object)
            }
            _ => self.objects.binary_search(&object).is_ok(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub of_type: TypeId,
}

#[derive(Clone, Debug)]
pub struct Predicate {
    pub name: String,
    pub arity: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// No action changes it.
    Static,
    Fluent,
    Derived {
        stratum: u32,
    },
}

/// A table of action costs.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub arity: usize,
    pub values: BTreeMap<Vec<ObjectId>, u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Variable(VariableId),
    Object(ObjectId),
}

impl Term {
    #[inline]
    pub fn value(self, binding: &[ObjectId]) -> ObjectId {
        match self {
            Self::Variable(variable) => binding[variable],
            Self::Object(object) => object,
        }
    }

    pub fn variable(self) -> Option<VariableId> {
        match self {
            Self::Variable(variable) => Some(variable),
            Self::Object(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub predicate: PredicateId,
    pub terms: Vec<Term>,
}

impl Atom {
    pub fn over(predicate: PredicateId, variables: &[VariableId]) -> Self {
        Self { predicate, terms: variables.iter().copied().map(Term::Variable).collect() }
    }

    #[inline]
    pub fn arguments(&self, binding: &[ObjectId]) -> impl Iterator<Item = ObjectId> + Clone {
        self.terms.iter().map(|term| term.value(binding))
    }
}

/// A condition in negation normal form: only atoms and equalities are negated.
#[derive(Clone, Debug)]
pub enum Formula {
    Atom { atom: Atom, positive: bool },
    Equal { terms: [Term; 2], positive: bool },
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Forall(Vec<VariableId>, Box<Formula>),
    Exists(Vec<VariableId>, Box<Formula>),
}

impl Default for Formula {
    fn default() -> Self {
        Self::And(Vec::new())
    }
}

impl Formula {
    /// The parts of a conjunction, or else the formula itself.
    pub fn conjuncts(&self) -> &[Formula] {
        match self {
            Self::And(parts) => parts,
            other => std::slice::from_ref(other),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Action {
    pub name: String,
    pub parameters: Vec<VariableId>,
    pub precondition: Formula,
    pub effects: Vec<Effect>,
    /// These add up.
    pub costs: Vec<Cost>,
}

/// What an action adds and deletes for each binding of `variables` under which `condition` holds.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    pub variables: Vec<VariableId>,
    pub condition: Formula,
    pub adds: Vec<Atom>,
    pub deletes: Vec<Atom>,
}

#[derive(Clone, Debug)]
pub enum Cost {
    Number(u64),
    Function { function: usize, terms: Vec<Term> },
}

/// A rule for a derived predicate.
#[derive(Clone, Debug)]
pub struct Derivation {
    pub predicate: PredicateId,
    pub parameters: Vec<VariableId>,
    pub body: Formula,
}

impl Model {
    pub fn type_of(&self, variable: VariableId) -> &Type {
        &self.types[self.variables[variable].of_type]
    }

    pub fn stratum(&self, predicate: PredicateId) -> Option<u32> {
        match self.predicates[predicate].kind {
            Kind::Derived { stratum } => Some(stratum),
            _ => None,
        }
    }

    /// The cost of an action, or the part of it that the problem gives no value.
    pub fn cost<'a>(&self, action: &'a Action, binding: &[ObjectId]) -> Result<u64, &'a Cost> {
        let mut sum = 0;
        for cost in &action.costs {
            sum += match cost {
                Cost::Number(number) => number,
                Cost::Function { function, terms } => {
                    let arguments: Vec<_> = terms.iter().map(|term| term.value(binding)).collect();
                    self.functions[*function].values.get(&arguments).ok_or(cost)?
                }
            };
        }
        Ok(if self.has_metric { sum } else { 1 })
    }
}
