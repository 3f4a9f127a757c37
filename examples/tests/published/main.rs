//! Puzzles written as a user would write them, against published figures.

mod cube;
#[allow(dead_code, reason = "its `main` runs as an example")]
#[path = "../../hanoi.rs"]
mod hanoi;
mod pancakes;
#[allow(dead_code, reason = "its `main` runs as an example")]
#[path = "../../rush_hour.rs"]
mod rush_hour;

use std::path::PathBuf;

use search_core::{Limits, StateSpace, census};

/// The rows of a file in the data's `layers` folder, less the header.
fn rows(file: &str) -> Vec<Vec<String>> {
    let data = PathBuf::from(std::env::var_os("STATESPACE_DATA").expect("set STATESPACE_DATA"));
    let text = std::fs::read_to_string(data.join("layers").join(file)).unwrap();
    let cells = |line: &str| line.split('\t').map(String::from).collect();
    let rows: Vec<_> = text.lines().skip(1).map(cells).collect();
    assert!(!rows.is_empty(), "{file} has no rows");
    rows
}

fn check_layers<S: StateSpace>(puzzle: &str, space: &S, solved: S::State) {
    let row = rows("layer_counts.tsv").into_iter().find(|row| row[0] == puzzle).unwrap();
    let census = census(space, [solved], Limits::none()).unwrap();
    let layers: Vec<_> = census.layers().iter().map(u64::to_string).collect();
    assert_eq!(
        [census.total().to_string(), census.depth().to_string(), layers.join(",")],
        row[1..]
    );
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn every_rush_hour_board() {
    for row in rows("rush_hour.tsv") {
        let board = row[0].as_bytes().try_into().unwrap();
        let moves = rush_hour::solve(board).unwrap().unwrap().moves();
        let reachable = census(&rush_hour::RushHour, [board], Limits::none()).unwrap().total();
        assert_eq!([moves.to_string(), reachable.to_string()], row[1..], "{}", row[0]);
    }
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn hanoi_up_to_thirteen_discs() {
    for row in &rows("hanoi4.tsv")[..=13] {
        let path = hanoi::solve(row[0].parse().unwrap()).unwrap().unwrap();
        assert_eq!(path.moves().to_string(), row[1], "{} discs", row[0]);
    }
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn pancake_layers() {
    check_layers("pancake_8", &pancakes::Pancakes::<8>, pancakes::sorted());
    check_layers("pancake_9", &pancakes::Pancakes::<9>, pancakes::sorted());
    check_layers("pancake_10", &pancakes::Pancakes::<10>, pancakes::sorted());
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn cube_layers() {
    check_layers("cube_2x2x2_half_turn", &cube::PocketCube { half_turns: true }, cube::SOLVED);
    check_layers("cube_2x2x2_quarter_turn", &cube::PocketCube { half_turns: false }, cube::SOLVED);
}
