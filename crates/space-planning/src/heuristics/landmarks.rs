//! Finds landmarks: facts, or small sets of facts, of which one holds at some point in every plan.

use std::collections::BTreeMap;

use super::RelaxedTask;
use super::labels::propagate_labels;
use crate::lists::Lists;
use crate::meter::{Meter, Stop};
use crate::{Fact, Task};

/// A larger disjunction says too little to be worth counting.
const MAX_DISJUNCTS: usize = 4;

/// The landmarks of a task, and the orders among them (Richter, Helmert and Westphal 2008).
pub struct Landmarks {
    /// For each landmark its facts, of which one must hold. No two landmarks share a fact.
    pub facts: Lists<u32>,
    pub is_goal: Vec<bool>,
    /// For each landmark, those that need it to hold just before they first do.
    pub needed_for: Lists<u32>,
    /// For each goal, the landmarks that cannot be achieved without undoing it.
    pub undone_by: Lists<u32>,
}

struct Finder<'a> {
    task: &'a Task,
    relaxed: &'a RelaxedTask,
    /// Each fact, by its index.
    all_facts: Vec<Fact>,
    is_initial: Vec<bool>,
    achievers: Lists<u32>,
    labels: Vec<Option<Vec<u32>>>,
    landmarks: Lists<u32>,
    landmark_of: Vec<Option<u32>>,
}

impl Landmarks {
    pub fn find(task: &Task, relaxed: &RelaxedTask, meter: &mut Meter) -> Result<Self, Stop> {
        let mut finder = Finder::new(task, relaxed, meter)?;
        let labels = relaxed.goal.iter().filter_map(|&goal| finder.labels[goal as usize].as_ref());
        let mut facts: Vec<u32> = labels.flatten().copied().collect();
        facts.sort_unstable();
        facts.dedup();
        for fact in facts {
            finder.add(&[fact]);
        }

        // Works back from each landmark, the new ones included, to what its first achievers share.
        let (mut orders, mut implied) = (Vec::new(), Lists::default());
        while implied.len() < finder.landmarks.len() {
            let later = implied.len();
            let rules = finder.first_achievers(later);
            meter.work(1 + 8 * rules.len())?;
            let shared = shared_by(&rules, &relaxed.preconditions);
            let singles = shared.iter().map(|&fact| vec![fact]);
            for facts in singles.chain(finder.disjunctions(&rules)) {
                orders.extend(finder.add(&facts).map(|earlier| (earlier as usize, later as u32)));
            }
            implied.push(shared_by(&rules, &relaxed.effects));
        }
        let is_goal =
            |facts: &[u32]| matches!(facts, [fact] if relaxed.goal.binary_search(fact).is_ok());
        let is_goal: Vec<bool> = finder.landmarks.iter().map(is_goal).collect();
        Ok(Self {
            needed_for: Lists::grouped(is_goal.len(), orders.iter().copied()),
            undone_by: finder.interference(&implied, &is_goal),
            facts: finder.landmarks,
            is_goal,
        })
    }
}

/// The facts that each of `rules` has in its list.
fn shared_by(rules: &[usize], lists: &Lists<u32>) -> Vec<u32> {
    let mut shared = rules.first().map_or(Vec::new(), |&rule| lists[rule].to_vec());
    shared.retain(|fact| rules.iter().all(|&rule| lists[rule].contains(fact)));
    shared
}

impl<'a> Finder<'a> {
    fn new(task: &'a Task, relaxed: &'a RelaxedTask, meter: &mut Meter) -> Result<Self, Stop> {
        let facts_of =
            |variable| (0..task.domain_size(variable)).map(move |value| Fact { variable, value });
        let all_facts: Vec<Fact> = (0..task.variable_count() as u32).flat_map(facts_of).collect();
        let start = task.initial_state();
        let values = task.values(&start);
        Ok(Self {
            task,
            relaxed,
            is_initial: all_facts.iter().map(|&fact| values.holds(fact)).collect(),
            achievers: relaxed.effects.inverted(all_facts.len()),
            labels: propagate_labels(task, relaxed, meter)?,
            landmarks: Lists::default(),
            landmark_of: vec![None; all_facts.len()],
            all_facts,
        })
    }

