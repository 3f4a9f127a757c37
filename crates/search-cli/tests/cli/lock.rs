use serde_json::json;

use crate::folder::{ENGINES, Folder, column, strings};

const CLASSIC: &str = "lock 0202 --dead 0201,0101,0102,1212,2002";

#[test]
fn every_engine_gives_moves_that_open_the_lock() {
    for engine in ENGINES {
        let answer = Folder::new().json(&format!("{CLASSIC} --engine {engine}"), 0);
        assert_eq!(
            [&answer["outcome"], &answer["moves"], &answer["cost"]],
            [&json!("found"), &json!(6), &json!(6)]
        );
        assert_eq!(answer["engine"], engine);
        assert!(answer["stats"]["expanded"].as_u64() >= Some(6));
        let mut wheels = [0; 4];
        for (action, state) in
            strings(&answer["actions"]).iter().zip(&strings(&answer["states"])[1..])
        {
            let wheel = &mut wheels[action[6..7].parse::<usize>().unwrap() - 1];
            *wheel = (*wheel + if action.ends_with("up") { 1 } else { 9 }) % 10;
            assert_eq!(wheels.map(|digit| digit.to_string()).concat(), *state);
            assert!(!CLASSIC[16..].contains(state));
        }
        assert_eq!(wheels, [0, 2, 0, 2]);
    }
}

#[test]
fn compare_runs_every_engine() {
    let answer = Folder::new().json(&format!("{CLASSIC} --compare"), 0);
    let engines = answer["engines"].as_array().unwrap();
    assert_eq!(column(engines, "engine"), json!(ENGINES));
    assert_eq!(column(engines, "moves"), json!(vec![6; 7]));
    assert_eq!(answer["moves"], 6);
}

#[test]
fn other_locks() {
    let folder = Folder::new();
    assert_eq!(folder.json("lock 555555555555", 0)["moves"], 60);
    assert_eq!(folder.json("lock FACE --symbols ABCDEF --start AAAF", 0)["moves"], 4);
    assert_eq!(
        folder.json("lock ♣♥ --symbols ♠♥♦♣ --dead ♠♥", 0)["states"],
        json!(["♠♠", "♣♠", "♣♥"])
    );
    assert_eq!(folder.json("lock 0000", 0)["states"], json!(["0000"]));
}

#[test]
fn unreachable_says_why() {
    let folder = Folder::new().with("stdin", "[\"01\", \"10\", \"09\", \"90\"]");
    assert!(folder.run("lock 0000 --dead 0000", 1).out.contains("the start 0000 is a dead end"));
    assert!(folder.run("lock 0001 --dead 0001", 1).out.contains("the target 0001 is a dead end"));
    let answer = folder.json("lock 55 --dead-file -", 1);
    assert_eq!([&answer["outcome"], &answer["moves"]], [&json!("unreachable"), &json!(null)]);
}

#[test]
fn bad_input_is_named() {
    let folder =
        Folder::new().with("sheet.csv", "code\r\n1212\r\n201\r\n").with("photo", [0, 1, 2, 3]);
    folder.refuses("lock 02x2", &["02x2", "\"x\""]);
    folder.refuses("lock 202 --start 0000", &["\"202\"", "\"0000\""]);
    folder.refuses("lock 202 --wheels 4", &["\"202\"", "4 wheels"]);
    folder.refuses("lock 0202 --dead 0101,02010", &["02010"]);
    folder.refuses("lock 0202 --dead-file sheet.csv", &["sheet.csv, line 3", "\"201\"", "0201"]);
    folder.refuses("lock 0202 --dead-file absent.txt", &["absent.txt"]);
    folder.refuses("lock 0202 --dead-file photo", &["photo", "binary"]);
    folder.refuses("lock 0202 --dead-file - --dead-file -", &["only one file"]);
    folder.refuses("lock 1111111111111111111", &["18 wheels"]);
    folder.refuses("lock AB --symbols ABA", &["\"A\" twice"]);
    folder.refuses("lock 0202 --engine dfs", &["dfs", "bidirectional"]);
}
