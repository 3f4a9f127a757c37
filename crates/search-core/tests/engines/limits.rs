//! Every limit on every engine.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use search_core::StopReason::{self, *};
use search_core::{
    AStar, Bfs, Budget, Error, IdaStar, Limits, Outcome, OutcomeOf, Query, space_from_fn,
};

use crate::graph::{Graph, STORAGES, stop_reason};
use crate::kinds::Kind;
use crate::oracle::{Puzzle, for_sketches};

/// Runs under one limit, and asserts that the outcome is true and keeps to it.
fn bounded(puzzle: &Puzzle, kind: Kind, limit: StopReason, amount: usize) -> OutcomeOf<Graph> {
    let (query, none) = (puzzle.query(), Limits::none());
    let query = match limit {
        Expansions => query.limits(none.max_expansions(amount as u64)),
        States => query.limits(none.max_states(amount)),
        Bytes => query.limits(none.max_bytes(amount)),
        Depth => query.limits(none.max_depth(amount)),
        _ => query.max_cost(amount as u64),
    };
    let outcome = kind.search(&puzzle.graph, query).unwrap();
    puzzle.judge(kind, &outcome);
    let path = match &outcome {
        Outcome::Stopped { partial, .. } => partial.as_ref(),
        other => other.path(),
    };
    let used = match limit {
        Expansions => outcome.stats().expanded as usize,
        States => outcome.stats().stored,
        Bytes => outcome.stats().peak_bytes,
        Depth => path.map_or(0, |path| path.moves()),
        _ => path.map_or(0, |path| path.cost() as usize),
    };
    let context = (kind, puzzle.graph.storage, limit, amount);
    assert!(used <= amount, "{context:?}: {outcome:?}");
    if let Some(reason) = stop_reason(&outcome) {
        assert_eq!(reason, limit, "{context:?}");
        assert!(used == amount || !matches!(limit, Expansions | States), "{context:?}: {used}");
    }
    outcome
}

#[test]
fn no_limit_makes_an_answer_false() {
    for_sketches(|sketch| {
        let mut puzzle = sketch.puzzle(u64::from);
        let amount = usize::from(sketch.spare);
        let limits = [(Expansions, 9), (States, 11), (Bytes, 4001), (Depth, 4), (Cost, 13)];
        for kind in Kind::ALL {
            // It comes last, so every other engine has had the consistent heuristic.
            if kind == Kind::IdaStar {
                sketch.lower_some_estimates(&mut puzzle.graph);
                limits.iter().for_each(|&(limit, range)| {
                    _ = bounded(&puzzle, Kind::AStar, limit, amount % range)
                });
            }
            limits
                .iter()
                .for_each(|&(limit, range)| _ = bounded(&puzzle, kind, limit, amount % range));
        }
    });
}

#[test]
fn a_limit_that_is_just_enough_changes_nothing() {
    for_sketches(|sketch| {
        let puzzle = sketch.puzzle(u64::from);
        for kind in Kind::ALL {
            let free = kind.search(&puzzle.graph, puzzle.query()).unwrap();
            let mut enough =
                vec![(Expansions, free.stats().expanded as usize), (States, free.stats().stored)];
            if let Some(path) = free.path() {
                enough.push((Cost, path.cost() as usize));
                enough.push((Depth, if kind.counts_moves() { path.moves() } else { 10 }));
            }
            for (limit, amount) in enough {
                let outcome = bounded(&puzzle, kind, limit, amount);
                assert_eq!(
                    outcome.into_path().ok(),
                    free.clone().into_path().ok(),
                    "{kind:?} {limit:?}"
                );
            }
        }
    });
}

