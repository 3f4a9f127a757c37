//! Boards and their solutions as reports and as text.

use search_core::Outcome;
use space_tiles::{Board, Slide};

use crate::report::{Report, Route};

pub type Solution = Outcome<Board, Slide, u32>;

pub fn report(outcome: &Solution) -> Report {
    const PARITY: &str = "the board has the wrong parity for the goal; if it is meant for another, \
        pass --goal blank-first, --goal snail or --goal BOARD";
    Report::from_outcome(outcome, |path| Route::new(path, spell), || PARITY.into())
}

pub fn spell(board: &Board) -> String {
    board.tiles().iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
}

pub fn moves(route: &Route) -> Vec<&str> {
    route.actions.iter().map(|slide| slide.trim_start_matches("tile ")).collect()
}

/// The moves in lines of eight.
pub fn slides(route: &Route) -> String {
    let lines: Vec<_> = moves(route).chunks(8).map(|moves| moves.join(", ")).collect();
    if lines.is_empty() { String::new() } else { format!("\n{}\n", lines.join(",\n")) }
}
