//! `statespace plan`.

use std::fs;

use serde_json::json;

use crate::folder::{Folder, strings};

const DOMAIN: &str = include_str!("../../../space-planning/tasks/ferry/domain.pddl");
const PROBLEM: &str = include_str!("../../../space-planning/tasks/ferry/problem.pddl");
const PLAN: &str = "\
(board van harbour)
(sail harbour island)
(land van island)
(board taxi island)
(sail island harbour)
(land taxi harbour)
";

fn ferry() -> Folder {
    Folder::new().with("d.pddl", DOMAIN).with("p.pddl", PROBLEM)
}

#[test]
fn a_plan_is_printed_saved_and_accepted() {
    let folder = ferry().with("out.plan", "an older plan");
    let ran = folder.run("plan d.pddl p.pddl --plan-file out.plan", 0);
    assert!(
        ran.out.starts_with(&format!("{PLAN}\n6 moves, cost 14, not proved optimal\n")),
        "{ran:?}"
    );
    assert_eq!(
        fs::read_to_string(folder.path("out.plan")).unwrap(),
        format!("{PLAN}; cost = 14\n")
    );
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4, "no draft is left");
    assert_eq!(
        folder.run("plan d.pddl p.pddl --check out.plan", 0).out,
        "valid: 6 steps, cost 14\n"
    );
    let verdict = folder.json("plan d.pddl p.pddl --check out.plan", 0);
    assert_eq!(verdict, json!({"outcome": "valid", "moves": 6, "cost": 14}));

    let found = folder.with("stdin", PROBLEM).json("plan d.pddl - --threads 1", 0);
    assert_eq!(strings(&found["actions"]), PLAN.lines().collect::<Vec<_>>());
    assert_eq!(
        [&found["outcome"], &found["cost"], &found["optimal"]],
        [&json!("found"), &json!(14), &json!(false)]
    );
}

#[test]
fn a_bad_plan_names_its_first_fault() {
    let folder = ferry().with("bad.plan", PLAN.replace("(land van island)\n", "\n"));
    let out = folder.run("plan d.pddl p.pddl --check bad.plan", 1).out;
    assert_eq!(
        out,
        "invalid: step 3 on line 4, (board taxi island): it needs (empty), which is false\n"
    );
    let verdict = folder.json("plan d.pddl p.pddl --check bad.plan", 1);
    assert_eq!([&verdict["outcome"], &verdict["step"]], [&json!("invalid"), &json!(3)]);
    let out = folder.run("plan d.pddl p.pddl --check -", 1).out;
    assert_eq!(out, "invalid: the goal needs (at van island), which is false at the end\n");
    folder
        .with("torn.plan", "(board van")
        .refuses("plan d.pddl p.pddl --check torn.plan", &["torn.plan:1:1"]);
}

#[test]
fn an_unreachable_goal_is_named_and_the_plan_file_is_left_alone() {
    let folder = ferry().with("p.pddl", PROBLEM.replace("(at van island)", "(at van reef)"));
    let folder = folder.with("out.plan", "kept");
    let ran = folder.run("plan d.pddl p.pddl --plan-file out.plan", 1);
    assert!(
        ran.out.starts_with("unreachable: nothing can achieve the goal (at van reef)\n"),
        "{ran:?}"
    );
    assert_eq!(fs::read_to_string(folder.path("out.plan")).unwrap(), "kept");
}

#[test]
fn limits_stop_the_search_and_the_grounding() {
    let wide = "(define (domain wide) (:predicates (p ?a ?b ?c ?d ?e ?f))
        (:action a :parameters (?a ?b ?c ?d ?e ?f) :effect (p ?a ?b ?c ?d ?e ?f)))";
    let objects: String = (0..100).map(|number| format!("o{number} ")).collect();
    let many =
        format!("(define (problem many) (:objects {objects}) (:goal (p o1 o2 o3 o4 o5 o6)))");
    let folder = ferry().with("wide.pddl", wide).with("many.pddl", many);
    for (line, limit) in [
        ("plan d.pddl p.pddl --max-states 2", "states"),
        ("plan d.pddl p.pddl --timeout 0", "time"),
        ("plan wide.pddl many.pddl --max-memory 2M", "memory"),
        ("plan wide.pddl many.pddl --timeout 0.05", "time"),
    ] {
        let stopped = folder.json(line, 3);
        assert!(stopped["reason"].as_str().unwrap().contains(limit), "{line}: {stopped}");
    }
}

#[test]
fn bad_input_is_refused_before_any_search() {
    let folder = ferry().with("typo.pddl", PROBLEM.replace("(moored harbour)", "(mored harbour)"));
    folder.refuses("plan d.pddl typo.pddl", &["typo.pddl:4:11", "`mored`", "`moored`"]);
    folder.refuses("plan p.pddl d.pddl", &["p.pddl:1:9", "`(domain NAME)`"]);
    folder.refuses("plan d.pddl missing.pddl", &["missing.pddl"]);
    folder.refuses("plan - -", &["only one file"]);
    folder.refuses("plan d.pddl p.pddl --plan-file ./p.pddl", &["overwrite"]);
    folder.refuses("plan d.pddl p.pddl --plan-file nowhere/out.plan", &["cannot write nowhere"]);
    folder.refuses("plan d.pddl p.pddl --plan-file .", &["folder"]);
    assert_eq!(fs::read_to_string(folder.path("p.pddl")).unwrap(), PROBLEM);
}

/// One flight gets there in a step for 9, and three walks for 3.
fn trip() -> Folder {
    let domain = "(define (domain trip) (:predicates (at ?p) (path ?a ?b) (route ?a ?b))
        (:functions (total-cost))
        (:action walk :parameters (?a ?b) :precondition (and (at ?a) (path ?a ?b))
          :effect (and (at ?b) (not (at ?a)) (increase (total-cost) 1)))
        (:action fly :parameters (?a ?b) :precondition (and (at ?a) (route ?a ?b))
          :effect (and (at ?b) (not (at ?a)) (increase (total-cost) 9))))";
    let problem = "(define (problem far) (:domain trip) (:objects a b c d)
        (:init (at a) (path a b) (path b c) (path c d) (route a d))
        (:goal (at d)) (:metric minimize (total-cost)))";
    Folder::new().with("d.pddl", domain).with("p.pddl", problem)
}

#[test]
fn the_cheapest_plan_is_proved_and_saved() {
    for option in ["--optimal", "--improve"] {
        let folder = trip();
        let found = folder.json(&format!("plan d.pddl p.pddl {option} --plan-file out.plan"), 0);
        assert_eq!([&found["cost"], &found["optimal"]], [&json!(3), &json!(true)], "{option}");
        let saved = fs::read_to_string(folder.path("out.plan")).unwrap();
        assert_eq!(saved, "(walk a b)\n(walk b c)\n(walk c d)\n; cost = 3\n");
    }
    trip().refuses("plan d.pddl p.pddl --optimal --improve", &["--optimal", "--improve"]);
}

#[test]
fn a_limit_leaves_a_lower_bound() {
    let line = "plan d.pddl p.pddl --optimal --max-states 5";
    let bound = ferry().json(line, 3)["lower_bound"].as_u64().unwrap();
    assert!((1..14).contains(&bound), "{bound}");
    let ran = ferry().run(line, 3);
    assert!(ran.out.contains(&format!("lower bound {bound}")), "{ran:?}");
}
