//! ASCII mazes.

use statespace_text::{Error, Text};

use super::rows::{Row, is_blank, length, read_cells};
use crate::cell::Cell;
use crate::error::{MAX_SIDE, check_size};
use crate::grid::Grid;
use crate::movement::Movement;
use crate::terrain::Terrain;

#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    pub start: Option<Cell>,
    pub target: Option<Cell>,
}

pub fn parse(
    text: &Text,
    movement: Movement,
    notes: &mut Vec<String>,
) -> Result<(Grid, Marks), Error> {
    let rows = without_margin(text, drawn_rows(text)?, notes);
    let width = length(rows[0].1);
    check_size(width, rows.len()).map_err(|error| text.error(None, error))?;
    if let Some(ragged) = rows.iter().position(|(_, row)| length(row) != width) {
        // A symbol that no maze has, in a title say, is the more likely cause.
        read_symbols(text, &rows[..1], width)?;
        let (line, row) = rows[ragged];
        let cause = format!(
            "row {ragged} is {} wide, but the first row is {width}; a maze must be a rectangle",
            length(row)
        );
        return Err(text.error(line, cause));
    }
    let (terrain, marks) = read_symbols(text, &rows, width)?;
    notes.extend(doubt(&rows, width).map(|doubt| text.note(None, doubt)));
    Ok((Grid::from_rows(width, movement, terrain), marks))
}

fn read_symbols(
    text: &Text,
    rows: &[Row<'_>],
    width: usize,
) -> Result<(Vec<Terrain>, Marks), Error> {
    let mut marks = Marks::default();
    let mark = |slot: &mut Option<Cell>, role, cell| match slot.replace(cell) {
        None => Ok(Terrain::OPEN),
        Some(first) => Err(format!("is a second {role}; the first is at {first}")),
    };
    let terrain = read_cells(text, rows, width, |cell, symbol| match symbol {
        '#' | '█' => Ok(Terrain::Wall),
        '.' | ' ' | '\u{a0}' => Ok(Terrain::OPEN),
        '0'..='9' => Ok(Terrain::Ground(symbol as u8 - b'0')),
        'S' | 's' => mark(&mut marks.start, "start", cell),
        'G' | 'g' | 'E' | 'e' => mark(&mut marks.target, "target", cell),
        '@' | 'T' => Err("is Moving AI terrain, but the header `type octile` is missing".into()),
        _ => Err("has no meaning in a maze; use # . S G E, digits and spaces".into()),
    })?;
    Ok((terrain, marks))
}

/// The lines from the first row to the last; at least one.
fn drawn_rows(text: &Text) -> Result<Vec<Row<'_>>, Error> {
    let (_, sample) = text
        .lines()
        .find(|(_, line)| !is_blank(line))
        .ok_or_else(|| text.error(None, "the map is empty"))?;
    // Where spaces are the floor, a full line of them is a row.
    let floor = (!text.as_str().contains('.')).then(|| " ".repeat(length(sample)));
    let is_row = |(_, line): &Row<'_>| !is_blank(line) || floor.as_deref() == Some(line);

    let mut lines = text.lines().skip_while(|line| !is_row(line));
    let mut rows: Vec<_> = lines.by_ref().take(MAX_SIDE).collect();
    if let Some((line, _)) = lines.find(is_row) {
        return Err(
            text.error(line, format!("the maze has more than the limit of {MAX_SIDE} rows"))
        );
    }
    while rows.pop_if(|line| !is_row(line)).is_some() {}
    Ok(rows)
}

fn has_drawn_floor(maze: &str) -> bool {
    maze.bytes().any(|byte| byte == b'.' || byte.is_ascii_digit())
}

/// Drops the spaces around the rows where they cannot be meant as floor.
fn without_margin<'a>(text: &Text, rows: Vec<Row<'a>>, notes: &mut Vec<String>) -> Vec<Row<'a>> {
    let is_rectangle = |rows: &[Row<'_>]| {
        let width = length(rows[0].1);
        rows.iter().all(|(_, row)| length(row) == width)
    };
    let is_dotted = has_drawn_floor(text.as_str())
        && !rows.iter().any(|(_, row)| row.trim().contains([' ', '\u{a0}']));
    let trim = if is_dotted { str::trim } else { str::trim_end };
    let trimmed: Vec<_> = rows.iter().map(|&(line, row)| (line, trim(row))).collect();
    if !is_rectangle(&trimmed) || (!is_dotted && is_rectangle(&rows)) {
        return rows;
    }
    if trimmed != rows {
        notes.push(
            text.note(None, "the spaces around the rows were read as a margin, not as cells"),
        );
    }
    trimmed
}

/// A sign that the maze follows another convention.
fn doubt(rows: &[Row<'_>], width: usize) -> Option<&'static str> {
    let symbols = || rows.iter().flat_map(|(_, row)| row.chars());
    let is_spaced = |row: &str| row.chars().skip(1).step_by(2).all(|symbol| symbol == ' ');
    if width > 2 && rows.len() > 1 && rows.iter().all(|(_, row)| is_spaced(row)) {
        Some("every other column is spaces, which were read as open cells, not as separators")
    } else if symbols().all(|symbol| "01SGEsge".contains(symbol)) && symbols().any(|s| s == '0') {
        Some("0 and 1 were read as costs to enter; write walls as #")
    } else {
        None
    }
}
