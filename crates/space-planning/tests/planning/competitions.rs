//! The tasks of the planning competitions, from the folder that `STATESPACE_DATA` names.

use std::path::PathBuf;

use search_core::Limits;
use space_planning::{Pddl, Source, Verdict};

/// Calls `test` with each task, its problem file, and its row of `tasks.tsv`.
fn for_each_task(mut test: impl FnMut(Pddl, PathBuf, &[&str])) {
    let data = std::env::var("STATESPACE_DATA").expect("STATESPACE_DATA names the data folder");
    let folder = PathBuf::from(data).join("planning");
    let table = std::fs::read_to_string(folder.join("tasks.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for line in table.lines().skip(1) {
        let row: Vec<&str> = line.split('\t').collect();
        let problem = folder.join(row[1]);
        test(Pddl::read(folder.join(row[0]), &problem).unwrap(), problem, &row);
    }
}

#[test]
#[ignore = "reads STATESPACE_DATA"]
fn published_plans_are_valid_at_their_published_cost() {
    for_each_task(|pddl, problem, row| {
        let Ok(published) = row[5].parse::<u64>() else { return };
        let plan = Source::open(problem.with_extension("plan"), Limits::none()).unwrap();
        let verdict = pddl.check(&plan, Limits::none()).unwrap();
        assert!(
            matches!(verdict, Verdict::Valid { cost, .. } if cost == published),
            "{}: {verdict}",
            row[1]
        );
    });
}

#[test]
#[ignore = "reads STATESPACE_DATA"]
fn quick_plans_are_valid_and_never_beat_the_optimum() {
    let mut stopped = 0;
    for_each_task(|pddl, _, row| {
        if row[2] != "optimal" {
            return;
        }
        let task = pddl.ground(Limits::none()).unwrap();
        let outcome = task.plan(Limits::none().max_states(200_000)).unwrap();
        let Ok(plan) = outcome.into_path() else { return stopped += 1 };
        assert_eq!(plan.is_none(), row[4] == "unsolvable", "{}", row[1]);
        let Some(plan) = plan else { return };
        let verdict = pddl.check(&Source::new("plan", &task.plan_text(&plan)), Limits::none());
        assert_eq!(verdict.unwrap(), Verdict::Valid { steps: plan.moves(), cost: plan.cost() });
        assert!(plan.cost() >= row[4].parse().unwrap(), "{}", row[1]);
    });
    assert!(stopped <= 2, "{stopped} tasks took too many states");
}

#[test]
#[ignore = "reads STATESPACE_DATA"]
fn optimal_plans_are_valid_at_the_known_optimum() {
    for_each_task(|pddl, _, row| {
        if row[2] != "optimal" {
            return;
        }
        let task = pddl.ground(Limits::none()).unwrap();
        let plan = task.optimal_plan(Limits::none()).unwrap().into_path().unwrap();
        assert_eq!(plan.as_ref().map(|plan| plan.cost()), row[4].parse().ok(), "{}", row[1]);
        let Some(plan) = plan else { return };
        let verdict = pddl.check(&Source::new("plan", &task.plan_text(&plan)), Limits::none());
        assert_eq!(verdict.unwrap(), Verdict::Valid { steps: plan.moves(), cost: plan.cost() });
    });
}
