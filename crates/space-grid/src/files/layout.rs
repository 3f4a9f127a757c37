//! Which lines of a maze are rows, and which of their characters are cells.

use std::borrow::Cow;

use statespace_text::{Error, Text};

use super::options::MazeOptions;
use super::rows::{Row, is_blank, length};
use crate::error::MAX_SIDE;

const SEPARATORS: [char; 4] = [' ', ',', '\t', ';'];

/// Rows with one character for each cell, and their line numbers; at least one.
type Rows<'a> = Vec<(usize, Cow<'a, str>)>;

/// The rows of a maze, without a line that gives its size, a margin or separators.
pub fn rows<'a>(
    text: &'a Text,
    options: &MazeOptions,
    notes: &mut Vec<String>,
) -> Result<Rows<'a>, Error> {
    let mut lines = text.lines().filter(|(_, line)| !is_blank(line)).peekable();
    // A spreadsheet may name its separator first.
    let preamble = lines.next_if(|(_, line)| line.len() == 5 && line.starts_with("sep="));
    let mut notes_below = Vec::new();
    if !options.no_size_line
        && let Some((line, first)) = lines.next().filter(|(_, line)| !has_empty_cell(line))
        && let Some(stated) = numbers(first).filter(|numbers| numbers.len() <= 2)
        && let Ok(below) = rows_after(text, line, options, &mut notes_below)
    {
        let (width, height) = (length(&below[0].1), below.len());
        let rest = format!("the rest is {width} wide and {height} high");
        let is_square = stated == [width] && width == height && width > 1;
        if is_square || stated == [width, height] || stated == [height, width] {
            let note = "read as the maze's size; the option `no_size_line` makes it a row";
            notes.push(text.note(line, note));
            notes.append(&mut notes_below);
            return Ok(below);
        } else if stated.len() == 2 && width != 2 && width != length(first) {
            return Err(
                text.error(line, format!("{:?} looks like a size, but {rest}", first.trim()))
            );
        } else if stated.len() == 2 && width != 2 {
            notes.push(text.note(line, format!("read as a row and not as a size, since {rest}")));
        }
    }
    rows_after(text, preamble.map_or(0, |(line, _)| line), options, notes)
}

fn numbers(line: &str) -> Option<Vec<usize>> {
    fields(line)
        .flat_map(|field| field.split(['x', '×']))
        .filter(|part| !part.is_empty())
        .map(|part| part.parse().ok())
        .collect()
}

fn fields(row: &str) -> impl Iterator<Item = &str> {
    row.split(SEPARATORS).filter(|field| !field.is_empty())
}

fn has_empty_cell(row: &str) -> bool {
    row.trim().trim_end_matches(SEPARATORS).split(&SEPARATORS[1..]).any(is_blank)
}

/// The symbol that a field stands for. Programs may put it in quotes, or write 1 as `1.0`.
fn symbol(field: &str) -> Option<char> {
    let field = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field);
    field.parse().ok().or_else(|| {
        let number: f64 = field.parse().ok().filter(|_| field.contains(['.', 'e', 'E']))?;
        char::from_digit(number as u32, 10).filter(|_| f64::from(number as u32) == number)
    })
}

fn rows_after<'a>(
    text: &'a Text,
    after: usize,
    options: &MazeOptions,
    notes: &mut Vec<String>,
) -> Result<Rows<'a>, Error> {
    let rows = drawn_rows(text, after, options)?;
    if !has_separators(text, &rows, options) {
        let rows = without_margin(text, rows, options, notes);
        let is_spaced = |(_, row): &Row<'_>| row.chars().skip(1).step_by(2).all(|it| it == ' ');
        if rows.len() > 1 && length(rows[0].1) > 2 && rows.iter().all(is_spaced) {
            let note = "every other column is spaces, which were read as cells, not as separators";
            notes.push(text.note(None, note));
        }
        return Ok(rows.into_iter().map(|(line, row)| (line, row.into())).collect());
    }
    let could_be_floor = |(_, row): &Row<'_>| {
        !row.contains(&SEPARATORS[1..]) && fields(row).any(|field| field.parse::<f64>().is_err())
    };
    if rows.iter().any(could_be_floor) {
        notes.push(text.note(None, "spaces were read as separators; write open cells as dots"));
    }
    let join = |&(line, row): &Row<'_>| match fields(row).find(|field| symbol(field).is_none()) {
        Some(long) => {
            let shown: String = long.chars().take(40).collect();
            Err(text.error(line, format!("{shown:?} is not a cell: write one digit or symbol")))
        }
        None if has_empty_cell(row) => Err(text.error(line, "a cell is empty; write it as a dot")),
        None => Ok((line, fields(row).filter_map(symbol).collect())),
    };
    rows.iter().filter(|(_, row)| fields(row).next().is_some()).map(join).collect()
}

