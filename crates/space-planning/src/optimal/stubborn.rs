//! Strong stubborn sets, worked out fact by fact (Röger, Helmert, Seipp and Sievers 2020).

use super::written;
use crate::lists::Lists;
use crate::{Fact, Operator, OperatorId, Task, Values};

/// Of operators whose order does not matter, keeps enough that a cheapest plan starts with one.
pub struct StubbornSets<'a> {
    task: &'a Task,
    /// The operators that may set each fact.
    producers: Index,
    /// The operators that need each fact. One whose effects depend on a variable needs all its facts.
    consumers: Index,
    set: OperatorSet,
}

/// Operators by fact, with a note of the facts whose operators are in the set already.
struct Index {
    operators: Lists<u32>,
    is_added: Vec<bool>,
    /// For each variable, whether the operators of all its values but one are in, and that one.
    all_but: Vec<Option<u32>>,
}

struct OperatorSet {
    members: Vec<u32>,
    has: Vec<bool>,
    work: usize,
}

fn read<'a>(task: &'a Task, operator: Operator<'a>) -> impl Iterator<Item = Fact> + Clone {
    let conditions = operator.conditional_effects().flat_map(|effect| effect.conditions);
    let every_value = conditions.flat_map(|&Fact { variable, .. }| {
        (0..task.domain_size(variable)).map(move |value| Fact { variable, value })
    });
    operator.preconditions().iter().copied().chain(every_value)
}

impl<'a> StubbornSets<'a> {
    /// `None` if the task has derived variables, through which any operator may disable any other,
    /// or if it has too many conditional effects to index.
    pub fn new(task: &'a Task) -> Option<Self> {
        let reads = task.operators().flat_map(|operator| read(task, operator));
        if (0..task.variable_count() as u32).any(|variable| task.is_derived(variable))
            || reads.into_iter().nth(task.bytes() / 4).is_some()
        {
            return None;
        }
        let has = vec![false; task.operators().len()];
        Some(Self {
            task,
            producers: Index::new(task, written),
            consumers: Index::new(task, |operator| read(task, operator)),
            set: OperatorSet { members: Vec::new(), has, work: 0 },
        })
    }

    /// Calls `visit` with the applicable operators of a stubborn set. A goal state has none.
    pub fn for_each_kept(&mut self, values: &Values<'_>, mut visit: impl FnMut(OperatorId)) {
        let Self { task, producers, consumers, set } = self;
        producers.add_enablers(task, task.goal(), values, set);
        let mut next = 0;
        while let Some(&index) = set.members.get(next) {
            next += 1;
            let operator = task.operator(OperatorId(index));
            if producers.add_enablers(task, operator.preconditions(), values, set) {
                continue;
            }
            visit(operator.id());
            for fact in read(task, operator) {
                producers.add_other_values(task, fact, set);
            }
            for fact in written(operator) {
                producers.add_other_values(task, fact, set);
                consumers.add_other_values(task, fact, set);
            }
        }
        set.work += 5 * set.members.len() + task.variable_count();
        set.members.drain(..).for_each(|index| set.has[index as usize] = false);
        for index in [producers, consumers] {
            index.is_added.fill(false);
            index.all_but.fill(None);
        }
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.set.work)
    }

    pub fn bytes(&self) -> usize {
        self.producers.operators.bytes() + self.consumers.operators.bytes() + 5 * self.set.has.len()
    }
}

impl Index {
    fn new<'a, I>(task: &'a Task, facts: impl Fn(Operator<'a>) -> I + Clone) -> Self
    where
        I: Iterator<Item = Fact> + Clone,
    {
        let pairs = task.operators().flat_map(move |operator| {
            facts(operator).map(move |fact| (task.fact_index(fact), operator.id().0))
        });
        Self {
            operators: Lists::grouped(task.fact_count(), pairs),
            is_added: vec![false; task.fact_count()],
            all_but: vec![None; task.variable_count()],
        }
    }

    fn add(&mut self, fact: usize, set: &mut OperatorSet) {
        if !std::mem::replace(&mut self.is_added[fact], true) {
            set.work += self.operators[fact].len();
            for &operator in &self.operators[fact] {
                if !std::mem::replace(&mut set.has[operator as usize], true) {
                    set.members.push(operator);
                }
            }
        }
    }

    fn add_other_values(&mut self, task: &Task, fact: Fact, set: &mut OperatorSet) {
        let index = |value| task.fact_index(Fact { value, ..fact });
        set.work += 2;
        match self.all_but[fact.variable as usize] {
            Some(value) if value == fact.value => {}
            Some(value) => self.add(index(value), set),
            None => {
                self.all_but[fact.variable as usize] = Some(fact.value);
                let others = (0..task.domain_size(fact.variable)).filter(|&v| v != fact.value);
                others.for_each(|value| self.add(index(value), set));
            }
        }
    }

    /// Adds the operators of one of `facts` that does not hold, unless the set has those of one
    /// already. False if all hold.
    fn add_enablers(
        &mut self,
        task: &Task,
        facts: &[Fact],
        values: &Values<'_>,
        set: &mut OperatorSet,
    ) -> bool {
        let mut unmet =
            facts.iter().filter(|&&fact| !values.holds(fact)).map(|&fact| task.fact_index(fact));
        let Some(first) = unmet.next() else { return false };
        if !unmet.any(|fact| self.is_added[fact]) {
            self.add(first, set);
        }
        true
    }
}
