//! Seeded random tasks that use every part of the language, as trees and as PDDL.

use fastrand::Rng;

use crate::oracle::holds;

pub const OBJECTS: usize = 3;
/// Each type's name and its objects, as bits.
pub const TYPES: [(&str, u8); 5] = [
    ("object", 0b111),
    ("big", 0b011),
    ("small", 0b001),
    ("(either small odd)", 0b101),
    ("void", 0),
];
/// Two static predicates, four fluent ones and two derived ones.
pub const ARITIES: [usize; 8] = [1, 2, 0, 1, 1, 2, 1, 2];
const FLUENT: std::ops::Range<usize> = 2..6;
pub const FIRST_DERIVED: usize = 6;

#[derive(Clone, Copy)]
pub enum Term {
    Object(usize),
    /// Counted from the outermost variable in scope.
    Variable(usize),
}

#[derive(Clone)]
pub struct Atom(pub usize, pub Vec<Term>);

/// A quantifier holds the type of its one variable.
#[derive(Clone)]
pub enum Formula {
    Atom(Atom),
    Equal(Term, Term),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Imply(Box<[Formula; 2]>),
    Forall(usize, Box<Formula>),
    Exists(usize, Box<Formula>),
}

pub enum Effect {
    Add(Atom),
    Delete(Atom),
    When(Formula, Vec<Effect>),
    Forall(usize, Vec<Effect>),
}

pub struct Action {
    pub types: Vec<usize>,
    pub precondition: Formula,
    pub effects: Vec<Effect>,
    pub cost: u64,
    /// Adds the toll of this object.
    pub toll: Option<Term>,
}

pub struct Derivation {
    pub predicate: usize,
    pub types: Vec<usize>,
    pub body: Formula,
}

pub struct RandomTask {
    pub actions: Vec<Action>,
    /// A rule negates only the predicates before its own.
    pub derivations: Vec<Derivation>,
    pub initial: Vec<Atom>,
    pub tolls: [Option<u64>; OBJECTS],
    pub goal: Formula,
}

struct Maker {
    rng: Rng,
    /// Whether effects mostly trade one atom for another, which gives the task mutex groups.
    trades: bool,
}

impl Maker {
    fn term(&mut self, scope: usize) -> Term {
        match scope > 0 && self.rng.u8(..5) > 0 {
            true => Term::Variable(self.rng.usize(..scope)),
            false => Term::Object(self.rng.usize(..OBJECTS)),
        }
    }

    fn atom(&mut self, predicates: std::ops::Range<usize>, scope: usize) -> Atom {
        let predicate = self.rng.usize(predicates);
        Atom(predicate, (0..ARITIES[predicate]).map(|_| self.term(scope)).collect())
    }

    fn any_type(&mut self) -> usize {
        [0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 3, 3, 4][self.rng.usize(..13)]
    }

    /// It uses the predicates below `ends[0]` as they are, and those below `ends[1]` negated.
    fn formula(&mut self, depth: u32, scope: usize, ends: [usize; 2]) -> Formula {
        let negated = [ends[1], ends[0]];
        let mut part = |scope, ends| self.formula(depth.saturating_sub(1), scope, ends);
        if depth == 0 {
            return match self.rng.u8(..8) {
                0 => Formula::Equal(self.term(scope), self.term(scope)),
                1 | 2 => Formula::Not(Box::new(Formula::Atom(self.atom(0..ends[1], scope)))),
                _ => Formula::Atom(self.atom(0..ends[0], scope)),
            };
        }
        let choices =
            [part(scope, ends), part(scope, ends), part(scope, negated), part(scope + 1, ends)];
        let [first, second, under_not, quantified] = choices;
        match self.rng.u8(..8) {
            0 => Formula::Not(Box::new(under_not)),
            1 | 2 => Formula::And(vec![first, second]),
            3 => Formula::Or(vec![first, second]),
            4 => Formula::Imply(Box::new([under_not, first])),
            5 => Formula::Forall(self.any_type(), Box::new(quantified)),
            6 => Formula::Exists(self.any_type(), Box::new(quantified)),
            _ => first,
        }
    }

