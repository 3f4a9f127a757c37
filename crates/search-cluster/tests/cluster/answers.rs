//! The counts and paths of one process.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use search_cluster::{Error, Job};
use search_core::{Bfs, Limits, Outcome, Path, Query, StopReason, census, space_from_fn};
use serde::{Deserialize, Serialize};
use tempfile::tempdir;

use crate::spaces::*;

#[test]
fn layers_match_the_published_counts() {
    for (puzzle, threads, layers) in
        [(EIGHT, 3, &TILES_3X3[..]), (Puzzle::Pancakes, 1, &PANCAKES_9)]
    {
        let folder = tempdir().unwrap();
        let limits = Limits::none().max_bytes(threads * LEAST);
        let census =
            Job::new(folder.path(), "").threads(threads).census(&puzzle, [row(9)], limits).unwrap();
        assert_eq!((census.layers(), census.stopped()), (layers, None));
        assert_eq!(census.stats().expanded, census.total());
        assert_eq!(census.deepest().len() as u64, layers[layers.len() - 1].min(16));
        assert!((1..=threads * LEAST).contains(&census.stats().peak_bytes));
    }
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn layers_match_the_public_data() {
    let data = std::env::var("STATESPACE_DATA").expect("STATESPACE_DATA names the data folder");
    let table = std::fs::read_to_string(format!("{data}/layers/layer_counts.tsv")).unwrap();
    let tiles = |width| Puzzle::Tiles { width };
    for (name, puzzle, length, depth) in [
        ("tiles_2x3", tiles(2), 6, usize::MAX),
        ("tiles_2x4", tiles(2), 8, usize::MAX),
        ("tiles_2x5", tiles(2), 10, usize::MAX),
        ("tiles_3x4", tiles(3), 12, 22),
        ("tiles_4x4", tiles(4), 16, 19),
        ("pancake_8", Puzzle::Pancakes, 8, usize::MAX),
        ("pancake_10", Puzzle::Pancakes, 10, 7),
    ] {
        let line = table.lines().find(|line| line.starts_with(&format!("{name}\t"))).unwrap();
        let counts =
            line.rsplit('\t').next().unwrap().split(',').map(|count| count.parse().unwrap());
        let folder = tempdir().unwrap();
        let job = Job::new(folder.path(), name).threads(2);
        let census =
            job.census(&puzzle, [row(length)], to_depth(depth).max_bytes(8 << 20)).unwrap();
        assert_eq!(
            census.layers(),
            counts.take(depth.saturating_add(1)).collect::<Vec<u64>>(),
            "{name}"
        );
    }
}

#[test]
fn random_spaces_match_the_searches_in_memory() {
    let (mut found, mut unreachable) = (0, 0);
    for seed in 0..18 {
        let random = &mut fastrand::Rng::with_seed(seed);
        // The large ones need more runs than one merge reads, and the deep ones more old layers.
        let (nodes, degree) = if seed < 3 { (100_000, 16) } else { (random.u32(1..400), 3) };
        let rarity = [u32::MAX, 50, 1][seed as usize % 3];
        let graph = Graph::new(random, nodes, degree, rarity, seed % 4 == 3);
        let threads = if seed < 3 { 1 } else { random.usize(1..4) };
        let (folder, limits) = (tempdir().unwrap(), Limits::none().max_bytes(threads * LEAST));
        let job = |part| Job::new(folder.path().join(part), "graph").threads(threads);
        let starts = [0, random.u32(..nodes), 0].map(|number| graph.node(number));

        let expected = census(&graph, starts.clone(), Limits::none()).unwrap();
        let counted = job("census").census(&graph, starts.clone(), limits.clone()).unwrap();
        assert_eq!((counted.layers(), counted.stopped()), (expected.layers(), None), "seed {seed}");
        assert_eq!(counted.stats().generated, expected.stats().generated, "seed {seed}");
        if expected.deepest().len() < 16 {
            assert_eq!(
                HashSet::<_>::from_iter(counted.deepest()),
                HashSet::from_iter(expected.deepest())
            );
        }

        // These share one folder, so the later ones start from the layers of the earlier.
        for _ in 0..if seed < 3 { 0 } else { 4 } {
            let target = graph.node(random.u32(..nodes));
            let query = Query::from_starts(starts.clone()).target(target.clone());
            let expected = Bfs::new().search(&graph, query.clone()).unwrap();
            let outcome = job("path").search(&graph, query.limits(limits.clone())).unwrap();
            let path = outcome.into_path().unwrap();
            assert_eq!(
                path.as_ref().map(Path::moves),
                expected.path().map(Path::moves),
                "seed {seed}"
            );
            if let Some(path) = path {
                assert!(starts.contains(path.start()) && *path.end() == target);
                assert_eq!(Path::replay(&graph, path.states().to_vec()).unwrap(), path);
                found += 1;
            } else {
                unreachable += 1;
            }
        }
    }
    assert!(found > 10 && unreachable > 5, "{found} found, {unreachable} unreachable");
}

#[test]
fn a_goal_can_be_a_predicate_and_a_path_can_cost_too_much() {
    let folder = tempdir().unwrap();
    let job = Job::new(folder.path(), "").threads(2);
    let query = || Query::from_start(row(9)).goal(|row: &Vec<u8>| row[0] == 8);
    let moves = Bfs::new().search(&EIGHT, query()).unwrap().path().unwrap().moves();
    let search = |query| job.search(&EIGHT, query).unwrap();

    let outcome = search(query().limits(to_depth(moves - 1)));
    assert!(matches!(outcome, Outcome::Stopped { reason: StopReason::Depth, .. }));
    let outcome = search(query().max_cost(moves as u32 - 1));
    assert!(matches!(outcome, Outcome::Stopped { reason: StopReason::Cost, .. }));
    let outcome = search(query().max_cost(moves as u32).limits(to_depth(moves)));
    let Outcome::Found { path, optimal: true, .. } = outcome else { panic!("{outcome:?}") };
    assert_eq!((path.moves(), path.start(), path.end()[0]), (moves, &row(9), 8));
}

#[test]
fn no_starts_and_no_targets_give_nothing() {
    let folder = tempdir().unwrap();
    let job = Job::new(folder.path(), "");
    let census = job.census(&EIGHT, [], Limits::none()).unwrap();
    assert_eq!((census.layers(), census.stopped()), (&[][..], None));
    let outcome = job.search(&EIGHT, Query::from_start(row(9)).targets([])).unwrap();
    assert!(matches!(outcome, Outcome::Unreachable { .. }));
}

#[test]
fn a_spaces_error_or_panic_reaches_the_caller() {
    let space = |panics: bool| {
        space_from_fn(move |&n: &u32, out| match n {
            5 if panics => panic!("five"),
            5 => out.fail(std::fmt::Error),
            _ => out.push((), n + 1),
        })
    };
    let folder = tempdir().unwrap();
    let count =
        |panics| Job::new(folder.path(), "").threads(3).census(&space(panics), [0], Limits::none());
    let Err(Error::Search(error)) = count(false) else { panic!("the space failed") };
    assert!(error.downcast_ref::<std::fmt::Error>().is_some());
    let panic = std::panic::catch_unwind(|| count(true).is_ok()).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"five"));
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Careless {
    steps: u8,
    #[serde(skip)]
    skipped: u8,
    set: HashSet<u8>,
}

impl Hash for Careless {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.steps.hash(hasher);
    }
}

#[test]
fn states_that_do_not_pack_faithfully_are_refused() {
    for (skips, cause) in [(true, "skipped"), (false, "hash table")] {
        // The fault shows only some layers down.
        let space = space_from_fn(move |state: &Careless, out| {
            let mut next = Careless { steps: state.steps + 1, ..Careless::default() };
            match next.steps {
                4 if skips => next.skipped = 1,
                4 => next.set.extend(0..100),
                _ => {}
            }
            out.push((), next);
        });
        let folder = tempdir().unwrap();
        let counted =
            Job::new(folder.path(), "").census(&space, [Careless::default()], to_depth(9));
        let Err(error @ Error::Packing { .. }) = counted else { panic!("{counted:?}") };
        assert_says(&error, &["steps: 4", cause]);
    }
}
