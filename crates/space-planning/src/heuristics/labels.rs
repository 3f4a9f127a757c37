//! Finds the facts that every relaxed plan for a fact passes (Zhu and Givan 2003).

use std::collections::VecDeque;

use super::RelaxedTask;
use crate::Task;
use crate::meter::{Meter, Stop};

/// A longer label is cut, or a long corridor would take quadratic memory. That only loses landmarks.
const MAX_LABEL: usize = 1000;

/// For each fact that can be reached, the sorted facts that every relaxed plan for it passes,
/// itself included.
pub fn propagate_labels(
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
                    union.truncate(MAX_LABEL);
                    if union.last() < Some(&fact) {
                        union.push(fact);
                    }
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
