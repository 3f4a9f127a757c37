//! The operators as a pattern sees them.

use smallvec::{SmallVec, smallvec};

use super::pattern::{LocalFacts, Pattern, hold};
use super::written;
use crate::lists::Lists;
use crate::meter::{Meter, Stop};
use crate::{Fact, Operator, OperatorId, Task};

/// What an operator looks like within a pattern. Operators that look alike share transitions.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub preconditions: LocalFacts,
    /// The facts that are mutex with its other preconditions.
    excluded: LocalFacts,
    effects: LocalFacts,
    conditional: Vec<LocalEffect>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LocalEffect {
    conditions: LocalFacts,
    fact: Fact,
    /// False if it has conditions outside the pattern, so that it may or may not happen.
    is_certain: bool,
}

impl Label {
    fn new(pattern: &Pattern, operator: Operator<'_>, excluded: LocalFacts) -> Self {
        let conditional = operator.conditional_effects().filter_map(|effect| {
            let fact = pattern.localize(&[effect.fact]).pop()?;
            let conditions = pattern.localize(effect.conditions);
            let is_certain = conditions.len() == effect.conditions.len();
            Some(LocalEffect { conditions, fact, is_certain })
        });
        Self {
            preconditions: pattern.localize(operator.preconditions()),
            excluded,
            effects: pattern.localize(operator.effects()),
            conditional: conditional.collect(),
        }
    }

    #[inline]
    pub fn applies(&self, values: &[u32]) -> bool {
        hold(&self.preconditions, values)
            && !self.excluded.iter().any(|&fact| hold(&[fact], values))
    }

    /// The work of finding its targets.
    pub fn work(&self) -> usize {
        8 + self.excluded.len() + 2 * self.conditional.len()
    }

    /// Every abstract state that it may lead to from `rank`, which has these `values`.
    #[inline]
    pub fn targets(&self, pattern: &Pattern, rank: u32, values: &[u32]) -> SmallVec<[u32; 4]> {
        let apply =
            |rank, &fact: &Fact| pattern.changed(rank, values[fact.variable as usize], fact);
        let mut targets = smallvec![self.effects.iter().fold(rank, apply)];
        for effect in self.conditional.iter().filter(|effect| hold(&effect.conditions, values)) {
            for at in 0..targets.len() {
                let old = pattern.value(targets[at], effect.fact.variable);
                let changed = pattern.changed(targets[at], old, effect.fact);
                match effect.is_certain {
                    true => targets[at] = changed,
                    false => targets.push(changed),
                }
            }
            targets.sort_unstable();
            targets.dedup();
        }
        targets
    }
}

/// Finds the labels of any pattern of one task.
pub struct Labeller<'a> {
    pub task: &'a Task,
    /// The operators that may set each variable, in order, once for each such effect.
    pub writers: Lists<u32>,
    /// The mutex groups of each fact, but for those within one variable.
    groups: Lists<u32>,
}

impl<'a> Labeller<'a> {
    pub fn new(task: &'a Task) -> Self {
        let writes = task.operators().flat_map(|operator| {
            written(operator).map(move |fact| (fact.variable as usize, operator.id().0))
        });
        let spans_variables =
            |group: &[Fact]| group.iter().any(|fact| fact.variable != group[0].variable);
        let groups = task.mutex_groups.iter().filter(|group| spans_variables(group)).zip(0..);
        let members = groups
            .flat_map(|(group, number)| group.iter().map(move |&f| (task.fact_index(f), number)));
        Self {
            task,
            writers: Lists::grouped(task.variable_count(), writes),
            groups: Lists::grouped(task.fact_count(), members),
        }
    }

    /// The labels of the operators that may change the pattern, and the operators of each.
    pub fn labels(
        &self,
        pattern: &Pattern,
        meter: &mut Meter,
    ) -> Result<(Vec<Label>, Lists<u32>), Stop> {
        let writers = pattern.variables().flat_map(|variable| &self.writers[variable as usize]);
        let mut ids: Vec<u32> = writers.copied().collect();
        ids.sort();
        ids.dedup();
        let members = self.members(pattern);
        let mut labelled = Vec::with_capacity(ids.len());
        for id in ids {
            let operator = self.task.operator(OperatorId(id));
            let excluded = self.excluded(pattern, &members, operator.preconditions());
            meter.work(60 + 8 * excluded.len() + 4 * operator.conditional_effects().len())?;
            labelled.push((Label::new(pattern, operator, excluded), id));
        }
        labelled.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let (mut labels, mut operators) = (Vec::new(), Lists::default());
        for (label, id) in labelled {
            if labels.last() != Some(&label) {
                labels.push(label);
                operators.push([]);
            }
            operators.extend_last([id]);
        }
        Ok((labels, operators))
    }

    /// The pattern's facts under each of their mutex groups, sorted.
    pub fn members(&self, pattern: &Pattern) -> Vec<(u32, Fact)> {
        let mut members = Vec::new();
        for (variable, place) in pattern.variables().zip(0..) {
            for value in 0..pattern.base(place) {
                let groups = &self.groups[self.task.fact_index(Fact { variable, value })];
                members
                    .extend(groups.iter().map(|&group| (group, Fact { variable: place, value })));
            }
        }
        members.sort_unstable();
        members
    }

    /// Those of the `members` that cannot hold along with `facts`, on variables that `facts` leave open.
    pub fn excluded(
        &self,
        pattern: &Pattern,
        members: &[(u32, Fact)],
        facts: &[Fact],
    ) -> LocalFacts {
        let (fixed, mut excluded) = (pattern.localize(facts), LocalFacts::new());
        for &group in facts.iter().flat_map(|&fact| &self.groups[self.task.fact_index(fact)]) {
            let from = &members[members.partition_point(|member| member.0 < group)..];
            let rivals = from.iter().take_while(|member| member.0 == group).map(|member| member.1);
            excluded
                .extend(rivals.filter(|rival| fixed.iter().all(|f| f.variable != rival.variable)));
        }
        excluded.sort_unstable();
        excluded.dedup();
        excluded
    }

    pub fn bytes(&self) -> usize {
        self.writers.bytes() + self.groups.bytes()
    }
}
