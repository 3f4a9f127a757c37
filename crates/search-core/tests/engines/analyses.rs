//! All shortest paths and distance tables, against the oracle.

use std::collections::BTreeSet;
use std::time::Duration;

use search_core::{
    AStar, AllPaths, Dijkstra, Distances, Error, Limits, Path, Query, StateSpace, StopReason,
    Symmetric,
};

use crate::graph::{G, Graph, S, STORAGES};
use crate::oracle::{Puzzle, distances, for_sketches};

/// Every path to its first target at the least cost that repeats no state.
fn listed(puzzle: &Puzzle) -> BTreeSet<Vec<u32>> {
    let Puzzle { graph, starts, targets, cost: best, .. } = puzzle;
    let remaining = distances(graph, targets, false, |cost| cost);
    let mut walks: Vec<_> = starts.iter().map(|&start| (vec![start], 0)).collect();
    let mut paths = BTreeSet::new();
    while let Some((walk, cost)) = walks.pop() {
        let (end, earlier) = walk.split_last().unwrap();
        let least = remaining[*end as usize].map(|rest| cost + rest);
        if best.is_none() || least != *best || earlier.contains(end) {
            continue;
        } else if targets.contains(end) {
            paths.insert(walk);
            continue;
        }
        for &action in &graph.outgoing[*end as usize] {
            let (_, next, step) = graph.moves[action];
            walks.push(([&walk[..], &[next]].concat(), cost + step));
        }
    }
    paths
}

/// Asserts that the starts and moves are those of the `expected` paths, and in order if they can be.
fn assert_graph_is_the_union(paths: &AllPaths<u32, u64>, expected: &BTreeSet<Vec<u32>>) {
    let states = paths.states();
    assert_eq!(BTreeSet::from_iter(states).len(), states.len());
    let starts = BTreeSet::from_iter(paths.starts().map(|at| states[at]));
    assert_eq!(starts, expected.iter().map(|path| path[0]).collect());
    let moves = (0..states.len()).flat_map(|from| paths.next(from).map(move |to| (from, to)));
    let moves = Vec::from_iter(moves);
    assert_eq!(
        BTreeSet::from_iter(moves.iter().map(|&(from, to)| [states[from], states[to]])),
        expected.iter().flat_map(|path| path.windows(2)).map(|step| [step[0], step[1]]).collect()
    );
    let graph = Graph::new(10, moves.iter().map(|&(from, to)| (from as u32, to as u32, 1_u64)));
    for &(from, to) in moves.iter().filter(|(from, to)| to < from) {
        assert!(distances(&graph, &[to as u32], true, |cost| cost)[from].is_some());
    }
}

#[test]
fn all_paths_are_those_that_a_plain_listing_finds() {
    for_sketches(|sketch| {
        let mut puzzle = sketch.puzzle(|cost| match sketch.spare % 2 {
            0 => u64::from(cost).div_ceil(5),
            _ => u64::from(cost / 7),
        });
        sketch.lower_some_estimates(&mut puzzle.graph);
        let (graph, expected) = (&puzzle.graph, &listed(&puzzle));
        let (spare, none) = (usize::from(sketch.spare), Limits::none);
        let queries = [
            puzzle.query(),
            puzzle.query().max_cost(spare as u64 % 4),
            puzzle.query().limits(none().max_depth(spare % 4)),
            puzzle.query().limits(none().max_states(spare % 9)),
            puzzle.query().limits(none().max_expansions(spare as u64 % 9)),
            puzzle.query().limits(none().max_bytes(spare % 4000)),
        ];
        for (number, query) in queries.into_iter().enumerate() {
            for result in [
                Dijkstra::new().all_paths(graph, query.clone()),
                AStar::new().all_paths(graph, query),
            ] {
                let paths = match result {
                    Ok(paths) => paths,
                    Err(Error::Stopped { .. }) if number > 0 => continue,
                    other => panic!("query {number}: {other:?}"),
                };
                assert_eq!(BTreeSet::from_iter(paths.iter()), *expected, "query {number}");
                assert_eq!(paths.count(), expected.len() as u128);
                assert_eq!(paths.iter().count(), expected.len());
                assert_eq!(
                    (paths.is_empty(), paths.is_unique()),
                    (expected.is_empty(), expected.len() == 1)
                );
                assert_eq!(
                    BTreeSet::from_iter(paths.states()),
                    expected.iter().flatten().collect()
                );
                assert_eq!(paths.cost(), puzzle.cost);
                assert_graph_is_the_union(&paths, expected);
                assert!(number != 1 || paths.cost() <= Some(spare as u64 % 4));
                assert!(number != 2 || expected.iter().all(|states| states.len() - 1 <= spare % 4));
            }
        }
    });
}

