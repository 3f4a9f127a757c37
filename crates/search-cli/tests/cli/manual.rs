//! Runs every command line in the manual.
//!
//! In a `console` block, `$ cat FILE` makes that file from the lines below it, and `$ echo $?`
//! gives the exit status of the command before it, which is otherwise 0.

use std::fs::{self, File};

use crate::folder::Folder;

/// A line without its times and statistics.
fn steady(line: &str) -> String {
    let words: Vec<_> = line.split_whitespace().collect();
    match words[..] {
        [engine, _, "expanded,", ..] => engine.into(),
        [.., "ms" | "s"] => words[..4].join(" "),
        ["engine", "outcome", ..] => words.join(" "),
        [_, "row" | "rows", "in", ..] => [&words[..2], &words[5..]].concat().join(" "),
        _ => line.split("\"stats\":").next().unwrap().into(),
    }
}

#[test]
fn the_manual_shows_what_happens() {
    let docs = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");
    let read = |page| fs::read_to_string(format!("{docs}/{page}")).unwrap();
    let manual = ["cli.md", "grids.md", "planning.md"].map(read).concat();
    let blocks = manual.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps = blocks.flat_map(|block| block.trim_end().split("\n$ ").skip(1));
    let mut steps = steps.map(|step| step.split_once('\n').unwrap_or((step, ""))).peekable();
    let (mut folder, mut ran) = (Folder::new(), 0);
    while let Some((line, shown)) = steps.next() {
        if let Some(file) = line.strip_prefix("cat ") {
            folder = folder.with(file, format!("{shown}\n"));
            continue;
        }
        let screen = File::create(folder.path("screen")).unwrap();
        let mut command = folder.command(line.strip_prefix("statespace ").expect(line));
        let status = command.stdout(screen.try_clone().unwrap()).stderr(screen).status().unwrap();
        let screen = fs::read_to_string(folder.path("screen")).unwrap();
        assert!(screen.lines().map(steady).eq(shown.lines().map(steady)), "$ {line}\n{screen}");
        let expected = steps.next_if(|step| step.0 == "echo $?").map_or("0", |step| step.1);
        assert_eq!(status.code(), expected.parse().ok(), "$ {line}");
        ran += 1;
    }
    assert_eq!(ran, manual.matches("$ statespace").count());
}
