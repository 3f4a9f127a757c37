//! Comparisons on small spaces whose answers are known.

use std::cell::RefCell;
use std::time::Duration;

use search_bench::{Answer, Comparison, Ending, Error};
use search_core::{
    AStar, Beam, Bfs, Dijkstra, Greedy, Limits, Moves, Query, StateSpace, space_from_fn,
    weighted_space_from_fn,
};

/// From 0 to 3: directly for 10, or through 1 and 2 for 8. Nothing leads to 4.
struct Roads;

impl StateSpace for Roads {
    type State = u8;
    type Action = ();
    type Cost = u32;

    fn successors(&self, &town: &u8, out: &mut impl Moves<Self>) {
        let roads = [(0, 3, 10), (0, 1, 2), (1, 2, 2), (2, 3, 4)];
        let leaving = roads.into_iter().filter(|road| road.0 == town);
        leaving.for_each(|(_, to, cost)| out.push_weighted((), to, cost));
    }
}

fn words(line: &str) -> Vec<&str> {
    line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect()
}

#[test]
fn the_table_has_each_engines_totals_and_gap() {
    let queries = [3, 1, 4].map(|to| Query::new(0, to).heuristic(move |&at| (at != to).into()));
    let comparison = Comparison::new(&Roads, queries).engine(AStar::new()).engine(Bfs::new());
    let comparison = comparison.engine(Greedy::new()).engine(Dijkstra::new().packed());
    let table = comparison.rounds(3).run().unwrap();

    let totals: Vec<_> = table.rows().iter().map(|it| (it.name(), it.moves(), it.cost())).collect();
    let (cheap, short) = ((Some(4), Some(10)), (Some(2), Some(12)));
    let expected = [("A*", cheap), ("BFS", short), ("greedy", short), ("Dijkstra, packed", cheap)];
    assert_eq!(totals, expected.map(|(name, (moves, cost))| (name, moves, cost)));
    let endings = |row: usize| table.rows()[row].answers().iter().map(Answer::ending);
    assert!(endings(0).eq(&[Ending::Cheapest, Ending::Cheapest, Ending::Unreachable]));
    assert!(endings(1).eq(&[Ending::FewestMoves, Ending::FewestMoves, Ending::Unreachable]));
    assert!(table.rows().iter().all(|row| row.times().len() == 3 && row.peak_bytes() > Some(0)));

    let text = table.to_string();
    let lines: Vec<_> = text.lines().map(words).collect();
    let header = "engine outcome moves cost gap expanded memory time spread";
    assert_eq!(lines[0].join(" "), header);
    assert_eq!(lines[1][..5], ["A*", "2 found; 1 unreachable", "4", "10", "0.0%"]);
    assert_eq!(lines[2][2..5], ["2", "12", "20.0%"]);
    assert_eq!(lines[3][1..5], ["2 found, unproved; 1 unreachable", "2", "12", "20.0%"]);
}

#[test]
fn a_gap_is_only_a_floor_if_nothing_proves_the_cheapest() {
    let comparison = Comparison::new(&Roads, [Query::new(0, 3)]).rounds(0);
    let comparison = comparison.solver("a | *b*", |_| Answer::unproved(10));
    let table = comparison.solver("a | *b*", |_| Answer::unproved(8)).run().unwrap();
    assert_eq!(table.gap(&table.rows()[0]), Some(0.25));
    let markdown = table.markdown();
    let lines: Vec<_> = markdown.lines().collect();
    assert!(lines[2].starts_with(r"| a \| \*b\* ") && lines[2].contains("≥ 25.0%"), "{markdown}");
    assert!(lines[3].starts_with(r"| a \| \*b\* (2) "), "{markdown}");
}

#[test]
fn a_lower_bound_makes_the_gap_a_range() {
    let query = || Query::new(0, 3).heuristic(|&at| [5, 3, 2, 0][usize::from(at)]);
    let comparison = Comparison::new(&Roads, [query()]).rounds(0).engine(Greedy::new());
    let table = comparison.solver("mine", |_| Answer::unproved(8)).run().unwrap();
    assert_eq!(table.rows()[0].answers()[0].lower_bound(), Some(5));
    let text = table.to_string();
    let gaps: Vec<_> = text.lines().skip(1).take(2).map(|line| words(line)[4]).collect();
    assert_eq!(gaps, ["25.0–100.0%", "0.0–60.0%"]);
}