#[test]
fn limits_hold_in_large_searches() {
    let mut puzzle = Puzzle::new(Graph::grid(150), &[0], &[22_499], 0);
    let limits = [(Expansions, 7001), (States, 101), (Bytes, 3000), (Depth, 297), (Cost, 297)];
    for storage in STORAGES {
        puzzle.graph.storage = storage;
        for kind in Kind::storing() {
            for (limit, amount) in limits.into_iter().chain([(States, 9001), (Bytes, 100_000)]) {
                assert_eq!(stop_reason(&bounded(&puzzle, kind, limit, amount)), Some(limit));
            }
            assert!(
                [Depth, Cost]
                    .iter()
                    .all(|&limit| bounded(&puzzle, kind, limit, 298).path().is_some())
            );
        }
    }
}

#[test]
fn zero_means_zero() {
    let mut puzzle = Puzzle::new(Graph { panics_at: Some(0), ..Graph::chain(3) }, &[0], &[3], 0);
    let stops = [
        (Limits::none().max_expansions(0), Expansions),
        (Limits::none().max_states(0), States),
        (Limits::none().max_bytes(0), Bytes),
        (Limits::none().max_time(Duration::ZERO), Time),
        (Limits::none().deadline(Instant::now()), Time),
        (Limits::none().cancel_on(Arc::new(AtomicBool::new(true))), Cancelled),
    ];
    for kind in Kind::ALL {
        for (limits, reason) in stops.clone() {
            let outcome = kind.search(&puzzle.graph, puzzle.query().limits(limits)).unwrap();
            assert_eq!(stop_reason(&outcome), Some(reason), "{kind:?}");
            assert!(
                matches!(outcome.into_path(), Err(Error::Stopped { reason: why, .. }) if why == reason)
            );
        }
    }
    puzzle.graph.panics_at = None;
    let home = Puzzle::new(Graph::chain(3), &[1], &[1], 0);
    for kind in Kind::ALL {
        for limit in [Depth, Cost] {
            assert_eq!(stop_reason(&bounded(&puzzle, kind, limit, 0)), Some(limit), "{kind:?}");
        }
        assert!(
            [Expansions, Depth, Cost]
                .iter()
                .all(|&limit| bounded(&home, kind, limit, 0).path().is_some())
        );
    }
}

#[test]
fn the_greatest_limits_are_no_limits() {
    let puzzle = Puzzle::new(Graph::chain(3), &[0], &[3], 0);
    for kind in Kind::ALL {
        let limits =
            Limits::none().max_time(Duration::MAX).on_progress(Duration::MAX, |_| unreachable!());
        puzzle.expect(
            kind,
            kind.search(&puzzle.graph, puzzle.query().limits(limits).max_cost(u64::MAX)),
        );
        for limit in [Expansions, States, Bytes, Depth] {
            assert!(bounded(&puzzle, kind, limit, usize::MAX - 1).path().is_some());
        }
    }
}

#[test]
fn statistics_are_exact() {
    // Ten states with two moves each, of which the last state's are never followed.
    let mut graph = Graph::new(10, (0..10).flat_map(|n| [(n, (n + 1) % 10, 1_u64), (n, n, 1)]));
    for storage in STORAGES {
        graph.storage = storage;
        graph.to_goal = (0..10).rev().collect();
        for kind in [Kind::Bfs, Kind::Dijkstra, Kind::AStar, Kind::IdaStar] {
            let stats = *kind.search(&graph, Query::new(0, 9)).unwrap().stats();
            assert_eq!((stats.expanded, stats.generated, stats.stored), (9, 18, 10), "{kind:?}");
        }
    }
}

#[test]
fn a_stop_gives_the_path_to_the_lowest_estimate() {
    // The estimate falls along the chain to state 4, and rises from there.
    let mut graph = Graph::chain(20);
    graph.to_goal = (0..=20_u64)
        .map(|n| if n == 20 { 0 } else { 1 + n.abs_diff(4).min(4).min(19 - n) })
        .collect();
    graph.to_goal[19] = 1;
    let query = || Query::new(0, 20).limits(Limits::none().max_states(12));
    for outcome in [AStar::new().search(&graph, query()), IdaStar::new().search(&graph, query())] {
        let Ok(Outcome::Stopped { partial, .. }) = outcome else { panic!("{outcome:?}") };
        assert_eq!(partial.unwrap().states(), [0, 1, 2, 3, 4]);
    }
    for kind in Kind::ALL {
        let outcome = kind.search(&Graph::chain(20), query());
        let Ok(Outcome::Stopped { partial, .. }) = outcome else { panic!("{outcome:?}") };
        assert!(partial.unwrap().moves() >= 4, "{kind:?}");
    }
}

