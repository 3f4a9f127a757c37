//! The grounder and the search, against the plain interpreter and against known counts.

use std::collections::{BTreeMap, HashSet};

use search_core::{
    Dijkstra, Error, Limits, Outcome, Query, StopReason, census, for_each_successor,
};
use space_planning::{Pddl, Source, Task, Verdict};

use crate::random::RandomTask;

pub fn ground(domain: &str, problem: &str) -> Task {
    Pddl::parse(domain, problem).unwrap().ground(Limits::none()).unwrap()
}

pub fn optimum(task: &Task) -> Option<u64> {
    let query = Query::from_start(task.initial_state()).goal(|state| task.is_goal(state));
    Dijkstra::new().search(task, query).unwrap().path().map(|path| path.cost())
}

/// `PLANNING_SEEDS` asks for a longer run.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("PLANNING_SEEDS").map_or(1000, |count| count.parse().unwrap())
}

/// Walks both side by side. The task may lack a step that is of no use, but only everywhere.
fn assert_same_moves(random: &RandomTask, task: &Task, seed: u64) {
    let known: HashSet<&str> = task.operators().map(|operator| operator.name()).collect();
    let mut waiting = vec![(task.initial_state(), random.start())];
    let mut seen = HashSet::new();
    while let Some((state, world)) = waiting.pop() {
        if seen.len() == 25 || !seen.insert(world) {
            continue;
        }
        assert_eq!(task.is_goal(&state), random.is_goal(world), "seed {seed}");
        let mut moves = BTreeMap::new();
        for_each_successor(task, &state, |id, next, cost| {
            moves.insert(task.operator(id).name(), (next, cost));
        })
        .unwrap();
        for (name, result) in random.steps(world).iter().filter(|step| known.contains(&**step.0)) {
            let ours = moves.remove(&**name);
            assert_eq!(ours.as_ref().map(|it| it.1), result.map(|it| it.1), "seed {seed}: {name}");
            waiting.extend(ours.zip(*result).map(|(ours, theirs)| (ours.0, theirs.0)));
        }
        assert!(moves.is_empty(), "seed {seed}: {moves:?}");
    }
}

#[test]
fn random_tasks_have_the_moves_and_the_optimum_of_their_rules() {
    let [mut solved, mut unsolvable, mut with_groups, mut with_axioms] = [0; 4];
    for seed in seeds() {
        let random = RandomTask::new(seed);
        let task = ground(&random.domain(), &random.problem());
        assert_same_moves(&random, &task, seed);
        let Some(best) = random.optimum(60) else { continue };
        assert_eq!(optimum(&task), best, "seed {seed}");

        let outcome = task.plan(Limits::none()).unwrap();
        assert_eq!(matches!(outcome, Outcome::Unreachable { .. }), best.is_none(), "seed {seed}");
        if let Some(plan) = outcome.path() {
            let (end, cost) =
                plan.actions().iter().fold((random.start(), 0), |(world, cost), &id| {
                    let (next, price) =
                        random.steps(world)[task.operator(id).name()].expect("it applies");
                    (next, cost + price)
                });
            assert!(random.is_goal(end) && cost == plan.cost(), "seed {seed}");
        }
        solved += u32::from(outcome.path().is_some_and(|plan| plan.moves() > 1));
        unsolvable += u32::from(best.is_none());
        with_groups +=
            u32::from((0..task.variable_count() as u32).any(|it| task.domain_size(it) > 2));
        with_axioms += u32::from(task.axioms().len() > 0);
    }
    let counts = [solved, unsolvable, with_groups, with_axioms];
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}

const BLOCKS: &str = "(define (domain blocks) (:predicates (on ?a ?b) (down ?a) (clear ?a))
    (:action unstack :parameters (?a ?b) :precondition (and (on ?a ?b) (clear ?a))
        :effect (and (down ?a) (clear ?b) (not (on ?a ?b))))
    (:action stack :parameters (?a ?b) :precondition (and (down ?a) (clear ?a) (clear ?b) (not (= ?a ?b)))
        :effect (and (on ?a ?b) (not (down ?a)) (not (clear ?b)))))";

fn blocks(count: usize, goal: &str) -> Pddl {
    let objects: String = (0..count).map(|block| format!("b{block} ")).collect();
    let facts: String =
        (0..count).map(|block| format!("(down b{block}) (clear b{block})")).collect();
    let problem =
        format!("(define (problem p) (:objects {objects}) (:init {facts}) (:goal {goal}))");
    Pddl::parse(BLOCKS, &problem).unwrap()
}

