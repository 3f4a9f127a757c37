//! The engines that may settle for a good path.

use serde_json::{Value, json};

use crate::folder::{Folder, column, data, strings};

const SUBOPTIMAL: [&str; 3] = ["greedy", "beam", "anytime"];

/// The first of Korf and Felner's 24-puzzles, which takes 95 moves.
pub const HARD: &str =
    "tiles 14,5,9,2,18,8,23,19,12,17,15,0,10,20,4,6,11,21,1,7,24,3,16,22,13 --goal blank-first";

/// Checks that an answer claims nothing false, given the cost of a cheapest path.
#[track_caller]
pub fn assert_honest(answer: &Value, cheapest: f64) {
    let [cost, bound] = ["cost", "lower_bound"].map(|field| answer[field].as_f64().unwrap());
    assert!(bound <= cheapest + 1e-9 && cheapest <= cost + 1e-9, "{answer}");
    assert!(answer["optimal"] == false || cost <= cheapest + 1e-9, "{answer}");
}

/// Checks that each state is one slide from the one before, and that the last is 0 1 2 ….
fn assert_slides_home(answer: &Value, width: usize) {
    let tiles = |state: &str| state.split(' ').map(|tile| tile.parse().unwrap()).collect();
    let boards: Vec<Vec<usize>> = strings(&answer["states"]).into_iter().map(tiles).collect();
    for pair in boards.windows(2) {
        let [a, b] = [0, 1].map(|at| pair[at].iter().position(|&tile| tile == 0).unwrap());
        let mut slid = pair[0].clone();
        slid.swap(a, b);
        assert_eq!(slid, pair[1]);
        assert_eq!((a % width).abs_diff(b % width) + (a / width).abs_diff(b / width), 1);
    }
    assert!(boards.last().unwrap().is_sorted());
}

#[test]
fn every_puzzle_takes_them_and_those_that_improve_end_with_a_proof() {
    let folder = Folder::new().with("maze", "S.9.G\n.#9#.\n.....\n");
    for puzzle in [
        "lock 0202 --dead 0201,0101,0102,1212,2002",
        "ladder black white",
        "tiles 867/254/301",
        "grid maze --four-way",
    ] {
        let cheapest = folder.json(&format!("{puzzle} --engine dijkstra"), 0)["cost"].take();
        for engine in SUBOPTIMAL {
            let answer = folder.json(&format!("{puzzle} --engine {engine}"), 0);
            assert_eq!(answer["engine"], engine);
            assert_honest(&answer, cheapest.as_f64().unwrap());
            assert!(engine == "greedy" || answer["optimal"] == true, "{answer}");
        }
    }
    for engine in SUBOPTIMAL {
        folder.run(&format!("tiles 213/456/780 --engine {engine}"), 1);
    }
}

#[test]
fn a_limit_leaves_the_best_path_so_far() {
    // The tables do not fit, so none are built.
    for engine in ["beam", "anytime"] {
        let answer = Folder::new().json(&format!("{HARD} --engine {engine} --max-memory 8M"), 0);
        assert_eq!(answer["optimal"], false);
        assert_honest(&answer, 95.0);
        assert_slides_home(&answer, 5);
    }
    let none = Folder::new().json(&format!("{HARD} --engine beam --timeout 0"), 3);
    assert_eq!(none["moves"], Value::Null);
}

#[test]
fn a_width_makes_one_pass() {
    let folder = Folder::new().with("maze", "S.#G\n.##.\n....\n");
    let narrow = folder.json("grid maze --four-way --beam-width 1", 3);
    assert_eq!(narrow["reason"], "the beam was too narrow to find a path");
    let wide = folder.json("grid maze --four-way --engine beam --beam-width 2", 0);
    assert_eq!([&wide["moves"], &wide["engine"]], [&json!(7), &json!("beam")]);

    folder.refuses("lock 55 --beam-width 0", &["--beam-width", "0"]);
    folder.refuses("lock 55 --beam-width 5 --compare", &["--compare"]);
    for puzzle in ["lock 55", "ladder cat dog", "tiles 1230", "grid maze"] {
        folder.refuses(&format!("{puzzle} --beam-width 5 --engine bfs"), &["beam", "bfs"]);
    }
    folder.refuses("ladder cat dog --count --engine greedy", &["--count", "greedy"]);
}

#[test]
fn a_file_of_boards_of_several_sizes() {
    let folder = Folder::new().with("stdin", "8 6 7 2 5 4 3 0 1\n2 1 3 0\n1 2 0 3\n");
    let answers = folder.json_lines("tiles --boards - --engine beam", 1);
    assert_eq!(column(&answers, "moves"), json!([31, null, 1]));
    assert_eq!(column(&answers, "lower_bound"), json!([31, null, 1]));
}

#[test]
fn a_large_board_with_no_engine_gets_advice() {
    let advises =
        |line: &str, status| Folder::new().run(line, status).err.contains("--engine beam");
    assert!(advises(&format!("{HARD} --timeout 0"), 3));
    assert!(!advises(&format!("{HARD} --timeout 0 --weight 2"), 3));
    assert!(!advises("tiles 867/254/301", 0));
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn korf_and_felners_fifty_within_a_twelfth_of_the_optimum() {
    let file = data("korf/korf_felner50.tsv");
    let line = format!("tiles --boards {file} --goal blank-first --beam-width 2000");
    let answers = Folder::new().json_lines(&line, 0);
    let rows = std::fs::read_to_string(&shlex::split(&file).unwrap()[0]).unwrap();
    for (answer, row) in answers.iter().zip(rows.lines().skip(1)) {
        assert_honest(answer, row.rsplit('\t').next().unwrap().parse().unwrap());
        assert_slides_home(answer, 5);
    }
    let moves: u64 = answers.iter().map(|answer| answer["moves"].as_u64().unwrap()).sum();
    assert!(answers.len() == 50 && moves <= 5450, "{moves}");
}
