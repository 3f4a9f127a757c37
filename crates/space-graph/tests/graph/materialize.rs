//! Spaces turned into graphs.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use petgraph::visit::EdgeRef;
use search_core::{Banned, Error, Limits, StopReason, space_from_fn};
use space_graph::{materialize, materialize_weighted};

#[test]
fn every_move_becomes_an_edge() {
    let space = space_from_fn(|&n: &u32, out| {
        out.push_weighted("add", (n + 1) % 3, 5);
        out.push_weighted("double", 2 * n % 3, 7);
    });
    let graph = materialize_weighted(&space, [1, 1], Limits::none()).unwrap();
    assert_eq!(graph.node_weights().collect::<Vec<_>>(), [&1, &2, &0]);
    let edges: Vec<_> = graph
        .edge_references()
        .map(|edge| (graph[edge.source()], graph[edge.target()], *edge.weight()))
        .collect();
    let (add, double) = (("add", 5), ("double", 7));
    let expected =
        [(1, 2, add), (1, 2, double), (2, 0, add), (2, 1, double), (0, 1, add), (0, 0, double)];
    assert_eq!(edges, expected);
}

#[test]
fn banned_starts_are_left_out() {
    let space = Banned::new(space_from_fn(|&n: &u32, out| out.push((), n / 2)), |&n| n == 9);
    let graph = materialize(&space, [9, 2], Limits::none()).unwrap();
    assert_eq!(graph.node_weights().collect::<Vec<_>>(), [&2, &1, &0]);
}

#[test]
fn each_limit_stops_an_endless_space() {
    let endless = space_from_fn(|&n: &u64, out| out.push((), n + 1));
    for (limits, expected) in [
        (Limits::none().max_states(0), StopReason::States),
        (Limits::none().max_states(100), StopReason::States),
        (Limits::none().max_expansions(100), StopReason::Expansions),
        (Limits::none().max_depth(100), StopReason::Depth),
        (Limits::none().max_bytes(10_000), StopReason::Bytes),
        (Limits::none().max_time(Duration::ZERO), StopReason::Time),
        (Limits::none().cancel_on(Arc::new(AtomicBool::new(true))), StopReason::Cancelled),
    ] {
        match materialize(&endless, [0], limits) {
            Err(Error::Stopped { reason, .. }) => assert_eq!(reason, expected),
            other => panic!("{expected:?} gave {other:?}"),
        }
    }
}

#[test]
fn a_space_that_just_fits_is_whole() {
    let ring = space_from_fn(|&n: &u32, out| out.push((), (n + 1) % 10));
    let limits = Limits::none().max_states(10).max_expansions(10).max_depth(9);
    assert_eq!(materialize(&ring, [0], limits).unwrap().edge_count(), 10);
}

#[test]
fn edges_count_against_the_byte_limit() {
    let loops = space_from_fn(|&(): &(), out| (0..100_000).for_each(|n: u32| out.push(n, ())));
    let stopped = materialize(&loops, [()], Limits::none().max_bytes(50_000));
    assert!(matches!(stopped, Err(Error::Stopped { reason: StopReason::Bytes, .. })));
}

#[test]
fn the_space_s_error_comes_back() {
    let broken = space_from_fn::<u32, (), _>(|_, out| out.fail(std::fmt::Error));
    let error = materialize(&broken, [0], Limits::none()).unwrap_err();
    assert!(error.downcast_ref::<std::fmt::Error>().is_some());
}
