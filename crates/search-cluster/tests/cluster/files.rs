//! Folders that are damaged, foreign or in use.

use std::fs;
use std::sync::Barrier;

use search_cluster::{Error, Job};
use search_core::{Limits, Query, space_from_fn};
use tempfile::tempdir;

use crate::spaces::*;

#[test]
fn a_damaged_file_is_named_and_never_read_as_fewer_states() {
    let folder = tempdir().unwrap();
    let job = Job::new(folder.path(), "").threads(2);
    eight(&job, to_depth(14)).unwrap();
    let (sound, mut random) = (files(folder.path()), fastrand::Rng::with_seed(7));
    assert_eq!(sound.len(), 2 + 2 * 3);
    for (path, bytes) in sound.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        let flipped =
            |at: usize| [&bytes[..at], &[bytes[at] ^ 1 << (at % 8)], &bytes[at + 1..]].concat();
        let places = [0, 8, 12, 15, 16, random.usize(20..bytes.len()), bytes.len() - 1];
        let mut versions = Vec::from(places.map(flipped));
        versions.extend([0, 12, bytes.len() / 2, bytes.len() - 1].map(|end| bytes[..end].to_vec()));
        versions.extend(sound.values().filter(|other| *other != bytes).cloned());
        for version in versions {
            fs::write(path, version).unwrap();
            let counted = eight(&job, to_depth(15));
            let Err(Error::Damaged { path: named, .. }) = &counted else {
                panic!("{path:?}: {counted:?}")
            };
            assert_eq!(named, path);
            // The sound worker may have finished the next layer.
            sound.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
        }
        fs::remove_file(path).unwrap();
        let counted = eight(&job, to_depth(15));
        assert!(
            matches!(counted, Err(Error::Damaged { .. } | Error::Folder { .. })),
            "{counted:?}"
        );
        sound.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    }
    assert_eq!(eight(&job, to_depth(16)).unwrap().layers(), &TILES_3X3[..=16]);
}

#[test]
fn a_layer_that_only_some_workers_finished_is_made_again() {
    let folder = tempdir().unwrap();
    let (job, notes) = noted(Job::new(folder.path(), "").threads(2));
    eight(&job, to_depth(9)).unwrap();
    let before = files(folder.path());
    eight(&job, to_depth(10)).unwrap();
    for (path, bytes) in before.iter().filter(|(path, _)| !path.ends_with("worker-0/checkpoint")) {
        fs::write(path, bytes).unwrap();
    }
    for leftover in ["layer-10", "run-1", "run-9", "checkpoint.new"] {
        fs::write(folder.path().join("worker-1").join(leftover), "half written").unwrap();
    }
    assert_eq!(eight(&job, to_depth(12)).unwrap().layers(), &TILES_3X3[..=12]);
    assert_eq!(notes().matches("depth 9").count(), 2);
    assert_eq!(files(folder.path()).len(), before.len());
}

#[test]
fn another_jobs_folder_is_refused_and_left_untouched() {
    let folder = tempdir().unwrap();
    let job = |name| Job::new(folder.path(), name).threads(2);
    eight(&job("eight"), to_depth(5)).unwrap();
    let before = files(folder.path());
    let refuses = |error: Error, parts: &[&str]| {
        assert!(matches!(error, Error::Folder { .. }), "{error:?}");
        assert_says(&error, parts);
        assert_eq!(files(folder.path()), before);
    };
    refuses(eight(&job("nine"), to_depth(9)).unwrap_err(), &["\"eight\"", "\"nine\""]);
    refuses(
        eight(&job("eight").threads(3), to_depth(9)).unwrap_err(),
        &["threads is 2 there and 3 here"],
    );
    refuses(job("eight").census(&EIGHT, [row(6)], to_depth(9)).unwrap_err(), &["other starts"]);
    refuses(
        job("eight").census(&Puzzle::Pancakes, [row(9)], to_depth(9)).unwrap_err(),
        &["or moves"],
    );
    refuses(
        job("eight").search(&EIGHT, Query::new(row(9), row(9))).unwrap_err(),
        &["a census", "a search"],
    );
}

#[test]
fn a_folder_of_other_files_is_refused_and_left_untouched() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("thesis.txt"), "mine").unwrap();
    assert_says(&eight(&Job::new(folder.path(), ""), to_depth(1)).unwrap_err(), &["thesis.txt"]);
    assert_eq!(files(folder.path()).len(), 1);
    let counted = eight(&Job::new(folder.path().join("thesis.txt"), ""), to_depth(1));
    assert_says(&counted.unwrap_err(), &["thesis.txt", "it is a file"]);
}

#[test]
fn a_users_file_is_never_taken_for_one_of_ours() {
    for (name, content) in [("job.new", "mine"), ("job.new", ""), ("job", "mine"), ("lock", "mine")]
    {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(name), content).unwrap();
        let before = files(folder.path());
        let error = eight(&Job::new(folder.path(), ""), to_depth(1)).unwrap_err();
        assert_says(&error, &[&format!("it holds {name:?} and no job")]);
        assert_eq!(files(folder.path()), before);
    }

    let folder = tempdir().unwrap();
    let (job, path) = (Job::new(folder.path(), ""), |name| folder.path().join(name));
    fs::write(path("lock"), "").unwrap();
    fs::write(path("job.new"), "mine").unwrap();
    assert_says(&eight(&job, to_depth(1)).unwrap_err(), &["job.new"]);
    // This is what a crash leaves.
    fs::write(path("job.new"), "ssLAY").unwrap();
    eight(&job, to_depth(1)).unwrap();
    fs::write(path("worker-0/run-notes.txt"), "mine").unwrap();
    eight(&job, to_depth(2)).unwrap();
    assert!(path("worker-0/run-notes.txt").exists());
}

#[test]
fn runs_that_start_together_say_that_the_folder_is_in_use() {
    for _ in 0..20 {
        let folder = tempdir().unwrap();
        let results = together::<_, 8>(|_| eight(&Job::new(folder.path(), ""), to_depth(2)));
        assert!(results.iter().any(Result::is_ok));
        for error in results.into_iter().filter_map(Result::err) {
            assert_says(&error, &["another process is using it"]);
        }
    }
}

#[test]
fn a_folder_in_use_is_refused() {
    let (folder, barrier) = (tempdir().unwrap(), Barrier::new(2));
    let (job, once) = (Job::new(folder.path(), ""), std::sync::Once::new());
    let line = space_from_fn(|&n: &u8, out| match n {
        3 => once.call_once(|| _ = (barrier.wait(), barrier.wait())),
        _ => out.push((), n + 1),
    });
    std::thread::scope(|scope| {
        let first = scope.spawn(|| job.census(&line, [0], Limits::none()));
        barrier.wait();
        let second = job.census(&line, [0], Limits::none());
        barrier.wait();
        assert_says(&second.unwrap_err(), &["another process is using it"]);
        assert_eq!(first.join().unwrap().unwrap().layers(), [1; 4]);
    });
}

/// The files in `version-1` were written by the first release, and must never be written again.
#[test]
fn a_folder_of_version_1_still_opens() {
    let stored =
        std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster/version-1"));
    let folder = tempdir().unwrap();
    for (path, bytes) in files(stored) {
        let path = folder.path().join(path.strip_prefix(stored).unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let census = eight(&Job::new(folder.path(), "eight").threads(2), to_depth(10)).unwrap();
    assert_eq!(
        (census.layers(), census.stats().expanded),
        (&TILES_3X3[..=10], 39 + 62 + 116 + 152)
    );
}
