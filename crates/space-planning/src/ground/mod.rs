//! From a model with parameters to a task without: the stages of Helmert (2009).

mod encode;
mod instantiate;
mod invariants;
mod program;
mod propositional;
mod prune;

use crate::datalog::Matcher;
use crate::meter::Meter;
use crate::pddl::model::Model;
use crate::{Error, Fact, Task, TaskBuilder};

pub fn ground(model: &Model, meter: &mut Meter) -> Result<Task, Error> {
    let mut matcher = Matcher::new(model, meter)?;
    let initial_rows = program::explore(&mut matcher)?;
    let task = instantiate::instantiate(matcher, &initial_rows)?;

    let mut kept = prune::reachable(&task, meter)?;
    let is_reached = |literals: &[_]| literals.iter().all(|&literal| kept.is_reached(literal));
    if let Some(part) = task.goal.iter().position(|part| !part.as_deref().is_some_and(is_reached)) {
        return unsolvable(model.show(&model.goal.conjuncts()[part], &[]));
    }
    let groups = invariants::mutex_groups(&task, &mut kept, meter)?;
    if let Some(clash) = task.clash_in_goal(&groups) {
        return unsolvable(clash);
    }
    prune::keep_relevant(&task, &mut kept, meter)?;
    let (builder, goal) = encode::encode(&task, &kept, &groups, meter)?;
    drop(task);
    builder.build(&goal)
}

/// A task with no operators, whose goal is not met.
fn unsolvable(goal: String) -> Result<Task, Error> {
    let mut builder = TaskBuilder::new();
    let variable = builder.variable([&format!("(not {goal})"), &goal], 0);
    let mut task = builder.build(&[Fact { variable, value: 1 }])?;
    task.unreachable_goal = Some(goal);
    Ok(task)
}
