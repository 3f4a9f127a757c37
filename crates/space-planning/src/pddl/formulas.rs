//! Conditions, and the rules of derived predicates.

use super::model::{Atom, Derivation, Formula, Kind, ObjectId, PredicateId, Term, VariableId};
use super::reader::Reader;
use super::syntax::Node;
use crate::Error;

const CONNECTIVES: &[&str] = &["and", "or", "not", "imply", "forall", "exists", "when", "increase"];

impl<'a> Reader<'a, '_> {
    /// Reads a condition or, if not `positive`, its negation.
    pub fn formula(&mut self, node: &Node<'a>, positive: bool) -> Result<Formula, Error> {
        if node.list("a condition in parentheses")?.is_empty() {
            return Ok(junction(positive, Vec::new()));
        }
        Ok(match node.head().unwrap_or_default() {
            word @ ("and" | "or") => {
                let parts = node.tail().iter().map(|part| self.formula(part, positive));
                junction((word == "and") == positive, parts.collect::<Result<_, _>>()?)
            }
            "not" => self.formula(&node.operands::<1>("(not CONDITION)")?[0], !positive)?,
            "imply" => {
                let [premise, conclusion] = node.operands("(imply CONDITION CONDITION)")?;
                let premise = self.formula(premise, !positive)?;
                junction(!positive, vec![premise, self.formula(conclusion, positive)?])
            }
            word @ ("forall" | "exists") => {
                let [list, body] = node.operands(&format!("({word} (VARIABLES) CONDITION)"))?;
                let variables = self.variables(list.list("variables in parentheses")?)?;
                let body = Box::new(self.formula(body, positive)?);
                self.leave(&variables);
                match (word == "forall") == positive {
                    true => Formula::Forall(variables, body),
                    false => Formula::Exists(variables, body),
                }
            }
            "=" if node.tail().iter().all(|side| side.as_word().is_some()) => {
                let [left, right] = node.operands("(= TERM TERM)")?;
                Formula::Equal { terms: [self.term(left)?, self.term(right)?], positive }
            }
            "=" | "<" | "<=" | ">" | ">=" => return Err(node.unsupported("numeric fluents")),
            "preference" if self.predicates.get("preference").is_none() => {
                return Err(node.unsupported("preferences"));
            }
            _ => Formula::Atom { atom: self.atom(node)?, positive },
        })
    }

    /// Takes the innermost variables out of scope.
    pub fn leave(&mut self, variables: &[VariableId]) {
        self.scope.truncate(self.scope.len() - variables.len());
    }

    pub fn atom(&mut self, node: &Node<'a>) -> Result<Atom, Error> {
        let name = node.first("an atom such as `(at a b)`")?;
        if let Some(word) = node.head().filter(|word| CONNECTIVES.contains(word))
            && self.predicates.get(word).is_none()
        {
            return Err(name.error(format!("expected a predicate: `{word}` cannot stand here")));
        }
        let predicate = self.predicates.find_among(name, CONNECTIVES)?;
        Ok(Atom { predicate, terms: self.terms(node, self.model.predicates[predicate].arity)? })
    }

    /// The arguments of a predicate or a function.
    pub fn terms(&mut self, call: &Node<'a>, arity: usize) -> Result<Vec<Term>, Error> {
        let (name, found) = (call.head().unwrap_or_default(), call.tail().len());
        if found != arity {
            let noun = if arity == 1 { "argument" } else { "arguments" };
            return Err(
                call.error(format!("expected {arity} {noun} for `{name}`, but found {found}"))
            );
        }
        self.meter.hold(size_of::<Formula>() + arity * size_of::<Term>())?;
        call.tail().iter().map(|node| self.term(node)).collect()
    }

    fn term(&self, node: &Node<'a>) -> Result<Term, Error> {
        let word = node.as_word().ok_or_else(|| node.expected("an object or a variable"))?;
        if !word.starts_with('?') {
            return Ok(Term::Object(self.objects.find(node)? as ObjectId));
        }
        let name = |&variable: &VariableId| &*self.model.variables[variable].name;
        match self.scope.iter().rfind(|variable| name(variable) == word) {
            Some(&variable) => Ok(Term::Variable(variable)),
            None => Err(node.unknown("variable", self.scope.iter().map(name))),
        }
    }

    pub fn derivations(&mut self, sections: &[&Node<'a>]) -> Result<(), Error> {
        for section in sections {
            let [head, body] = section.operands("(:derived (NAME VARIABLES) CONDITION)")?;
            self.predicate(head)?;
            let predicate = self.predicates.find(&head.items()[0])?;
            self.model.predicates[predicate].kind = Kind::Derived { stratum: 0 };
            let parameters = self.variables(head.tail())?;
            let body = self.formula(body, true)?;
            self.leave(&parameters);
            self.model.derivations.push(Derivation { predicate, parameters, body });
        }
        self.stratify(sections)?;
        let mut derivations = std::mem::take(&mut self.model.derivations);
        derivations.sort_by_key(|rule| self.model.stratum(rule.predicate));
        self.model.derivations = derivations;
        Ok(())
    }

    /// Raises each derived predicate above those that it negates, until nothing changes.
    fn stratify(&mut self, sections: &[&Node<'a>]) -> Result<(), Error> {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (rule, section) in self.model.derivations.iter().zip(sections) {
                let (mut stratum, mut atoms) = (0, 1);
                for_each_atom(&rule.body, &mut |predicate, positive| {
                    let needed = self.model.stratum(predicate).map(|s| s + u32::from(!positive));
                    stratum = stratum.max(needed.unwrap_or(0));
                    atoms += 1;
                });
                self.meter.work(atoms)?;
                if stratum as usize > sections.len() {
                    let message =
                        "this rule rests on a derived predicate that depends on its own negation";
                    return Err(section.error(message));
                }
                if Some(stratum) > self.model.stratum(rule.predicate) {
                    self.model.predicates[rule.predicate].kind = Kind::Derived { stratum };
                    changed = true;
                }
            }
        }
        Ok(())
    }
}

/// A conjunction or a disjunction, with the parts of its own kind merged into it.
pub fn junction(is_conjunction: bool, parts: Vec<Formula>) -> Formula {
    let mut merged = Vec::with_capacity(parts.len());
    for part in parts {
        match (part, is_conjunction) {
            (Formula::And(inner), true) | (Formula::Or(inner), false) => merged.extend(inner),
            (other, _) => merged.push(other),
        }
    }
    if is_conjunction { Formula::And(merged) } else { Formula::Or(merged) }
}

fn for_each_atom(formula: &Formula, visit: &mut impl FnMut(PredicateId, bool)) {
    match formula {
        Formula::Atom { atom, positive } => visit(atom.predicate, *positive),
        Formula::Equal { .. } => {}
        Formula::And(parts) | Formula::Or(parts) => {
            parts.iter().for_each(|part| for_each_atom(part, visit));
        }
        Formula::Forall(_, body) | Formula::Exists(_, body) => for_each_atom(body, visit),
    }
}

impl Formula {
    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        let mut atoms = 1;
        for_each_atom(self, &mut |_, _| atoms += 1);
        2 * atoms * size_of::<Self>()
    }
}
