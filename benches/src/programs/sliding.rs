//! The 8-puzzle as a string of digits. The large instance is one of the two that take 31 moves.

use super::program::Program;

pub struct Sliding;

/// The cells of the blank, and of the tile that slides into it.
type Slide = (usize, usize);

impl Program for Sliding {
    type State = String;
    type Action = Slide;

    fn instance(is_small: bool) -> (Self, String, u32) {
        let (board, moves) = if is_small { ("413726580", 8) } else { ("867254301", 31) };
        (Self, board.to_owned(), moves)
    }

    fn is_goal(&self, board: &String) -> bool {
        board == "123456780"
    }

    fn actions(&self, board: &String, mut each: impl FnMut(Slide, u32)) {
        let blank = board.find('0').expect("a blank");
        for tile in 0..9_usize {
            if (blank / 3).abs_diff(tile / 3) + (blank % 3).abs_diff(tile % 3) == 1 {
                each((blank, tile), 1);
            }
        }
    }

    fn apply(&self, board: &mut String, (blank, tile): Slide) {
        let mut bytes = std::mem::take(board).into_bytes();
        bytes.swap(blank, tile);
        *board = String::from_utf8(bytes).expect("digits");
    }
}
