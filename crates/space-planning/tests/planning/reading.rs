//! What the reader takes, what it refuses, and what it says.

use search_core::Limits;
use space_planning::{Error, Pddl, Source};

use crate::grounding::{ground, optimum};

const DOMAIN: &str = include_str!("../../tasks/ferry/domain.pddl");
const PROBLEM: &str = include_str!("../../tasks/ferry/problem.pddl");
const LAMPS: [&str; 2] =
    [include_str!("../../tasks/lamps/domain.pddl"), include_str!("../../tasks/lamps/problem.pddl")];

/// The ferry's two files, with `old` replaced wherever it stands.
fn edited(old: &str, new: &str) -> [String; 2] {
    assert!(DOMAIN.contains(old) || PROBLEM.contains(old), "{old}");
    [DOMAIN, PROBLEM].map(|text| text.replace(old, new))
}

#[test]
fn the_habits_of_real_files_change_nothing() {
    for (old, new) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        (" ", "\u{a0}"),
        ("(define", "\u{feff}(in-package \"PDDL\") (DEFINE"),
        ("(moored harbour)", "(Moored HARBOUR) (moored harbour) (not (moored reef))"),
        ("(:requirements :typing :action-costs)", ""),
        ("(moored ?", "(moored?"),
        (" - car", " -car"),
        ("(at ?c - car ?p - port)", "(at ?x ?x)"),
        ("van taxi - car", "van taxi van - car"),
        ("(:types car port)", "(:types object car - car car - load car - vehicle port)"),
        ("?c - car", "?c - (either car port)"),
        ("(= (total-cost) 0)", ""),
        (
            "(total-cost) (distance ?from ?to - port)",
            "(total-cost) - number (distance ?a ?b) - number",
        ),
        ("island) 5", "island) 5.0"),
        (":precondition (moored ?from)", ":precondition (and () (and) (moored ?from))"),
        ("(at ?c ?p) (empty)", "(at ?c ?p) (empty) (not (empty))"),
    ] {
        let [domain, problem] = edited(old, new);
        assert_eq!(optimum(&ground(&domain, &problem)), Some(14), "{new:?}");
    }
    let latin = [b"; caf\xe9 \0\xff\n", DOMAIN.as_bytes(), b"\x1a"].concat();
    let utf16: Vec<u8> =
        format!("\u{feff}{PROBLEM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let [domain, problem] =
        [latin, utf16].map(|bytes| Source::read("", &bytes[..], Limits::none()).unwrap());
    let pddl = Pddl::from_sources(&domain, &problem, Limits::none()).unwrap();
    assert_eq!(optimum(&pddl.ground(Limits::none()).unwrap()), Some(14));
}

#[test]
fn costs_follow_the_metric() {
    for (old, new, cost) in [
        ("(:metric minimize (total-cost))", "", 6),
        ("minimize (total-cost)", "minimize (total-time)", 6),
        ("(increase (total-cost) 1)", "", 10),
        (") 5)", ") 4000000000)", 8_000_000_004),
    ] {
        let [domain, problem] = edited(old, new);
        assert_eq!(optimum(&ground(&domain, &problem)), Some(cost), "{new:?}");
    }
    assert_eq!(optimum(&ground(LAMPS[0], LAMPS[1])), Some(5));
    let bare = "(define (domain d) (:predicates (done)) (:action finish :effect (done)))";
    assert_eq!(optimum(&ground(bare, "(define (problem p) (:goal (done)))")), Some(1));
}

#[test]
fn an_error_says_where_it_is_and_what_was_expected() {
    for (old, new, message) in [
        (
            "(moored harbour)",
            "(mored harbour)",
            "problem:4:11: unknown predicate `mored`; did you mean `moored`?",
        ),
        ("van island", "van iland", "problem:8:23: unknown object `iland`; did you mean `island`?"),
        ("taxi - car", "taxi - cra", "problem:3:24: unknown type `cra`; did you mean `car`?"),
        (
            "(moored ?to)",
            "(moored ?too)",
            "domain:21:26: unknown variable `?too`; did you mean `?to`?",
        ),
        (
            ":precondition",
            ":precondtion",
            "domain:10:5: unknown part of an action `:precondtion`; did you mean `:precondition`?",
        ),
        (":init", ":inti", "problem:4:4: unknown section `:inti`; did you mean `:init`?"),
        (
            "(:goal (and",
            "(:goal (adn",
            "problem:8:11: unknown predicate `adn`; did you mean `and`?",
        ),
        (
            "(at van harbour)",
            "(at van)",
            "problem:4:35: expected 2 arguments for `at`, but found 1",
        ),
        (
            "(:domain ferry)",
            "(:domain fairy)",
            "problem:2:12: expected `ferry`, the name of the domain, but found `fairy`",
        ),
        ("(:domain ferry)", "(:domain ferry", "problem:1:1: expected a `)` to close this `(`"),
        ("(:domain ferry)", "(:domain ferry))", "problem:9:34: this `)` closes nothing"),
        (
            "(:goal (and",
            "(:goal (empty) (and",
            "problem:8:18: expected the `)` that ends `(:goal CONDITION)`, but found `(and ..)`",
        ),
        (
            "island) 5",
            "island) -5",
            "problem:6:39: expected a cost: a whole number from 0 to 4294967295, but found `-5`",
        ),
        ("island) 5", "island) 2.5", "but found `2.5`"),
        (
            "(total-cost) 0",
            "(distance harbour island) 6",
            "expected 5, the value that was given before, but found `6`",
        ),
        ("(total-cost) 0", "(total-cost) 7", "expected 0, as nothing is spent yet, but found `7`"),
        ("(empty) (at van", "(empty) (not (empty)) (at van", "also says that this atom is true"),
        ("(:action land", "(:action board", "`board` is taken"),
        ("taxi - car", "taxi – car", "expected the name of an object, but found `–`"),
        ("van taxi", "van, taxi", "expected the name of an object, but found `van,`"),
        ("minimize", "maximize", "expected `minimize`, but found `maximize`"),
        (
            "reef - port",
            "r\u{fffd}f - port",
            "problem:3:45: expected text, but found a control character or bytes that are not UTF-8",
        ),
    ] {
        let [domain, problem] = edited(old, new);
        let error = Pddl::parse(&domain, &problem).unwrap_err().to_string();
        assert!(error.ends_with(message), "{error}");
    }
    for (old, new, message) in [
        ("(live ?s)", "(not (lit ?s))", "depends on its own negation"),
        (
            ":effect (not (blown ?l))",
            ":effect (lit ?l)",
            "`lit` is derived, so only its rules can set it",
        ),
    ] {
        let error = Pddl::parse(&LAMPS[0].replace(old, new), LAMPS[1]).unwrap_err().to_string();
        assert!(error.ends_with(message), "{error}");
    }
}

