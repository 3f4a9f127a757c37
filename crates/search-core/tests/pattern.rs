//! Pattern tables, against Bellman and Ford's method.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use search_core::{
    Error, Limits, Moves, PatternTable, Reversible, StateIndex, StateSpace, StopReason, index_by,
    space_from_fn,
};

/// For each node, the nodes with a move into it and that move's cost.
struct Graph(Vec<Vec<(usize, u32)>>);

impl Graph {
    fn random(seed: u64, nodes: usize, costs: &[u32]) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut edges = |_| {
            (0..rng.usize(..8))
                .map(|_| (rng.usize(..nodes), costs[rng.usize(..costs.len())]))
                .collect()
        };
        Self((0..nodes).map(&mut edges).collect())
    }

    fn chain(nodes: usize) -> Self {
        Self((1..=nodes).map(|next| if next < nodes { vec![(next, 1)] } else { vec![] }).collect())
    }

    fn distances(&self, goals: &[usize]) -> Vec<u8> {
        let mut distances = vec![255; self.0.len()];
        goals.iter().for_each(|&goal| distances[goal] = 0);
        loop {
            let before = distances.clone();
            for (to, edges) in self.0.iter().enumerate() {
                for &(from, cost) in edges {
                    distances[from] = u64::min(distances[from], distances[to] + u64::from(cost));
                }
            }
            if distances == before {
                return distances.into_iter().map(|distance| distance as u8).collect();
            }
        }
    }
}

impl StateSpace for Graph {
    type State = usize;
    type Action = ();
    type Cost = u32;

    fn successors(&self, _: &usize, out: &mut impl Moves<Self>) {
        out.fail("a table is built backward");
    }

    fn state_index(&self) -> Option<impl StateIndex<usize>> {
        Some(index_by(self.0.len(), |&node: &usize| node))
    }
}

impl Reversible for Graph {
    fn predecessors(&self, &node: &usize, out: &mut impl Moves<Self>) {
        self.0[node].iter().for_each(|&(from, cost)| out.push_weighted((), from, cost));
    }
}

const COSTS: [&[u32]; 4] =
    [&[1], &[0, 1, 1, 1, 1], &[0, 1, 2, 3, 7], &[40, 90, 254, 255, 256, u32::MAX]];

fn least_of_threes(distances: &[u8]) -> Vec<u8> {
    distances.chunks(3).map(|three| *three.iter().min().unwrap()).collect()
}

fn stop(result: Result<PatternTable, Error>) -> StopReason {
    match result {
        Err(Error::Stopped { reason, .. }) => reason,
        other => panic!("{other:?} is no stop"),
    }
}

#[test]
fn entries_are_the_distances_to_the_nearest_goal() {
    for seed in 0..200 {
        let (graph, goals) = (Graph::random(seed, 90, COSTS[seed as usize % 4]), [5, 7, 5]);
        let expected = graph.distances(&goals);
        let table = PatternTable::build(&graph, goals, Limits::none()).unwrap();
        assert_eq!(table.entries(), expected, "seed {seed}");
        let table =
            PatternTable::build_minimized(&graph, goals, 30, |node| node / 3, Limits::none());
        assert_eq!(table.unwrap().entries(), least_of_threes(&expected), "seed {seed}");
    }
}

#[test]
fn far_states_and_strange_entries_are_never_overestimated() {
    let table = PatternTable::build(&Graph::chain(400), [0], Limits::none()).unwrap();
    let estimate = table.heuristic(|&node: &usize| node);
    assert_eq!(
        [0, 254, 255, 399, 400].map(|node| -> f64 { estimate(&node) }),
        [0.0, 254.0, 255.0, 255.0, 0.0]
    );
}

#[test]
fn broken_abstractions_are_errors() {
    let ring = || space_from_fn(|&n: &usize, out| out.push((), (n + 5) % 10)).undirected();
    let unindexed = PatternTable::build(&ring(), [0], Limits::none()).unwrap_err();
    assert!(unindexed.to_string().contains("state_index"));
    for (count, entries, goal) in [(5, 10, 0), (5, 10, 5), (10, 5, 0)] {
        let ring = ring().with_index(count, |&n| n);
        let result = PatternTable::build_minimized(&ring, [goal], entries, |&n| n, Limits::none());
        assert!(matches!(result, Err(Error::RankOutOfRange { rank: 5, count: 5, .. })));
    }
    let endless = ring().with_index(usize::MAX, |&n| n);
    assert_eq!(stop(PatternTable::build(&endless, [0], Limits::none())), StopReason::OutOfMemory);
}

