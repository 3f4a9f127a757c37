//! The delete relaxation: a fact that has once held holds for ever.

use crate::lists::Lists;
use crate::{Fact, OperatorId, Task};

/// A task as rules over the indices of its facts. A rule stands for an axiom, or for those effects
/// of an operator that have the same conditions. That a derived variable is false costs nothing.
pub struct RelaxedTask {
    pub preconditions: Lists<u32>,
    /// Only the facts that a rule or the goal needs.
    pub effects: Lists<u32>,
    /// `None` for an axiom.
    pub operators: Vec<Option<OperatorId>>,
    /// For each fact, the rules that need it.
    pub needed_by: Lists<u32>,
    /// The rules that need nothing.
    pub unconditional: Vec<u32>,
    pub goal: Vec<u32>,
}

impl RelaxedTask {
    pub fn new(task: &Task) -> Self {
        let index = |fact: &Fact| task.fact_index(*fact) as u32;
        let is_free = |fact: &&Fact| fact.value == 0 && task.is_derived(fact.variable);
        let conditional = task.operators().flat_map(|operator| operator.conditional_effects());
        let conditions = conditional.chain(task.axioms()).map(|effect| effect.conditions);
        let all = task.operators().map(|operator| operator.preconditions()).chain(conditions);
        let mut is_needed = vec![false; task.fact_count()];
        all.chain([task.goal()])
            .flatten()
            .for_each(|&fact| is_needed[task.fact_index(fact)] = true);

        let (mut preconditions, mut effects) = (Lists::default(), Lists::default());
        let (mut operators, mut needs) = (Vec::new(), Vec::new());
        let mut add = |operator, conditions: [&[Fact]; 2], facts: &[Fact]| {
            let facts = facts.iter().map(index).filter(|&fact| is_needed[fact as usize]);
            if facts.clone().next().is_some() {
                needs.extend(conditions.into_iter().flatten().filter(|f| !is_free(f)).map(index));
                needs.sort_unstable();
                needs.dedup();
                preconditions.push(needs.drain(..));
                effects.push(facts);
                operators.push(operator);
            }
        };
        for operator in task.operators() {
            let (id, required) = (Some(operator.id()), operator.preconditions());
            add(id, [required, &[]], operator.effects());
            let mut conditional: Vec<_> = operator.conditional_effects().collect();
            conditional.sort_by_key(|effect| effect.conditions);
            for alike in conditional.chunk_by(|a, b| a.conditions == b.conditions) {
                let facts: Vec<Fact> = alike.iter().map(|effect| effect.fact).collect();
                add(id, [required, alike[0].conditions], &facts);
            }
        }
        task.axioms().for_each(|axiom| add(None, [axiom.conditions, &[]], &[axiom.fact]));
        let rules = preconditions.iter().zip(0..);
        Self {
            needed_by: preconditions.inverted(task.fact_count()),
            unconditional: rules
                .filter(|(facts, _)| facts.is_empty())
                .map(|(_, rule)| rule)
                .collect(),
            goal: task.goal().iter().filter(|fact| !is_free(fact)).map(index).collect(),
            preconditions,
            effects,
            operators,
        }
    }

    pub fn bytes(&self) -> usize {
        let lists = self.preconditions.bytes() + self.effects.bytes() + self.needed_by.bytes();
        lists + size_of_val(&self.operators[..])
    }
}
