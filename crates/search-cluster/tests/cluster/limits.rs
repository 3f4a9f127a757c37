//! Every limit is a stop from which the job goes on.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use search_cluster::{Error, Job};
use search_core::{Limits, StopReason};
use tempfile::tempdir;

use crate::spaces::*;

#[test]
fn a_deeper_limit_goes_on_and_a_shallower_one_expands_nothing() {
    let folder = tempdir().unwrap();
    let (job, notes) = noted(Job::new(folder.path(), "").threads(2));
    let (first, total) =
        (eight(&job, to_depth(4)).unwrap(), |depth| TILES_3X3[..depth].iter().sum::<u64>());
    assert_eq!((first.layers(), first.stopped()), (&TILES_3X3[..=4], Some(StopReason::Depth)));
    assert_eq!(notes(), "");

    let deeper = eight(&job, to_depth(12)).unwrap();
    assert_eq!(
        (deeper.layers(), deeper.stats().expanded),
        (&TILES_3X3[..=12], total(12) - total(4))
    );
    assert_says(&notes(), &["resuming", "depth 4"]);
    let is_layer = |path: &&std::path::PathBuf| {
        path.file_name().unwrap().to_string_lossy().starts_with("layer")
    };
    assert_eq!(files(folder.path()).keys().filter(is_layer).count(), 2 * 2);

    let again = eight(&job, to_depth(4)).unwrap();
    assert_eq!((again.layers(), again.deepest()), (first.layers(), first.deepest()));
    assert_eq!(again.stats().expanded, 0);
    assert_eq!(eight(&job, to_depth(13)).unwrap().layers(), &TILES_3X3[..=13]);
}

#[test]
fn each_limit_stops_the_job_and_loses_no_layer() {
    let folder = tempdir().unwrap();
    let job = Job::new(folder.path(), "").threads(3);
    let stop = |limits, reason| {
        let census = eight(&job, limits).unwrap();
        assert_eq!(
            (census.stopped(), census.layers()),
            (Some(reason), &TILES_3X3[..census.layers().len()])
        );
        census
    };
    stop(Limits::none().max_bytes(3 * LEAST - 1), StopReason::Bytes);
    stop(Limits::none().max_time(Duration::ZERO), StopReason::Time);
    stop(Limits::none().max_expansions(0), StopReason::Expansions);
    let census = stop(Limits::none().max_expansions(100), StopReason::Expansions);
    assert_eq!((census.stats().expanded, census.depth()), (100, 7));
    let census = stop(Limits::none().max_states(1000), StopReason::States);
    assert_eq!((census.stats().stored, census.depth()), (152 + 286 + 396, 11));
    assert_eq!(eight(&job, to_depth(14)).unwrap().layers(), &TILES_3X3[..=14]);
}

#[test]
fn progress_is_reported_and_cancelling_ends_an_endless_job() {
    let (flag, reports) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let (cancel, heard) = (Arc::clone(&flag), Arc::clone(&reports));
    let limits = Limits::none().cancel_on(flag).on_progress(Duration::ZERO, move |progress| {
        heard.lock().unwrap().push(progress.stats.expanded);
        cancel.store(progress.depth > Some(12), Ordering::Relaxed);
    });
    let folder = tempdir().unwrap();
    let job = Job::new(folder.path(), "").threads(2);
    let census = job.census(&Puzzle::Tiles { width: 5 }, [row(25)], limits).unwrap();
    assert_eq!(census.stopped(), Some(StopReason::Cancelled));
    let reports = reports.lock().unwrap();
    assert!(
        reports.is_sorted() && reports[reports.len() - 1] >= census.layers()[..12].iter().sum()
    );
}

#[test]
fn the_folder_keeps_to_its_limit_and_the_job_goes_on_with_more_room() {
    let folder = tempdir().unwrap();
    let job = Job::new(folder.path(), "").threads(2);
    let mut depths = Vec::new();
    for limit in [0, 150, 5000, 20_000, 80_000] {
        let census = eight(&job.clone().max_disk(limit), Limits::none()).unwrap();
        assert_eq!(census.stopped(), Some(StopReason::Disk));
        assert!(files(folder.path()).values().map(Vec::len).sum::<usize>() <= limit as usize);
        depths.push(census.depth());
    }
    assert!(depths[1..].is_sorted_by(|a, b| a < b), "{depths:?}");
    assert_eq!(eight(&job.max_disk(2 << 20), Limits::none()).unwrap().layers(), TILES_3X3);
}

#[test]
fn an_impossible_number_of_threads_is_refused() {
    let folder = tempdir().unwrap();
    for threads in [0, 1025] {
        let counted = eight(&Job::new(folder.path(), "").threads(threads), Limits::none());
        assert!(matches!(counted, Err(Error::Setup { .. })), "{counted:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_stop_from_which_the_job_goes_on() {
    let folder = tempdir().unwrap();
    let job = Job::new(folder.path(), "").threads(2);
    eight(&job, to_depth(4)).unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path().join("worker-1/layer-8")).unwrap();
    let census = eight(&job, to_depth(10)).unwrap();
    assert_eq!((census.stopped(), census.layers()), (Some(StopReason::Disk), &TILES_3X3[..8]));
    assert_eq!(eight(&job, to_depth(10)).unwrap().layers(), &TILES_3X3[..=10]);
}

#[test]
fn expansions_are_exact_in_a_layer_of_many_rounds() {
    let folder = tempdir().unwrap();
    let job = Job::new(folder.path(), "").threads(3);
    eight(&job, to_depth(16)).unwrap();
    let layer = TILES_3X3[16];
    for (allowed, depth) in [(1, 16), (1000, 16), (layer - 1, 16), (layer, 17)] {
        let limits = Limits::none().max_bytes(3 * LEAST).max_expansions(allowed);
        let census = eight(&job, limits).unwrap();
        assert_eq!((census.stats().expanded, census.layers()), (allowed, &TILES_3X3[..=depth]));
    }
}
