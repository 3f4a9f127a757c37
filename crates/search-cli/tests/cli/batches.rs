use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::folder::{Folder, column};

fn many_pairs() -> Folder {
    let words = ["cold", "warm", "head", "tail", "love", "hate", "four", "five", "ugly", "fish"];
    let pairs: String =
        words.iter().flat_map(|from| words.map(|to| format!("{from} {to}\n"))).collect();
    Folder::new().with("stdin", pairs.repeat(30))
}

#[test]
fn a_bad_row_keeps_its_place() {
    let folder =
        Folder::new().with("stdin", "cold warm\nalone\n\ncold warmer\ncold qqqq\nhead head\n");
    let answers = folder.json_lines("ladder --pairs -", 2);
    assert_eq!(column(&answers, "line"), json!([1, 2, 4, 5, 6]));
    assert_eq!(
        column(&answers, "outcome"),
        json!(["found", "error", "error", "unreachable", "found"])
    );
    assert_eq!(column(&answers, "moves"), json!([4, null, null, null, 0]));
    assert_eq!(folder.run("ladder --pairs -", 2).out.lines().count(), 5);
}

#[test]
fn limits_hold_for_each_row() {
    let folder = Folder::new().with("stdin", "black white\ncold cord\ncold qqqq\n");
    let answers = folder.json_lines("ladder --pairs - --max-states 40", 3);
    assert_eq!(column(&answers, "outcome"), json!(["stopped", "found", "unreachable"]));
}

#[test]
fn threads_change_no_result() {
    let run =
        |threads| many_pairs().run(&format!("ladder --pairs - --count --threads {threads}"), 1).out;
    let alone = run(1);
    assert_eq!(alone.lines().count(), 3000);
    assert!(alone == run(2) && alone == run(5));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = many_pairs();
    for line in ["ladder --pairs - --json", "words --length 5 --dot"] {
        let mut child =
            folder.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    }
}
