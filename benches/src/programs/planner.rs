//! Goal-oriented action planning, as in games: a state is a map of named facts.

use std::collections::BTreeMap;

use search_core::{AStar, Query};

use super::columns::Case;
use super::program::{Lent, Program};
use crate::{Contender, Section, Workload};

type Facts = BTreeMap<String, i32>;
type Amounts = &'static [(&'static str, i32)];

/// Each task's cost, what it needs without using it up, and what it changes.
const TASKS: [(u32, Amounts, Amounts); 12] = [
    (3, &[], &[("wood", 1)]),
    (2, &[("axe", 1)], &[("wood", 2)]),
    (3, &[], &[("stone", 1)]),
    (2, &[], &[("wood", -1), ("stone", -1), ("axe", 1)]),
    (2, &[], &[("wood", -1), ("stone", -2), ("pick", 1)]),
    (3, &[("pick", 1)], &[("ore", 1)]),
    (2, &[], &[("wood", -2), ("fire", 1)]),
    (2, &[("fire", 1)], &[("ore", -1), ("iron", 1)]),
    (3, &[("fire", 1)], &[("iron", -2), ("wood", -1), ("sword", 1)]),
    (4, &[("axe", 1)], &[("meat", 1)]),
    (1, &[("fire", 1)], &[("meat", -1), ("meal", 1)]),
    (5, &[], &[("wood", -4), ("stone", -2), ("hut", 1)]),
];

pub struct Planner {
    wanted: Amounts,
}

fn nothing() -> Facts {
    TASKS.iter().flat_map(|task| task.2).map(|&(fact, _)| (fact.to_owned(), 0)).collect()
}

fn change(facts: &mut Facts, task: usize, sign: i32) {
    for &(fact, by) in TASKS[task].2 {
        *facts.get_mut(fact).expect("every fact is listed") += sign * by;
    }
}

impl Program for Planner {
    type State = Facts;
    type Action = usize;

    const HAS_ESTIMATE: bool = true;

    fn instance(is_small: bool) -> (Self, Facts, u32) {
        // Wood, stone and an axe cost 8. A sword adds 4 for wood, 6 for stone, 2 for a pick, 2 for
        // a fire, 6 for ore, 4 for iron and 3 for itself. A meal adds 5, and a hut 15.
        let (wanted, cost): (Amounts, _) = if is_small {
            (&[("axe", 1)], 8)
        } else {
            (&[("sword", 1), ("meal", 1), ("hut", 1)], 55)
        };
        (Self { wanted }, nothing(), cost)
    }

    fn is_goal(&self, facts: &Facts) -> bool {
        self.estimate(facts) == 0
    }

    fn actions(&self, facts: &Facts, mut each: impl FnMut(usize, u32)) {
        for (task, &(cost, needs, changes)) in TASKS.iter().enumerate() {
            if needs.iter().all(|&(fact, least)| facts[fact] >= least)
                && changes.iter().all(|&(fact, by)| facts[fact] + by >= 0)
            {
                each(task, cost);
            }
        }
    }

    fn apply(&self, facts: &mut Facts, task: usize) {
        change(facts, task, 1);
    }

    fn undo(&self, facts: &mut Facts, _: &Facts, task: usize) {
        change(facts, task, -1);
    }

    /// The wishes that are not yet met.
    fn estimate(&self, facts: &Facts) -> u32 {
        self.wanted.iter().filter(|&&(fact, least)| facts[fact] < least).count() as u32
    }
}

/// The plan for an axe, which has three steps.
pub fn short_plan() -> Vec<Workload> {
    let title = "the planner, a plan of three steps";
    let same_code = Workload::new("short-plan-samecode", title, |bench| {
        let case = &Case::<Planner>::new(true);
        bench.race([
            Contender::ours("as written", |record| case.solve(&case.cloned(false), record)),
            Contender::peer("pathfinding", |record| case.peer_as_written(record)),
        ]);
    });
    let features = Workload::new("short-plan-features", title, |bench| {
        let (case, mut engine) = (&Case::<Planner>::new(true), AStar::new().packed());
        let space = Lent { program: &case.program, prunes: false };
        let ours = Contender::ours("packed, engine reused", |record| {
            let query = Query::from_start(case.start.clone())
                .goal(|facts| case.program.is_goal(facts))
                .heuristic(|facts| case.program.estimate(facts));
            case.note(engine.search(&space, query), record);
        });
        bench.race([
            Contender::ours("plain states", |record| case.solve(&case.cloned(false), record)),
            ours,
            Contender::peer("pathfinding plain states", |record| case.peer_as_written(record)),
            Contender::peer("pathfinding states as bytes", |record| case.peer_on_bytes(record)),
        ]);
    });
    vec![same_code.under(Section::SameCode), features.under(Section::Features)]
}