    fn condition(&mut self, scope: usize) -> Formula {
        let depth = self.rng.u32(..3);
        self.formula(depth, scope, [ARITIES.len(); 2])
    }

    /// Two atoms about the same first argument.
    fn trade(&mut self, scope: usize) -> [Atom; 2] {
        let (old, mut new) = (self.atom(4..6, scope), self.atom(4..6, scope));
        new.1[0] = old.1[0];
        [old, new]
    }

    fn effect(&mut self, depth: u32, scope: usize) -> Effect {
        let changed = if self.trades && self.rng.u8(..20) > 0 { 2..4 } else { FLUENT };
        let effects = |maker: &mut Self, scope| {
            (0..maker.rng.u8(1..3)).map(|_| maker.effect(depth - 1, scope)).collect()
        };
        match self.rng.u8(..if depth == 0 { 3 } else { 7 }) {
            0 | 1 => Effect::Add(self.atom(changed, scope)),
            2 => Effect::Delete(self.atom(FLUENT, scope)),
            3 | 4 => Effect::When(self.condition(scope), effects(self, scope)),
            5 => Effect::Forall(self.any_type(), effects(self, scope + 1)),
            _ => {
                let [old, new] = self.trade(scope);
                Effect::When(
                    Formula::Atom(old.clone()),
                    vec![Effect::Delete(old), Effect::Add(new)],
                )
            }
        }
    }

    fn action(&mut self) -> Action {
        let types: Vec<_> = (0..self.rng.u8(..4)).map(|_| self.any_type()).collect();
        let scope = types.len();
        let mut required: Vec<_> = (0..self.rng.u8(..2)).map(|_| self.condition(scope)).collect();
        let mut effects: Vec<_> = (0..self.rng.u8(1..3)).map(|_| self.effect(2, scope)).collect();
        for _ in 0..[0, 1, 1, 2][self.rng.usize(..4)] * u8::from(self.trades) {
            let [old, new] = self.trade(scope);
            required.push(Formula::Atom(old.clone()));
            effects.extend([Effect::Add(new), Effect::Delete(old)]);
        }
        let toll = (self.rng.u8(..4) == 0).then(|| self.term(scope));
        Action {
            types,
            precondition: Formula::And(required),
            effects,
            cost: self.rng.u64(..4),
            toll,
        }
    }
}

impl RandomTask {
    pub fn new(seed: u64) -> Self {
        let maker = &mut Maker { rng: Rng::with_seed(seed), trades: seed.is_multiple_of(2) };
        let derivations = [6, 6, 7, 7].map(|predicate| {
            let types: Vec<_> = (0..ARITIES[predicate]).map(|_| maker.any_type()).collect();
            Derivation {
                predicate,
                body: maker.formula(2, types.len(), [predicate + 1, predicate]),
                types,
            }
        });
        let stated = if maker.trades { 4 } else { FIRST_DERIVED };
        let mut initial: Vec<_> = (0..6).map(|_| maker.atom(0..stated, 0)).collect();
        for object in 0..OBJECTS {
            let mut place = maker.atom(4..6, 0);
            place.1[0] = Term::Object(object);
            initial.push(place);
        }
        let mut task = Self {
            actions: (0..maker.rng.u8(3..7)).map(|_| maker.action()).collect(),
            derivations: derivations.into(),
            initial,
            tolls: [Some(maker.rng.u64(..3)), Some(100_000), None],
            goal: Formula::And(Vec::new()),
        };
        // Most of the goal is what a random walk has changed, so that many tasks have a plan.
        let (start, mut end) = (task.start(), task.start());
        for _ in 0..6 {
            let moved = task.steps(end).into_values().flatten().filter(|step| step.0 != end);
            end = maker.rng.choice(moved.collect::<Vec<_>>()).map_or(end, |step| step.0);
        }
        let mut wanted: Vec<_> = (0..40).map(|_| maker.condition(0)).collect();
        let mut wild = wanted.split_off(39);
        wanted.extend((0..40).map(|_| Formula::Atom(maker.atom(FLUENT, 0))));
        wanted.retain(|part| holds(part, end, &[]) && !holds(part, start, &[]));
        maker.rng.shuffle(&mut wanted);
        wanted.truncate(5);
        if maker.rng.u8(..3) == 0 {
            wanted.append(&mut wild);
        }
        task.goal = Formula::And(wanted);
        task
    }

