//! The landmark-cut heuristic (Helmert and Domshlak 2009).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{INFINITE, add_costs, capped_costs};
use crate::heuristics::RelaxedTask;
use crate::lists::Lists;
use crate::{Task, Values};

/// Marks a rule that is not reached.
const NO_SUPPORTER: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Rule {
    /// How many preconditions are not reached yet.
    missing: u32,
    /// The precondition with the highest h-max, and that value.
    supporter: u32,
    support: u32,
    /// What is left of its operator's cost.
    cost: u32,
}

/// Where a fact lies in the justification graph, which leads from each rule's supporter to its effects.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Unknown,
    /// Free rules lead from it to the goal.
    Goal,
    /// The state reaches it without passing the goal zone.
    Before,
    Beyond,
}

/// Finds sets of operators of which every plan needs one, and adds up their cheapest costs.
///
/// The rules of one operator share its cost, which keeps the sum admissible with conditional
/// effects.
pub struct LmCut<'a> {
    task: &'a Task,
    relaxed: RelaxedTask,
    achievers: Lists<u32>,
    rules_of_operator: Lists<u32>,
    fresh_rules: Vec<Rule>,
    rules: Vec<Rule>,
    /// For each fact, and last for the one that supports rules without preconditions.
    h_max: Vec<u32>,
    zones: Vec<Zone>,
    /// The facts whose zone is known.
    zoned: Vec<u32>,
    cut: Vec<u32>,
    /// A fact in the low half, under its h-max.
    queue: BinaryHeap<Reverse<u64>>,
    work: usize,
}

impl<'a> LmCut<'a> {
    pub fn new(task: &'a Task) -> Self {
        let (relaxed, costs) = (RelaxedTask::new(task), capped_costs(task));
        let owners = relaxed.operators.iter().zip(0..);
        let owners = owners.filter_map(|(operator, rule)| Some((operator.as_ref()?.index(), rule)));
        let rules = relaxed.preconditions.iter().zip(&relaxed.operators);
        let fresh_rules: Vec<Rule> = rules
            .map(|(preconditions, operator)| Rule {
                missing: preconditions.len() as u32,
                supporter: NO_SUPPORTER,
                support: 0,
                cost: operator.map_or(0, |id| costs[id.index()]),
            })
            .collect();
        Self {
            task,
            achievers: relaxed.effects.inverted(task.fact_count() + 1),
            rules_of_operator: Lists::grouped(costs.len(), owners),
            rules: fresh_rules.clone(),
            fresh_rules,
            h_max: vec![0; task.fact_count() + 1],
            zones: vec![Zone::Unknown; task.fact_count() + 1],
            zoned: Vec::new(),
            cut: Vec::new(),
            queue: BinaryHeap::new(),
            work: 0,
            relaxed,
        }
    }

