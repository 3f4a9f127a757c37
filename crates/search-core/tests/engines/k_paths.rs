//! The cheapest paths in order, against a plain listing.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use search_core::{
    AStar, Cost, Dijkstra, Error, Limits, PathOf, Query, StateSpace, StopReason, Symmetric,
    weighted_space_from_fn,
};

use crate::graph::{G, Graph, S};
use crate::oracle::{Puzzle, distances, for_sketches};

/// Every path to its first target that repeats no state, with its least cost.
fn listed<C: Cost>(Puzzle { graph, starts, targets, .. }: &Puzzle<C>) -> BTreeMap<Vec<u32>, C> {
    let mut walks = Vec::from_iter(starts.iter().map(|&start| (vec![start], C::ZERO)));
    let mut paths = BTreeMap::new();
    while let Some((walk, cost)) = walks.pop() {
        let (end, earlier) = walk.split_last().unwrap();
        if earlier.contains(end) || !graph.allows(end) {
            continue;
        } else if targets.contains(end) {
            let known = paths.entry(walk).or_insert(cost);
            *known = if cost < *known { cost } else { *known };
            continue;
        }
        for &action in &graph.outgoing[*end as usize] {
            let (_, next, step) = graph.moves[action];
            walks.push(([&walk[..], &[next]].concat(), cost.checked_add(step).unwrap()));
        }
    }
    paths
}

/// Asserts that each of `paths` is a cheapest of those `left`, and that only an error ends them
/// early. Gives the paths still left, and the limit if one was met.
fn judge<C: Cost>(
    puzzle: &Puzzle<C>,
    mut left: BTreeMap<Vec<u32>, C>,
    paths: &mut dyn Iterator<Item = Result<PathOf<Graph<C>>, Error>>,
) -> (BTreeMap<Vec<u32>, C>, Option<StopReason>) {
    while let Some(path) = paths.next() {
        let path = match path {
            Err(Error::Stopped { reason, .. }) => {
                assert!(paths.next().is_none());
                return (left, Some(reason));
            }
            path => path.unwrap(),
        };
        puzzle.replay(&path);
        assert_eq!(left.remove(path.states()), Some(path.cost()), "{path:?}");
        assert!(left.values().all(|&cost| !path.cost().clearly_exceeds(cost)), "{path:?}");
    }
    assert!(left.is_empty(), "{left:?}");
    (left, None)
}

#[test]
fn the_paths_are_those_of_a_plain_listing_under_any_limit() {
    for_sketches(|sketch| {
        let mut puzzle = sketch.puzzle(u64::from);
        sketch.lower_some_estimates(&mut puzzle.graph);
        let (graph, all) = (&puzzle.graph, listed(&puzzle));
        let (spare, none) = (usize::from(sketch.spare), Limits::none);
        let (max_cost, max_depth) = (spare as u64 % 20, spare % 5);
        let limited = |limits| puzzle.query().limits(limits);
        let queries = [
            (puzzle.query(), None),
            (limited(none().with_low_thresholds()), None),
            (puzzle.query().max_cost(max_cost), Some(StopReason::Cost)),
            (limited(none().max_depth(max_depth)), Some(StopReason::Depth)),
            (limited(none().max_states(spare % 25)), Some(StopReason::States)),
            (limited(none().max_expansions(spare as u64 % 40)), Some(StopReason::Expansions)),
            (limited(none().max_bytes(spare % 8000)), Some(StopReason::Bytes)),
        ];
        for (query, limit) in queries {
            for (left, stop) in [
                judge(&puzzle, all.clone(), &mut Dijkstra::new().k_paths(graph, query.clone())),
                judge(&puzzle, all.clone(), &mut AStar::new().k_paths(graph, query)),
            ] {
                assert!(stop.is_none() || stop == limit, "{stop:?} under {limit:?}");
                for (states, &cost) in &all {
                    let is_given = !left.contains_key(states);
                    assert!(limit != Some(StopReason::Cost) || is_given == (cost <= max_cost));
                    assert!(
                        limit != Some(StopReason::Depth)
                            || !is_given
                            || states.len() <= max_depth + 1
                    );
                }
            }
        }
        let rest = distances(graph, &puzzle.targets, false, |cost| cost);
        let query = Query::from_starts(puzzle.starts.clone())
            .goal(|state| puzzle.targets.contains(state))
            .heuristic_or_dead_end(|&state| rest[state as usize]);
        assert_eq!(judge(&puzzle, all, &mut AStar::new().k_paths(graph, query)).1, None);
    });
}

