//! Ctrl-C.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::folder::Folder;
use crate::suboptimal::{HARD, assert_honest};

const ENDLESS: &str = "lock 555555555555555555";

/// Starts the command with SIGINT set to `default` or `ignore`, whatever this test inherited.
fn start(signal: &str, line: &str) -> Child {
    let mut command = Command::new("env");
    command.args([&format!("--{signal}-signal=INT"), env!("CARGO_BIN_EXE_statespace")]);
    command.args(line.split(' ')).stdout(Stdio::piped()).spawn().unwrap()
}

fn wait_until(mut holds: impl FnMut() -> bool) {
    let pause = |_: &u32| std::thread::sleep(Duration::from_millis(10));
    assert!((0..6000).inspect(pause).any(|_| holds()));
}

fn interrupt(child: &Child) {
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
}

#[test]
fn ctrl_c_ends_with_the_statistics() {
    for line in [
        format!("{ENDLESS} --engine iddfs"),
        format!("{ENDLESS} --compare"),
        "census lock --wheels 18".into(),
    ] {
        let child = start("default", &format!("{line} --json --timeout 60"));
        wait_until(|| {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
            u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
        });
        interrupt(&child);

        let output = child.wait_with_output().unwrap();
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(3));
        assert_eq!(answer["reason"], "it was cancelled");
        assert!(answer["stats"]["expanded"].is_u64());
    }
}

#[test]
fn ctrl_c_leaves_the_best_path_so_far() {
    let folder = Folder::new();
    let mut child = Command::new("env");
    child.args(["--default-signal=INT", env!("CARGO_BIN_EXE_statespace")]);
    child.args(HARD.split(' ')).args(["--engine", "beam", "--json"]);
    child.env("XDG_CACHE_HOME", folder.path("cache"));
    let child = child.stdout(Stdio::piped()).spawn().unwrap();
    // Only the building of tables takes this much memory, and a first path comes before it.
    wait_until(|| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<u64>().unwrap() > 30_000
    });
    interrupt(&child);

    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_honest(&serde_json::from_slice(&output.stdout).unwrap(), 95.0);
}

#[test]
fn ctrl_c_ends_blocked_output() {
    let mut child = start("default", "words --length 4 --dot");
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    interrupt(&child);
    wait_until(|| child.try_wait().unwrap().is_some());
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = Folder::new().with("pairs", "cold warm\n".repeat(5000));
    let mut child = start("ignore", &format!("ladder --pairs {}", folder.path("pairs").display()));
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    interrupt(&child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), output.stdout.split(|&byte| byte == b'\n').count()),
        (Some(0), 5001)
    );
}
