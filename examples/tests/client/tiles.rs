use std::ops::ControlFlow;
use std::sync::mpsc;

use search_core::{Heuristic, Limits};
use space_tiles::{
    AdditiveTables, Board, BoardFile, Direction, Encoding, Error, Event, FileError, LinearConflict,
    Manhattan, Packing, Position, Reader, Slide, Solver, Text, Tiles, solve,
};

use crate::Test;
use crate::lock::suits_every_engine;

const ONE_MOVE: &str = "1 2 3 / 4 5 6 / 7 0 8";

fn first_tile<P: Packing>(tiles: &Tiles<P>) -> u8 {
    tiles.goal().tile(0)
}

#[test]
fn boards() -> Test {
    let (board, goal) = (Board::new(2, &[1, 2, 0, 3])?, Board::ordered(2, 2)?);
    assert_eq!((board.width(), board.height(), board.tiles()), (2, 2, &[1, 2, 0, 3][..]));
    assert!(board.sorted() == goal && board.can_reach(&goal));
    assert_eq!(Board::parse("1 2 _ 3", Some(2))?, board.to_string().parse()?);
    assert!(matches!(Board::ordered(1, 9), Err(Error::BadSize { width: 1, .. })));

    let slide: Slide = solve(&board)?.unwrap().actions()[0];
    assert_eq!((slide.tile(), slide.direction()), (3, Direction::Left));
    assert_eq!((slide.from(), slide.to()), (3, 2));
    assert!(slide.to_string().contains(&slide.direction().to_string()));

    let tiles = Tiles::new(&goal)?;
    let position: Position = tiles.position(&board)?;
    assert_eq!((position.blank(), tiles.board(&position)), (2, board));
    assert_eq!(first_tile(&Tiles::<u128>::packed(&Board::ordered(5, 5)?)?), 1);
    suits_every_engine(&tiles);
    Ok(())
}

#[test]
fn solvers_and_heuristics() -> Test {
    let (board, goal): (Board, _) = (ONE_MOVE.parse()?, Board::ordered(3, 3)?);
    let (events, heard) = mpsc::channel();
    let solver = Solver::new().goal(board.sorted()).weight(1.0).cache(None);
    let solver = solver.on_event(move |event| events.send(matches!(event, Event::Ready)).unwrap());
    let path = solver.solve(&board, Limits::none())?.into_path()?;
    assert_eq!(path.as_ref().unwrap().moves(), 1);
    assert_eq!(solver.par_solve(&board, Limits::none())?.into_path()?, path);
    let first = solver.par_solve_all(&[ONE_MOVE.parse()?], Limits::none(), ControlFlow::Break);
    assert_eq!(first.break_value().unwrap()?.into_path()?, path);

    let tables: AdditiveTables = solver.tables(&board, Limits::none())?;
    let threaded = solver.par_tables(&board, Limits::none())?;
    assert!(heard.try_iter().any(|is_ready| is_ready));
    let position = Tiles::new(&goal)?.position(&board)?;
    let heuristics: [&dyn Heuristic<Tiles>; 4] =
        [&Manhattan::new(&goal), &LinearConflict::new(&goal), &tables, &threaded];
    assert_eq!(heuristics.map(|heuristic| heuristic.estimate(&position)), [1; 4]);
    Ok(())
}

#[test]
fn files() -> Test {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, format!("\n{ONE_MOVE}\n"))?;
    let boards = BoardFile::open(&file, None)?;
    let rows: &[Result<Board, FileError>] = boards.rows();
    assert_eq!((rows[0].clone()?, boards.lines()), (ONE_MOVE.parse()?, &[2][..]));
    let text: Text = Reader::new().encoding(Encoding::UTF_8).open(&file)?;
    assert!(BoardFile::parse(&text, Some(3))?.notes().is_empty());
    Ok(())
}

#[test]
fn named_goals_and_boards_in_rows() -> Test {
    let (board, notes) = Board::from_text(&"1 0\n2 3\n".into(), None)?;
    let goal = space_tiles::GoalOrder::BlankFirst.goal_for(&board);
    let solver = Solver::new().goal_order(space_tiles::GoalOrder::BlankFirst);
    assert!(notes.is_empty() && solver.solve(&board, Limits::none())?.path().unwrap().moves() == 1);
    let tables = Solver::new().tables_for_goal(&goal, Limits::none())?;
    let threaded = Solver::new().par_tables_for_goal(&goal, Limits::none())?;
    let position = Tiles::new(&goal)?.position(&board)?;
    assert_eq!([tables.estimate(&position), threaded.estimate(&position)], [1, 1]);
    Ok(())
}

#[test]
fn beam_scores() -> Test {
    let tiles = Tiles::new(&Board::ordered(3, 3)?)?;
    assert_eq!(space_tiles::BeamScore::new(&Board::ordered(3, 3)?).of(&tiles.goal(), 7), 7.0);
    Ok(())
}