#[test]
fn float_paths_are_in_order_and_none_within_the_cost_limit_is_lost() {
    for_sketches(|sketch| {
        let puzzle = sketch.puzzle(|cost| f64::from(cost) * 0.1);
        let (all, max) = (listed(&puzzle), f64::from(sketch.spare % 20) / 10.0);
        let paths = |query| AStar::new().k_paths(&puzzle.graph, query);
        assert_eq!(judge(&puzzle, all.clone(), &mut paths(puzzle.query())).1, None);
        let (left, _) = judge(&puzzle, all, &mut paths(puzzle.query().max_cost(max)));
        assert!(left.values().all(|&cost| cost > max), "{left:?}");
    });
}

#[test]
fn a_grid_has_its_known_number_of_paths_whatever_its_symmetry() {
    let puzzle = Puzzle::new(Graph::grid(5), &[0], &[24], 3);
    let all = listed(&puzzle);
    assert_eq!(all.len(), 8512);
    let mirrored = Symmetric::new(&puzzle.graph, |&n: &u32| n.min(n % 5 * 5 + n / 5));
    let mut paths = Dijkstra::new().k_paths(&mirrored, puzzle.query());
    assert_eq!(judge(&puzzle, all, &mut paths).1, None);
}

#[test]
fn an_endless_space_gives_its_paths_in_turn() {
    // The only way from 1 to the goal is direct. Its other move begins an endless line.
    let calls = Cell::new(0);
    let space = weighted_space_from_fn(|&n: &i64, out| {
        calls.set(calls.get() + 1);
        match n {
            0 => [(1, 1), (-1, 50)]
                .into_iter()
                .for_each(|(to, cost)| out.push_weighted((), to, cost)),
            1 => [-1, 2].into_iter().for_each(|to| out.push_weighted((), to, 1)),
            _ => out.push_weighted((), n + 1, 1_u32),
        }
    });
    let query = Query::new(0, -1).limits(Limits::none().max_expansions(1000));
    let mut paths = Dijkstra::new().k_paths(&space, query);
    assert_eq!(calls.get(), 0);
    assert_eq!(paths.next().unwrap().unwrap().states(), [0, 1, -1]);
    assert!(calls.get() <= 5);
    assert_eq!(paths.next().unwrap().unwrap().states(), [0, -1]);
    assert!(calls.get() < 80);
    assert!(matches!(
        paths.next(),
        Some(Err(Error::Stopped { reason: StopReason::Expansions, .. }))
    ));
    assert_eq!(paths.stats().expanded, 1000);
}

#[test]
fn limits_are_totals_where_the_paths_are_beyond_listing() {
    let (grid, none) = (Graph::grid(12), Limits::none);
    let paths = |limits| Dijkstra::new().k_paths(&grid, Query::new(0, 143).limits(limits));
    for (limits, expected) in [
        (none().max_expansions(5000), StopReason::Expansions),
        (none().max_states(5000), StopReason::States),
        (none().max_bytes(200_000), StopReason::Bytes),
    ] {
        let results = Vec::from_iter(paths(limits));
        assert!(results.len() > 50, "{expected:?}");
        assert!(
            matches!(results.last(), Some(Err(Error::Stopped { reason, .. })) if *reason == expected)
        );
    }
    let flag = Arc::new(AtomicBool::new(false));
    let mut cancelled = paths(none().cancel_on(flag.clone()));
    assert!(cancelled.next().unwrap().is_ok());
    flag.store(true, Ordering::Relaxed);
    assert!(matches!(
        cancelled.next(),
        Some(Err(Error::Stopped { reason: StopReason::Cancelled, .. }))
    ));
}

#[test]
fn an_overflow_or_a_failure_comes_after_the_paths_before_it() {
    for text in ["S>G S>A:200 A>G:100", "S>A A>G:200 S>B:100 B>A", "S>G:9 S>A:200 A>B:100 B>G"] {
        let graph = Graph::<u8>::parse(text);
        let results = Vec::from_iter(Dijkstra::new().k_paths(&graph, Query::new(S, G)));
        assert!(matches!(results[..], [Ok(_), Err(Error::Overflow { .. })]), "{text}: {results:?}");
    }
    let graph = Graph::<u8> { fails_at: Some(1), ..Graph::parse("S>G S>A A>G S>B:9 B>G") };
    let results = Vec::from_iter(Dijkstra::new().k_paths(&graph, Query::new(S, G)));
    assert!(matches!(results[..], [Ok(_), Ok(_), Err(Error::Space(_))]), "{results:?}");
}
