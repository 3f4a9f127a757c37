//! Puzzles written as a user would write them, against published figures.

#[allow(dead_code, reason = "its `main` runs as an example")]
#[path = "../../cube.rs"]
mod cube;
#[allow(dead_code, reason = "its `main` runs as an example")]
#[path = "../../hanoi.rs"]
mod hanoi;
mod optima;
mod pancakes;
#[allow(dead_code, reason = "its `main` runs as an example")]
#[path = "../../rush_hour.rs"]
mod rush_hour;
#[allow(dead_code, reason = "its `main` runs as an example")]
#[path = "../../sokoban/main.rs"]
mod sokoban;

use std::path::PathBuf;

use search_core::{Limits, StateSpace, census};

fn read(file: &str) -> String {
    let data = PathBuf::from(std::env::var_os("STATESPACE_DATA").expect("set STATESPACE_DATA"));
    std::fs::read_to_string(data.join(file)).unwrap()
}

/// The rows of a file of the data, less the header.
fn rows(file: &str) -> Vec<Vec<String>> {
    let text = read(file);
    let cells = |line: &str| line.split('\t').map(String::from).collect();
    let rows: Vec<_> = text.lines().skip(1).map(cells).collect();
    assert!(!rows.is_empty(), "{file} has no rows");
    rows
}

fn check_layers<S: StateSpace>(puzzle: &str, space: &S, solved: S::State) {
    let row = rows("layers/layer_counts.tsv").into_iter().find(|row| row[0] == puzzle).unwrap();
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
    for row in rows("layers/rush_hour.tsv") {
        let board = row[0].as_bytes().try_into().unwrap();
        let moves = rush_hour::solve(board).unwrap().unwrap().moves();
        let reachable = census(&rush_hour::RushHour, [board], Limits::none()).unwrap().total();
        assert_eq!([moves.to_string(), reachable.to_string()], row[1..], "{}", row[0]);
    }
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn hanoi_up_to_thirteen_discs() {
    for row in &rows("layers/hanoi4.tsv")[..=13] {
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

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn microban_in_the_fewest_pushes() {
    let levels = read("sokoban/microban.xsb").as_str().into();
    let pushes = sokoban::solve_all(&levels, Limits::none().max_expansions(200_000)).unwrap();
    assert!(pushes.len() == 155 && pushes.iter().flatten().count() >= 150);
    for row in rows("sokoban/microban_pushes.tsv") {
        let found = pushes[row[0].parse::<usize>().unwrap() - 1];
        assert!(found.is_none_or(|found| found.to_string() == row[1]), "level {}", row[0]);
    }
}
