//! Published answers.

use std::path::PathBuf;

use search_core::{Limits, census};
use space_tiles::{Board, BoardFile, Solver, Tiles};

use crate::oracle::{board, replay};

fn read(name: &str) -> String {
    let folder = PathBuf::from(std::env::var_os("STATESPACE_DATA").expect("STATESPACE_DATA"));
    std::fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn korfs_hundred() {
    let text = read("korf/korf100.tsv");
    let file = BoardFile::parse(&text.as_str().into(), None).unwrap();
    let goal = board("0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15");
    let solver = Solver::new().cache(None).goal(goal);
    solver.tables_for_goal(&goal, Limits::none()).unwrap();
    let (mut moves, mut generated) = (0, 0);
    for (row, line) in file.rows().iter().zip(text.lines().skip(1)) {
        let start = row.as_ref().unwrap();
        let outcome = solver.solve(start, Limits::none()).unwrap();
        let length = replay(outcome.path().unwrap(), start, &goal);
        assert_eq!(length.to_string(), line.rsplit('\t').next().unwrap());
        (moves, generated) = (moves + length, generated + outcome.stats().generated);
    }
    assert_eq!(moves, 5305);
    // Weaker tables, or a lost reflection, would show here.
    assert!(generated / 100 < 1_000_000, "{generated}");
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn leetcode_773() {
    let text = read("judge/leetcode_773.jsonl");
    assert!(!text.is_empty());
    for line in text.lines() {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        let start = board(&row["input"]["board"].to_string());
        let path = space_tiles::solve(&start).unwrap();
        let moves = path.map_or(-1, |path| replay(&path, &start, &start.sorted()).into());
        assert_eq!(row["expected"].as_i64(), Some(moves), "{start}");
    }
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn layer_counts_up_to_four_million_states() {
    let (text, mut puzzles) = (read("layers/layer_counts.tsv"), 0);
    for row in text.lines().filter_map(|line| line.strip_prefix("tiles_")) {
        let cells: Vec<_> = row.split('\t').collect();
        let (a, b) = cells[0].split_once('x').unwrap();
        let (a, b) = (a.parse().unwrap(), b.parse().unwrap());
        let mut layers: Vec<u64> =
            cells[3].split(',').map(|count| count.parse().unwrap()).collect();
        while layers.iter().sum::<u64>() > 4_000_000 {
            layers.pop();
        }
        let is_whole = layers.iter().sum::<u64>().to_string() == cells[1];
        let limits = Limits::none().max_depth(if is_whole { usize::MAX } else { layers.len() - 1 });
        for (width, height) in [(a, b), (b, a)] {
            let tiles = Tiles::new(&Board::ordered(width, height).unwrap()).unwrap();
            let census = census(&tiles, [tiles.goal()], limits.clone()).unwrap();
            assert_eq!((census.layers(), census.stopped().is_none()), (&layers[..], is_whole));
        }
        puzzles += 1;
    }
    assert!(puzzles >= 4);
}
