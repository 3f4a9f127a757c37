//! Sliding tiles written the plain way.

use std::collections::{HashMap, VecDeque};

use search_core::Path;
use space_tiles::{Board, Direction, Slide};

pub const SIZES: [(usize, usize); 16] = [
    (2, 2),
    (3, 2),
    (2, 3),
    (4, 2),
    (3, 3),
    (2, 5),
    (3, 4),
    (4, 3),
    (7, 2),
    (3, 5),
    (4, 4),
    (2, 8),
    (6, 3),
    (5, 4),
    (12, 2),
    (5, 5),
];

pub fn board(text: &str) -> Board {
    text.parse().unwrap()
}

pub fn shuffled(width: usize, height: usize, rng: &mut fastrand::Rng) -> Board {
    let mut tiles: Vec<u8> = (0..(width * height) as u8).collect();
    rng.shuffle(&mut tiles);
    Board::new(width, &tiles).unwrap()
}

pub fn neighbours(board: &Board) -> Vec<Board> {
    let (width, tiles) = (board.width(), board.tiles());
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
    let touches = |&cell: &usize| {
        (cell % width).abs_diff(blank % width) + (cell / width).abs_diff(blank / width) == 1
    };
    let slide = |cell| {
        let mut tiles = tiles.to_vec();
        tiles.swap(cell, blank);
        Board::new(width, &tiles).unwrap()
    };
    (0..tiles.len()).filter(touches).map(slide).collect()
}

/// The end of a random walk that never turns back.
pub fn scrambled(goal: &Board, moves: usize, rng: &mut fastrand::Rng) -> Board {
    let step = |(before, board), _| {
        let mut next = neighbours(&board);
        next.retain(|next| *next != before);
        (board, rng.choice(next).unwrap())
    };
    (0..moves).fold((*goal, *goal), step).1
}

pub fn distances(goal: &Board) -> HashMap<Board, u32> {
    let (mut distances, mut queue) = (HashMap::from([(*goal, 0)]), VecDeque::from([(*goal, 0)]));
    while let Some((board, distance)) = queue.pop_front() {
        for next in neighbours(&board) {
            distances.entry(next).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    distances
}

/// Plays the actions by their names alone, and returns how many they are.
pub fn replay(path: &Path<Board, Slide, u32>, start: &Board, goal: &Board) -> u32 {
    let (mut board, width) = (*start, start.width());
    assert_eq!(path.start(), start);
    for (slide, expected) in path.actions().iter().zip(&path.states()[1..]) {
        let mut tiles = board.tiles().to_vec();
        let from = tiles.iter().position(|&tile| tile == slide.tile()).unwrap();
        let to = match slide.direction() {
            Direction::Up => from - width,
            Direction::Down => from + width,
            Direction::Left => from - 1,
            Direction::Right => from + 1,
        };
        assert_eq!((slide.from(), slide.to()), (from, to));
        tiles.swap(from, to);
        assert!(neighbours(&board).contains(expected) && expected.tiles() == tiles);
        board = *expected;
    }
    assert_eq!((&board, path.cost() as usize), (goal, path.moves()));
    path.cost()
}
