//! The census by each of its methods, and the walk by layers.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use search_core::StopReason::*;
use search_core::{Census, Error, Layers, Limits, census};

use crate::graph::{Graph, STORAGES, Storage};
use crate::oracle::{self, Puzzle, for_sketches};

/// Asserts that each layer of the census is true, and that it has them all unless it stopped.
pub fn assert_true(census: &Census<u32>, layers: &[Vec<u32>]) {
    let done = if census.stopped().is_some() { census.layers().len() } else { layers.len() };
    let sizes: Vec<_> = layers[..done].iter().map(|layer| layer.len() as u64).collect();
    assert_eq!((census.layers(), census.total()), (&sizes[..], sizes.iter().sum()));
    let last = layers[..done].last().cloned().unwrap_or_default();
    assert_eq!(
        (census.depth(), census.deepest().len()),
        (done.saturating_sub(1), last.len().min(16))
    );
    assert!(census.deepest().iter().all(|state| last.contains(state)));
}

/// Sets `graph` up for each method in turn. Its moves must be undirected if it says so.
pub fn for_methods(mut graph: Graph, mut test: impl FnMut(&Graph)) {
    let is_undirected = graph.undirected;
    for storage in STORAGES {
        for (unranks, undirected) in
            [(false, false), (true, false), (false, is_undirected), (true, is_undirected)]
        {
            (graph.storage, graph.unranks, graph.undirected) = (storage, unranks, undirected);
            test(&graph);
        }
    }
}

fn assert_counts(graph: Graph, starts: &[u32]) {
    let layers = oracle::layers(&graph, starts);
    for_methods(graph, |graph| {
        let census = census(graph, starts.to_vec(), Limits::none()).unwrap();
        assert_eq!(census.stopped(), None);
        assert_true(&census, &layers);
        let mut walked: Vec<_> =
            Layers::new(graph, starts.to_vec(), Limits::none()).map(Result::unwrap).collect();
        walked.iter_mut().for_each(|layer| layer.sort());
        assert!(walked == layers, "{:?}", graph.storage);
    });
}

#[test]
fn small_spaces() {
    for_sketches(|sketch| {
        let Puzzle { graph, starts, .. } = sketch.puzzle(u64::from);
        assert_counts(graph, &starts);
    });
}

#[test]
fn wide_deep_and_thin_spaces() {
    assert_counts(Graph::tangle(40_000, 1, 3), &[5, 5, 6]);
    assert_counts(Graph { undirected: true, ..Graph::grid(200) }, &[0, 777]);
    assert_counts(Graph::chain(20_000), &[0]);
}

#[test]
fn the_leanest_method_is_chosen() {
    let peak = |graph: &Graph| census(graph, [0], Limits::none()).unwrap().stats().peak_bytes;
    let (mut grid, states) = (Graph::grid(600), 360_000);
    assert!(peak(&grid) > 8 * states);
    grid.undirected = true;
    assert!(peak(&grid) < states);
    (grid.undirected, grid.storage, grid.unranks) = (false, Storage::Ranked, true);
    assert!((states / 4..states * 26 / 100).contains(&peak(&grid)));
}

#[test]
fn a_stop_keeps_the_finished_layers() {
    let graph = Graph { undirected: true, ..Graph::grid(120) };
    let (layers, none) = (oracle::layers(&graph, &[0]), Limits::none);
    // Layer d has d + 1 states, so 5,050 expansions finish layer 100.
    let stops = [
        (none().max_depth(0), Depth, Some(1)),
        (none().max_depth(100), Depth, Some(101)),
        (none().max_expansions(0), Expansions, Some(1)),
        (none().max_expansions(5049), Expansions, Some(100)),
        (none().max_expansions(5050), Expansions, Some(101)),
        (none().max_states(0), States, Some(0)),
        (none().max_states(55), States, Some(10)),
        (none().max_bytes(0), Bytes, Some(0)),
        (none().max_bytes(2000), Bytes, None),
        (none().max_time(Duration::ZERO), Time, None),
        (none().cancel_on(Arc::new(AtomicBool::new(true))), Cancelled, None),
    ];
    for_methods(graph, |graph| {
        for (limits, reason, finished) in stops.clone() {
            let context = format!("{limits:?} {:?} {}", graph.storage, graph.unranks);
            let census = census(graph, [0], limits.clone()).unwrap();
            assert_true(&census, &layers);
            assert_eq!(census.stopped(), Some(reason), "{context}");
            assert!(
                finished.is_none_or(|finished| census.layers().len() == finished),
                "{context}: {}",
                census.depth()
            );

            let mut walk: Vec<_> = Layers::new(graph, [0], limits).collect();
            assert!(
                matches!(walk.pop(), Some(Err(Error::Stopped { reason: why, .. })) if why == reason),
                "{context}"
            );
            assert!(finished.is_none_or(|finished| walk.len() == finished), "{context}");
        }
    });
}

#[test]
fn a_space_s_error_comes_back() {
    for_methods(Graph { fails_at: Some(2000), ..Graph::grid(50) }, |graph| {
        assert!(matches!(census(graph, [0], Limits::none()), Err(Error::Space(_))));
        assert!(matches!(
            Layers::new(graph, [0], Limits::none()).last(),
            Some(Err(Error::Space(_)))
        ));
    });
}

#[test]
fn layers_are_found_only_as_they_are_asked_for() {
    let mut walk = Layers::new(Graph::chain(100), [0], Limits::none());
    assert_eq!(walk.nth(3).unwrap().unwrap(), [3]);
    assert_eq!(walk.stats().expanded, 3);
}
