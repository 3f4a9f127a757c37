//! Writes parts of a model as PDDL again.

use super::model::{Formula, Model, ObjectId, Term, VariableId};

impl Model {
    /// Appends `(name object object ..)` to `text`.
    pub fn write_call(&self, text: &mut String, name: &str, arguments: &[ObjectId]) {
        text.extend(["(", name]);
        for &object in arguments {
            text.extend([" ", &self.objects[object as usize]]);
        }
        text.push(')');
    }

    /// The formula, with the objects of `binding` in place of its free variables.
    pub fn show(&self, formula: &Formula, binding: &[ObjectId]) -> String {
        self.show_within(formula, binding, &[])
    }

    fn show_within(
        &self,
        formula: &Formula,
        binding: &[ObjectId],
        quantified: &[VariableId],
    ) -> String {
        let list = |head: &str, items: Vec<String>| {
            format!("({head}{})", items.iter().flat_map(|item| [" ", item]).collect::<String>())
        };
        let literal = |name: &str, terms: &[Term], positive: bool| {
            let term = |term: &Term| match term {
                Term::Variable(id) if quantified.contains(id) => self.variables[*id].name.clone(),
                _ => self.objects[term.value(binding) as usize].clone(),
            };
            let atom = list(name, terms.iter().map(term).collect());
            if positive { atom } else { format!("(not {atom})") }
        };
        let junction = |name: &str, parts: &[Formula]| {
            list(name, parts.iter().map(|f| self.show_within(f, binding, quantified)).collect())
        };
        let quantifier = |name: &str, variables: &[VariableId], body: &Formula| {
            let typed = |&id: &VariableId| {
                format!("{} - {}", self.variables[id].name, self.type_of(id).name)
            };
            let declared = variables.iter().map(typed).collect::<Vec<_>>().join(" ");
            let body = self.show_within(body, binding, &[quantified, variables].concat());
            format!("({name} ({declared}) {body})")
        };
        match formula {
            Formula::Atom { atom, positive } => {
                literal(&self.predicates[atom.predicate].name, &atom.terms, *positive)
            }
            Formula::Equal { terms, positive } => literal("=", terms, *positive),
            Formula::And(parts) => junction("and", parts),
            Formula::Or(parts) => junction("or", parts),
            Formula::Forall(variables, body) => quantifier("forall", variables, body),
            Formula::Exists(variables, body) => quantifier("exists", variables, body),
        }
    }
}
