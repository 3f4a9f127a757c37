//! Mazes and matrices: what their symbols mean.

use statespace_text::{Error, Text};

use super::layout;
use super::options::MazeOptions;
use super::rows::{Cells, read_cells};
use super::symbol::Symbol;
use crate::error::check_size;
use crate::terrain::Terrain;

const ROLES: [&str; 2] = ["start", "target"];

const NUMBERS: &str = "name the numbers that are walls with the option `walls`, or read numbers as \
    costs with the option `costs`";

pub fn parse(text: &Text, options: &MazeOptions, notes: &mut Vec<String>) -> Result<Cells, Error> {
    let is_wall = |mark| options.walls.is_some() && options.is_wall(Symbol::Character(mark));
    if let Some([start, target]) = options.marks
        && (start == target || is_wall(start) || is_wall(target))
    {
        let cause = format!("the marks {start:?} and {target:?} must differ, and be no walls");
        return Err(text.error(None, cause));
    }
    let rows = layout::rows(text, options, notes)?;
    let width = rows[0].width();
    check_size(width, rows.len()).map_err(|error| text.error(None, error))?;

    let (mut marks, mut is_repeated) = ([None; 2], [false; 2]);
    let (mut digits, mut is_matrix) = ([false; 10], true);
    // Where every character is ground, a letter need not be meant as a mark.
    let may_repeat = options.walls.is_some() && options.marks.is_none();
    let terrain = read_cells(text, &rows, width, |cell, symbol| {
        let Some(role) = options.role_of(symbol) else {
            match symbol.number() {
                Some(digit @ 0..=9) => digits[digit as usize] = true,
                number => is_matrix &= number.is_some(),
            }
            return terrain_of(symbol, options);
        };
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

    let walls = options.walls.as_deref().unwrap_or_default();
    let named = || walls.chars().map(|character| character.to_digit(10));
    if is_matrix && digits[0] && !options.costs && named().flatten().count() == 0 {
        return Err(
            text.error(None, format!("in a matrix, 0 may be a wall, a floor or a cost; {NUMBERS}"))
        );
    }
    let names_digits = named().all(|digit| digit.is_some_and(|digit| digits[digit as usize]));
    if walls.len() > 1 && names_digits && !terrain.contains(&Terrain::Wall) {
        let cause = format!(
            "no cell is {walls}; to name several numbers with the option `walls`, put commas between them, and to name only this one, a comma after it"
        );
        return Err(text.error(None, cause));
    }
    Ok(Cells { width, terrain, marks })
}

pub fn terrain_of(symbol: Symbol, options: &MazeOptions) -> Result<Terrain, String> {
    const ADVICE: &str = "name other symbols with the option `walls` or the option `marks`";
    match (symbol.number(), symbol.character()) {
        _ if options.is_wall(symbol) => Ok(Terrain::Wall),
        (Some(cost), _) if options.costs => u8::try_from(cost).map(Terrain::Ground).map_err(|_| {
            "is not a cost from 0 to 255; if it is a wall, name it with the option `walls`".into()
        }),
        _ if options.walls.is_some() => Ok(Terrain::OPEN),
        (Some(cost @ 0..=9), _) => Ok(Terrain::Ground(cost as u8)),
        (Some(_), _) => Err(format!("may be a wall, a floor or a cost; {NUMBERS}")),
        (_, Some('.' | ' ' | '\u{a0}')) => Ok(Terrain::OPEN),
        (_, Some('@' | 'T')) => Err(format!(
            "is Moving AI terrain, but the header `type octile` is missing; in a maze, {ADVICE}"
        )),
        _ => {
            Err(format!("has no meaning in a maze; use # . S G E, digits and spaces, or {ADVICE}"))
        }
    }
}