#[test]
fn the_awkward_counts() {
    let rows = [
        ("S>G:2 S>A:2 A>B:0 B>G:0", 2),
        ("S>A S>A A>G A>G", 1),
        ("S>A:0.1 A>G:0.2 S>G:0.3", 2),
        ("S>A:0.1 A>G:0.2 S>G:0.300001", 1),
        ("S>G S>A A-B:0", 1),
        ("S>A", 0),
        ("S>A A-B:0 A>G", 1),
        ("S>S:0 S>A A>A:0 A>G", 1),
        ("S-A A-B:0 S-B A-G B-G", 4),
        ("S>A:1e10 A-B B>G", 1),
        ("S>A:1e10 S>B:1e10 A-B A>G B>G", 2),
        ("S>A:1e20 A-B B>G", 1),
        ("S>C:0.1 C>A:0.2 S>B:0.3 A>B:0 B>G", 2),
    ];
    for (text, expected) in rows {
        for storage in STORAGES {
            let graph = Graph::<f64> { storage, ..Graph::parse(text) };
            let paths = Dijkstra::new().all_paths(&graph, Query::new(S, G)).unwrap();
            assert_eq!(paths.count(), expected, "{text}");
            assert_eq!(paths.iter().count() as u128, expected, "{text}");
        }
    }
}

#[test]
fn only_free_cycles_with_too_many_paths_are_refused() {
    // The states below `size` are all joined by free moves, and `exit` leads to the goal.
    let clique = |size: u32, exit: u32, limits: Limits| {
        let free = (0..size * size).map(|n| (n / size, n % size, 0_u64));
        let graph = Graph::new(size + 1, free.chain([(exit, size, 1)]));
        Dijkstra::new().all_paths(&graph, Query::new(0, size).limits(limits))
    };
    // The ordered selections from six states.
    assert_eq!(clique(8, 1, Limits::none()).unwrap().count(), 1957);
    assert_eq!(clique(40, 0, Limits::none()).unwrap().states(), [0, 40]);
    assert!(matches!(clique(40, 1, Limits::none()), Err(Error::ZeroCostCycle { .. })));
    let hurried = clique(40, 1, Limits::none().max_time(Duration::from_millis(20)));
    assert!(matches!(hurried, Err(Error::Stopped { reason: StopReason::Time, .. })));

    // Each of 100 rungs is free, so a path may change sides at any of them.
    let rungs = (0..200).flat_map(|n| [(n, n ^ 1, 0), (n, (n + 2).min(200), 1_u64)]);
    let ladder = Dijkstra::new().all_paths(&Graph::new(201, rungs), Query::new(0, 200)).unwrap();
    assert_eq!(ladder.count(), 1 << 100);

    let grid = Graph::grid(12).moves.into_iter().map(|(from, to, _)| (from, to, 1.0));
    let far = Graph::new(145, grid.chain([(144, 0, 1e12)]));
    assert_eq!(Dijkstra::new().all_paths(&far, Query::new(144, 143)).unwrap().count(), 705_432);
}

#[test]
fn all_paths_ignores_symmetry() {
    let grid = Graph::grid(4);
    let mirrored = Symmetric::new(&grid, |&n: &u32| n.min(n % 4 * 4 + n / 4));
    for target in [15, 13, 7] {
        let query = || Query::new(4, target).uninformed();
        let plain = BTreeSet::from_iter(Dijkstra::new().all_paths(&grid, query()).unwrap().iter());
        for paths in [
            Dijkstra::new().all_paths(&mirrored, query()),
            AStar::new().all_paths(&mirrored, query()),
        ] {
            assert_eq!(BTreeSet::from_iter(paths.unwrap().iter()), plain);
        }
    }
}