#[test]
fn what_is_not_classical_is_refused_by_name() {
    for (old, new, feature) in [
        ("(:action sail", "(:durative-action sail", "durative actions"),
        (
            ":precondition (moored ?from)",
            ":precondition (< (distance ?from ?to) 9)",
            "numeric fluents",
        ),
        (
            ":precondition (moored ?from)",
            ":precondition (= (distance ?from ?to) 9)",
            "numeric fluents",
        ),
        ("(increase (total-cost) 1)", "(increase (distance ?p ?p) 1)", "numeric fluents"),
        ("(increase (total-cost) 1)", "(decrease (total-cost) 1)", "numeric fluents"),
        (
            "(increase (total-cost) 1)",
            "(when (empty) (increase (total-cost) 1))",
            "costs inside `when`",
        ),
        ("(at van island)", "(preference soon (at van island))", "preferences"),
        ("(:goal", "(:constraints (always (empty))) (:goal", "constraints"),
        ("(moored harbour)", "(at 10 (moored harbour))", "timed initial literals"),
        ("?to - port))", "?to - port) - port)", "object fluents"),
    ] {
        let [domain, problem] = edited(old, new);
        let error = Pddl::parse(&domain, &problem).unwrap_err().to_string();
        assert!(error.contains(feature) && error.contains("not supported"), "{error}");
    }
}

#[test]
fn nesting_works_up_to_its_limit() {
    let nested = |pairs| {
        let goal = "(or (at van reef) (forall (?c - car) ".repeat(pairs);
        PROBLEM.replace("(at van island)", &format!("{goal}(at van island){}", "))".repeat(pairs)))
    };
    let one_car = |problem: String| {
        problem.replace("van taxi - car", "van - car taxi").replace("(at taxi harbour)", "")
    };
    assert_eq!(optimum(&ground(DOMAIN, &one_car(nested(98)))), Some(7));
    for pairs in [99, 100_000] {
        let error = Pddl::parse(DOMAIN, &nested(pairs)).unwrap_err().to_string();
        assert!(error.ends_with("parentheses nest deeper than the limit of 200"), "{error}");
    }
}

/// Cuts, copies and swaps words and whole lists. Whatever is still read must plan and check.
#[test]
fn mangled_files_never_panic() {
    let extras = "- ? either forall exists when not = and or :derived :action 7 1e9 () é \0 total-cost object";
    let (mut read, mut refused) = (0, 0);
    for seed in 0..10 * crate::grounding::seeds().end {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut files = if rng.bool() { LAMPS } else { [DOMAIN, PROBLEM] }.map(str::to_owned);
        let file = &mut files[rng.usize(..2)];
        let spaced = file.replace('(', " ( ").replace(')', " ) ").replace('\n', " \n ");
        let mut words: Vec<&str> = spaced.split(' ').filter(|word| !word.is_empty()).collect();
        for _ in 0..rng.u8(1..3) {
            let [target, other] = [(); 2].map(|()| expression(&words, rng.usize(..words.len())));
            let replacement = match rng.u8(..4) {
                0 => vec!["\n"],
                1 => rng.choice(extras.split(' ').collect::<Vec<_>>()).into_iter().collect(),
                2 => [&words[target.clone()], &words[other]].concat(),
                _ => words[other].to_vec(),
            };
            words.splice(target, replacement);
        }
        *file = words.join(" ");
        match Pddl::parse(&files[0], &files[1]) {
            Ok(pddl) => {
                read += 1;
                let task = pddl.ground(Limits::none()).unwrap();
                if let Some(plan) = task.plan(Limits::none()).unwrap().path() {
                    let verdict =
                        pddl.check(&Source::new("plan", &task.plan_text(plan)), Limits::none());
                    let valid =
                        space_planning::Verdict::Valid { steps: plan.moves(), cost: plan.cost() };
                    assert_eq!(verdict.unwrap(), valid, "seed {seed}");
                }
            }
            Err(Error::Syntax { line: 1.., column: 1.., .. }) => refused += 1,
            Err(other) => panic!("seed {seed}: {other}"),
        }
    }
    assert!(read > 500 && refused > 500, "{read} and {refused}");
}

/// The word at `start`, or the list that it opens.
fn expression(words: &[&str], start: usize) -> std::ops::Range<usize> {
    let mut depth = 0;
    let last = words[start..].iter().position(|&word| {
        depth += i32::from(word == "(") - i32::from(word == ")");
        depth <= 0
    });
    start..start + last.unwrap_or(0) + 1
}