    /// The landmark with just these facts. It is added, unless it overlaps another.
    fn add(&mut self, facts: &[u32]) -> Option<u32> {
        if let Some(known) = facts.iter().find_map(|&fact| self.landmark_of[fact as usize]) {
            return (self.landmarks[known as usize] == *facts).then_some(known);
        }
        let new = Some(self.landmarks.push(facts.iter().copied()) as u32);
        facts.iter().for_each(|&fact| self.landmark_of[fact as usize] = new);
        new
    }

    /// The rules that may be the first to achieve a landmark. One that holds at the start has none.
    fn first_achievers(&self, landmark: usize) -> Vec<usize> {
        let facts = &self.landmarks[landmark];
        if facts.iter().any(|&fact| self.is_initial[fact as usize]) {
            return Vec::new();
        }
        let can_precede = |&need: &u32| {
            let label = self.labels[need as usize].as_ref();
            label.is_some_and(|label| facts.iter().all(|fact| label.binary_search(fact).is_err()))
        };
        let rules = facts
            .iter()
            .flat_map(|&fact| &self.achievers[fact as usize])
            .map(|&rule| rule as usize);
        rules.filter(|&rule| self.relaxed.preconditions[rule].iter().all(can_precede)).collect()
    }

    /// Small sets of facts with one predicate, of which each of `rules` needs one.
    fn disjunctions(&self, rules: &[usize]) -> Vec<Vec<u32>> {
        let mut by_predicate: BTreeMap<&str, (usize, Vec<u32>)> = BTreeMap::new();
        for (before, &rule) in rules.iter().enumerate() {
            for &fact in &self.relaxed.preconditions[rule] {
                if self.landmark_of[fact as usize]
                    .is_some_and(|known| self.landmarks[known as usize].len() == 1)
                {
                    continue;
                }
                let name = self.task.fact_name(self.all_facts[fact as usize]);
                let (covered, facts) =
                    by_predicate.entry(name.split(' ').next().unwrap_or(name)).or_default();
                *covered += usize::from(*covered == before);
                if facts.len() <= MAX_DISJUNCTS && !facts.contains(&fact) {
                    facts.push(fact);
                }
            }
        }
        let is_useful = |facts: &[u32]| {
            facts.len() <= MAX_DISJUNCTS
                && facts.iter().all(|&fact| !self.is_initial[fact as usize])
        };
        let complete = by_predicate
            .into_values()
            .filter(|(covered, facts)| *covered == rules.len() && is_useful(facts));
        complete
            .map(|(_, mut facts)| {
                facts.sort_unstable();
                facts
            })
            .collect()
    }

    /// For each goal, the landmarks that come with a fact which excludes it.
    fn interference(&self, implied: &Lists<u32>, is_goal: &[bool]) -> Lists<u32> {
        let mut groups = Lists::default();
        for group in self.task.mutex_groups.iter() {
            groups.push(group.iter().map(|&fact| self.task.fact_index(fact) as u32));
        }
        for alike in self.all_facts.chunk_by(|a, b| a.variable == b.variable) {
            groups.push(alike.iter().map(|&fact| self.task.fact_index(fact) as u32));
        }
        let is_wanted =
            |&&fact: &&u32| self.landmark_of[fact as usize].is_some_and(|at| is_goal[at as usize]);
        let goals: Vec<Option<u32>> =
            groups.iter().map(|group| group.iter().find(is_wanted).copied()).collect();
        let groups_of = groups.inverted(self.all_facts.len());
        let mut pairs = Vec::new();
        for (facts, landmark) in implied.iter().zip(0..) {
            for &fact in facts {
                let rivals =
                    groups_of[fact as usize].iter().filter_map(|&group| goals[group as usize]);
                let rivals = rivals
                    .filter(|&goal| goal != fact)
                    .filter_map(|goal| self.landmark_of[goal as usize]);
                pairs.extend(
                    rivals.filter(|&goal| goal != landmark).map(|goal| (goal as usize, landmark)),
                );
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        Lists::grouped(is_goal.len(), pairs.iter().copied())
    }
}
