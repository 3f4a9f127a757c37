//! The FF heuristic: the length of a plan for the delete relaxation (Hoffmann and Nebel 2001).

use super::RelaxedTask;
use crate::{OperatorId, Task, Values};

const UNREACHED: u32 = u32::MAX;
/// The achiever of a fact that holds already.
const NO_RULE: u32 = u32::MAX;
/// Additive costs can double with each step. Above this they are all taken as equal.
const MAX_COST: u32 = 1 << 16;

/// How far a rule is from firing.
#[derive(Clone, Copy)]
struct Progress {
    unmet: u32,
    /// Its own step, and the costs of the preconditions that are met.
    cost: u32,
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
    /// The facts that wait, by cost. Those from `highest` on are empty.
    buckets: Vec<Vec<u32>>,
    highest: usize,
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
        let fresh: Vec<_> = rules
            .map(|(facts, id)| Progress { unmet: facts.len() as u32, cost: id.is_some().into() })
            .collect();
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
            highest: 0,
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
        2 * size_of_val(&self.rules[..]) + 4 * size_of_val(&self.costs[..])
    }

    /// Dijkstra's algorithm over facts, until all of the goal is reached. False if it never is.
    fn explore(&mut self, values: &Values<'_>) -> bool {
        let relaxed = self.relaxed;
        self.rules.copy_from_slice(&self.fresh);
        self.costs.fill(UNREACHED);
        self.buckets[..self.highest].iter_mut().for_each(Vec::clear);
        self.highest = 1;
        for fact in values.facts().map(|fact| self.task.fact_index(fact)) {
            (self.costs[fact], self.achievers[fact]) = (0, NO_RULE);
            self.buckets[0].push(fact as u32);
        }
        for &rule in &relaxed.unconditional {
            self.fire(rule, self.fresh[rule as usize].cost);
        }
        let mut goals_left = relaxed.goal.len();
        let mut cost = 0;
        while goals_left > 0 && (cost as usize) < self.highest {
            let Some(fact) = self.buckets[cost as usize].pop() else {
                cost += 1;
                continue;
            };
            if self.costs[fact as usize] < cost {
                continue;
            }
            goals_left -= usize::from(self.is_goal[fact as usize]);
            for &rule in &relaxed.needed_by[fact as usize] {
                let progress = &mut self.rules[rule as usize];
                progress.unmet -= 1;
                progress.cost = (progress.cost + cost).min(MAX_COST);
                if let Progress { unmet: 0, cost } = *progress {
                    self.fire(rule, cost);
                }
            }
        }
        goals_left == 0
    }

    #[inline(always)]
    fn fire(&mut self, rule: u32, cost: u32) {
        for &fact in &self.relaxed.effects[rule as usize] {
            if cost < self.costs[fact as usize] {
                (self.costs[fact as usize], self.achievers[fact as usize]) = (cost, rule);
                if cost as usize >= self.highest {
                    self.highest = cost as usize + 1;
                    self.buckets.resize_with(self.buckets.len().max(self.highest), Vec::new);
                }
                self.buckets[cost as usize].push(fact);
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
                let is_ready = self.rules[rule as usize].cost == 1;
                *role = (*role).max(if is_ready { Role::Preferred } else { Role::Later });
            }
        }
        self.plan.len() as u64
    }
}
