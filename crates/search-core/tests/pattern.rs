//! Pattern tables, against Bellman and Ford's method.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use search_core::{
    Error, Limits, Moves, PatternTable, Reversible, StateIndex, StateSpace, StopReason, Symmetric,
    index_by, space_from_fn,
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

/// A graph whose index can unrank, so that its table is scanned. Odd ranks are unused.
struct Scannable<'a>(&'a Graph);

impl StateSpace for Scannable<'_> {
    type State = usize;
    type Action = ();
    type Cost = u32;

    fn successors(&self, node: &usize, out: &mut impl Moves<Self>) {
        self.0.successors(node, &mut out.forward());
    }

    fn state_index(&self) -> Option<impl StateIndex<usize>> {
        Some(index_by(2 * self.0.0.len(), |node: &usize| 2 * node).with_unrank(|rank| {
            assert_eq!(rank % 2, 0, "no state has this rank");
            rank / 2
        }))
    }
}

impl Reversible for Scannable<'_> {
    fn predecessors(&self, node: &usize, out: &mut impl Moves<Self>) {
        self.0.predecessors(node, &mut out.forward());
    }
}

fn with_unused_ranks(distances: &[u8]) -> Vec<u8> {
    distances.iter().flat_map(|&distance| [distance, 255]).collect()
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

/// The sizes make the buckets overflow at the goals, in a later layer, or never.
#[test]
fn a_scanned_table_is_the_same_and_expands_each_state_once() {
    for seed in 0..120 {
        let (nodes, goals) = [(9, 2), (90, 40), (6000, 3)][seed as usize % 3];
        let graph = Graph::random(seed, nodes, COSTS[seed as usize % 4]);
        let expected = graph.distances(&Vec::from_iter(0..goals));
        let reached = expected.iter().filter(|&&distance| distance < 255).count();
        let build = |limits| PatternTable::build(&Scannable(&graph), 0..goals, limits);
        let enough = Limits::none().max_expansions(reached as u64).max_states(reached);
        let table = build(enough.clone()).unwrap();
        assert_eq!(table.entries(), with_unused_ranks(&expected), "seed {seed}");
        assert_eq!(stop(build(enough.clone().max_states(reached - 1))), StopReason::States);
        assert_eq!(stop(build(enough.max_expansions(reached as u64 - 1))), StopReason::Expansions);
        let (third, none) = (|node: &usize| node / 3, Limits::none());
        let table =
            PatternTable::build_minimized(&Scannable(&graph), 0..goals, nodes / 3, third, none);
        assert_eq!(table.unwrap().entries(), least_of_threes(&expected), "seed {seed}");
    }
}

#[cfg(debug_assertions)]
#[test]
fn ranks_that_collide_are_caught() {
    let steps = |&(x, y): &(usize, usize), out: &mut search_core::generics::FnMoves<_, _, _>| {
        let around = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
        around.into_iter().filter(|&(x, y)| x < 8 && y < 5).for_each(|cell| out.push((), cell));
    };
    let slipped = || space_from_fn(steps).undirected().with_index(40, |&(x, y)| y * 5 + x);
    let built = PatternTable::build(&slipped(), [(0, 0)], Limits::none());
    assert!(matches!(built, Err(Error::BrokenIndex { .. })), "{built:?}");
    let both_ways = slipped().with_unrank(|rank| (rank % 5, rank / 5));
    let built = PatternTable::build(&both_ways, [(0, 0)], Limits::none());
    assert!(matches!(built, Err(Error::BrokenIndex { .. })), "{built:?}");
}

#[test]
fn a_scan_fits_where_the_open_states_do_not() {
    let flips = |&on: &usize, out: &mut search_core::generics::FnMoves<_, _, _>| {
        (0..16).for_each(|bit| out.push((), on ^ 1 << bit));
    };
    let switches = || space_from_fn(flips).undirected().with_index(1 << 16, |&on| on);
    let tight = || Limits::none().max_bytes((1 << 16) + (1 << 12));
    assert_eq!(stop(PatternTable::build(&switches(), [0], tight())), StopReason::Bytes);
    let scannable = switches().with_unrank(|rank| rank);
    let table = PatternTable::build(&scannable, [0], tight()).unwrap();
    assert_eq!(table.entries(), Vec::from_iter((0..=u16::MAX).map(|on| on.count_ones() as u8)));
    assert!(PatternTable::build(&scannable, [0], tight().max_depth(16)).is_ok());
    assert_eq!(
        stop(PatternTable::build(&scannable, [0], tight().max_depth(15))),
        StopReason::Depth
    );

    let broken = switches().with_unrank(|rank| rank & 0x7fff);
    assert!(matches!(PatternTable::build(&broken, [0], tight()), Err(Error::BrokenIndex { .. })));
    let short = space_from_fn(flips).undirected().with_index(9, |&on| on).with_unrank(|rank| rank);
    let error = PatternTable::build(&short, [0], Limits::none());
    assert!(matches!(error, Err(Error::RankOutOfRange { rank: 16, count: 9, .. })));
}

#[test]
fn a_symmetric_space_is_never_overestimated() {
    // Two counters that are alike. The target is not the canonical member of its class.
    let counters = space_from_fn(|&[a, b]: &[usize; 2], out| {
        for next in [[a + 1, b], [a, b + 1], [a.wrapping_sub(1), b], [a, b.wrapping_sub(1)]] {
            next.iter().all(|&count| count < 9).then(|| out.push((), next));
        }
    });
    let counters = counters.undirected().with_index(81, |&[a, b]| 9 * a + b);
    let sort = |counts: &mut [usize; 2]| counts.sort();
    let listed =
        PatternTable::build(&Symmetric::in_place(&counters, sort), [[7, 1]], Limits::none());
    let counters = counters.with_unrank(|rank| [rank / 9, rank % 9]);
    let table =
        PatternTable::build(&Symmetric::in_place(&counters, sort), [[7, 1]], Limits::none());
    let table = table.unwrap();
    assert_eq!(table, listed.unwrap());
    for (rank, &entry) in table.entries().iter().enumerate() {
        let to = |a: usize, b: usize| ((rank / 9).abs_diff(a) + (rank % 9).abs_diff(b)) as u8;
        assert!(entry <= to(7, 1), "rank {rank}");
        assert!(rank / 9 > rank % 9 || entry == to(7, 1).min(to(1, 7)), "rank {rank}");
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
        let build = |limits| {
            pool.install(|| {
                PatternTable::par_build(&graph, goals, Limits::with_low_thresholds(limits))
            })
        };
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

        let reached = expected.iter().filter(|&&distance| distance < 255).count();
        let low = Limits::none().with_low_thresholds().max_states(reached);
        let table = pool.install(|| PatternTable::par_build(&Scannable(&graph), goals, low));
        assert_eq!(table.unwrap().entries(), with_unused_ranks(&expected));
    }
}

#[cfg(feature = "files")]
mod files {
    use std::cell::{Cell, RefCell};
    use std::fs;

    use search_core::TableFileError::{Build, Damaged, Foreign, Io, Label, Truncated, Version};
    use search_core::{TableEvent, TableFile};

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
    fn a_small_table_follows_every_change_of_its_space() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/folder/table");
        for seed in 0..40 {
            let mut graph = Graph::random(seed / 4, 90, COSTS[seed as usize / 4 % 4]);
            graph.0[seed as usize].push((seed as usize + 30, 1));
            let goals = [0, seed as usize / 2];
            let table = PatternTable::load_or_build(&path, &graph, goals, Limits::none()).unwrap();
            assert_eq!(table, PatternTable::build(&graph, goals, Limits::none()).unwrap());
            assert_eq!(PatternTable::load(&path, "").unwrap(), table);
        }
    }

    #[test]
    fn a_large_table_is_tested_at_every_distance_and_built_only_if_stale() {
        // A lattice of 100 × 100 cells, with many unused ranks. `rule` prices the steps of `x`.
        let lattice = |rule: fn(usize) -> u32| {
            let step =
                move |&(x, y): &(usize, usize),
                      out: &mut search_core::generics::FnMoves<_, _, _>| {
                    for other in [x + 1, x.wrapping_sub(1)].into_iter().filter(|&other| other < 100)
                    {
                        out.push_weighted((), (other, y), rule(x.min(other)));
                    }
                    let others =
                        [y + 1, y.wrapping_sub(1)].into_iter().filter(|&other| other < 100);
                    others.for_each(|other| out.push((), (x, other)));
                };
            space_from_fn(step).undirected().with_index(1 << 21, |&(x, y)| 100 * x + y)
        };
        let folder = tempfile::tempdir().unwrap();
        let builds = Cell::new(0);
        let file = |name| {
            let count =
                |event| builds.set(builds.get() + matches!(event, TableEvent::Building) as u8);
            TableFile::new(folder.path().join(name)).cache(count)
        };
        let (dear, plain): (fn(_) -> _, fn(_) -> _) = (|x| if x == 70 { 9 } else { 1 }, |_| 1);
        for (rule, goal, corner, is_built) in [
            (dear, 0, 206, true),
            (dear, 0, 206, false),
            (plain, 0, 198, true),
            (dear, 0, 206, true),
            (dear, 1, 205, true),
        ] {
            let table = PatternTable::load_or_build(
                file("all"),
                &lattice(rule),
                [(0, goal)],
                Limits::none(),
            );
            assert_eq!((table.unwrap().entries()[9999], builds.take()), (corner, is_built.into()));
        }
        for (rule, last, is_built) in [(dear, 107, true), (dear, 107, false), (plain, 99, true)] {
            let (space, column) = (lattice(rule), |&(x, _): &(usize, usize)| x);
            let table = PatternTable::load_or_build_minimized(
                file("columns"),
                &space,
                [(0, 0)],
                100,
                column,
                Limits::none(),
            );
            assert_eq!((table.unwrap().entries()[99], builds.take()), (last, is_built.into()));
        }
    }

    #[test]
    fn only_a_table_is_replaced_unless_the_file_is_a_cache() {
        let folder = tempfile::tempdir().unwrap();
        let (path, chain) = (folder.path().join("table"), Graph::chain(5));
        let get = |file| PatternTable::load_or_build(file, &chain, [0], Limits::none());
        fs::write(&path, "my thesis").unwrap();
        assert!(matches!(get(TableFile::new(&path)), Err(Foreign { .. })));
        assert_eq!(fs::read(&path).unwrap(), b"my thesis");
        assert!(matches!(get(TableFile::new(path.join("below"))), Err(Io { .. })));

        let events = RefCell::new(Vec::new());
        let cache = |path| TableFile::new(path).cache(|event| events.borrow_mut().push(event));
        let table = PatternTable::load_or_build(cache(&path), &chain, [0], Limits::none()).unwrap();
        assert!(matches!(
            events.take()[..],
            [TableEvent::Unusable(Foreign { .. }), TableEvent::Building]
        ));

        let saved = fs::read(&path).unwrap();
        fs::write(&path, &saved[..saved.len() - 1]).unwrap();
        assert_eq!(get(TableFile::new(&path)).unwrap(), table);
        assert_eq!(fs::read(&path).unwrap(), saved);
        assert_eq!(get(TableFile::new(&path).label("five")).unwrap(), table);
        assert_eq!(PatternTable::load(&path, "five").unwrap(), table);

        let stopped = PatternTable::load_or_build(&path, &chain, [0], Limits::none().max_bytes(4));
        assert!(matches!(stopped, Err(Build { error: Error::Stopped { .. }, .. })));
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