    pub fn domain(&self) -> String {
        let declare = |(id, &arity)| format!("(p{id} {})", parameters(&vec![0; arity]));
        let predicates = join(ARITIES.iter().enumerate().map(declare));
        let rules = join(self.derivations.iter().map(|Derivation { predicate, types, body }| {
            format!("(:derived (p{predicate} {}) {})\n", parameters(types), body.text(types.len()))
        }));
        let actions = join(self.actions.iter().enumerate().map(|(id, action)| {
            let Action { types, precondition, effects, cost, toll } = action;
            let toll = toll.map(|term| format!("(increase (total-cost) (toll {}))", term.text()));
            format!(
                "(:action a{id} :parameters ({}) :precondition {}\n :effect (and {} {} (increase (total-cost) {cost})))\n",
                parameters(types),
                precondition.text(types.len()),
                Effect::all(effects, types.len()),
                toll.unwrap_or_default(),
            )
        }));
        format!(
            "(define (domain random) (:types small - big big odd void) (:constants o0 - small o1 - big o2 - odd)
             (:predicates {predicates}) (:functions (total-cost) (toll ?x))\n{rules}{actions})"
        )
    }

    pub fn problem(&self) -> String {
        let toll = |(object, toll): (usize, &Option<u64>)| {
            Some(format!("(= (toll o{object}) {})", (*toll)?))
        };
        let tolls = join(self.tolls.iter().enumerate().filter_map(toll));
        let (initial, goal) = (join(self.initial.iter().map(Atom::text)), self.goal.text(0));
        format!(
            "(define (problem random) (:domain random) (:init {initial} {tolls})
             (:goal {goal}) (:metric minimize (total-cost)))"
        )
    }
}

fn join(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(" ")
}

fn variable(number: usize, of_type: usize) -> String {
    format!("?v{number} - {}", TYPES[of_type].0)
}

fn parameters(types: &[usize]) -> String {
    join(types.iter().enumerate().map(|(number, &of_type)| variable(number, of_type)))
}

impl Term {
    fn text(self) -> String {
        match self {
            Self::Object(object) => format!("o{object}"),
            Self::Variable(number) => format!("?v{number}"),
        }
    }
}

impl Atom {
    fn text(&self) -> String {
        format!("(p{} {})", self.0, join(self.1.iter().map(|term| term.text())))
    }
}

impl Formula {
    fn text(&self, scope: usize) -> String {
        let all = |parts: &[Self]| join(parts.iter().map(|part| part.text(scope)));
        let under = |of_type, body: &Self| {
            format!("({}) {}", variable(scope, of_type), body.text(scope + 1))
        };
        match self {
            Self::Atom(atom) => atom.text(),
            Self::Equal(left, right) => format!("(= {} {})", left.text(), right.text()),
            Self::Not(part) => format!("(not {})", part.text(scope)),
            Self::And(parts) => format!("(and {})", all(parts)),
            Self::Or(parts) => format!("(or {})", all(parts)),
            Self::Imply(parts) => format!("(imply {})", all(&parts[..])),
            Self::Forall(of_type, body) => format!("(forall {})", under(*of_type, body)),
            Self::Exists(of_type, body) => format!("(exists {})", under(*of_type, body)),
        }
    }
}

impl Effect {
    fn all(effects: &[Self], scope: usize) -> String {
        let text = |effect: &Self| match effect {
            Self::Add(atom) => atom.text(),
            Self::Delete(atom) => format!("(not {})", atom.text()),
            Self::When(condition, inner) => {
                format!("(when {} {})", condition.text(scope), Self::all(inner, scope))
            }
            Self::Forall(of_type, inner) => {
                format!("(forall ({}) {})", variable(scope, *of_type), Self::all(inner, scope + 1))
            }
        };
        format!("(and {})", join(effects.iter().map(text)))
    }
}
