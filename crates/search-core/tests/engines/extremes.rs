//! Very many moves, very large weights and very tight limits.

use std::cell::Cell;

use search_core::{
    AStar, Bfs, Cost, Dijkstra, Distances, Error, Limits, Query, StopReason, space_from_fn,
    weighted_space_from_fn,
};

use crate::graph::{G, Graph, S, STORAGES, stop_reason};
use crate::kinds::Kind;

/// The expansions that it takes to go round one wall on an open plane.
fn round_a_wall<C: Cost + From<u16>>(weight: f64) -> u64 {
    let plane = weighted_space_from_fn(|&(x, y): &(i16, i16), out| {
        for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
            if next.0 != 100 || next.1.abs() > 15 {
                out.push_weighted((), next, C::from(1));
            }
        }
    });
    let estimate = |&(x, y): &(i16, i16)| C::from(x.abs_diff(200) + y.unsigned_abs());
    let query = Query::new((0, 0), (200, 0)).heuristic(estimate);
    let query = query.limits(Limits::none().max_expansions(5000));
    let outcome = AStar::new().weight(weight).search(&plane, query).unwrap();
    assert!(outcome.path().is_some(), "weight {weight}");
    outcome.stats().expanded
}

#[test]
fn any_large_weight_behaves_as_a_greedy_search() {
    let greedy = round_a_wall::<u32>(200.0);
    for weight in [1e3, 1e8, f64::MAX] {
        let work =
            [round_a_wall::<u16>(weight), round_a_wall::<u32>(weight), round_a_wall::<f32>(weight)];
        assert!(work.iter().all(|&expanded| expanded <= greedy + 50), "{weight}: {work:?}");
    }
}

#[test]
fn a_move_of_infinite_cost_is_no_move() {
    let graph = Graph::<f64>::parse("S>G:inf S>A A>G S>B:inf");
    for kind in Kind::ALL {
        assert_eq!(kind.search(&graph, Query::new(S, G)).unwrap().path().unwrap().cost(), 2.0);
        assert_eq!(kind.search(&graph, Query::new(S, 1)).unwrap().into_path().unwrap(), None);
    }
    let distances = Distances::from_starts(&graph, [S], Limits::none()).unwrap();
    assert_eq!(
        (distances.distance(&G).unwrap(), distances.distance(&1).unwrap()),
        (Some(2.0), None)
    );
}

#[test]
fn cost_limits_share_one_rule_for_ties() {
    let graph = Graph::<f64>::parse("S>A:0.1 A>G:0.2");
    for (max, fits) in [(0.3, true), (0.299, false)] {
        for kind in Kind::ALL {
            let outcome = kind.search(&graph, Query::new(S, G).max_cost(max)).unwrap();
            assert_eq!(outcome.path().is_some(), fits, "{kind:?}");
        }
        assert_eq!(Dijkstra::new().all_paths(&graph, Query::new(S, G).max_cost(max)).is_ok(), fits);
        let within = Distances::from_starts_within(&graph, [S], max, Limits::none()).unwrap();
        assert_eq!(within.distance(&G).is_ok(), fits);
    }
}

#[test]
fn many_moves_to_few_states_take_one_call_and_little_memory() {
    let calls = Cell::new(0);
    let space = space_from_fn(|state: &[u8; 512], out| {
        if state[0] == 0 {
            calls.set(calls.get() + 1);
            (0..20_000).for_each(|n| out.push((), [1 + (n % 11) as u8; 512]));
        }
    });
    for kind in [Kind::Bfs, Kind::Dijkstra, Kind::IdaStar] {
        let query = Query::new([0; 512], [99; 512]).uninformed();
        let outcome =
            with_engine!(kind, |mut engine| engine.search(&space, query), Bfs Dijkstra IdaStar);
        let stats = *outcome.unwrap().stats();
        assert!(stats.peak_bytes < 200_000, "{kind:?}: {stats}");
        assert_eq!(calls.take(), 1 + u32::from(kind.deepens()), "{kind:?}");
    }
}

#[test]
fn a_state_with_many_new_moves_is_expanded_once() {
    for storage in STORAGES {
        let graph = Graph::<u64> { storage, ..Graph::new(9001, (1..9000).map(|n| (0, n, 1))) };
        for kind in [Kind::Bfs, Kind::Dijkstra, Kind::AStar] {
            graph.calls.store(0, std::sync::atomic::Ordering::Relaxed);
            let expanded = kind.search(&graph, Query::new(0, 9000)).unwrap().stats().expanded;
            assert_eq!(
                (expanded, graph.calls.load(std::sync::atomic::Ordering::Relaxed)),
                (9000, 9000)
            );
        }
    }
}

#[test]
fn a_byte_limit_is_filled_with_states() {
    let plane = space_from_fn(|&cell: &u64, out| {
        out.push((), cell + 1);
        out.push((), cell + (1 << 32));
    });
    for limit in (0..9).map(|step| (1_000_000.0 * 1.1_f64.powi(step)) as usize) {
        let query = || Query::new(1, 0).limits(Limits::none().max_bytes(limit));
        let outcomes =
            [Bfs::new().search(&plane, query()), Dijkstra::new().search(&plane, query())];
        for (outcome, most) in outcomes.map(Result::unwrap).iter().zip([28, 44]) {
            assert_eq!(stop_reason(outcome), Some(StopReason::Bytes));
            assert!(limit <= most * outcome.stats().stored, "{limit}: {}", outcome.stats());
        }
    }
}

#[test]
fn ties_go_in_the_order_of_arrival() {
    let spokes = (1..5000).flat_map(|n| [(0, n, u64::from(2 - n % 2)), (n, 5000, 7)]);
    let graph = Graph::new(5001, spokes);
    for limits in [Limits::none(), Limits::none().with_low_thresholds()] {
        let outcome = Dijkstra::new().search(&graph, Query::new(0, 5000).limits(limits)).unwrap();
        assert_eq!(outcome.path().unwrap().states(), [0, 1, 5000]);
    }
}

#[test]
fn a_forward_search_does_not_blame_predecessors() {
    let calls = Cell::new(0);
    let fickle = space_from_fn(|_: &u32, out| out.push((), calls.replace(calls.get() + 1) + 1));
    let error = Bfs::new().path(&fickle, 0, 40).unwrap_err();
    assert!(
        matches!(error, Error::FalseMove { .. }) && !error.to_string().contains("predecessors")
    );
}

#[test]
fn a_tiny_search_of_costly_states_expands_its_path_once() {
    let calls = Cell::new(0);
    let spelling = space_from_fn(|word: &String, out| {
        calls.set(calls.get() + 1);
        out.push_weighted("a", format!("{word}a"), 2);
        // A second move to one state is cheaper, and must be the one in the path.
        word.ends_with('b').then(|| out.push("cheap a", format!("{word}a")));
        out.push("b", format!("{word}b"));
    });
    let plans = [("abb", ["a", "b", "b"], 4, 0), ("bab", ["b", "cheap a", "b"], 3, 3)];
    for (target, actions, cost, replayed) in plans {
        let outcome =
            Dijkstra::new().search(&spelling, Query::new(String::new(), target.into())).unwrap();
        let path = outcome.path().unwrap();
        assert_eq!((path.actions(), path.cost()), (&actions[..], cost));
        assert_eq!(calls.take(), outcome.stats().expanded + replayed);
    }
}