#[test]
fn an_endless_search_is_ended_by_another_thread_or_by_any_bound() {
    let apart =
        space_from_fn(|&n: &i64, out| [2, -2].into_iter().for_each(|step| out.push((), n + step)))
            .undirected();
    for kind in Kind::ALL {
        let search = |query: Query<i64, u32>| {
            stop_reason(
                &with_engine!(kind, |mut engine| engine.search(&apart, query.uninformed()))
                    .unwrap(),
            )
        };
        let within = |limits| search(Query::new(0, 1).limits(limits));
        let (flag, (running, heard)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let limits = Limits::none()
            .cancel_on(flag.clone())
            .on_progress(Duration::ZERO, move |_| _ = running.send(()));
        let canceller =
            std::thread::spawn(move || heard.iter().nth(20).map(|()| flag.store(true, Relaxed)));
        assert_eq!(within(limits), Some(Cancelled), "{kind:?}");
        canceller.join().unwrap();
        assert_eq!(within(Limits::none().max_time(Duration::from_millis(2))), Some(Time));
        assert_eq!(within(Limits::none().max_depth(50)), Some(Depth));
        assert_eq!(search(Query::new(0, 1).max_cost(50)), Some(Cost));
    }
}

#[test]
fn progress_reports_growing_work_and_a_depth_or_bound() {
    for kind in Kind::ALL {
        let reports = Arc::new(Mutex::new(Vec::new()));
        let log = reports.clone();
        let limits = Limits::none()
            .on_progress(Duration::ZERO, move |progress| log.lock().unwrap().push(*progress));
        let outcome = kind.search(&Graph::chain(600), Query::new(0, 600).limits(limits)).unwrap();
        let reports = reports.lock().unwrap();
        assert!(reports.is_sorted_by_key(|progress| progress.stats.expanded));
        let last = reports.last().unwrap();
        assert!(outcome.stats().expanded - last.stats.expanded <= 128, "{kind:?}");
        let reached =
            if kind.counts_moves() { last.depth.unwrap() as f64 } else { last.bound.unwrap() };
        assert!((450.0..=600.0).contains(&reached), "{kind:?}: {reached}");
    }
}

#[test]
fn a_budget_holds_a_loop_and_its_searches_to_one_set_of_limits() {
    let reason = |result: Result<(), Error>| match result {
        Err(Error::Stopped { reason, .. }) => Some(reason),
        other => other.map(|()| None).unwrap(),
    };
    let mut budget =
        Budget::new(Limits::none().max_expansions(25).max_states(30).max_bytes(9000).max_depth(3));
    assert_eq!([3, 4].map(|depth| reason(budget.descend(depth))), [None, Some(Depth)]);
    let holds = [(31, 0), (0, 9001), (30, 9000), (20, 100)]
        .map(|(states, bytes)| reason(budget.hold(states, bytes)));
    assert_eq!(holds, [Some(States), Some(Bytes), None, None]);
    let query = Query::new(0, 50).limits(budget.remaining().max_depth(99));
    let outcome = Bfs::new().search(&Graph::chain(50), query).unwrap();
    assert_eq!((stop_reason(&outcome), outcome.stats().stored), (Some(States), 10));
    budget.charge(outcome.stats());
    let left = std::iter::repeat_with(|| budget.expand()).take_while(Result::is_ok).count();
    assert_eq!(left as u64 + outcome.stats().expanded, 25);
    assert_eq!(
        (budget.stats().expanded, budget.stats().stored, budget.stats().peak_bytes),
        (25, 30, 9000)
    );
    assert_eq!(reason(Budget::new(Limits::none().max_time(Duration::ZERO)).expand()), Some(Time));
}