#[test]
fn counts_never_wrap() {
    let count = |side| {
        Dijkstra::new()
            .all_paths(&Graph::grid(side), Query::new(0, side * side - 1))
            .unwrap()
            .count()
    };
    assert_eq!(count(20), 35_345_263_800);
    // The central binomial coefficient C(200, 100).
    let huge = count(101);
    assert_eq!(huge.to_string(), "90548514656103281165404177077484163874504589675413336841320");
    assert!(huge.to_u128().is_none() && huge > u128::MAX);
}

/// Asserts that a table's answer is the true one, or an honest stop.
fn assert_true_or_stopped(
    answer: Result<Option<u64>, Error>,
    exact: Option<u64>,
    stopped: Option<StopReason>,
) {
    match answer {
        Err(Error::Stopped { reason, .. }) => assert_eq!(Some(reason), stopped),
        answer => assert_eq!(answer.unwrap(), exact),
    }
}

#[test]
fn distance_tables_match_the_oracle_under_any_limit() {
    for_sketches(|sketch| {
        let Puzzle { graph, starts: ends, .. } = &sketch.puzzle(u64::from);
        let [ahead, behind] =
            [true, false].map(|is_forward| distances(graph, ends, is_forward, |cost| cost));
        let (spare, none) = (usize::from(sketch.spare), Limits::none);
        let limits = [
            none(),
            none().max_depth(spare % 4),
            none().max_states(spare % 9),
            none().max_expansions(spare as u64 % 9),
            none().max_bytes(spare % 4000),
        ];
        for (number, limits) in limits.into_iter().enumerate() {
            let from = Distances::from_starts(graph, ends.clone(), limits.clone()).unwrap();
            let to = Distances::to_targets(graph, ends.clone(), limits).unwrap();
            assert!(number > 0 || from.stopped().or(to.stopped()).is_none());
            assert!(from.iter().all(|(&state, distance)| ahead[state as usize] == Some(distance)));
            let cost = |path: Option<Path<u32, usize, u64>>| path.map(|path| path.cost());
            for (state, (&ahead, &behind)) in (0..).zip(ahead.iter().zip(&behind)) {
                assert_true_or_stopped(from.distance(&state), ahead, from.stopped());
                assert_true_or_stopped(from.path(&state).map(cost), ahead, from.stopped());
                assert_true_or_stopped(to.distance(&state), behind, to.stopped());
                assert_true_or_stopped(to.path(&state).map(cost), behind, to.stopped());
                if let Ok(Some(path)) = to.path(&state) {
                    let first_move =
                        path.actions().first().map(|&action| (action, path.states()[1]));
                    assert_eq!(to.hint(&state).unwrap(), first_move);
                    assert!(*path.start() == state && ends.contains(path.end()));
                }
            }
            let greatest = *ahead.iter().max().unwrap();
            assert_true_or_stopped(
                from.farthest().map(|far| far.map(|(distance, _)| distance)),
                greatest,
                from.stopped(),
            );
            if let Ok(Some((_, states))) = from.farthest() {
                assert_eq!(
                    BTreeSet::from_iter(states),
                    (0..10).filter(|&state| ahead[state as usize] == greatest).collect()
                );
            }
        }
        let reach = spare as u64 % 9;
        let near = Distances::to_targets_within(graph, ends.clone(), reach, none()).unwrap();
        for state in (0..10).filter(|state| graph.allows(state)) {
            let exact = behind[state as usize].filter(|&distance| distance <= reach);
            assert_eq!(near.distance(&state).ok().flatten(), exact);
        }
    });
}

#[test]
fn a_large_distance_table_is_exact() {
    let mut graph = Graph::tangle(30_000, 5000, 1);
    let exact = distances(&graph, &[0, 1], true, |cost| cost);
    for storage in STORAGES {
        graph.storage = storage;
        let table = Distances::from_starts(&graph, [0, 1], Limits::none()).unwrap();
        assert!((0..).zip(&exact).all(|(state, &exact)| table.distance(&state).unwrap() == exact));
        assert_eq!(table.distance(&u32::MAX).unwrap(), None);
    }
}

#[test]
fn a_distance_that_overflows_is_an_error() {
    let result = Distances::from_starts(Graph::<u8>::parse("S>A:200 A>G:100"), [S], Limits::none());
    assert!(matches!(result, Err(Error::Overflow { .. })));
}
