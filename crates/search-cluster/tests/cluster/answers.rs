//! The counts and paths of one process.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use search_cluster::{Error, Job};
use search_core::{
    Bfs, Limits, Outcome, Path, Query, StopReason, census, space_from_fn, weighted_space_from_fn,
};
use serde::{Deserialize, Serialize};
use tempfile::tempdir;

use crate::spaces::*;

#[test]
fn layers_match_the_published_counts() {
    for (puzzle, length, threads, layers) in
        [(EIGHT, 9, 3, &TILES_3X3[..]), (Puzzle::Pancakes, 8, 1, &PANCAKES_8)]
    {
        let folder = tempdir().unwrap();
        let limits = Limits::none().max_bytes(threads * LEAST);
        let census = Job::new(folder.path(), "")
            .threads(threads)
            .census(&puzzle, [row(length)], limits)
            .unwrap();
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
        let (nodes, degree) = if seed < 3 { (25_000, 16) } else { (random.u32(1..400), 3) };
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
fn costs_are_judged_as_bfs_judges_them() {
    let verdict = |outcome: Outcome<usize, (), f32>| match outcome {
        Outcome::Found { path, optimal, .. } => Ok(Some((path.cost(), optimal))),
        other => {
            other.into_path().map(|_| None).map_err(|error| error.to_string()[..40].to_owned())
        }
    };
    let lines: [&[f32]; 4] = [&[0.1; 30], &[0.1, 0.2, 0.3], &[200_000.0], &[2.0, 2.0, 1.0]];
    for costs in lines {
        let line = weighted_space_from_fn(|&n: &usize, out| {
            costs.get(n).into_iter().for_each(|&cost| out.push_weighted((), n + 1, cost));
        });
        let folder = tempdir().unwrap();
        let job = Job::new(folder.path(), "");
        for max_cost in [0.0, 0.6, 2.9, 3.0, 4.0, 5.0, 199_999.0, 200_000.0] {
            for target in [1, costs.len(), 99] {
                let query = || Query::new(0, target).max_cost(max_cost);
                assert_eq!(
                    verdict(job.search(&line, query()).unwrap()),
                    verdict(Bfs::new().search(&line, query()).unwrap()),
                    "{costs:?} to {target} within {max_cost}"
                );
            }
        }
    }
}

#[test]
fn the_fewest_moves_are_not_called_optimal_where_costs_differ() {
    let roads = weighted_space_from_fn(|&n: &u8, out| match n {
        0 => [(1, 5), (2, 5)].into_iter().for_each(|(to, cost)| out.push_weighted((), to, cost)),
        1 => out.push_weighted((), 4, 5),
        2 | 3 => out.push_weighted((), n + 1, 1),
        _ => {}
    });
    let folder = tempdir().unwrap();
    for (target, expected) in [(2, (5, true)), (4, (10, false)), (4, (10, false)), (1, (5, true))] {
        let outcome = Job::new(folder.path(), "").threads(3).search(&roads, Query::new(0, target));
        let Ok(Outcome::Found { path, optimal, .. }) = outcome else { panic!("{outcome:?}") };
        assert_eq!((path.cost(), optimal), expected);
    }
}

#[test]
fn a_one_way_move_in_an_undirected_space_is_an_error() {
    let ring = space_from_fn(|&n: &u8, out| out.push((), (n + 1) % 50)).undirected();
    let folder = tempdir().unwrap();
    let error = Job::new(folder.path(), "").census(&ring, [0], to_depth(200)).unwrap_err();
    assert!(matches!(error, Error::OneWay { .. }), "{error:?}");
    assert_says(&error, &["from 0 to 1"]);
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
    lane: u8,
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
        // The fault shows only some layers down, in the last of many states.
        let space = space_from_fn(move |state: &Careless, out| {
            let next = |lane| Careless { steps: state.steps + 1, lane, ..Careless::default() };
            (0..200).filter(|_| state.lane == 0).for_each(|lane| out.push((), next(lane)));
            let mut next = next(state.lane);
            match next.steps {
                _ if next.lane < 199 => {}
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

/// Its second field counts moves, and is no part of the state.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
struct Counted(u8, u8);

impl PartialEq for Counted {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Hash for Counted {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

#[test]
fn a_stored_field_that_equality_ignores_is_refused() {
    let switch = space_from_fn(|&Counted(on, moves), out| out.push((), Counted(on ^ 1, moves + 1)));
    let folder = tempdir().unwrap();
    let counted = Job::new(folder.path(), "").census(&switch, [Counted(0, 0)], to_depth(9));
    assert_says(&counted.unwrap_err(), &["a field that `Eq` ignores"]);
}
