//! The engines against the oracle, on random directed graphs.

use search_core::{
    AStar, BidirectionalAStar, Checker, Cost, Error, IdaStar, Limits, Outcome, Query, Rule,
};

use crate::graph::{Graph, STORAGES};
use crate::kinds::Kind;
use crate::oracle::{Puzzle, for_sketches};

fn assert_all_agree<C: Cost>(puzzle: &Puzzle<C>) {
    for limits in [Limits::none(), Limits::none().with_low_thresholds()] {
        let query = || puzzle.query().limits(limits.clone());
        Kind::ALL
            .into_iter()
            .for_each(|kind| puzzle.expect(kind, kind.search(&puzzle.graph, query())));
    }
}

#[test]
fn integer_costs() {
    for_sketches(|sketch| assert_all_agree(&sketch.puzzle(u64::from)));
    for_sketches(|sketch| {
        assert_all_agree(&sketch.puzzle(|cost| 30_u64.pow(cost.min(10).into()) - 1))
    });
}

#[test]
fn float_costs() {
    for_sketches(|sketch| {
        // Past the costliest move the heuristics are exact, and infinite at dead ends.
        assert_all_agree(
            &sketch.puzzle(|cost| if cost > 9 { f64::INFINITY } else { f64::from(cost) * 0.1 }),
        );
    });
}

#[test]
fn pair_costs() {
    for_sketches(|sketch| assert_all_agree(&sketch.puzzle(|cost| (cost / 4, f64::from(cost % 4)))));
}

#[test]
fn an_answer_that_fits_a_narrow_type_is_found() {
    for_sketches(|sketch| {
        let puzzle = sketch.puzzle(|cost| cost.saturating_mul(25));
        for kind in Kind::ALL {
            match kind.search(&puzzle.graph, puzzle.query()) {
                Err(Error::Overflow { .. }) if kind.counts_moves() => {
                    assert!(puzzle.moves > Some(1))
                }
                Err(Error::Overflow { .. }) => assert_eq!(puzzle.cost, None, "{kind:?}"),
                result => puzzle.expect(kind, result),
            }
        }
    });
}

#[test]
fn inconsistent_heuristics() {
    for_sketches(|sketch| {
        let mut puzzle = sketch.puzzle(u64::from);
        sketch.lower_some_estimates(&mut puzzle.graph);
        for kind in [Kind::AStar, Kind::IdaStar, Kind::BidirectionalAStar] {
            puzzle.expect(kind, kind.search(&puzzle.graph, puzzle.query().limits(sketch.limits())));
        }
    });
}

#[test]
fn predicates_and_the_query_s_own_heuristics() {
    for_sketches(|sketch| {
        let puzzle = sketch.puzzle(u64::from);
        let Puzzle { graph, starts, targets, .. } = &puzzle;
        let estimate = |&state: &u32| graph.to_goal[state as usize];
        for kind in Kind::ALL.into_iter().filter(|kind| !kind.is_bidirectional()) {
            let query = Query::from_starts(starts.clone())
                .goal(|state| targets.contains(state))
                .heuristic(estimate);
            let result = with_engine!(kind, |mut engine| engine.search(graph, query), Bfs Iddfs Dijkstra AStar IdaStar);
            puzzle.expect(kind, result);
        }
        let back =
            |&state: &u32| if sketch.spare % 2 == 0 { graph.from_start[state as usize] } else { 0 };
        let query = puzzle.query().heuristic(estimate).heuristic_from(back);
        puzzle.expect(Kind::BidirectionalAStar, BidirectionalAStar::new().search(graph, query));
    });
}

#[test]
fn leaving_out_only_the_parent_still_finds_the_cheapest() {
    for_sketches(|sketch| {
        let puzzle = sketch.puzzle(|cost| u64::from(cost) + 3);
        let query =
            puzzle.query().limits(Limits::none().max_expansions(if puzzle.cost.is_some() {
                u64::MAX
            } else {
                500
            }));
        let outcome = IdaStar::new().parent_only().search(&puzzle.graph, query).unwrap();
        puzzle.judge(Kind::IdaStar, &outcome);
        assert_eq!(outcome.path().map(|path| path.cost()), puzzle.cost);
    });
}

