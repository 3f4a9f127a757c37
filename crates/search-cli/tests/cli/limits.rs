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

#[test]
fn sizes_are_read_in_powers_of_1024() {
    let peak = |size: &str| {
        let line = format!("{ENDLESS} --engine dijkstra --max-memory '{size}'");
        Folder::new().json(&line, 3)["stats"]["stored"].take()
    };
    for size in ["1.5M", "1.5 MiB", "1536kb", "1572864b"] {
        assert_eq!(peak(size), peak("1572864"), "{size}");
    }
    for size in ["", "M", "-1", "nan", "2MM", "1,5G", "２G"] {
        Folder::new().refuses(&format!("lock 0202 --max-memory '{size}'"), &["expected a size"]);
    }
}

#[test]
fn counts_sizes_and_costs_are_written_for_people() {
    let census = Folder::new().run("census lock --wheels 6", 0).out;
    assert!(census.contains("1,000,000 states") && census.contains(" KiB, "), "{census}");
    let diagonal = Folder::new().with("stdin", "S.\n.G").run("grid -", 0).out;
    assert!(diagonal.contains("cost 1.41421\n"), "{diagonal}");
}

#[test]
fn indexing_a_word_list_keeps_to_the_limits() {
    for command in ["ladder cold cord", "ladder cold colds --edits", "words --length 4"] {
        let answer = Folder::new().json(&format!("{command} --max-memory 50K"), 3);
        assert_eq!(answer["reason"], "the memory limit was reached");
    }
}

#[test]
fn work_goes_on_where_no_thread_can_start() {
    let folder = Folder::new().with("stdin", "867254301\n647850321\n".repeat(20));
    for line in ["tiles --boards -", "tiles --boards - --engine astar", "census lock --wheels 6"] {
        let mut command = folder.command(&format!("{line} --threads 1024"));
        let output = command.env("RUST_MIN_STACK", (usize::MAX / 4).to_string()).output().unwrap();
        assert_eq!(output.status.code(), Some(0), "{line}: {output:?}");
        assert!(!String::from_utf8_lossy(&output.stderr).contains("1024"), "one thread a core");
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
