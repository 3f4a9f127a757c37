//! Looks for short cuts among the states near a plan (Nakhost and Müller 2010).

use std::collections::{HashSet, VecDeque};

use search_core::{AStar, Budget, Limits, PathOf, Query, for_each_successor};

use crate::{State, Task};

/// The cheapest plan among about this many `moves` near `plan`, if that is cheaper and the limits allow.
pub fn search_nearby(
    task: &Task,
    plan: &PathOf<Task>,
    moves: usize,
    limits: Limits,
) -> Option<PathOf<Task>> {
    let mut budget = Budget::new(limits);
    let mut branching = 0;
    for state in plan.states() {
        task.for_each_applicable(&task.values(state), |_| branching += 1);
    }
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
