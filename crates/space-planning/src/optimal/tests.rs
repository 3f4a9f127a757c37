//! The estimates and the pruning, against exact distances in seeded random tasks.

use std::collections::HashMap;

use fastrand::Rng;
use search_core::Limits;

use super::lm_cut::LmCut;
use super::partitioning::Partitioner;
use super::rounds::{Progress, Rounds};
use super::stubborn::StubbornSets;
use crate::meter::Meter;
use crate::{Fact, OperatorId, State, Task, TaskBuilder};

/// A task with free actions. Some seeds add conditional effects, derived variables or huge costs.
fn random_task(seed: u64) -> Task {
    let (rng, mut builder) = (&mut Rng::with_seed(seed), TaskBuilder::new());
    let mut sizes: Vec<u32> = (0..rng.u32(3..7)).map(|_| rng.u32(2..5)).collect();
    for &size in &sizes {
        builder.variable((0..size).map(|value| value.to_string()), 0);
    }
    let ordinary = sizes.len();
    let facts = |rng: &mut Rng, sizes: &[u32], count: usize| -> Vec<Fact> {
        let variables = rng.choose_multiple(0..sizes.len() as u32, count).into_iter();
        variables.map(|v| Fact { variable: v, value: rng.u32(..sizes[v as usize]) }).collect()
    };
    for stratum in 0..if seed.is_multiple_of(3) { 2 } else { 0 } {
        let derived = builder.derived_variable("derived", stratum);
        (0..2).for_each(|_| builder.axiom(&facts(rng, &sizes, 2), derived));
        sizes.push(2);
    }
    let scale = if seed.is_multiple_of(11) { 1 << 31 } else { 1 };
    for _ in 0..rng.u32(8..24) {
        let [needs, sets] = [rng.usize(..3), 1 + rng.usize(..4) / 3];
        let (needs, sets) = (facts(rng, &sizes, needs), facts(rng, &sizes[..ordinary], sets));
        let mut operator = builder.operator("", scale * rng.u64(..5), &needs, &sets);
        for _ in 0..if seed.is_multiple_of(2) { rng.u32(..5).saturating_sub(2) } else { 0 } {
            let count = rng.usize(1..3);
            operator.when(&facts(rng, &sizes, count), facts(rng, &sizes[..ordinary], 1)[0]);
        }
    }
    builder.build(&facts(rng, &sizes, 3)).unwrap()
}

fn random_tasks() -> impl Iterator<Item = (u64, Task)> {
    let seeds = 0..std::env::var("PLANNING_SEEDS").map_or(300, |count| count.parse().unwrap());
    let tasks = seeds.clone().map(|seed| (seed, random_task(seed)));
    // Only grounded tasks have mutex groups.
    #[cfg(feature = "pddl")]
    let tasks = tasks.chain(seeds.map(|seed| {
        let random = crate::random::RandomTask::new(seed);
        let pddl = crate::Pddl::parse(&random.domain(), &random.problem()).unwrap();
        (seed, pddl.ground(Limits::none()).unwrap())
    }));
    tasks
}

/// The states that can be reached, the initial one first, with their distances to the goal. They
/// are found by Bellman and Ford's method, using only the operators that `moves` lists.
fn distances(
    task: &Task,
    mut moves: impl FnMut(&State, &mut Vec<OperatorId>),
) -> Vec<(State, Option<u64>)> {
    let mut states = vec![task.initial_state()];
    let mut numbers = HashMap::from([(task.initial_state(), 0)]);
    let (mut edges, mut ids, mut from) = (Vec::new(), Vec::new(), 0);
    while let Some(state) = states.get(from).cloned() {
        moves(&state, &mut ids);
        for id in ids.drain(..) {
            let next = task.successor(&task.values(&state), id);
            let to = *numbers.entry(next.clone()).or_insert_with(|| {
                states.push(next);
                states.len() - 1
            });
            edges.push((from, to, task.operator(id).cost()));
        }
        from += 1;
    }
    let mut best: Vec<_> = states.iter().map(|state| task.is_goal(state).then_some(0)).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(from, to, cost) in edges.iter().rev() {
            if let Some(rest) = best[to]
                && best[from].is_none_or(|old| rest + cost < old)
            {
                (best[from], has_changed) = (Some(rest + cost), true);
            }
        }
    }
    states.into_iter().zip(best).collect()
}

