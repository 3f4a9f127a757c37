//! Folders whose space has changed under the same name.

use std::fs;

use search_cluster::{Error, Job};
use search_core::{Limits, Outcome, Query, StateSpace, space_from_fn, weighted_space_from_fn};
use tempfile::tempdir;

use crate::spaces::*;

/// A corridor of 40 cells, three wide, with walls in the `blocked` rows of column 20.
fn corridor(blocked: &[u8]) -> impl StateSpace<State = (u8, u8), Action = (), Cost = u32> + Sync {
    space_from_fn(move |&(x, y): &(u8, u8), out| {
        for (x, y) in [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))] {
            if x < 40 && y < 3 && !(x == 20 && blocked.contains(&y)) {
                out.push((), (x, y));
            }
        }
    })
    .undirected()
}

#[track_caller]
fn assert_stale<T: std::fmt::Debug>(result: Result<T, Error>, depth: usize) {
    let Err(error @ Error::Folder { .. }) = result else { panic!("{result:?}") };
    assert_says(&error, &["moves have changed", &format!("at depth {depth};")]);
}

#[test]
fn one_wall_more_or_less_is_noticed() {
    let folder = tempdir().unwrap();
    let job = |part| Job::new(folder.path().join(part), "corridor").threads(2);
    let search = |part, blocked| job(part).search(&corridor(blocked), Query::new((0, 0), (39, 0)));
    assert!(matches!(search("shut", &[0, 1, 2]).unwrap(), Outcome::Unreachable { .. }));
    let before = files(folder.path());
    assert_stale(search("shut", &[0, 1]), 22);
    assert_eq!(files(folder.path()), before);
    assert!(matches!(search("shut", &[0, 1, 2]).unwrap(), Outcome::Unreachable { .. }));

    assert_eq!(search("open", &[]).unwrap().path().unwrap().moves(), 39);
    assert_stale(search("open", &[0]), 20);

    // This census has deleted the layers that differ.
    let census = |blocked| job("census").census(&corridor(blocked), [(0, 0)], Limits::none());
    assert_eq!(census(&[]).unwrap().total(), 120);
    assert_stale(census(&[2]), 22);
}

#[test]
fn a_layer_of_the_same_size_and_first_states_is_compared_in_full() {
    let folder = tempdir().unwrap();
    let count = |last| {
        let fan = space_from_fn(move |&n: &u8, out| match n {
            0 => out.push((), 1),
            1 => (2..50).chain([last]).for_each(|next| out.push((), next)),
            _ => {}
        });
        Job::new(folder.path(), "").census(&fan, [0], Limits::none())
    };
    assert_eq!(count(60).unwrap().layers(), [1, 1, 49]);
    assert_stale(count(61), 2);
}

/// A start, a layer of 500,000 states, and five of 1,000. `rule` gives the moves from those five.
fn large(
    rule: impl Fn(u8, u32) -> Option<(u32, u32)> + Sync,
) -> impl StateSpace<State = (u8, u32), Action = (), Cost = u32> + Sync {
    weighted_space_from_fn(move |&(depth, n): &(u8, u32), out| match depth {
        0 => out.push((), (1, 0)),
        1 => (0..500_000).for_each(|next| out.push((), (2, next))),
        2 if n < 1000 => out.push((), (3, n)),
        3..7 => rule(depth, n)
            .into_iter()
            .for_each(|(next, cost)| out.push_weighted((), (depth + 1, next), cost)),
        _ => {}
    })
}

#[test]
fn a_large_job_is_tested_by_a_sample_of_each_layer() {
    let folder = tempdir().unwrap();
    let job = Job::new(folder.path(), "").threads(2);
    let search =
        |rule: &(dyn Fn(u8, u32) -> _ + Sync)| job.search(&large(rule), Query::new((0, 0), (7, 5)));
    // One move in the whole job is costlier, and no sample at even steps need hold it.
    let first = |depth, n| Some((n, 1 + u32::from((depth, n) == (5, 777))));
    for expanded in [504_002, 0] {
        let outcome = search(&first).unwrap();
        assert!(matches!(outcome, Outcome::Found { optimal: false, .. }));
        assert_eq!((outcome.path().unwrap().cost(), outcome.stats().expanded), (7, expanded));
    }
    assert_stale(search(&|depth, n| first(depth, n).take_if(|_| depth != 4 || n < 900)), 5);

    // The first release wrote no samples.
    let is_sample = |path: &&std::path::PathBuf| path.to_string_lossy().contains("sample-");
    files(folder.path()).keys().filter(is_sample).for_each(|path| fs::remove_file(path).unwrap());
    assert_eq!(search(&first).unwrap().path().unwrap().cost(), 7);
    assert_stale(search(&|depth, n| Some((n + 1000 * u32::from(depth == 6), 1))), 7);
}