#[test]
fn a_solver_may_return_an_outcome_or_fail_with_any_error() {
    let comparison = || Comparison::new(&Roads, [Query::new(0, 3)]).rounds(0);
    let outcome = |_| Dijkstra::new().search(&Roads, Query::new(0, 3)).unwrap();
    assert_eq!(comparison().solver("mine", outcome).run().unwrap().rows()[0].cost(), Some(8));
    let error = comparison().solver("mine", |_| "x".parse::<u32>().map(Some)).run().unwrap_err();
    assert_eq!(error.to_string(), "mine failed on query 0: invalid digit found in string");
}

#[test]
fn an_overestimate_is_an_error_that_names_both_engines() {
    let query = |to| Query::new(0, to).heuristic(|&at| if at == 1 { 50 } else { 0 });
    let comparison = Comparison::new(&Roads, [query(4), query(3)]).engine(AStar::new());
    let error = comparison.engine(Dijkstra::new()).run().unwrap_err();
    let Error::Disagreement { query, solvers, .. } = &error else { panic!("{error}") };
    assert_eq!((*query, solvers), (1, &["A*".to_owned(), "Dijkstra".to_owned()]));
    assert!(["cost 10", "cost 8", "Checker"].iter().all(|it| error.to_string().contains(it)));
}

#[test]
fn every_kind_of_proof_is_checked_in_every_round() {
    let fails = |answers: &[Answer<u32>]| {
        let mut answers = answers.iter().cycle();
        let comparison = Comparison::new(&Roads, [Query::new(0, 3)]).engine(Dijkstra::new());
        comparison.solver("mine", |_| answers.next().unwrap().clone()).run().is_err()
    };
    assert!(!fails(&[Some(8).into(), Answer::unproved(9)]));
    assert!(!fails(&[Answer::stopped("it is late")]));
    for wrong in [Some(7).into(), Some(9).into(), None.into(), Answer::unproved(7)] {
        assert!(fails(&[wrong]));
    }
    let mut runs = 0;
    let right_once = |_| Some(8 + std::mem::replace(&mut runs, 1));
    assert!(Comparison::new(&Roads, [Query::new(0, 3)]).solver("mine", right_once).run().is_err());

    let slow = space_from_fn(|&n: &u8, out| out.push((), n + 1));
    let comparison = Comparison::new(&Roads, [Query::new(0, 3)]).engine(Bfs::new());
    assert!(
        comparison.solver("mine", |_| Bfs::new().search(&slow, Query::new(0, 3))).run().is_err()
    );
}

#[test]
fn costs_are_compared_and_shown_in_their_own_type() {
    fn shown<C: search_core::Cost>(costs: [C; 2], claim: C) -> Option<String> {
        let line = weighted_space_from_fn(|&n: &usize, out| {
            costs.get(n).into_iter().for_each(|&cost| out.push_weighted((), n + 1, cost));
        });
        let comparison = Comparison::new(&line, [Query::new(0, 2), Query::new(0, 2)]).rounds(0);
        let table =
            comparison.engine(Dijkstra::new()).solver("mine", |_| Some(claim)).run().ok()?;
        Some(words(table.to_string().lines().nth(1)?)[3].to_owned())
    }
    assert_eq!(shown([0.1, 0.2], 0.3).unwrap(), "0.6");
    assert_eq!(shown([100_u8, 100], 200).unwrap(), "400");
    assert_eq!(shown([(1_u8, 2_u8), (3, 4)], (4, 6)).unwrap(), "(8, 12)");
    assert_eq!(shown([1_u64 << 60, 1], 1 << 60), None);
}

#[test]
fn a_hopeless_engine_is_stopped_by_the_querys_limits() {
    let evens = space_from_fn(|&n: &u64, out| out.push((), n + 2));
    let run = |limits: Limits| {
        let queries = [4, 1].map(|to| Query::new(0, to).limits(limits.clone()));
        Comparison::new(&evens, queries).engine(Bfs::new()).run().unwrap()
    };
    let table = run(Limits::none().max_expansions(50));
    assert_eq!((table.rows()[0].expanded(), table.rows()[0].cost()), (Some(52), None));
    assert!(table.to_string().contains("1 found; 1 stopped"), "{table}");
    assert!(table.to_string().contains("BFS stopped: the limit on expansions"), "{table}");
    assert_eq!(run(Limits::none().max_time(Duration::from_millis(50))).rows()[0].times().len(), 1);
}

