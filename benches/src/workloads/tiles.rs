//! The 15-puzzle with Manhattan distance.

use search_core::{AStar, BidirectionalAStar, IdaStar};
use space_tiles::{Board, Position, Tiles};

use crate::by_hand::fifteen::{GOAL, is_move, pack, solve};
use crate::{Bench, Contender, Section, Trial, Workload, estimate, priced_neighbours};

/// Boards 2, 4 and 8 of R. E. Korf, "Depth-first iterative-deepening: an optimal admissible tree
/// search", Artificial Intelligence 27 (1985). They take 55, 56 and 50 moves.
const KORF: [[u8; 16]; 3] = [
    [13, 5, 4, 10, 9, 12, 8, 14, 2, 3, 7, 1, 0, 15, 11, 6],
    [5, 12, 10, 7, 15, 11, 14, 0, 8, 2, 1, 13, 3, 4, 9, 6],
    [12, 11, 15, 3, 8, 0, 4, 2, 6, 13, 9, 5, 14, 1, 10, 7],
];

/// The top three rows are scrambled, lightly enough for a test.
const EASY: [[u8; 16]; 1] = [[4, 2, 6, 3, 8, 0, 1, 7, 10, 9, 5, 11, 12, 13, 14, 15]];

/// Korf's twelfth board, of 45 moves, which is among his easiest.
const KORF_12: [[u8; 16]; 1] = [[14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15]];

pub fn workloads() -> [Workload; 3] {
    [
        Workload::new("tiles-astar", "15-puzzle (Korf's 2, 4 and 8), Manhattan, A*", best_first)
            .under(Section::Pathfinding),
        Workload::new("tiles-idastar", "the same, IDA*", deepening).under(Section::Pathfinding),
        Workload::new("hand-tiles", "15-puzzle (Korf's 2, 4 and 8), IDA*", by_hand)
            .under(Section::Hand),
    ]
}

fn boards(bench: &Bench<'_>) -> &'static [[u8; 16]] {
    bench.pick_of(&EASY[..], &KORF_12, &KORF)
}

fn board(tiles: &[u8; 16]) -> Board {
    format!("{tiles:?}").parse().expect("a board")
}

/// The space around Korf's goal.
pub fn fifteen() -> Tiles {
    Tiles::new(&board(&std::array::from_fn(|cell| cell as u8))).expect("16 cells fit")
}

pub fn korf<'a>(bench: &Bench<'_>, tiles: &'a Tiles) -> Trial<'a, Tiles> {
    let start = |cells| -> Position { tiles.position(&board(cells)).expect("a board of 4×4") };
    Trial::new(tiles, boards(bench).iter().map(|cells| (start(cells), tiles.goal())))
}

fn best_first(bench: &mut Bench<'_>) {
    let tiles = fifteen();
    let trial = korf(bench, &tiles);
    let both = [trial.engine(AStar::new()), trial.astar(priced_neighbours::<_, 4>, estimate)];
    bench.race_with(both, || [trial.engine(BidirectionalAStar::new())]);
}

fn both_settings<'a>(trial: &'a Trial<'_, Tiles>) -> [Contender<'a>; 2] {
    let parent_only = trial.engine(IdaStar::new().parent_only());
    [trial.engine(IdaStar::new()), parent_only.named("IdaStar, parent only")]
}

fn deepening(bench: &mut Bench<'_>) {
    let tiles = fifteen();
    let trial = korf(bench, &tiles);
    // The order of moves decides how soon the last iteration ends. Reversed, it is Korf's.
    let successors = |tiles, state: &_| priced_neighbours::<_, 4>(tiles, state).into_iter().rev();
    let peer = trial.idastar(successors, estimate);
    bench.race(both_settings(&trial).into_iter().chain([peer]));
}

fn by_hand(bench: &mut Bench<'_>) {
    let (tiles, boards) = (fifteen(), boards(bench));
    let trial = korf(bench, &tiles);
    let hand = Contender::peer("by hand", |record| {
        for start in boards.iter().map(pack) {
            let solve = if record.is_timed() { solve::<false> } else { solve::<true> };
            let (path, expanded) = solve(start);
            record.path(path, (&start, &GOAL), is_move);
            record.expanded(expanded);
        }
    });
    bench.race(both_settings(&trial).into_iter().chain([hand]));
}
