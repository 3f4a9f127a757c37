//! A knight crosses the chessboard. The space is one closure.

use search_core::{BidirectionalBfs, Error, space_from_fn};

const JUMPS: [(i8, i8); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

fn main() -> Result<(), Error> {
    let board = space_from_fn(|&(file, rank): &(i8, i8), out| {
        for (right, up) in JUMPS {
            let (file, rank) = (file + right, rank + up);
            if (0..8).contains(&file) && (0..8).contains(&rank) {
                out.push((), (file, rank));
            }
        }
    })
    .undirected();

    let mut engine = BidirectionalBfs::new();
    let path = engine.path(&board, (0, 0), (7, 7))?.expect("a knight reaches every square");
    println!("{:?}", path.states());
    assert_eq!(path.moves(), 6);

    // From a corner, the nearest diagonal square is a long way round.
    assert_eq!(engine.path(&board, (0, 0), (1, 1))?.map(|path| path.moves()), Some(4));
    Ok(())
}
