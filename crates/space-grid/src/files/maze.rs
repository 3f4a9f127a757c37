//! ASCII mazes: what their symbols mean.

use std::borrow::Cow;

use statespace_text::{Error, Text};

use super::layout;
use super::options::MazeOptions;
use super::rows::{length, read_cells};
use crate::cell::Cell;
use crate::error::check_size;
use crate::grid::Grid;
use crate::movement::Movement;
use crate::terrain::Terrain;

const ROLES: [&str; 2] = ["start", "target"];

/// The start and the target.
pub type Marks = [Option<Cell>; 2];

pub fn parse(
    text: &Text,
    movement: Movement,
    options: &MazeOptions,
    notes: &mut Vec<String>,
) -> Result<(Grid, Marks), Error> {
    if let Some([start, target]) = options.marks
        && (start == target || options.names_wall(start) || options.names_wall(target))
    {
        let cause = format!("the marks {start:?} and {target:?} must differ, and be no walls");
        return Err(text.error(None, cause));
    }
    let rows = layout::rows(text, options, notes)?;
    let width = length(&rows[0].1);
    check_size(width, rows.len()).map_err(|error| text.error(None, error))?;
    if let Some(ragged) = rows.iter().position(|(_, row)| length(row) != width) {
        // A symbol that no maze has, in a title say, is the more likely cause.
        read_symbols(text, &rows[..1], options, notes)?;
        let (line, row) = &rows[ragged];
        let cause = format!(
            "row {ragged} is {} wide, but the first row is {width}; a maze must be a rectangle",
            length(row)
        );
        return Err(text.error(*line, cause));
    }
    let (terrain, marks) = read_symbols(text, &rows, options, notes)?;
    let is_binary = |&terrain: &Terrain| matches!(terrain, Terrain::Ground(0 | 1));
    if terrain.iter().all(is_binary) && terrain.contains(&Terrain::Ground(0)) {
        let note = "0 and 1 were read as costs to enter; write walls as #, or name their digit with the option `walls`";
        notes.push(text.note(None, note));
    }
    Ok((Grid::from_rows(width, movement, terrain), marks))
}

fn read_symbols(
    text: &Text,
    rows: &[(usize, Cow<'_, str>)],
    options: &MazeOptions,
    notes: &mut Vec<String>,
) -> Result<(Vec<Terrain>, Marks), Error> {
    let (mut marks, mut is_repeated) = (Marks::default(), [false; 2]);
    // Where every character is ground, a letter need not be meant as a mark.
    let may_repeat = options.walls.is_some() && options.marks.is_none();
    let terrain = read_cells(text, rows, length(&rows[0].1), |cell, symbol| {
        let Some(role) = role_of(symbol, options) else { return terrain_of(symbol, options) };
        match marks[role].replace(cell) {
            Some(first) if !may_repeat => {
                return Err(format!("is a second {}; the first is at {first}", ROLES[role]));
            }
            earlier => is_repeated[role] = earlier.is_some(),
        }
        Ok(Terrain::OPEN)
    })?;
    for role in (0..2).filter(|&role| is_repeated[role]) {
        marks[role] = None;
        notes.push(
            text.note(None, format!("several cells are marked as the {}, so none is", ROLES[role])),
        );
    }
    Ok((terrain, marks))
}

/// The place in `ROLES` of what `symbol` marks.
fn role_of(symbol: char, options: &MazeOptions) -> Option<usize> {
    match (options.marks, symbol) {
        (Some(marks), _) => marks.iter().position(|&mark| mark == symbol),
        (None, 'S' | 's') if !options.names_wall(symbol) => Some(0),
        (None, 'G' | 'g' | 'E' | 'e') if !options.names_wall(symbol) => Some(1),
        _ => None,
    }
}

fn terrain_of(symbol: char, options: &MazeOptions) -> Result<Terrain, String> {
    const ADVICE: &str = "name other symbols with the option `walls` or the option `marks`";
    match symbol {
        _ if options.names_wall(symbol) => Ok(Terrain::Wall),
        _ if options.walls.is_some() => Ok(Terrain::OPEN),
        '#' | '█' => Ok(Terrain::Wall),
        '.' | ' ' | '\u{a0}' => Ok(Terrain::OPEN),
        '0'..='9' => Ok(Terrain::Ground(symbol as u8 - b'0')),
        '@' | 'T' => Err(format!(
            "is Moving AI terrain, but the header `type octile` is missing; in a maze, {ADVICE}"
        )),
        _ => {
            Err(format!("has no meaning in a maze; use # . S G E, digits and spaces, or {ADVICE}"))
        }
    }
}
