use serde_json::json;

use crate::folder::{ENGINES, Folder, column};

/// One of the two hardest 8-puzzles, at 31 moves.
const HARDEST: &str = "'8 6 7 2 5 4 3 0 1'";

#[test]
fn every_engine_solves_a_board() {
    for engine in ENGINES {
        let answer = Folder::new().json(&format!("tiles '1 2 3 4 0 6 7 5 8' --engine {engine}"), 0);
        assert_eq!(answer["actions"], json!(["tile 5 up", "tile 8 left"]));
        assert_eq!(answer["states"][2], "1 2 3 4 5 6 7 8 0");
    }
}

#[test]
fn boards_in_any_spelling_and_size() {
    let folder = Folder::new();
    for board in [
        "'[[4,1,2],[5,0,3]]'",
        "4,1,2/5,_,3",
        "'4 1 2 5 0 3' --width 3",
        "4 1 2 5 0 3 --width 3",
        "'4 1 2 5 0 3' --goal 1,2,3/4,5,0",
    ] {
        assert_eq!(folder.json(&format!("tiles {board}"), 0)["moves"], 5);
    }
    assert_eq!(folder.json("tiles '1 0 2 3' --goal '0 1 2 3'", 0)["moves"], 1);
    let large: Vec<_> = (1..23).chain([0, 23, 24]).map(|tile| tile.to_string()).collect();
    for engine in ["", "--engine astar"] {
        assert_eq!(folder.json(&format!("tiles {} {engine}", large.join(",")), 0)["moves"], 2);
    }
}

#[test]
fn an_unsolvable_board_is_told_at_once() {
    for engine in ["", "--engine iddfs", "--weight 2"] {
        let answer = Folder::new()
            .json(&format!("tiles '1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0' {engine}"), 1);
        assert_eq!(answer["stats"]["expanded"], 0);
        assert!(answer["reason"].as_str().unwrap().contains("parity"));
    }
}

#[test]
fn a_weight_gives_up_the_proof() {
    let folder = Folder::new();
    let exact = folder.json(&format!("tiles {HARDEST}"), 0);
    assert_eq!([&exact["moves"], &exact["optimal"]], [&json!(31), &json!(true)]);
    for engine in ["", "--engine astar"] {
        let quick = folder.json(&format!("tiles {HARDEST} --weight 2 {engine}"), 0);
        assert!((31..=62).contains(&quick["moves"].as_u64().unwrap()));
        assert_eq!(quick["optimal"], false);
    }
    folder.refuses(&format!("tiles {HARDEST} --weight 2 --engine bfs"), &["--weight", "astar"]);
    folder.refuses(&format!("tiles {HARDEST} --weight 0.5"), &["0.5"]);
}

#[test]
fn threads_find_the_same_path() {
    for engine in ["bfs", "idastar"] {
        let states = |threads| {
            Folder::new().json(&format!("tiles {HARDEST} --engine {engine} --threads {threads}"), 0)
                ["states"]
                .take()
        };
        assert_eq!(states(1), states(3));
    }
}

#[test]
fn a_file_of_boards() {
    let folder = Folder::new()
        .with("stdin", "1 2 3 4 0 6 7 5 8\n1 2 3 4 5 6 8 7 0\n1 1 3 4 5 6 8 7 0\n1 2 0 3\n");
    for engine in ["", "--engine astar"] {
        let answers = folder.json_lines(&format!("tiles --boards - {engine}"), 2);
        assert_eq!(column(&answers, "outcome"), json!(["found", "unreachable", "error", "found"]));
        assert_eq!(column(&answers, "moves"), json!([2, null, null, 1]));
    }
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::new();
    folder.refuses("tiles '1 2 3 4 0 6 7 5 5'", &["5 is repeated", "8 and 9"]);
    folder.refuses("tiles '1 2 x 0'", &["\"x\""]);
    folder.refuses("tiles '1 2 3 4 5 0'", &["width"]);
    folder.refuses("tiles '1 2 3 0' --goal '1 2 3 3'", &["--goal", "repeated"]);
    folder.refuses("tiles 1,2/3,0 --goal 1,2,3/4,5,0", &["goal"]);
}

#[test]
fn a_board_in_rows_and_goals_by_name() {
    let folder = Folder::new().with("one.txt", "# a spiral\n3\n1 2 3\n8 4 0\n7 6 5\n");
    assert_eq!(folder.json("tiles --board one.txt --goal snail", 0)["moves"], 1);
    assert_eq!(folder.json("tiles --board one.txt --goal snail --engine bfs", 0)["moves"], 1);
    assert!(folder.run("tiles --board one.txt", 1).out.contains("--goal"));
    folder.refuses("tiles --boards one.txt", &["use --board"]);
    folder.refuses("tiles --boards one.txt --board one.txt", &["--board"]);

    let folder = folder.with("stdin", "3 1 0 2 3\n9 1 2 0 3 4 5 6 7 8\n");
    let answers = folder.json_lines("tiles --boards - --goal blank-first", 0);
    assert_eq!(column(&answers, "moves"), json!([1, 2]));
}
