//! The goals that boards of every size have.

use crate::board::Board;

/// An order of the tiles, which gives a goal for a board of any size.
///
/// ```
/// use space_tiles::{Board, GoalOrder};
///
/// let board: Board = "2 8 3 / 1 0 4 / 7 6 5".parse()?;
/// assert_eq!(GoalOrder::Snail.goal_for(&board).to_string(), "1 2 3 / 8 0 4 / 7 6 5");
/// # Ok::<(), space_tiles::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum GoalOrder {
    /// Reading order, then the blank: the usual goal.
    #[default]
    BlankLast,
    /// The blank, then reading order, as in Korf's sets of boards.
    BlankFirst,
    /// A clockwise spiral from the top left, with the blank at its inner end.
    Snail,
}

impl GoalOrder {
    /// The goal that has the size of `board`.
    pub fn goal_for(self, board: &Board) -> Board {
        match self {
            Self::BlankLast => board.sorted(),
            Self::BlankFirst => board.with_tiles(|cell| cell as u8),
            Self::Snail => snail(board),
        }
    }
}

fn snail(board: &Board) -> Board {
    let (mut tiles, mut cell, mut step) = (vec![0; board.cells()], 0, (1, 0));
    for tile in 1..board.cells() as u8 {
        tiles[cell] = tile;
        let ahead = |step| board.beside(cell, step).filter(|&next| tiles[next] == 0);
        if ahead(step).is_none() {
            step = (-step.1, step.0);
        }
        cell = ahead(step).expect("a spiral goes on until it has filled the board");
    }
    board.with_tiles(|cell| tiles[cell])
}
