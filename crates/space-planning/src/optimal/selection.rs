//! Chooses the patterns: all the smallest ones, and larger ones that grow by counterexamples.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

use super::labels::Labeller;
use super::pattern::Pattern;
use super::projection::Projection;
use crate::meter::{Meter, Stop};
use crate::{Fact, OperatorId, State, Task};

/// The most variables in a systematic pattern.
const SYSTEMATIC_SIZE: usize = 2;

/// An endless source of projections. Each has a goal variable, and none comes twice.
pub struct Patterns<'a> {
    task: &'a Task,
    labeller: Labeller<'a>,
    goals: Vec<u32>,
    /// The systematic patterns that are still to come.
    waiting: VecDeque<Vec<u32>>,
    seen: BTreeSet<Vec<u32>>,
    rng: Rng,
}

impl<'a> Patterns<'a> {
    pub fn new(task: &'a Task) -> Self {
        let goals = task.goal().iter().map(|fact| fact.variable);
        let goals: Vec<u32> = goals.filter(|&variable| !task.is_derived(variable)).collect();
        Self {
            task,
            labeller: Labeller::new(task),
            waiting: goals.iter().map(|&goal| vec![goal]).collect(),
            goals,
            seen: BTreeSet::new(),
            rng: Rng::with_seed(0),
        }
    }

    /// The next of the small patterns whose variables bear on each other (Pommerening, Röger and
    /// Helmert 2013), smallest first. Those past `max_size` states or transitions are left out.
    pub fn systematic(
        &mut self,
        max_size: usize,
        meter: &mut Meter,
    ) -> Result<Option<Projection>, Stop> {
        while let Some(variables) = self.waiting.pop_front() {
            if !self.seen.insert(variables.clone()) {
                continue;
            }
            if variables.len() < SYSTEMATIC_SIZE {
                let neighbours = self.neighbours(&variables, meter)?;
                meter.hold(64 * neighbours.len())?;
                self.waiting.extend(neighbours.into_iter().map(|more| with(&variables, more)));
            }
            if let Some(projection) = self.project(&variables, max_size, meter)? {
                return Ok(Some(projection));
            }
        }
        Ok(None)
    }

    /// Starts from one goal, and adds a variable for which the abstract plan from `start` fails,
    /// until the pattern is too large (Rovner, Sievers and Helmert 2019). `None` if it is not new.
    pub fn refined(
        &mut self,
        start: &State,
        costs: &[u32],
        max_size: usize,
        meter: &mut Meter,
    ) -> Result<Option<Projection>, Stop> {
        let (mut variables, mut largest) = (Vec::new(), None);
        let mut flaws = self.goals.clone();
        while let Some(&flaw) = self.rng.choice(&flaws) {
            let larger = with(&variables, flaw);
            let Some(projection) = self.project(&larger, max_size, meter)? else { break };
            meter.work(projection.pass_work())?;
            flaws = self.flaws(&projection, start, costs);
            (variables, largest) = (larger, Some(projection));
        }
        Ok(if self.seen.insert(variables) { largest } else { None })
    }

    pub fn bytes(&self) -> usize {
        self.labeller.bytes()
    }

    fn project(
        &self,
        variables: &[u32],
        max_size: usize,
        meter: &mut Meter,
    ) -> Result<Option<Projection>, Stop> {
        match Pattern::new(self.task, variables, max_size) {
            Some(pattern) => Projection::new(&self.labeller, pattern, max_size, meter),
            None => Ok(None),
        }
    }

    /// The variables that changes to `variables` depend on, and the goals that change with them.
    fn neighbours(&self, variables: &[u32], meter: &mut Meter) -> Result<BTreeSet<u32>, Stop> {
        let mut found = BTreeSet::new();
        for &variable in variables {
            for ids in self.labeller.writers[variable as usize].chunk_by(u32::eq) {
                let operator = self.task.operator(OperatorId(ids[0]));
                meter.work(20 + operator.conditional_effects().len())?;
                let effects = operator.conditional_effects();
                let conditions =
                    effects.filter(|e| e.fact.variable == variable).flat_map(|e| e.conditions);
                let is_goal = |fact: &&Fact| self.goals.binary_search(&fact.variable).is_ok();
                let goals = operator.effects().iter().filter(is_goal);
                let facts = operator.preconditions().iter().chain(conditions).chain(goals);
                found.extend(facts.map(|fact| fact.variable));
            }
        }
        found.retain(|&other| !variables.contains(&other) && !self.task.is_derived(other));
        Ok(found)
    }

    /// Follows the abstract plan in the task, and gives the variables that make it go wrong.
    fn flaws(&mut self, projection: &Projection, start: &State, costs: &[u32]) -> Vec<u32> {
        let (task, pattern) = (self.task, &projection.pattern);
        let is_inside = |fact: &Fact| pattern.variables().any(|known| known == fact.variable);
        let outside = |facts: &mut dyn Iterator<Item = &Fact>| -> Vec<u32> {
            let facts = facts.filter(|fact| !is_inside(fact) && !task.is_derived(fact.variable));
            facts.map(|fact| fact.variable).collect()
        };
        let mut state = start.clone();
        for (target, mut operators) in projection.plan(costs, pattern.rank(&task.values(start))) {
            let values = task.values(&state);
            let unmet = |id| {
                let preconditions = task.operator(id).preconditions().iter();
                outside(&mut preconditions.filter(|&&fact| !values.holds(fact)))
            };
            self.rng.shuffle(&mut operators);
            let Some(id) = operators.into_iter().min_by_key(|&id| unmet(id).len()) else { break };
            let flaws = unmet(id);
            if !flaws.is_empty() {
                return flaws;
            }
            let next = task.successor(&values, id);
            if pattern.rank(&task.values(&next)) != target {
                let effects = task.operator(id).conditional_effects();
                let inside = effects.filter(|effect| is_inside(&effect.fact));
                return outside(&mut inside.flat_map(|effect| effect.conditions));
            }
            state = next;
        }
        let values = task.values(&state);
        outside(&mut task.goal().iter().filter(|&&fact| !values.holds(fact)))
    }
}

fn with(variables: &[u32], more: u32) -> Vec<u32> {
    let mut larger = [variables, &[more]].concat();
    larger.sort_unstable();
    larger
}