/// Whether the rows are lists of symbols and numbers, as a matrix or a spreadsheet has them.
fn has_separators(text: &Text, rows: &[Row<'_>], options: &MazeOptions) -> bool {
    let is_value = |field: &str| {
        symbol(field).is_some() || field.trim_matches(['[', ']', '"']).parse::<f64>().is_ok()
    };
    let (first, count) = (rows[0].1.trim(), fields(rows[0].1).count());
    // Spaces may be floor instead, unless the floor is drawn and they split all rows alike.
    let is_spaced = || {
        has_drawn_floor(text, rows, options)
            && rows.iter().all(|(_, row)| fields(row).count() == count)
    };
    let is_clean = || {
        count > 1
            && rows.iter().all(|(_, row)| fields(row).all(is_value))
            && (first.contains(&SEPARATORS[1..]) || is_spaced())
    };
    // A title or a stray `N/A` is then reported, instead of turning the separators into cells.
    let is_list =
        |row: &str| fields(row).all(is_value) && row.trim().matches(&SEPARATORS[1..]).count() > 1;
    let is_mostly_lists = || 2 * rows.iter().filter(|(_, row)| is_list(row)).count() > rows.len();
    !SEPARATORS.into_iter().any(|separator| options.names(separator))
        && (is_clean() || is_mostly_lists())
}

fn has_dots(text: &Text, options: &MazeOptions) -> bool {
    text.as_str().contains('.') && !options.names('.')
}

fn has_drawn_floor(text: &Text, rows: &[Row<'_>], options: &MazeOptions) -> bool {
    has_dots(text, options)
        || rows.iter().any(|(_, row)| row.bytes().any(|byte| byte.is_ascii_digit()))
}

/// The lines from the first row after line `after` to the last row; at least one.
fn drawn_rows<'a>(
    text: &'a Text,
    after: usize,
    options: &MazeOptions,
) -> Result<Vec<Row<'a>>, Error> {
    let lines = text.lines().skip_while(|&(line, _)| line <= after);
    let (_, sample) = lines
        .clone()
        .find(|(_, line)| !is_blank(line))
        .ok_or_else(|| text.error(None, "the map is empty"))?;
    // Where spaces are the floor, a full line of them is a row.
    let floor = (!has_dots(text, options)).then(|| " ".repeat(length(sample)));
    let is_row = |(_, line): &Row<'_>| !is_blank(line) || floor.as_deref() == Some(line);

    let mut lines = lines.skip_while(|line| !is_row(line));
    let mut rows: Vec<_> = lines.by_ref().take(MAX_SIDE).collect();
    if let Some((line, _)) = lines.find(is_row) {
        return Err(
            text.error(line, format!("the maze has more than the limit of {MAX_SIDE} rows"))
        );
    }
    while rows.pop_if(|line| !is_row(line)).is_some() {}
    Ok(rows)
}

/// Drops the spaces around the rows where they cannot be meant as floor.
fn without_margin<'a>(
    text: &Text,
    rows: Vec<Row<'a>>,
    options: &MazeOptions,
    notes: &mut Vec<String>,
) -> Vec<Row<'a>> {
    let is_rectangle = |rows: &[Row<'_>]| {
        let width = length(rows[0].1);
        rows.iter().all(|(_, row)| length(row) == width)
    };
    let is_dotted = has_drawn_floor(text, &rows, options)
        && !options.names(' ')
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
