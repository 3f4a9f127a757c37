//! Actions, their effects and their costs.

use super::formulas::junction;
use super::model::{Action, Atom, Cost, Effect, Kind};
use super::reader::Reader;
use super::syntax::Node;
use crate::Error;

const PARTS: [&str; 3] = [":parameters", ":precondition", ":effect"];

impl<'a> Reader<'a, '_> {
    pub fn action(&mut self, section: &Node<'a>) -> Result<(), Error> {
        let unnamed = || section.error("expected the name of the action after `:action`");
        let (title, rest) = section.tail().split_first().ok_or_else(unnamed)?;
        let name = title.name("the name of the action")?;
        if self.actions.declare(name) < self.model.actions.len() {
            return Err(title.error(format!("expected a new name, but `{name}` is taken")));
        }
        let mut parts = [None; PARTS.len()];
        for pair in rest.chunks(2) {
            let keyword = pair[0].as_word().filter(|word| word.starts_with(':'));
            let keyword = keyword
                .ok_or_else(|| pair[0].expected("`:parameters`, `:precondition` or `:effect`"))?;
            let index = PARTS.iter().position(|&part| part == keyword);
            let index = index.ok_or_else(|| pair[0].unknown("part of an action", PARTS))?;
            let missing = || pair[0].error(format!("expected a list after `{keyword}`"));
            if parts[index].replace(pair.get(1).ok_or_else(missing)?).is_some() {
                return Err(pair[0].error(format!("expected only one `{keyword}`")));
            }
        }

        let [parameters, precondition, effect] = parts;
        let mut action = Action { name: name.to_owned(), ..Action::default() };
        if let Some(node) = parameters {
            action.parameters = self.variables(node.list("parameters in parentheses")?)?;
        }
        if let Some(node) = precondition {
            action.precondition = self.formula(node, true)?;
        }
        if let Some(node) = effect {
            action.effects.push(Effect::default());
            self.effect(node, &mut action, 0)?;
            action.effects.retain(|effect| !effect.adds.is_empty() || !effect.deletes.is_empty());
        }
        self.leave(&action.parameters);
        self.model.actions.push(action);
        Ok(())
    }

    /// Reads `node` into the action's effect number `within`. Effect 0 is the unconditional one.
    fn effect(&mut self, node: &Node<'a>, action: &mut Action, within: usize) -> Result<(), Error> {
        if node.list("an effect in parentheses")?.is_empty() {
            return Ok(());
        }
        let word = node.head().unwrap_or_default();
        let is_predicate = self.predicates.get(word).is_some()
            && node.tail().iter().all(|argument| argument.as_word().is_some());
        match word {
            _ if is_predicate => action.effects[within].adds.push(self.changed_atom(node)?),
            "and" => node.tail().iter().try_for_each(|part| self.effect(part, action, within))?,
            "not" => {
                let [atom] = node.operands("(not ATOM)")?;
                action.effects[within].deletes.push(self.changed_atom(atom)?);
            }
            "forall" => {
                let [list, body] = node.operands("(forall (VARIABLES) EFFECT)")?;
                let variables = self.variables(list.list("variables in parentheses")?)?;
                let mut inner = self.nested(&action.effects[within])?;
                inner.variables.extend(&variables);
                action.effects.push(inner);
                self.effect(body, action, action.effects.len() - 1)?;
                self.leave(&variables);
            }
            "when" => {
                let [condition, body] = node.operands("(when CONDITION EFFECT)")?;
                let mut inner = self.nested(&action.effects[within])?;
                inner.condition =
                    junction(true, vec![inner.condition, self.formula(condition, true)?]);
                action.effects.push(inner);
                self.effect(body, action, action.effects.len() - 1)?;
            }
            "increase" => {
                let [target, amount] = node.operands("(increase (total-cost) AMOUNT)")?;
                if !is_total_cost(target) {
                    return Err(target.unsupported("numeric fluents other than `total-cost`"));
                }
                if within != 0 {
                    return Err(node.unsupported("costs inside `when` or `forall`"));
                }
                action.costs.push(self.cost(amount)?);
            }
            "decrease" | "assign" | "scale-up" | "scale-down" => {
                return Err(node.unsupported("numeric fluents"));
            }
            "oneof" | "probabilistic" => return Err(node.unsupported("uncertain effects")),
            _ => action.effects[within].adds.push(self.changed_atom(node)?),
        }
        Ok(())
    }

    /// An empty effect with the variables and the condition of `outer`.
    fn nested(&mut self, outer: &Effect) -> Result<Effect, Error> {
        self.meter.hold(outer.condition.bytes())?;
        let (variables, condition) = (outer.variables.clone(), outer.condition.clone());
        Ok(Effect { variables, condition, ..Effect::default() })
    }

    fn changed_atom(&mut self, node: &Node<'a>) -> Result<Atom, Error> {
        let atom = self.stated_atom(node)?;
        self.model.predicates[atom.predicate].kind = Kind::Fluent;
        Ok(atom)
    }

    /// An atom that is made true or false outright, and so cannot be derived.
    pub fn stated_atom(&mut self, node: &Node<'a>) -> Result<Atom, Error> {
        let atom = self.atom(node)?;
        if self.model.stratum(atom.predicate).is_some() {
            let name = &self.model.predicates[atom.predicate].name;
            return Err(node.error(format!("`{name}` is derived, so only its rules can set it")));
        }
        Ok(atom)
    }

    pub fn cost(&mut self, node: &Node<'a>) -> Result<Cost, Error> {
        match node.head() {
            None => Ok(Cost::Number(number(node)?)),
            Some("+" | "-" | "*" | "/" | "total-cost") => {
                Err(node.unsupported("numeric fluents and arithmetic"))
            }
            Some(_) => {
                let function = self.functions.find(&node.items()[0])?;
                let terms = self.terms(node, self.model.functions[function].arity)?;
                Ok(Cost::Function { function, terms })
            }
        }
    }
}

pub fn is_total_cost(node: &Node<'_>) -> bool {
    node.head().or(node.as_word()) == Some("total-cost") && node.tail().is_empty()
}

/// A whole number, which may be written `5.0`.
pub fn number(node: &Node<'_>) -> Result<u64, Error> {
    let word = node.as_word().unwrap_or_default();
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    match whole.parse::<u32>() {
        Ok(number) if fraction.bytes().all(|digit| digit == b'0') => Ok(number.into()),
        _ => Err(node.expected(&format!("a cost: a whole number from 0 to {}", u32::MAX))),
    }
}