#[test]
fn limits_bind_and_progress_is_reported() {
    let (chain, none) = (Graph::chain(100), Limits::none);
    let build = |limits| PatternTable::build(&chain, [0], limits);
    assert!(build(none().max_expansions(100).max_states(100).max_depth(99)).is_ok());
    assert_eq!(stop(build(none().max_expansions(99))), StopReason::Expansions);
    assert_eq!(stop(build(none().max_states(99))), StopReason::States);
    assert_eq!(stop(build(none().max_depth(98))), StopReason::Depth);
    assert_eq!(stop(build(none().max_bytes(100))), StopReason::Bytes);
    assert_eq!(stop(build(none().max_time(Duration::ZERO))), StopReason::Time);
    assert_eq!(
        stop(build(none().cancel_on(Arc::new(AtomicBool::new(true))))),
        StopReason::Cancelled
    );

    let (sender, reports) = mpsc::channel();
    build(none().on_progress(Duration::ZERO, move |progress| sender.send(*progress).unwrap()))
        .unwrap();
    assert!(
        reports.iter().any(|progress| progress.stats.expanded > 0 && progress.bound > Some(0.0))
    );
}

#[test]
#[cfg(feature = "parallel")]
fn threads_build_the_same_table_within_the_same_limits() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for (seed, costs) in (0..).zip(&COSTS[..3]) {
        let (graph, goals) = (Graph::random(seed, 60_000, costs), [1, 2, 3]);
        let expected = graph.distances(&goals);
        let build = |limits| pool.install(|| PatternTable::par_build(&graph, goals, limits));
        assert_eq!(build(Limits::none()).unwrap().entries(), expected);
        assert_eq!(stop(build(Limits::none().max_expansions(30_000))), StopReason::Expansions);
        assert_eq!(stop(build(Limits::none().max_states(30_000))), StopReason::States);
        assert_eq!(stop(build(Limits::none().max_bytes(130_000))), StopReason::Bytes);
        let table = pool.install(|| {
            PatternTable::par_build_minimized(
                &graph,
                goals,
                20_000,
                |node| node / 3,
                Limits::none(),
            )
        });
        assert_eq!(table.unwrap().entries(), least_of_threes(&expected));
    }
}

#[cfg(feature = "files")]
mod files {
    use std::fs;

    use search_core::TableFileError::{Damaged, Foreign, Io, Label, Truncated, Version};

    use super::*;

    #[test]
    fn any_other_file_than_the_saved_one_is_an_error_that_says_why() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("chain.table");
        let table = PatternTable::build(&Graph::chain(20), [0], Limits::none()).unwrap();
        assert!(matches!(PatternTable::load(&path, "chain"), Err(Io { .. })));
        table.save(&path, "an older table").unwrap();
        table.save(&path, "chain").unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert_eq!(PatternTable::load(&path, "chain").unwrap(), table);
        assert!(
            matches!(PatternTable::load(&path, "ring"), Err(Label { found, .. }) if found == "chain")
        );

        let saved = fs::read(&path).unwrap();
        let load = |bytes: &[u8]| {
            fs::write(&path, bytes).unwrap();
            PatternTable::load(&path, "chain").unwrap_err()
        };
        for at in 0..saved.len() {
            assert!(matches!(load(&saved[..at]), Truncated { .. }), "cut at {at}");
            let mut flipped = saved.clone();
            flipped[at] ^= 0x40;
            match load(&flipped) {
                Foreign { .. } => assert!(at < 8),
                error => assert!(matches!(error, Damaged { .. }), "byte {at}: {error}"),
            }
        }
        assert!(matches!(load(&[&saved[..], b"more"].concat()), Damaged { .. }));
        assert!(load(b"words").to_string().ends_with("chain.table: is not a pattern table"));

        let with_header = |at: usize, field: &[u8]| {
            let mut bytes = saved.clone();
            bytes[at..][..field.len()].copy_from_slice(field);
            let checksum = crc32fast::hash(&bytes[..32]);
            bytes[32..36].copy_from_slice(&checksum.to_le_bytes());
            bytes
        };
        assert!(matches!(load(&with_header(8, &[2])), Version { version: 2, .. }));
        assert!(matches!(load(&with_header(20, &[0xff; 8])), Truncated { .. }));
    }

    /// Version 0.1.0 wrote this file. Never write it again: it stands for the tables that users keep.
    #[test]
    fn a_stored_table_of_version_1_still_opens() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.table");
        let label = "20 × 30 cells, 7 across and 11 down, to row 3, column 4";
        let cost = |cell: u32| 11 * (cell / 30).abs_diff(3) + 7 * (cell % 30).abs_diff(4);
        let expected: Vec<u8> = (0..600).map(|cell| cost(cell).min(255) as u8).collect();
        assert_eq!(PatternTable::load(path, label).unwrap().entries(), expected);
    }

    #[test]
    fn a_failed_save_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let table = PatternTable::build(&Graph::chain(3), [0], Limits::none()).unwrap();
        fs::create_dir(folder.path().join("taken")).unwrap();
        for name in ["taken", "missing/table"] {
            assert!(matches!(table.save(folder.path().join(name), ""), Err(Io { .. })));
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
