//! A ground task over atoms that are true or false.

use std::ops::{Not, Range};

use crate::datalog::Relation;
use crate::lists::Lists;
use crate::pddl::model::{Model, ObjectId, PredicateId};

/// An atom or its negation. The two sort next to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    pub fn new(atom: usize, positive: bool) -> Self {
        Self(2 * atom as u32 + u32::from(positive))
    }

    pub fn atom(self) -> usize {
        self.index() / 2
    }

    pub fn is_positive(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Sorts a conjunction and drops repeats. False if it contradicts itself.
pub fn normalise(literals: &mut Vec<Literal>) -> bool {
    literals.sort_unstable();
    literals.dedup();
    literals.windows(2).all(|pair| pair[0].atom() != pair[1].atom())
}

#[derive(Clone, Copy, Debug)]
pub struct GroundAtom {
    /// `None` for an atom that stands for a disjunction.
    pub origin: Option<Origin>,
    pub is_initial: bool,
    /// Set if the atom is derived.
    pub stratum: Option<u32>,
}

/// A row of a predicate's relation, or of an action's.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub relation: u32,
    pub row: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GroundEffect {
    pub literal: Literal,
    /// An index into the task's conditions. 0 is the empty one.
    pub condition: u32,
    pub operator: u32,
}

/// Every list of literals is sorted. Where an operator both adds and deletes an atom, the add wins.
///
/// The axioms are the conditional effects of one last operator, which has no origin or cost.
pub struct Propositional<'a> {
    pub model: &'a Model,
    pub relations: Vec<Relation>,
    pub atoms: Vec<GroundAtom>,
    /// The atoms of each predicate. A static one has none.
    pub atoms_of: Vec<Range<usize>>,
    pub origins: Vec<Origin>,
    pub costs: Vec<u64>,
    pub preconditions: Lists<Literal>,
    pub effects: Lists<GroundEffect>,
    pub conditions: Lists<Literal>,
    /// For each conjunct of the model's goal its literals, or `None` if it cannot hold.
    pub goal: Vec<Option<Vec<Literal>>>,
}

impl Propositional<'_> {
    pub fn axiom_operator(&self) -> usize {
        self.origins.len()
    }

    pub fn condition(&self, effect: &GroundEffect) -> &[Literal] {
        &self.conditions[effect.condition as usize]
    }

    pub fn goal_literals(&self) -> impl Iterator<Item = Literal> {
        self.goal.iter().flatten().flatten().copied()
    }

    pub fn predicate(&self, atom: usize) -> Option<PredicateId> {
        self.atoms[atom].origin.map(|origin| origin.relation as usize)
    }

    pub fn arguments(&self, origin: Origin) -> &[ObjectId] {
        self.relations[origin.relation as usize].tuple(origin.row)
    }

    /// Appends the name of an atom or an operator to `text`.
    pub fn write_name(&self, text: &mut String, origin: Origin) {
        let (Model { predicates, actions, .. }, relation) = (self.model, origin.relation as usize);
        let name = match predicates.get(relation) {
            Some(predicate) => &predicate.name,
            None => &actions[relation - predicates.len()].name,
        };
        self.model.write_call(text, name, self.arguments(origin));
    }

    pub fn atom_name(&self, atom: usize) -> String {
        let mut name = String::new();
        match self.atoms[atom].origin {
            Some(origin) => self.write_name(&mut name, origin),
            None => name = format!("(disjunction {atom})"),
        }
        name
    }

    /// Two literals of the goal that cannot hold together, as PDDL.
    pub fn clash_in_goal(&self, mutex_groups: &Lists<u32>) -> Option<String> {
        let mut is_goal = vec![false; 2 * self.atoms.len()];
        self.goal_literals().for_each(|literal| is_goal[literal.index()] = true);
        if let Some(literal) = self.goal_literals().find(|&literal| is_goal[(!literal).index()]) {
            return Some(format!("(and {0} (not {0}))", self.atom_name(literal.atom())));
        }
        mutex_groups.iter().find_map(|group| {
            let atoms = group.iter().map(|&atom| atom as usize);
            let mut wanted = atoms.filter(|&atom| is_goal[Literal::new(atom, true).index()]);
            let (first, second) = (wanted.next()?, wanted.next()?);
            Some(format!("(and {} {})", self.atom_name(first), self.atom_name(second)))
        })
    }
}
