//! Rush Hour: slide cars along their lanes until car `A` reaches the right edge.

use search_core::{Bfs, Error, Limits, Moves, PathOf, Query, StateSpace, census};

/// Six rows of six cells: `o` is empty, `x` is a wall, and a capital letter is part of a car.
pub type Board = [u8; 36];

/// The rules need no data: a board holds everything.
pub struct RushHour;

impl StateSpace for RushHour {
    type State = Board;
    /// The car, which way it slides, and how far.
    type Action = (char, &'static str, usize);
    type Cost = u32;

    fn successors(&self, board: &Board, out: &mut impl Moves<Self>) {
        for line in 0..6 {
            let row: [usize; 6] = std::array::from_fn(|x| 6 * line + x);
            let column: [usize; 6] = std::array::from_fn(|y| 6 * y + line);
            for (mut lane, ways) in [(row, ["right", "left"]), (column, ["down", "up"])] {
                for way in ways {
                    slide_along(board, lane, way, out);
                    lane.reverse();
                }
            }
        }
    }
}

/// Pushes each slide toward the end of `lane` by a car that lies along it.
fn slide_along(board: &Board, lane: [usize; 6], way: &'static str, out: &mut impl Moves<RushHour>) {
    let mut back = 0;
    for cells in lane.chunk_by(|&a, &b| board[a] == board[b]) {
        let (car, length) = (board[cells[0]], cells.len());
        if car.is_ascii_uppercase() && length > 1 {
            let mut next = *board;
            let clear = lane[back + length..].iter().take_while(|&&cell| board[cell] == b'o');
            for (step, &cell) in clear.enumerate() {
                next.swap(lane[back + step], cell);
                out.push((char::from(car), way, step + 1), next);
            }
        }
        back += length;
    }
}

/// The fewest slides that free car `A`, which drives along the third row.
pub fn solve(board: Board) -> Result<Option<PathOf<RushHour>>, Error> {
    let query = Query::from_start(board).goal(|board| board[17] == b'A');
    Bfs::new().search(&RushHour, query)?.into_path()
}

fn main() -> Result<(), Error> {
    let board = *b"ooBooo\
                   ooBooo\
                   AABooo\
                   ooooCo\
                   oDDoCo\
                   oooooo";

    let path = solve(board)?.expect("the jam clears");
    for (car, way, cells) in path.actions() {
        println!("{car} {way} {cells}");
    }
    assert_eq!(path.actions(), [('D', "left", 1), ('B', "down", 3), ('A', "right", 4)]);

    let positions = census(&RushHour, [board], Limits::none())?;
    println!("{} positions can be reached", positions.total());
    assert_eq!(positions.total(), 150);
    Ok(())
}
