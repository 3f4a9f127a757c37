use serde_json::json;

use crate::folder::{ENGINES, Folder, column};

const ENDLESS: &str = "lock 555555555555555555";

#[test]
fn a_limit_of_zero_stops_every_command() {
    let folder = Folder::new().with("maze.txt", "S..G");
    for command in [
        "lock 0202",
        "ladder cold warm --count",
        "words --length 4",
        "words --length 4 --puzzles 1 --moves 3",
        "tiles '8 6 7 2 5 4 3 0 1'",
        "grid maze.txt",
        "census lock",
        "census tiles --width 3 --height 3",
    ] {
        for limit in ["--timeout", "--max-states", "--max-memory"] {
            assert_eq!(folder.json(&format!("{command} {limit} 0"), 3)["outcome"], "stopped");
        }
    }
}

#[test]
fn states_and_memory_stay_within_their_limits() {
    for engine in &ENGINES[..3] {
        let stopped =
            |limit| Folder::new().json(&format!("{ENDLESS} --engine {engine} {limit}"), 3);
        let stored = stopped("--max-states 5000")["stats"]["stored"].as_u64().unwrap();
        assert!((2500..=5000).contains(&stored), "{engine}: {stored}");
        let answer = stopped("--max-memory 3M");
        assert!(
            (1 << 19..=3 << 20).contains(&answer["stats"]["peak_bytes"].as_u64().unwrap()),
            "{answer}"
        );
        assert_eq!(answer["partial"]["states"][0], "0".repeat(18));
    }
}

#[test]
fn an_engine_that_runs_out_of_time_shows_as_stopped() {
    let answer = Folder::new().json(&format!("{ENDLESS} --compare --timeout 0.2"), 0);
    let outcomes = json!(["stopped", "stopped", "stopped", "found", "found", "found", "stopped"]);
    assert_eq!(column(answer["engines"].as_array().unwrap(), "outcome"), outcomes);
    assert_eq!(answer["moves"], 90);
}

#[test]
fn bad_limits_are_named() {
    for (option, value) in [
        ("--timeout", "-1"),
        ("--timeout", "nan"),
        ("--max-memory", "2X"),
        ("--max-states", "-5"),
        ("--threads", "0"),
    ] {
        Folder::new().refuses(&format!("lock 0202 {option} {value}"), &[option, value]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_with_the_statistics() {
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    for line in [
        format!("{ENDLESS} --engine iddfs"),
        format!("{ENDLESS} --compare"),
        "census lock --wheels 18".into(),
    ] {
        let mut command = folder.command(&format!("{line} --json --timeout 60"));
        let child = command.stdout(Stdio::piped()).spawn().unwrap();
        let catches_it = || {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
            u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
        };
        let pause = |_: &u32| std::thread::sleep(std::time::Duration::from_millis(10));
        assert!((0..6000).inspect(pause).any(|_| catches_it()));
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();

        let output = child.wait_with_output().unwrap();
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(3));
        assert_eq!(answer["reason"], "it was cancelled");
        assert!(answer["stats"]["expanded"].is_u64());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Folder::new().command("lock 0202").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
}
