//! The FF heuristic: the length of a plan for the delete relaxation (Hoffmann and Nebel 2001).

use super::RelaxedTask;
use crate::{OperatorId, Task, Values};

const UNREACHED: u32 = u32::MAX;
/// The achiever of a fact that holds already.
const NO_RULE: u32 = u32::MAX;
/// Additive costs can double with each step. Above this they are all taken as equal.
const MAX_COST: u32 = 1 << 14;

/// How far a rule is from firing. The low half counts its unmet preconditions. The high half adds
/// its own step to the costs of those that are met. One addition then updates both.
#[derive(Clone, Copy)]
struct Progress(u64);

impl Progress {
    fn new(unmet: usize, cost: u32) -> Self {
        Self(u64::from(cost) << 32 | unmet as u64)
    }

    /// Takes in a precondition, and says whether it was the last.
    #[inline]
    fn meet(&mut self, cost: u32) -> bool {
        self.0 = self.0.wrapping_add(u64::from(cost) << 32) - 1;
        self.0 as u32 == 0
    }

    #[inline]
    fn cost(self) -> u32 {
        ((self.0 >> 32) as u32).min(MAX_COST)
    }
}

/// Picks for each fact the achiever with the lowest additive cost, and counts the operators that
/// the goal needs by those.
pub struct Ff<'a> {
    task: &'a Task,
    relaxed: &'a RelaxedTask,
    is_goal: Vec<bool>,
    fresh: Vec<Progress>,
    rules: Vec<Progress>,
    costs: Vec<u32>,
    achievers: Vec<u32>,
    /// The facts that wait, by cost.
    buckets: Vec<Vec<u32>>,
    /// Room for the rules whose last precondition was just met.
    ready: Vec<u32>,
    /// The relaxed plan, and for each operator its part in that.
    plan: Vec<OperatorId>,
    roles: Vec<Role>,
    subgoals: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Unused,
    Later,
    /// It achieves a part of the relaxed plan right away.
    Preferred,
}

impl<'a> Ff<'a> {
    pub fn new(task: &'a Task, relaxed: &'a RelaxedTask) -> Self {
        let rules = relaxed.preconditions.iter().zip(&relaxed.operators);
        let fresh: Vec<_> =
            rules.map(|(facts, id)| Progress::new(facts.len(), id.is_some().into())).collect();
        let mut is_goal = vec![false; task.fact_count()];
        relaxed.goal.iter().for_each(|&fact| is_goal[fact as usize] = true);
        Self {
            task,
            relaxed,
            is_goal,
            rules: fresh.clone(),
            fresh,
            costs: vec![UNREACHED; task.fact_count()],
            achievers: vec![NO_RULE; task.fact_count()],
            buckets: vec![Vec::new()],
            ready: vec![0; relaxed.operators.len() + 1],
            plan: Vec::new(),
            roles: vec![Role::Unused; task.operators().len()],
            subgoals: Vec::new(),
        }
    }

    /// `None` if even the relaxed task has no plan.
    pub fn estimate(&mut self, values: &Values<'_>) -> Option<u64> {
        self.explore(values).then(|| self.extract_plan())
    }

    /// Whether the last relaxed plan can start with this operator.
    pub fn prefers(&self, id: OperatorId) -> bool {
        self.roles[id.index()] == Role::Preferred
    }

    pub fn bytes(&self) -> usize {
        3 * size_of_val(&self.rules[..]) + 4 * size_of_val(&self.costs[..])
    }

    /// Dijkstra's algorithm over facts, until all of the goal is reached. False if it never is.
    fn explore(&mut self, values: &Values<'_>) -> bool {
        let Self { task, relaxed, is_goal, buckets, .. } = self;
        let (rules, ready) = (&mut self.rules[..], &mut self.ready[..]);
        let (costs, achievers) = (&mut self.costs[..], &mut self.achievers[..]);
        rules.copy_from_slice(&self.fresh);
        costs.fill(UNREACHED);
        buckets.iter_mut().for_each(Vec::clear);
        for fact in values.facts().map(|fact| task.fact_index(fact)) {
            (costs[fact], achievers[fact]) = (0, NO_RULE);
            buckets[0].push(fact as u32);
        }
        let mut count = relaxed.unconditional.len();
        ready[..count].copy_from_slice(&relaxed.unconditional);
        let mut goals_left = relaxed.goal.len();
        let mut cost = 0;
        loop {
            while let Some(fact) = buckets[cost as usize].pop() {
                if costs[fact as usize] < cost {
                    continue;
                }
                goals_left -= usize::from(is_goal[fact as usize]);
                // Which rules become ready is hard to predict, so this loop has no branch.
                for &rule in &relaxed.needed_by[fact as usize] {
                    ready[count] = rule;
                    count += usize::from(rules[rule as usize].meet(cost));
                }
            }
            if goals_left == 0 {
                return true;
            }
            for &rule in &ready[..std::mem::take(&mut count)] {
                let total = rules[rule as usize].cost().max(cost);
                for &fact in &relaxed.effects[rule as usize] {
                    if total < costs[fact as usize] {
                        (costs[fact as usize], achievers[fact as usize]) = (total, rule);
                        buckets.resize_with(buckets.len().max(total as usize + 1), Vec::new);
                        buckets[total as usize].push(fact);
                    }
                }
            }
            match buckets[cost as usize..].iter().position(|bucket| !bucket.is_empty()) {
                Some(rise) => cost += rise as u32,
                None => return false,
            }
        }
    }

    fn extract_plan(&mut self) -> u64 {
        self.plan.drain(..).for_each(|id| self.roles[id.index()] = Role::Unused);
        self.subgoals.extend(&self.relaxed.goal);
        while let Some(fact) = self.subgoals.pop() {
            let rule = std::mem::replace(&mut self.achievers[fact as usize], NO_RULE);
            if rule == NO_RULE {
                continue;
            }
            self.subgoals.extend(&self.relaxed.preconditions[rule as usize]);
            if let Some(id) = self.relaxed.operators[rule as usize] {
                let role = &mut self.roles[id.index()];
                if *role == Role::Unused {
                    self.plan.push(id);
                }
                let is_ready = self.rules[rule as usize].cost() == 1;
                *role = (*role).max(if is_ready { Role::Preferred } else { Role::Later });
            }
        }
        self.plan.len() as u64
    }
}
