//! The initial state and the metric.

use std::collections::HashSet;

use super::actions::{is_total_cost, number};
use super::model::{Atom, Cost};
use super::reader::Reader;
use super::syntax::Node;
use crate::Error;

impl<'a> Reader<'a, '_> {
    pub fn initial_state<'n>(
        &mut self,
        nodes: impl Iterator<Item = &'n Node<'a>>,
    ) -> Result<(), Error>
    where
        'a: 'n,
    {
        let mut denied = Vec::new();
        for node in nodes {
            match (node.head(), node.tail()) {
                (Some("="), _) => self.function_value(node)?,
                (Some("not"), [atom]) => denied.push((node, self.stated_atom(atom)?)),
                (Some("at"), [_, timed]) if timed.head().is_some() => {
                    return Err(node.unsupported("timed initial literals"));
                }
                _ => {
                    let atom = self.stated_atom(node)?;
                    self.model.initial.push(atom);
                }
            }
        }
        if !denied.is_empty() {
            let stated: HashSet<&Atom> = self.model.initial.iter().collect();
            if let Some((node, _)) = denied.iter().find(|(_, atom)| stated.contains(atom)) {
                return Err(node.error("the initial state also says that this atom is true"));
            }
        }
        Ok(())
    }

    fn function_value(&mut self, node: &Node<'a>) -> Result<(), Error> {
        let [call, amount] = node.operands("(= (FUNCTION OBJECTS) NUMBER)")?;
        let value = number(amount)?;
        if is_total_cost(call) {
            return if value == 0 {
                Ok(())
            } else {
                Err(amount.expected("0, as nothing is spent yet"))
            };
        }
        let Cost::Function { function, terms } = self.cost(call)? else {
            return Err(call.expected("a function in parentheses"));
        };
        let arguments = terms.iter().map(|term| term.value(&[])).collect();
        match self.model.functions[function].values.insert(arguments, value) {
            Some(earlier) if earlier != value => {
                Err(amount.expected(&format!("{earlier}, the value that was given before")))
            }
            _ => Ok(()),
        }
    }

    pub fn metric(&mut self, section: &Node<'a>) -> Result<(), Error> {
        let [direction, measure] = section.operands("(:metric minimize (total-cost))")?;
        if direction.as_word() != Some("minimize") {
            return Err(direction.expected("`minimize`"));
        }
        self.model.has_metric = is_total_cost(measure);
        // Without durations, the total time is the number of steps.
        if !self.model.has_metric && measure.head().or(measure.as_word()) != Some("total-time") {
            return Err(measure.unsupported("metrics over numeric fluents or preferences"));
        }
        Ok(())
    }
}