fn exact_distances(task: &Task) -> Vec<(State, Option<u64>)> {
    distances(task, |state, ids| task.for_each_applicable(&task.values(state), |id| ids.push(id)))
}

/// Checks that estimates are admissible, and counts how often they are of use.
#[derive(Debug, Default)]
struct Tally {
    positive: u32,
    exact: u32,
    dead_ends: u32,
}

impl Tally {
    fn check(&mut self, estimate: Option<u64>, distance: Option<u64>, seed: u64) {
        if let Some(distance) = distance {
            assert!(
                estimate.is_some_and(|h| h <= distance),
                "seed {seed}: {estimate:?} > {distance}"
            );
        }
        self.positive += u32::from(distance > Some(0));
        self.exact += u32::from(distance > Some(0) && estimate == distance);
        self.dead_ends += u32::from(estimate.is_none());
    }

    fn assert_informed(&self) {
        assert!(3 * self.exact > self.positive && self.dead_ends > 100, "{self:?}");
    }
}

#[test]
fn estimates_never_exceed_the_exact_distance() {
    let (mut of_cuts, mut of_tables) = (Tally::default(), Tally::default());
    for (seed, task) in random_tasks() {
        let exact = exact_distances(&task);
        let some = exact.iter().step_by(exact.len().div_ceil(6));
        let samples: Vec<_> = some.map(|(state, _)| state.clone()).collect();
        let (mut lm_cut, mut partitioner) = (LmCut::new(&task), Partitioner::new(&task, None));
        let mut meter = Meter::new(Limits::none());
        for work in [1 << 13, 1 << 17] {
            partitioner.improve(&samples, work, &mut meter).unwrap();
            for (state, distance) in &exact {
                of_tables.check(partitioner.tables.estimate(&task.values(state)), *distance, seed);
            }
        }
        for (state, distance) in &exact {
            of_cuts.check(lm_cut.estimate(&task.values(state)), *distance, seed);
        }
    }
    of_cuts.assert_informed();
    of_tables.assert_informed();
}

#[test]
fn stubborn_sets_keep_every_distance() {
    let mut smaller = 0;
    for (seed, task) in random_tasks() {
        let Some(mut sets) = StubbornSets::new(&task) else { continue };
        let exact: HashMap<_, _> = exact_distances(&task).into_iter().collect();
        let pruned = distances(&task, |state, ids| {
            sets.for_each_kept(&task.values(state), |id| ids.push(id))
        });
        smaller += u32::from(pruned.len() < exact.len());
        for (state, distance) in pruned {
            assert_eq!(distance, exact[&state], "seed {seed}");
        }
    }
    assert!(smaller > 50, "{smaller}");
}

#[test]
fn rounds_that_start_tiny_keep_a_true_bound_and_end_at_the_optimum() {
    let mut later_rounds = 0;
    for (seed, task) in random_tasks() {
        let optimum = exact_distances(&task)[0].1;
        let mut rounds = Rounds::new(&task, Meter::new(Limits::none()));
        rounds.work = 64;
        let cost = loop {
            match rounds.next(None).unwrap() {
                Progress::Plan(plan) => break Some(plan.cost()),
                Progress::Exhausted => break None,
                Progress::Unfinished => later_rounds += 1,
            }
            assert!(optimum.is_none_or(|cost| rounds.lower_bound <= cost), "seed {seed}");
        };
        assert_eq!(cost, optimum, "seed {seed}");
    }
    assert!(later_rounds > 300, "{later_rounds}");
}

#[test]
fn improving_ends_at_the_optimum() {
    let mut improved = 0;
    for (seed, task) in random_tasks() {
        let mut costs = Vec::new();
        let outcome = task.improve_plan(Limits::none(), |plan| costs.push(plan.cost())).unwrap();
        let optimum = exact_distances(&task)[0].1;
        assert!(costs.is_sorted_by(|a, b| a > b), "seed {seed}");
        assert_eq!(costs.last().copied(), optimum, "seed {seed}");
        assert_eq!(outcome.path().map(|plan| plan.cost()), optimum, "seed {seed}");
        assert_eq!(outcome.lower_bound(), optimum, "seed {seed}");
        improved += u32::from(costs.len() > 1);
    }
    assert!(improved > 10, "{improved}");
}
