//! Looks for short cuts among the states near a plan (Nakhost and Müller 2010).

use std::collections::{HashSet, VecDeque};

use search_core::{AStar, Budget, Limits, PathOf, Query, for_each_successor};

use crate::{State, Task};

/// The moves that are looked at for each state that the search evaluated, and in all. Making a
/// move takes about a hundredth of the time of an evaluation.
const MOVES_PER_EVALUATION: usize = 16;
const MAX_MOVES: usize = 200_000;

/// The cheapest plan that stays near `plan`, if that is cheaper and the limits allow.
pub fn search_nearby(
    task: &Task,
    plan: &PathOf<Task>,
    evaluations: u64,
    limits: Limits,
) -> Option<PathOf<Task>> {
    let mut budget = Budget::new(limits);
    let mut branching = 0;
    for state in plan.states() {
        task.for_each_applicable(&task.values(state), |_| branching += 1);
    }
    let moves = (evaluations as usize).saturating_mul(MOVES_PER_EVALUATION).min(MAX_MOVES);
    let size = moves.saturating_mul(plan.states().len()) / branching.max(1);

    let mut near: HashSet<State> = plan.states().iter().cloned().collect();
    let mut waiting: VecDeque<State> = plan.states().iter().cloned().collect();
    while near.len() < size
        && let Some(state) = waiting.pop_front()
    {
        budget.poll().ok()?;
        budget.hold(near.len(), 3 * near.len() * state.bytes()).ok()?;
        for_each_successor(task, &state, |_, next, _| {
            if near.insert(next.clone()) {
                waiting.push_back(next);
            }
        })
        .ok()?;
    }
    drop(waiting);
    let query = Query::from_start(task.initial_state())
        .goal(|state| task.is_goal(state))
        .heuristic_or_dead_end(|state| near.contains(state).then_some(0))
        .limits(budget.remaining());
    let cheapest = AStar::new().search(task, query).ok()?.into_path().ok()??;
    (cheapest.cost() < plan.cost()).then_some(cheapest)
}