    /// `None` for a dead end.
    pub fn estimate(&mut self, values: &Values<'_>) -> Option<u64> {
        self.explore(values);
        let mut total = 0;
        while let Some(hardest) = self.hardest(&self.relaxed.goal) {
            match self.h_max[hardest as usize] {
                0 => break,
                INFINITE => return None,
                _ => self.find_cut(hardest),
            }
            let costs = self.cut.iter().map(|&rule| self.rules[rule as usize].cost);
            let Some(cheapest) = costs.min() else { break };
            total += u64::from(cheapest);
            self.discount_cut(cheapest);
            self.propagate_discounts();
        }
        Some(total)
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    pub fn bytes(&self) -> usize {
        let lists = self.relaxed.bytes() + self.achievers.bytes() + self.rules_of_operator.bytes();
        lists + 2 * size_of_val(&self.rules[..]) + 16 * self.h_max.len()
    }

    /// The first of `facts` with the highest h-max. Taking the last gives far weaker cuts.
    #[inline]
    fn hardest(&self, facts: &[u32]) -> Option<u32> {
        facts.iter().rev().copied().max_by_key(|&fact| self.h_max[fact as usize])
    }

    /// Works out h-max under the full costs.
    fn explore(&mut self, values: &Values<'_>) {
        self.rules.copy_from_slice(&self.fresh_rules);
        self.h_max.fill(INFINITE);
        self.h_max[self.task.fact_count()] = 0;
        self.work += self.rules.len() + self.h_max.len();
        for fact in values.facts().map(|fact| self.task.fact_index(fact)) {
            self.h_max[fact] = 0;
            self.queue.push(Reverse(fact as u64));
        }
        for at in 0..self.relaxed.unconditional.len() {
            self.support(self.relaxed.unconditional[at], self.task.fact_count() as u32, 0);
        }
        while let Some((fact, value)) = self.pop() {
            for at in self.relaxed.needed_by.range(fact as usize) {
                let rule = self.relaxed.needed_by.items()[at];
                self.rules[rule as usize].missing -= 1;
                if self.rules[rule as usize].missing == 0 {
                    self.support(rule, fact, value);
                }
            }
        }
    }

    /// The open fact with the lowest h-max, and that value.
    #[inline]
    fn pop(&mut self) -> Option<(u32, u32)> {
        loop {
            let Reverse(entry) = self.queue.pop()?;
            let (fact, value) = (entry as u32, (entry >> 32) as u32);
            if self.h_max[fact as usize] == value {
                self.work += 12 + self.relaxed.needed_by.range(fact as usize).len();
                return Some((fact, value));
            }
        }
    }

    /// Sets a rule's supporter, and lowers the h-max of its effects to match.
    #[inline]
    fn support(&mut self, index: u32, supporter: u32, support: u32) {
        let rule = &mut self.rules[index as usize];
        (rule.supporter, rule.support) = (supporter, support);
        let value = add_costs(support, rule.cost);
        self.work += 3;
        for &fact in &self.relaxed.effects[index as usize] {
            if value < self.h_max[fact as usize] {
                self.h_max[fact as usize] = value;
                self.queue.push(Reverse(u64::from(value) << 32 | u64::from(fact)));
            }
        }
    }

    /// The cut is the rules that lead into the goal zone from before it.
    fn find_cut(&mut self, goal: u32) {
        let mut cut = std::mem::take(&mut self.cut);
        self.mark(goal, Zone::Goal);
        let mut next = 0;
        while let Some(&fact) = self.zoned.get(next) {
            next += 1;
            for at in self.achievers.range(fact as usize) {
                let rule = self.achievers.items()[at];
                self.work += 2;
                match self.rules[rule as usize] {
                    Rule { supporter: NO_SUPPORTER, .. } => {}
                    Rule { supporter, cost: 0, .. } => self.mark(supporter, Zone::Goal),
                    _ => cut.push(rule),
                }
            }
        }
        let level = self.h_max[goal as usize];
        cut.retain(|&rule| self.is_before(self.rules[rule as usize].supporter, level));
        self.zoned.drain(..).for_each(|fact| self.zones[fact as usize] = Zone::Unknown);
        self.cut = cut;
    }

    #[inline]
    fn mark(&mut self, fact: u32, zone: Zone) {
        if self.zones[fact as usize] == Zone::Unknown {
            self.zones[fact as usize] = zone;
            self.zoned.push(fact);
        }
    }

    /// No fact in the goal zone has an h-max below the goal's `level`, so all that do lie before it.
    /// A short search backward for one of them saves a search forward through the whole task.
    #[inline]
    fn is_before(&mut self, fact: u32, level: u32) -> bool {
        let is_known = |this: &Self, fact: u32| {
            this.h_max[fact as usize] < level || this.zones[fact as usize] == Zone::Before
        };
        if is_known(self, fact) {
            return true;
        }
        let first = self.zoned.len();
        self.mark(fact, Zone::Beyond);
        let mut next = first;
        while let Some(&later) = self.zoned.get(next) {
            next += 1;
            for at in self.achievers.range(later as usize) {
                let supporter = self.rules[self.achievers.items()[at] as usize].supporter;
                self.work += 2;
                if supporter == NO_SUPPORTER {
                    continue;
                }
                if is_known(self, supporter) {
                    self.zoned.drain(first..).for_each(|f| self.zones[f as usize] = Zone::Unknown);
                    self.mark(fact, Zone::Before);
                    return true;
                }
                self.mark(supporter, Zone::Beyond);
            }
        }
        false
    }

    /// Takes `amount` off each operator in the cut, once, and empties the cut.
    fn discount_cut(&mut self, amount: u32) {
        let mut cut = std::mem::take(&mut self.cut);
        // An operator's rules are numbered in a row.
        cut.sort_unstable();
        cut.dedup_by_key(|rule| self.relaxed.operators[*rule as usize]);
        self.work += 4 * cut.len();
        for member in cut.drain(..) {
            let Some(operator) = self.relaxed.operators[member as usize] else { continue };
            for at in self.rules_of_operator.range(operator.index()) {
                let index = self.rules_of_operator.items()[at];
                self.rules[index as usize].cost -= amount;
                let Rule { supporter, support, .. } = self.rules[index as usize];
                if supporter != NO_SUPPORTER {
                    self.support(index, supporter, support);
                }
            }
        }
        self.cut = cut;
    }

    /// Brings h-max up to date after costs have fallen.
    fn propagate_discounts(&mut self) {
        while let Some((fact, _)) = self.pop() {
            for at in self.relaxed.needed_by.range(fact as usize) {
                let rule = self.relaxed.needed_by.items()[at];
                if self.rules[rule as usize].supporter == fact
                    && let Some(hardest) = self.hardest(&self.relaxed.preconditions[rule as usize])
                {
                    self.work += 2;
                    self.support(rule, hardest, self.h_max[hardest as usize]);
                }
            }
        }
    }
}
