//! Several ranks on loopback, each on a thread of this process.

use std::io::{Read, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use search_cluster::{Cluster, Error, Job};
use search_core::{Limits, Query, StopReason, census, space_from_fn};
use tempfile::tempdir;

use crate::spaces::*;

fn job(folder: &Path, hosts: &[String], rank: usize) -> Job {
    Job::new(folder.join(rank.to_string()), "eight")
        .cluster(Cluster::new(hosts, rank, SECRET).unwrap())
}

#[test]
fn every_rank_gets_the_census_and_the_path() {
    let (folder, hosts) = (tempdir().unwrap(), free_hosts(3));
    let graph = Graph::new(&mut fastrand::Rng::with_seed(3), 30_000, 6, 9, false);
    let expected = census(&graph, [graph.node(0)], Limits::none()).unwrap();
    let results: [_; 3] = together(|rank| {
        let job = job(folder.path(), &hosts, rank).threads(2);
        let census =
            job.census(&graph, [graph.node(0)], Limits::none().max_bytes(4 * LEAST)).unwrap();
        let outcome = job.search(&graph, Query::new(graph.node(0), expected.deepest()[0].clone()));
        (census, outcome.unwrap().into_path().unwrap().unwrap())
    });
    for (census, path) in &results {
        assert_eq!(
            (census.layers(), census.stats().expanded),
            (expected.layers(), expected.total())
        );
        assert_eq!((path.moves(), path.end()), (expected.depth(), &expected.deepest()[0]));
        assert_eq!(*path, results[0].1);
    }
}

#[test]
fn strangers_are_noted_and_neither_end_nor_hold_up_the_job() {
    let (folder, hosts) = (tempdir().unwrap(), free_hosts(2));
    let (first, notes) = noted(job(folder.path(), &hosts, 0));
    thread::scope(|scope| {
        let first = scope.spawn(|| eight(&first, to_depth(9)));
        // More than are answered at once. They stay open to the end.
        let _silent: Vec<_> = (0..140).map(|_| connect(&hosts[0])).collect();
        let mut browser = connect(&hosts[0]);
        browser.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
        _ = browser.read_to_end(&mut Vec::new());

        let second = job(folder.path(), &hosts, 1);
        let named = |name| Job::new(folder.path().join("1"), name);
        let cluster = |hosts: &[String], secret| Cluster::new(hosts, 1, secret).unwrap();
        let three = [&hosts[..], &free_hosts(1)].concat();
        for (wrong, cause) in [
            (named("eight").cluster(cluster(&hosts, "sixteen bytes, but wrong")), "another secret"),
            (named("nine").cluster(cluster(&hosts, SECRET)), "another job"),
            (named("eight").cluster(cluster(&three, SECRET)), "number of processes"),
            (second.clone().threads(2), "number of threads"),
        ] {
            let error = eight(&wrong, to_depth(9)).unwrap_err();
            assert!(matches!(error, Error::Refused { rank: 0, .. }), "{error:?}");
            assert_says(&error, &[&hosts[0], cause]);
        }

        assert_eq!(eight(&second, to_depth(9)).unwrap().layers(), &TILES_3X3[..=9]);
        assert_eq!(first.join().unwrap().unwrap().layers(), &TILES_3X3[..=9]);
    });
    assert_says(
        &notes(),
        &["from 127.0.0.1", "another kind of program", "another secret", "another job"],
    );
}

#[test]
fn a_peer_that_never_comes_is_named() {
    let (folder, hosts) = (tempdir().unwrap(), free_hosts(3));
    let errors: [_; 2] = together(|half| {
        let cluster =
            Cluster::new(&hosts, 2 * half, SECRET).unwrap().timeout(Duration::from_secs(1));
        eight(&job(folder.path(), &hosts, 2 * half).cluster(cluster), Limits::none()).unwrap_err()
    });
    for error in errors {
        assert!(matches!(error, Error::Peer { rank: 1, .. }), "{error:?}");
        assert_says(&error, &[&hosts[1], "did not come"]);
    }
}

#[test]
fn a_limit_names_the_peer_that_it_was_waiting_for() {
    let (folder, hosts) = (tempdir().unwrap(), free_hosts(2));
    let (job, notes) = noted(job(folder.path(), &hosts, 0));
    let census = eight(&job, Limits::none().max_time(Duration::from_millis(200))).unwrap();
    assert_eq!(census.stopped(), Some(StopReason::Time));
    assert_says(&notes(), &[&format!("rank 1 at {} has not come", hosts[1])]);
}

#[test]
fn a_busy_peer_is_not_taken_for_a_frozen_one() {
    let (folder, hosts, once) = (tempdir().unwrap(), free_hosts(2), std::sync::Once::new());
    let slow = space_from_fn(|&n: &u8, out| match n {
        2 => once.call_once(|| thread::sleep(Duration::from_millis(1600))),
        _ => out.push((), n + 1),
    });
    let layers = together(|rank| {
        let cluster = Cluster::new(&hosts, rank, SECRET).unwrap().timeout(Duration::from_secs(1));
        job(folder.path(), &hosts, rank)
            .cluster(cluster)
            .census(&slow, [0], Limits::none())
            .unwrap()
            .total()
    });
    assert_eq!(layers, [3, 3]);
}

#[test]
fn one_ranks_limit_or_failure_ends_all_and_its_lost_folder_destroys_nothing() {
    let (folder, hosts) = (tempdir().unwrap(), free_hosts(2));
    let job = |rank| job(folder.path(), &hosts, rank);
    let depths = together(|rank| eight(&job(rank), to_depth(5 + rank)).unwrap().depth());
    assert_eq!(depths, [5, 5]);

    let [notes, _] = together(|rank| {
        let (job, notes) = noted(job(rank).max_disk([u64::MAX, 10_000][rank]));
        assert_eq!(eight(&job, Limits::none()).unwrap().stopped(), Some(StopReason::Disk));
        notes()
    });
    assert_says(&notes, &["rank 1", &hosts[1], "disk"]);

    let checkpoint = folder.path().join("1/worker-1/checkpoint");
    std::fs::write(&checkpoint, "damaged").unwrap();
    let [first, second] = together(|rank| eight(&job(rank), Limits::none()).unwrap_err());
    assert!(
        matches!((&first, &second), (Error::Peer { rank: 1, .. }, Error::Damaged { .. })),
        "{first}, {second}"
    );
    assert_says(&first, &["checkpoint is damaged"]);

    let before = files(&folder.path().join("0"));
    std::fs::remove_dir_all(folder.path().join("1")).unwrap();
    for error in together::<_, 2>(|rank| eight(&job(rank), Limits::none()).unwrap_err()) {
        assert!(matches!(error, Error::Folder { .. }), "{error:?}");
        assert_says(&error, &["of rank 1, has 0 layers"]);
    }
    assert_eq!(files(&folder.path().join("0")), before);

    let swapped = Job::new(folder.path().join("0"), "eight")
        .cluster(Cluster::new(&hosts, 1, SECRET).unwrap());
    assert_says(&eight(&swapped, Limits::none()).unwrap_err(), &["belongs to rank 0"]);
}

#[test]
fn bad_settings_are_named() {
    let refuses = |hosts: &[&str], rank, secret, part| {
        assert_says(&Cluster::new(hosts.iter().copied(), rank, secret).unwrap_err(), &[part]);
    };
    for host in ["a", "a:", ":1", "a:0", "a:65536", "a b:1", "0.0.0.0:1", "::1", "1.2.3:4"] {
        refuses(&["b:1", host], 0, SECRET, host);
    }
    refuses(&["a:1", "A:1"], 0, SECRET, "twice");
    refuses(&[], 0, SECRET, "no hosts");
    refuses(&["a:1", "[::1]:2"], 2, SECRET, "no rank 2");
    refuses(&["a:1"], 0, "", "too short");
    refuses(&["a:1"], 0, &SECRET[1..], "needs 16 bytes, and has 15");
    assert!(!format!("{:?}", Cluster::new(["a:1"], 0, SECRET).unwrap()).contains("secret"));

    let (folder, taken) = (tempdir().unwrap(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let hosts = [taken.local_addr().unwrap().to_string()];
    assert_says(
        &eight(&job(folder.path(), &hosts, 0), Limits::none()).unwrap_err(),
        &["cannot listen", &hosts[0]],
    );
}