#[test]
fn five_blocks_have_their_501_arrangements_in_ten_variables() {
    let task = blocks(5, "(on b0 b1)").ground(Limits::none()).unwrap();
    assert_eq!(task.variable_count(), 10);
    assert_eq!(census(&task, [task.initial_state()], Limits::none()).unwrap().total(), 501);
}

#[test]
fn an_impossible_goal_is_named_or_searched_out() {
    for (goal, named) in [
        ("(and (on b0 b1) (on b2 b2))", Some("(on b2 b2)")),
        ("(and (on b0 b1) (on b2 b1))", Some("(and (on b0 b1) (on b2 b1))")),
        ("(and (down b0) (not (down b0)))", Some("(and (down b0) (not (down b0)))")),
        ("(exists (?x) (on ?x ?x))", Some("(exists (?x - object) (on ?x ?x))")),
        ("(and (on b0 b1) (on b1 b2) (on b2 b0))", None),
    ] {
        let task = blocks(3, goal).ground(Limits::none()).unwrap();
        assert_eq!(task.unreachable_goal(), named);
        assert!(
            matches!(task.plan(Limits::none()).unwrap(), Outcome::Unreachable { .. }),
            "{goal}"
        );
    }
}

#[test]
fn a_tall_tower_takes_few_states_and_has_no_needless_step() {
    let tower: String = (1..40).map(|block| format!("(on b{} b{block})", block - 1)).collect();
    let pddl = blocks(40, &format!("(and {tower})"));
    let task = pddl.ground(Limits::none()).unwrap();
    let plan = task.plan(Limits::none().max_states(20_000)).unwrap().into_path().unwrap().unwrap();
    let verdict = pddl.check(&Source::new("plan", &task.plan_text(&plan)), Limits::none());
    assert_eq!(verdict.unwrap(), Verdict::Valid { steps: 39, cost: 39 });
}

#[test]
fn bindings_are_joined_and_never_listed() {
    // There are 200¹² bindings, and 189 chains.
    let variables: String = (0..12).map(|at| format!("?v{at} ")).collect();
    let links: String =
        [0, 5, 10, 2, 7, 4, 9, 1, 6, 3, 8].map(|at| format!("(next ?v{at} ?v{})", at + 1)).concat();
    let domain = format!(
        "(define (domain chains) (:predicates (next ?a ?b) (at ?a))
         (:action leap :parameters ({variables}) :precondition (and {links} (at ?v0)) :effect (at ?v11)))"
    );
    let objects: String = (0..200).map(|at| format!("n{at} ")).collect();
    let facts: String = (1..200).map(|at| format!("(next n{} n{at})", at - 1)).collect();
    let problem = format!(
        "(define (problem p) (:objects {objects}) (:init (at n0) {facts}) (:goal (at n198)))"
    );
    assert_eq!(optimum(&ground(&domain, &problem)), Some(18));
}

#[test]
fn limits_cover_reading_grounding_and_search() {
    let reason = |error| match error {
        space_planning::Error::Search(Error::Stopped { reason, .. }) => reason,
        other => panic!("{other}"),
    };
    let endless = Source::read("blanks", std::io::repeat(b' '), Limits::none().max_bytes(1 << 22));
    assert_eq!(reason(endless.unwrap_err()), StopReason::Bytes);
    let pddl = blocks(100, "(and (on b0 b1) (on b1 b2) (on b2 b0))");
    assert_eq!(
        reason(pddl.ground(Limits::none().max_bytes(1 << 20)).unwrap_err()),
        StopReason::Bytes
    );
    let cancelled = Limits::none().cancel_on(std::sync::Arc::new(true.into()));
    assert_eq!(reason(pddl.ground(cancelled.clone()).unwrap_err()), StopReason::Cancelled);

    let task = pddl.ground(Limits::none()).unwrap();
    for (limits, expected) in [
        (cancelled, StopReason::Cancelled),
        (Limits::none().max_bytes(task.bytes()), StopReason::Bytes),
        (Limits::none().max_expansions(10), StopReason::Expansions),
    ] {
        let outcome = task.plan(limits).unwrap();
        assert!(
            matches!(outcome, Outcome::Stopped { reason, .. } if reason == expected),
            "{expected}"
        );
    }
}
