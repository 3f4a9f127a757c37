//! Landmarks, against Bellman and Ford's distances.

use search_core::{
    AStar, BidirectionalAStar, Cost, Dijkstra, Error, Heuristic, Informed, Landmarks, Limits,
    Query, StateSpace, StopReason, Symmetric, space_from_fn,
};

use crate::graph::Graph;
use crate::oracle::{Sketch, distances, for_sketches};

/// Asserts that both estimates are admissible between all states, and that A* is right with them.
fn check<C: Cost>(sketch: &Sketch, price: impl Fn(u8) -> C) {
    let puzzle = sketch.puzzle(price);
    let (graph, spare) = (&puzzle.graph, u32::from(sketch.spare));
    let count = (spare / 10 % 5) as usize;
    let guided = Landmarks::new(graph, spare % 10, count, Limits::none()).unwrap();
    for start in 0..graph.size() {
        for (target, best) in (0..).zip(distances(graph, &[start], true, |cost| cost)) {
            let Some(best) = best else { continue };
            let estimates = [
                guided.heuristic(&target).estimate(&start),
                guided.heuristic_from(&start).estimate(&target),
            ];
            assert!(
                estimates.iter().all(|estimate| !estimate.clearly_exceeds(best)),
                "{estimates:?}, {best:?}"
            );
        }
    }
    for end in (0..graph.size()).filter(|end| guided.heuristic(end).is_consistent()) {
        let (to, from) = (guided.heuristic(&end), guided.heuristic_from(&end));
        let allowed = graph.moves.iter().filter(|(a, b, _)| graph.allows(a) && graph.allows(b));
        for &(a, b, cost) in allowed {
            assert!(Some(to.estimate(&a)) <= to.estimate(&b).checked_add(cost));
            assert!(Some(from.estimate(&b)) <= from.estimate(&a).checked_add(cost));
        }
    }
    let outcome = AStar::new().search(&guided, puzzle.query()).unwrap();
    assert_eq!(outcome.path().is_some(), puzzle.cost.is_some());
    if let Some((path, best)) = outcome.path().zip(puzzle.cost) {
        puzzle.replay(path);
        assert!(!path.cost().clearly_exceeds(best));
    }
}

#[test]
fn estimates_are_admissible_on_directed_graphs() {
    for_sketches(|sketch| check(sketch, u64::from));
    for_sketches(|sketch| check(sketch, |cost| (u64::from(cost / 3), u64::from(cost % 3))));
}

#[test]
fn the_rounding_of_long_distances_does_not_raise_short_estimates() {
    for_sketches(|sketch| {
        check(sketch, |cost| if cost == 9 { 1e13 } else { f64::from(cost) / 7.0 })
    });
}

/// A square of streets, whose blocks cost from 1 to 9 in each direction.
fn town(side: u32) -> Graph {
    let mut rng = fastrand::Rng::with_seed(1);
    let across = (0..side * side).filter(|at| at % side + 1 < side).map(|at| (at, at + 1));
    let streets = across.chain((0..side * (side - 1)).map(|at| (at, at + side)));
    let moves = streets.flat_map(|(a, b)| [(a, b, rng.u64(1..10)), (b, a, rng.u64(1..10))]);
    Graph::new(side * side, moves)
}

#[test]
fn landmarks_save_most_of_the_work() {
    let town = town(40);
    let guided = Landmarks::new(&town, 0, 8, Limits::none()).unwrap();
    assert!(guided.heuristic(&0).is_consistent());
    let (mut blind, mut informed) = (0, 0);
    for route in 0..30 {
        let query = || Query::new(route * 53, 1599 - route * 37);
        let plain = Dijkstra::new().search(&town, query()).unwrap();
        let quick = AStar::new().search(&guided, query()).unwrap();
        let met = BidirectionalAStar::new().search(&guided, query()).unwrap();
        let costs = [&plain, &quick, &met].map(|outcome| outcome.path().unwrap().cost());
        assert_eq!(costs, [costs[0]; 3]);
        (blind, informed) = (blind + plain.stats().expanded, informed + quick.stats().expanded);
    }
    assert!(guided.places().len() == 8 && informed * 8 < blind, "{informed} of {blind}");
}

#[test]
fn a_limit_covers_all_the_searches() {
    let limits = Limits::none().max_expansions(500);
    let error = Landmarks::new(&town(10), 0, 8, limits).unwrap_err();
    assert!(matches!(error, Error::Stopped { reason: StopReason::Expansions, .. }));
}

#[test]
fn any_member_of_a_class_gets_its_estimate() {
    let counters = space_from_fn(|&[a, b]: &[u8; 2], out| {
        let moved = [[a + 1, b], [a.wrapping_sub(1), b], [a, b + 1], [a, b.wrapping_sub(1)]];
        moved
            .into_iter()
            .filter(|next| next.iter().all(|&n| n < 9))
            .for_each(|to| out.push((), to));
    });
    let sorted = Symmetric::in_place(counters.undirected(), |pair: &mut [u8; 2]| pair.sort());
    let guided = Landmarks::new(sorted, [0, 0], 2, Limits::none()).unwrap();
    assert_eq!(guided.heuristic(&[7, 5]).estimate(&[2, 1]), 9);
    assert_eq!(AStar::new().path(&guided, [2, 1], [7, 5]).unwrap().unwrap().moves(), 9);
}
