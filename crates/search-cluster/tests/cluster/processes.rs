//! Real processes, killed or frozen at seeded moments. Each is this program, running [`rank`].

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use search_cluster::{Cluster, Job};
use search_core::Limits;
use tempfile::tempdir;

use crate::spaces::*;

const SETTINGS: &str = "SEARCH_CLUSTER_TEST_RANK";

/// Counts the stacks of eight pancakes. It writes each depth that it reaches, and then its result.
/// A byte on its standard input cancels it.
#[test]
#[ignore = "the other tests here start it"]
fn rank() {
    let Ok(settings) = std::env::var(SETTINGS) else { return };
    let settings: Vec<_> = settings.lines().collect();
    let [folder, rank, timeout, hosts @ ..] = &settings[..] else { panic!("{settings:?}") };
    let mut job = Job::new(Path::new(folder).join(rank), "pancakes").threads(2);
    if hosts.len() > 1 {
        let cluster = Cluster::new(hosts.iter().copied(), rank.parse().unwrap(), SECRET).unwrap();
        job = job.cluster(cluster.timeout(Duration::from_secs(timeout.parse().unwrap())));
    }
    let (job, notes) = noted(job);
    let flag = Arc::new(AtomicBool::new(false));
    let limits = Limits::none().max_bytes(4 * LEAST).cancel_on(Arc::clone(&flag));
    std::thread::spawn(move || {
        flag.store(std::io::stdin().read_exact(&mut [0]).is_ok(), Ordering::Relaxed)
    });
    let mut last = None;
    let limits = limits.on_progress(Duration::ZERO, move |progress| {
        if std::mem::replace(&mut last, progress.depth) != progress.depth {
            eprintln!("depth {}", progress.depth.unwrap());
        }
    });
    match job.census(&Puzzle::Pancakes, [row(8)], limits) {
        Ok(census) if census.stopped().is_some() => eprintln!("stopped: {:?}", notes()),
        Ok(census) => eprintln!("{:?} after {}", census.layers(), census.stats().expanded),
        Err(error) => eprintln!("{error}"),
    }
}

struct Process(Child, BufReader<ChildStderr>);

impl Process {
    /// One for each host.
    fn start_all(folder: &Path, hosts: &[String], timeout: u64) -> Vec<Self> {
        let start = |rank| {
            let mut child = Command::new(std::env::current_exe().unwrap())
                .args(["processes::rank", "--exact", "--ignored", "--nocapture"])
                .env(
                    SETTINGS,
                    format!("{}\n{rank}\n{timeout}\n{}", folder.display(), hosts.join("\n")),
                )
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap();
            let output = BufReader::new(child.stderr.take().unwrap());
            Self(child, output)
        };
        (0..hosts.len()).map(start).collect()
    }

    /// Waits until it is making the layer at `depth`, or a later one.
    fn reach(&mut self, depth: usize) {
        let reached =
            |line: String| line.strip_prefix("depth ").expect(&line).parse::<usize>().unwrap();
        assert!((&mut self.1).lines().any(|line| reached(line.unwrap()) >= depth));
    }

    #[cfg(unix)]
    fn freeze(&self) {
        let freeze = format!("kill -STOP {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &freeze]).status().unwrap().success());
    }

    /// Its last line, once it has ended by itself.
    fn result(&mut self) -> String {
        let mut output = String::new();
        self.1.read_to_string(&mut output).unwrap();
        assert!(self.0.wait().unwrap().success() && !output.contains("panicked"), "{output}");
        output.lines().last().unwrap().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Checks the counts, and that the layers before `depth` were not made again.
fn finish(folder: &Path, hosts: &[String], depth: usize) {
    for process in &mut Process::start_all(folder, hosts, 45) {
        let result = process.result();
        let expanded = result.strip_prefix(&format!("{PANCAKES_8:?} after ")).expect(&result);
        assert!(
            expanded.parse::<u64>().unwrap() <= PANCAKES_8[depth - 1..].iter().sum(),
            "{result}"
        );
    }
}

#[test]
fn a_job_goes_on_after_a_kill_at_any_moment() {
    for (seed, count) in [(1, 1), (2, 2), (3, 3)] {
        let (folder, hosts) = (tempdir().unwrap(), free_hosts(count));
        let mut random = fastrand::Rng::with_seed(seed);
        for depth in [0, 1, 3, 4, 5, 5, 6, 6, 7, 7] {
            let mut processes = Process::start_all(folder.path(), &hosts, 45);
            processes.iter_mut().for_each(|process| process.reach(depth));
            // Small layers are mostly checkpoint, and large ones mostly sorting and merging.
            std::thread::sleep(Duration::from_micros(random.u64(..200 << depth)));
            let victim = random.usize(..count);
            drop(processes.remove(victim));
            for survivor in &mut processes {
                let result = survivor.result();
                if !result.starts_with(&format!("{PANCAKES_8:?}")) {
                    assert_says(
                        &result,
                        &[&format!("rank {victim} at {} was lost", hosts[victim])],
                    );
                }
            }
        }
        finish(folder.path(), &hosts, 7);
    }
}

#[cfg(unix)]
#[test]
fn a_frozen_process_is_named_by_the_others() {
    let (folder, hosts) = (tempdir().unwrap(), free_hosts(3));
    let mut processes = Process::start_all(folder.path(), &hosts, 2);
    processes.iter_mut().for_each(|process| process.reach(5));
    let frozen = processes.remove(1);
    frozen.freeze();
    for survivor in &mut processes {
        assert_says(&survivor.result(), &[&format!("rank 1 at {}", hosts[1]), "silent for 2s"]);
    }
    drop(frozen);
    finish(folder.path(), &hosts, 5);
}

#[cfg(unix)]
#[test]
fn a_frozen_process_does_not_hold_up_a_stop() {
    let (folder, hosts) = (tempdir().unwrap(), free_hosts(2));
    let mut processes = Process::start_all(folder.path(), &hosts, 86_400);
    processes[1].reach(3);
    processes[1].freeze();
    processes[0].0.stdin.as_ref().unwrap().write_all(b"\n").unwrap();
    let silent = format!("rank 1 at {} has been silent", hosts[1]);
    assert_says(&processes[0].result(), &["stopped", &silent]);
}