#[test]
fn a_weight_bounds_the_cost() {
    for_sketches(|sketch| {
        let mut puzzle = sketch.puzzle(u64::from);
        sketch.lower_some_estimates(&mut puzzle.graph);
        for weight in [1.25, 2.0, 1e30] {
            let outcome =
                AStar::new().weight(weight).search(&puzzle.graph, puzzle.query()).unwrap();
            puzzle.assert_bound_and_closest(&outcome);
            match outcome {
                Outcome::Found { path, optimal, .. } => {
                    puzzle.replay(&path);
                    assert!(!optimal && puzzle.targets.contains(path.end()));
                    assert!(path.cost() as f64 <= weight * puzzle.cost.unwrap() as f64);
                }
                other => {
                    assert!(matches!(other, Outcome::Unreachable { .. }) && puzzle.cost.is_none())
                }
            }
        }
    });
}

#[test]
fn the_checker_faults_only_the_heuristics_that_the_oracle_does() {
    for_sketches(|sketch| {
        let puzzle = sketch.puzzle(u64::from);
        let Puzzle { graph, starts, targets, .. } = &puzzle;
        let (raised, exact) = (
            u32::from(sketch.spare % 10),
            crate::oracle::distances(graph, targets, false, |cost| cost),
        );
        let estimate = |&state: &u32| graph.to_goal[state as usize] + u64::from(state == raised);
        let depths = crate::oracle::depths(graph, starts);
        // The graph's own heuristics ignore their ends, so the space is seen through a closure.
        let space = search_core::weighted_space_from_fn(|state: &u32, out| {
            search_core::for_each_successor(graph, state, |_, next, cost| {
                out.push_weighted((), next, cost)
            })
            .unwrap();
        });
        let allowed = starts.iter().copied().filter(|&start| depths[start as usize].is_some());
        let checker = Checker::from_starts(&space, allowed).goal(|state| targets.contains(state));
        let (Ok(report) | Err(report)) = checker.heuristic(estimate).check();
        let is_too_high = depths[raised as usize].is_some()
            && exact[raised as usize].is_some_and(|exact| estimate(&raised) > exact);
        assert_eq!(
            report.breaks(Rule::Overestimate) || report.breaks(Rule::NonzeroAtGoal),
            is_too_high
        );
        assert_eq!(report.states(), depths.iter().flatten().count());
    });
}

/// These cross every growth of the tables, the change from hashed to ranked, and the open list's
/// changes between buckets and parts.
#[test]
fn large_graphs() {
    let sizes = [(300, 1), (5000, 3), (5000, 1000), (5000, 1 << 40), (20_000, 20)];
    for (seed, (size, highest_cost)) in (0..).zip(sizes) {
        let graph = || Graph::tangle(size, highest_cost, seed);
        let exact = crate::oracle::distances(&graph(), &[0], true, |cost| cost);
        let farthest = (0..size).max_by_key(|&state| exact[state as usize]).unwrap();
        let lost = exact.iter().position(Option::is_none).unwrap() as u32;
        for (target, horizon) in [(farthest, 0), (farthest, 3 * highest_cost), (lost, 0)] {
            let mut puzzle = Puzzle::new(graph(), &[0], &[target], horizon);
            for kind in Kind::storing() {
                let paths = STORAGES.map(|storage| {
                    puzzle.graph.storage = storage;
                    let outcome = kind.search(&puzzle.graph, puzzle.query()).unwrap();
                    puzzle.judge(kind, &outcome);
                    outcome.into_path().unwrap()
                });
                assert!(
                    paths.iter().all(|path| *path == paths[0]),
                    "{kind:?}: storage changed the path"
                );
            }
        }
    }
}

#[test]
fn a_state_with_thousands_of_moves() {
    let spokes =
        (1..4000).flat_map(|n| [(0, n, u64::from(n % 97)), (n, 4000, u64::from(5000 - n))]);
    let mut puzzle = Puzzle::new(Graph::new(4001, spokes), &[0], &[4000], 2000);
    for storage in STORAGES {
        puzzle.graph.storage = storage;
        assert_all_agree(&puzzle);
    }
}
