//! The task seen through a few of its variables: the graph behind a pattern database.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::labels::Labeller;
use super::pattern::{Pattern, hold};
use super::{INFINITE, add_costs};
use crate::lists::Lists;
use crate::meter::{Meter, Stop};
use crate::{Fact, OperatorId};

#[derive(Clone, Copy)]
struct Transition {
    source: u32,
    label: u32,
}

/// The abstract states that the initial state reaches, with the transitions between them.
///
/// Conditions on other variables, which include all derived ones, are taken to be met or not as
/// suits. So every plan is a path here, and distances here are admissible.
pub struct Projection {
    pub pattern: Pattern,
    /// The operators of each label.
    operators: Lists<u32>,
    /// The transitions into each abstract state.
    incoming: Lists<Transition>,
    reached: Vec<u32>,
    goals: Vec<u32>,
}

impl Projection {
    /// `None` if there would be more than `max_transitions`.
    pub fn new(
        labeller: &Labeller<'_>,
        pattern: Pattern,
        max_transitions: usize,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let (task, (labels, operators)) = (labeller.task, labeller.labels(&pattern, meter)?);
        // A label is listed under its most selective precondition, or else under the last key.
        let stride = pattern.variables().len();
        let key = |fact: Fact| fact.value as usize * stride + fact.variable as usize;
        let base = |fact: &Fact| pattern.base(fact.variable);
        let last_key =
            stride * (0..stride as u32).map(|at| pattern.base(at) as usize).max().unwrap_or(0);
        let keys = labels.iter().map(|label| {
            label.preconditions.iter().copied().max_by_key(base).map_or(last_key, key)
        });
        let candidates = Lists::grouped(last_key + 1, keys.zip(0..));

        let goal = pattern.localize(task.goal());
        let spoilers = labeller.excluded(&pattern, &labeller.members(&pattern), task.goal());
        let mut reached = vec![pattern.rank(&task.values(&task.initial_state()))];
        let mut is_reached = vec![false; pattern.size()];
        is_reached[reached[0] as usize] = true;
        let (mut goals, mut transitions, mut targets) = (Vec::new(), Vec::new(), Vec::new());
        let (mut values, mut next) = (Vec::new(), 0);
        while let Some(&source) = reached.get(next) {
            next += 1;
            values.clear();
            values.extend((0..stride as u32).map(|place| pattern.value(source, place)));
            if hold(&goal, &values) && !spoilers.iter().any(|&fact| hold(&[fact], &values)) {
                goals.push(source);
            }
            let facts = values.iter().zip(0..).map(|(&value, variable)| Fact { variable, value });
            let mut work = 4 * stride;
            for &label in facts.map(key).chain([last_key]).flat_map(|key| &candidates[key]) {
                let local = &labels[label as usize];
                work += 2;
                if !local.applies(&values) {
                    continue;
                }
                for target in local.targets(&pattern, source, &values) {
                    work += local.work();
                    if target != source {
                        transitions.push(Transition { source, label });
                        targets.push(target);
                    }
                    if !std::mem::replace(&mut is_reached[target as usize], true) {
                        reached.push(target);
                    }
                }
            }
            meter.work(work)?;
            if transitions.len() > max_transitions {
                return Ok(None);
            }
        }
        let mut incoming = Lists::default();
        let by_target = targets.iter().map(|&target| target as usize).zip(0..);
        for indices in Lists::grouped(pattern.size(), by_target).iter() {
            incoming.push(indices.iter().map(|&index| transitions[index as usize]));
        }
        meter.work(2 * pattern.size())?;
        Ok(Some(Self { pattern, operators, incoming, reached, goals }))
    }

    /// Each abstract state's distance to a goal when the operators have these `costs`. Distances
    /// are cut off at that of the state `horizon`, if there is one.
    pub fn distances(&self, costs: &[u32], horizon: Option<u32>) -> Vec<u32> {
        self.dijkstra(costs, horizon, |_, _| {})
    }

