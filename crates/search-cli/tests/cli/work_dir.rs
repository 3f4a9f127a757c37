//! A census on disk, in one process and in two.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::folder::Folder;

const EIGHT: &str = "census tiles --width 3 --height 3";

#[test]
fn it_gives_what_the_census_in_memory_gives() {
    for (puzzle, status) in [
        ("census tiles --width 2 --height 3", 0),
        ("census tiles --width 5 --height 4 --max-depth 9", 3),
        ("census lock --wheels 3 --dead 001,010,555 --start 123", 0),
        ("census lock --dead 0000", 1),
    ] {
        let folder = Folder::new();
        let in_memory = folder.json(puzzle, status);
        for _ in 0..2 {
            let on_disk = folder.json(&format!("{puzzle} --work-dir w --threads 3"), status);
            for field in ["outcome", "layers", "total", "depth", "reason"] {
                assert_eq!(on_disk[field], in_memory[field], "{puzzle}: {field}");
            }
        }
    }
}

#[test]
fn it_goes_on_after_a_limit() {
    let (folder, line) = (Folder::new(), format!("{EIGHT} --work-dir w --threads 1"));
    assert_eq!(folder.json(&format!("{line} --max-depth 9"), 3)["total"], 420);
    assert!(folder.run(&format!("{line} --max-disk 9K"), 3).out.contains("disk"));
    assert!(folder.run(&format!("{line} --max-memory 9K"), 3).err.contains("512K"));
    let ran = folder.run(&format!("{line} --max-memory 1M"), 0);
    assert!(ran.out.contains("181,440 states") && ran.err.contains("resuming"), "{ran:?}");
}

#[test]
fn running_out_of_memory_names_the_work_dir() {
    let ran = Folder::new().run("census tiles --width 4 --height 4 --max-memory 1M", 3);
    assert!(ran.err.contains("--work-dir"), "{ran:?}");
}

#[test]
fn every_setting_of_a_puzzle_belongs_to_its_job() {
    let folder = Folder::new();
    let line = |puzzle: &str| format!("census --work-dir w --max-depth 1 {puzzle}");
    folder.run(&line("lock --dead 5555,7777 --threads 2"), 3);
    folder.run(&line("lock --dead 7777,5555,7777 --threads 2"), 3);
    for other in [
        "lock --dead 5555,7778",
        "lock --dead 5555,7777 --start 0001",
        "lock --dead 5555,7777 --symbols 012345678X",
        "tiles --width 2 --height 2",
    ] {
        folder.refuses(&line(&format!("{other} --threads 2")), &["another job"]);
    }
    folder.refuses(&line("lock --dead 5555,7777 --threads 1"), &["threads is 2 there and 1 here"]);
}

#[test]
fn bad_options_are_named() {
    let folder = Folder::new().with("hosts", "127.0.0.1\n").with("s", "sixteen letters!");
    let folder = folder.with("blank", " \n").with("short", "fifteen letters\n");
    for (options, part) in [
        ("--max-disk 1G", "--work-dir"),
        ("--hosts hosts --rank 0 --secret-file s", "--work-dir"),
        ("--work-dir w --hosts hosts --rank 0", "--secret-file"),
        ("--work-dir w --rank 0", "--hosts"),
        ("--work-dir w --hosts hosts --rank 0 --secret-file s", "hosts: \"127.0.0.1\" is not"),
        (
            "--work-dir w --hosts hosts --rank 0 --secret-file blank",
            "blank: the secret is too short",
        ),
        ("--work-dir w --hosts hosts --rank 0 --secret-file short", "16 bytes, and has 15"),
        ("--work-dir w --hosts hosts --rank 0 --secret-file gone", "gone: "),
    ] {
        folder.refuses(&format!("{EIGHT} {options}"), &[part]);
    }
    assert!(!folder.path("w").exists());
}

/// A folder with a hosts file for two processes on loopback, and the second one's address.
fn two_hosts() -> (Folder, String) {
    let sockets = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [first, second] = sockets.map(|socket| socket.local_addr().unwrap().to_string());
    let hosts = format!("\u{feff}# two ranks\r\n{first}\r\n\r\n {second} \r\n");
    let folder = Folder::new().with("hosts", hosts);
    (
        folder
            .with("secret0", b"\xff\0a long password")
            .with("secret1", b"\xff\0a long password\r\n"),
        second,
    )
}

fn line(puzzle: &str, rank: usize) -> String {
    format!(
        "{puzzle} --threads 1 --work-dir w{rank} --hosts hosts --rank {rank} --secret-file secret{rank}"
    )
}

fn start(folder: &Folder, puzzle: &str, rank: usize) -> Child {
    let mut command = folder.command(&(line(puzzle, rank) + " --json --timeout 60"));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn rank_0_prints_the_result_and_a_wrong_peer_is_refused() {
    let folder = two_hosts().0.with("guess", "another long password");
    let first = start(&folder, EIGHT, 0);
    folder.refuses(&line(EIGHT, 1).replace("secret1", "guess"), &["another secret"]);
    folder.refuses(&line("census lock", 1), &["another job", "tiles 3x3"]);
    assert_eq!(folder.run(&line(EIGHT, 1), 0).out, "");

    let output = first.wait_with_output().unwrap();
    let census: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &census["total"]), (Some(0), &181_440.into()));
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("dropped a connection").count(), 2);
}

#[test]
fn a_lost_peer_is_a_stop_that_names_it() {
    let ((folder, address), puzzle) = (two_hosts(), "census tiles --width 4 --height 4");
    let shallow = format!("{puzzle} --max-depth 3");
    for mut process in [0, 1].map(|rank| start(&folder, &shallow, rank)) {
        assert_eq!(process.wait().unwrap().code(), Some(3));
    }
    let [first, mut second] = [0, 1].map(|rank| start(&folder, puzzle, rank));
    let note = BufReader::new(second.stderr.as_mut().unwrap()).lines().next();
    second.kill().and_then(|()| second.wait()).unwrap();
    assert!(note.unwrap().unwrap().contains("resuming"));

    let (output, lost) =
        (first.wait_with_output().unwrap(), format!("rank 1 at {address} was lost"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["outcome"]), (Some(3), &"stopped".into()));
    assert!(report["reason"].as_str().unwrap().starts_with(&lost), "{report}");
    assert!(String::from_utf8_lossy(&output.stderr).contains(&lost));
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_size_counts_as_a_full_disk() {
    let (folder, line) = (Folder::new(), format!("{EIGHT} --work-dir w --threads 1"));
    let ran = folder.run_under("-f 16", &line, 3);
    assert!(ran.out.contains("the disk is full"), "{ran:?}");
    assert_eq!(folder.json(&line, 0)["total"], 181_440);
}