#[test]
fn without_limits_a_hopeless_engine_gets_three_tries() {
    let evens = space_from_fn(|&n: &u64, out| {
        std::thread::sleep(Duration::from_millis(20));
        out.push((), n + 2);
    });
    let table = Comparison::new(&evens, vec![Query::new(0, 1); 100]).engine(Bfs::new()).run();
    let row = table.unwrap().rows()[0].clone();
    assert!(row.answers().iter().all(|answer| matches!(answer.ending(), Ending::Stopped(_))));
    assert_eq!(row.answers().iter().filter_map(Answer::stats).count(), 3);
}

#[test]
fn solvers_take_turns_and_the_first_turn_rotates() {
    let turns = RefCell::new(String::new());
    let solver = |name| {
        let turns = &turns;
        move |_| {
            turns.borrow_mut().push(name);
            // Longer than a sample, so that no run is repeated.
            std::thread::sleep(Duration::from_millis(11));
            Some(8)
        }
    };
    let comparison = Comparison::new(&Roads, [Query::new(0, 3)]).solver("a", solver('a'));
    comparison.solver("b", solver('b')).rounds(3).run().unwrap();
    assert_eq!(turns.take(), "ab".to_owned() + "ab" + "ba" + "ab");
}

#[test]
fn a_failed_search_and_an_empty_comparison_are_errors() {
    let query = Query::from_start(0).goal(|&town| town == 3).score(|_, cost| f64::from(cost));
    let error = Comparison::new(&Roads, [query]).engine(Beam::new().width(0)).run().unwrap_err();
    assert!(error.to_string().starts_with("beam, width 0 failed on query 0: "), "{error}");
    assert!(matches!(Comparison::new(&Roads, [Query::new(0, 3)]).run(), Err(Error::Empty)));
    let no_queries = Comparison::new(&Roads, Vec::<Query<_, _>>::new()).engine(Bfs::new());
    assert!(matches!(no_queries.run(), Err(Error::Empty)));
}

#[cfg(feature = "criterion")]
#[test]
fn criterion_times_the_solvers_that_finish() {
    let runs = [0, 0].map(std::cell::Cell::new);
    let solver = |at: usize, answer: Answer<u32>| {
        let runs = &runs[at];
        move |_| {
            runs.set(runs.get() + 1);
            answer.clone()
        }
    };
    let mut criterion =
        criterion::Criterion::default().profile_time(Some(Duration::from_millis(50)));
    let comparison = Comparison::new(&Roads, [Query::new(0, 3)]);
    let comparison = comparison.solver("quick", solver(0, Some(8).into()));
    let comparison = comparison.solver("hopeless", solver(1, Answer::stopped("it is late")));
    assert_eq!(comparison.register(&mut criterion, "roads").unwrap().rows().len(), 2);
    assert!(runs[0].get() > 1 && runs[1].get() == 1);
}

#[cfg(feature = "criterion")]
#[test]
fn criterion_saves_no_time_for_a_solver_that_fails() {
    let folder = tempfile::tempdir().unwrap();
    let (brief, mut runs) = (Duration::from_millis(5), 0);
    let criterion =
        criterion::Criterion::default().output_directory(folder.path()).nresamples(1001);
    let mut criterion = criterion.sample_size(10).warm_up_time(brief).measurement_time(brief);
    let comparison = Comparison::new(&Roads, [Query::new(0, 3)]).solver("sound", |_| Some(8));
    let comparison = comparison.solver("flaky", |_| {
        runs += 1;
        if runs < 3 { Ok(Some(8)) } else { Err("it broke") }
    });
    let error = comparison.register(&mut criterion, "roads").unwrap_err();
    assert_eq!(error.to_string(), "flaky failed on query 0: it broke");
    let is_saved = |name| folder.path().join("roads").join(name).join("new/sample.json").exists();
    assert_eq!(["sound", "flaky"].map(is_saved), [true, false]);
}