    /// The abstract states after `start` on a cheapest way to a goal, each with the operators
    /// that may be used to get there.
    pub fn plan(&self, costs: &[u32], start: u32) -> Vec<(u32, Vec<OperatorId>)> {
        let mut next = vec![None; self.pattern.size()];
        let distances = self
            .dijkstra(costs, Some(start), |source, target| next[source as usize] = Some(target));
        let (mut steps, mut source) = (Vec::new(), start);
        while let Some(target) = next[source as usize] {
            let cost = distances[source as usize] - distances[target as usize];
            let parallel = self.incoming[target as usize].iter().filter(|t| t.source == source);
            let operators = parallel.flat_map(|t| &self.operators[t.label as usize]);
            let cheapest = operators.filter(|&&operator| costs[operator as usize] <= cost);
            steps.push((target, cheapest.map(|&operator| OperatorId(operator)).collect()));
            source = target;
        }
        steps
    }

    fn dijkstra(
        &self,
        costs: &[u32],
        horizon: Option<u32>,
        mut on_improved: impl FnMut(u32, u32),
    ) -> Vec<u32> {
        let cheapest = |operators: &[u32]| {
            operators.iter().fold(INFINITE, |least, &operator| least.min(costs[operator as usize]))
        };
        let label_costs: Vec<u32> = self.operators.iter().map(cheapest).collect();
        let mut distances = vec![INFINITE; self.pattern.size()];
        self.goals.iter().for_each(|&goal| distances[goal as usize] = 0);
        // States at the current distance skip the heap, as most labels soon cost nothing.
        let (mut distance, mut current, mut later) = (0, self.goals.clone(), BinaryHeap::new());
        loop {
            if horizon.is_some_and(|state| distances[state as usize] == distance) {
                distances.iter_mut().for_each(|entry| *entry = distance.min(*entry));
                return distances;
            }
            let Some(target) = current.pop() else {
                let Some(Reverse((further, state))) = later.pop() else { return distances };
                if distances[state as usize] == further {
                    distance = further;
                    current.push(state);
                }
                continue;
            };
            for &Transition { source, label } in &self.incoming[target as usize] {
                let through = add_costs(distance, label_costs[label as usize]);
                if through < distances[source as usize] {
                    distances[source as usize] = through;
                    on_improved(source, target);
                    match through == distance {
                        true => current.push(source),
                        false => later.push(Reverse((through, source))),
                    }
                }
            }
        }
    }

    /// The saturated costs: each operator that needs some cost to keep these `distances`, with
    /// the least that will do.
    pub fn saturated_costs(
        &self,
        distances: &[u32],
    ) -> impl Iterator<Item = (usize, u32)> + use<'_> {
        let mut needs = vec![0; self.operators.len()];
        for &target in &self.reached {
            for &Transition { source, label } in &self.incoming[target as usize] {
                let fall = distances[source as usize].saturating_sub(distances[target as usize]);
                needs[label as usize] = fall.max(needs[label as usize]);
            }
        }
        let labels = self.operators.iter().zip(needs).filter(|&(_, need)| need > 0);
        labels.flat_map(|(operators, need)| operators.iter().map(move |&id| (id as usize, need)))
    }

    /// Whether one of the abstract states that can be reached has a distance that passes `test`.
    pub fn any(&self, distances: &[u32], test: impl Fn(u32) -> bool) -> bool {
        self.reached.iter().any(|&state| test(distances[state as usize]))
    }

    /// The work of one pass over it.
    pub fn pass_work(&self) -> usize {
        let items = self.incoming.items().len() + self.operators.items().len();
        40 + items + 4 * self.reached.len() + self.pattern.size() / 4
    }

    pub fn bytes(&self) -> usize {
        256 + self.operators.bytes() + self.incoming.bytes() + 8 * self.reached.len()
    }
}
