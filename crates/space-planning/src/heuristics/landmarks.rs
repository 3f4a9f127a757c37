//! Finds landmarks: facts that hold at some point in every plan.

use std::collections::VecDeque;

use super::RelaxedTask;
use crate::Task;
use crate::lists::Lists;
use crate::meter::{Meter, Stop};

/// The landmarks of a task, and the order among them.
pub struct Landmarks {
    /// For each landmark its facts, of which one must hold.
    pub facts: Lists<u32>,
    pub is_goal: Vec<bool>,
    /// For each landmark, those that need it to hold just before they first do.
    pub needed_for: Lists<u32>,
}

impl Landmarks {
    pub fn find(task: &Task, relaxed: &RelaxedTask, meter: &mut Meter) -> Result<Self, Stop> {
        let labels = propagate_labels(task, relaxed, meter)?;
        let label = |fact: u32| labels[fact as usize].as_deref();
        let mut facts: Vec<u32> =
            relaxed.goal.iter().filter_map(|&f| label(f)).flatten().copied().collect();
        facts.sort_unstable();
        facts.dedup();

        let achievers = relaxed.effects.inverted(task.fact_count());
        let start = task.initial_state();
        let initial: Vec<u32> =
            task.values(&start).facts().map(|f| task.fact_index(f) as u32).collect();
        let mut orders = Vec::new();
        for (&fact, later) in facts.iter().zip(0..) {
            if initial.binary_search(&fact).is_ok() {
                continue;
            }
            let comes_first =
                |&before: &u32| label(before).is_some_and(|l| l.binary_search(&fact).is_err());
            let rules =
                achievers[fact as usize].iter().map(|&rule| &relaxed.preconditions[rule as usize]);
            let mut first_achievers = rules.filter(|needs| needs.iter().all(comes_first));
            let mut shared = first_achievers.next().unwrap_or_default().to_vec();
            first_achievers.for_each(|needs| shared.retain(|fact| needs.contains(fact)));
            orders.extend(
                shared.iter().filter_map(|fact| Some((facts.binary_search(fact).ok()?, later))),
            );
            meter.work(achievers[fact as usize].len())?;
        }
        let mut lists = Lists::default();
        for &fact in &facts {
            lists.push([fact]);
        }
        Ok(Self {
            is_goal: facts.iter().map(|fact| relaxed.goal.binary_search(fact).is_ok()).collect(),
            needed_for: Lists::grouped(facts.len(), orders.iter().copied()),
            facts: lists,
        })
    }
}

/// For each fact that can be reached, the sorted facts that every relaxed plan for it passes,
/// itself included (Zhu and Givan 2003).
fn propagate_labels(
    task: &Task,
    relaxed: &RelaxedTask,
    meter: &mut Meter,
) -> Result<Vec<Option<Vec<u32>>>, Stop> {
    let mut labels: Vec<Option<Vec<u32>>> = vec![None; task.fact_count()];
    for fact in task.values(&task.initial_state()).facts().map(|fact| task.fact_index(fact)) {
        labels[fact] = Some(vec![fact as u32]);
    }
    let mut is_waiting = vec![true; relaxed.operators.len()];
    let mut waiting: VecDeque<u32> = (0..relaxed.operators.len() as u32).collect();
    while let Some(rule) = waiting.pop_front() {
        is_waiting[rule as usize] = false;
        let needs = &relaxed.preconditions[rule as usize];
        meter.work(needs.len())?;
        if needs.iter().any(|&need| labels[need as usize].is_none()) {
            continue;
        }
        for &fact in &relaxed.effects[rule as usize] {
            let old = labels[fact as usize].as_ref();
            let before = || needs.iter().filter_map(|&need| labels[need as usize].as_ref());
            let is_passed =
                |other: &u32| *other == fact || before().any(|l| l.binary_search(other).is_ok());
            meter.work(old.map_or(0, Vec::len))?;
            let label = match old {
                Some(old) if old.iter().all(is_passed) => continue,
                Some(old) => old.iter().copied().filter(is_passed).collect(),
                None => {
                    let mut union: Vec<u32> = before().flatten().copied().chain([fact]).collect();
                    union.sort_unstable();
                    union.dedup();
                    meter.hold(size_of_val(&union[..]))?;
                    union
                }
            };
            labels[fact as usize] = Some(label);
            for &rule in &relaxed.needed_by[fact as usize] {
                if !std::mem::replace(&mut is_waiting[rule as usize], true) {
                    waiting.push_back(rule);
                }
            }
        }
    }
    Ok(labels)
}
