//! Which lines of a maze are rows.

use statespace_text::{Error, Text};

use super::options::MazeOptions;
use super::rows::{IF_DRAWN, Line, Row, fields, is_blank, length};
use super::{brackets, separators};
use crate::error::MAX_SIDE;

/// The rows of a maze, without a line that gives its size. There is at least one, and all are of
/// one width.
pub fn rows<'a>(
    text: &'a Text,
    options: &MazeOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<Row<'a>>, Error> {
    if brackets::is_matrix(text) && !options.names('[') && options.separators != Some(false) {
        return rectangle(text, brackets::rows(text)?);
    }
    let mut lines = text.lines().filter(|(_, line)| !is_blank(line)).peekable();
    // A spreadsheet may name its separator first.
    let preamble = lines.next_if(|(_, line)| line.len() == 5 && line.starts_with("sep="));
    if !options.no_size_line
        && let Some((line, first)) = lines.next()
        && let Some(stated) = size(first)
        && let Ok(below) = rows_after(text, line, options)
    {
        let (width, height) = (below[0].width(), below.len());
        let could_be_row = match below[0].is_list {
            true => stated.len() == width,
            false => stated.len() == 1 && length(first) == width,
        };
        let sizes = [&[width, height][..], &[height, width], &[width]];
        let fits = sizes.contains(&&stated[..]) && (stated.len() == 2 || width == height);
        if fits && !could_be_row {
            notes.push(text.note(line, "read this line as the maze's size"));
            return Ok(below);
        } else if stated.len() == 2 && (fits || !could_be_row) {
            let cause = format!(
                "{:?} looks like a size, and the rest is {width} wide and {height} high; \
                 remove it, or make it a row with the option `no_size_line`",
                first.trim()
            );
            return Err(text.error(line, cause));
        }
    }
    let rows = rows_after(text, preamble.map_or(0, |(line, _)| line), options)?;
    // Data frames are saved under such a header.
    let counts_up = fields(&rows[0].text).enumerate().all(|(x, field)| field.parse() == Ok(x));
    if rows[0].is_list && counts_up && rows[0].width() > 3 && !options.no_size_line {
        let cause = "this line numbers the columns; remove it, or make it a row with the option `no_size_line`";
        return Err(text.error(rows[0].line, cause));
    }
    Ok(rows)
}

/// The one or two numbers of a line such as `3`, `3 5` or `3x5`.
fn size(line: &str) -> Option<Vec<usize>> {
    let sides = fields(line).flat_map(|field| field.split(['x', '×'])).filter(|it| !it.is_empty());
    let sides: Vec<_> = sides.take(3).map(|side| side.parse().ok()).collect::<Option<_>>()?;
    (sides.len() <= 2 && !sides.contains(&0)).then_some(sides)
}

fn rows_after<'a>(
    text: &'a Text,
    after: usize,
    options: &MazeOptions,
) -> Result<Vec<Row<'a>>, Error> {
    let lines = drawn_lines(text, after, options)?;
    let lists = || {
        let lists = lines.iter().filter(|(_, line)| fields(line).next().is_some());
        rectangle(text, lists.copied().map(Row::listed).collect())
    };
    let are_lists = options.separators != Some(false) && separators::are_lists(&lines, options);
    match (options.separators, separators::every_other_column(&lines)) {
        _ if are_lists && let Ok(lists) = lists() => Ok(lists),
        (Some(true), Some(rows)) => rectangle(text, rows),
        (None, Some(rows)) if separators::has_spaced_walls(&rows, options) => {
            let cause = "every other column is spaces; if they only separate the cells, use the \
                option `separators`, and if they are open cells, the option `no_separators`";
            Err(text.error(None, cause))
        }
        (named, _) if are_lists || named == Some(true) => lists(),
        _ => {
            let lines = without_margin(text, lines, options);
            rectangle(text, lines.into_iter().map(Row::drawn).collect())
        }
    }
}

/// The rows, if they are all of one width.
fn rectangle<'a>(text: &Text, rows: Vec<Row<'a>>) -> Result<Vec<Row<'a>>, Error> {
    let widths: Vec<_> = rows.iter().map(Row::width).collect();
    let (&width, &last) =
        widths.first().zip(widths.last()).ok_or_else(|| text.error(None, "the map is empty"))?;
    let Some(ragged) = widths.iter().position(|&own| own != width) else { return Ok(rows) };
    let header = widths.iter().take_while(|&&own| own != last).count();
    let body = &widths[header..];
    if header > 0 && body.len() > 1 && body.iter().all(|&own| own == last) {
        let lines = match header {
            1 => "this line is not a row".into(),
            _ => format!("lines {} to {} are not rows", rows[0].line, rows[header - 1].line),
        };
        let cause = format!("{lines} of the maze below, which is {last} wide; remove any header");
        return Err(text.error(rows[0].line, cause));
    }
    let advice = if rows[0].is_list { IF_DRAWN } else { "" };
    let cause = format!(
        "row {ragged} is {} wide, but the first row is {width}; a maze must be a rectangle{advice}",
        widths[ragged]
    );
    Err(text.error(rows[ragged].line, cause))
}

fn has_dots(text: &Text, options: &MazeOptions) -> bool {
    text.as_str().contains('.') && !options.names('.')
}

/// The lines from the first row after line `after` to the last row; at least one.
fn drawn_lines<'a>(
    text: &'a Text,
    after: usize,
    options: &MazeOptions,
) -> Result<Vec<Line<'a>>, Error> {
    let lines = text.lines().skip_while(|&(line, _)| line <= after);
    let (_, sample) = lines
        .clone()
        .find(|(_, line)| !is_blank(line))
        .ok_or_else(|| text.error(None, "the map is empty"))?;
    // Where spaces are the floor, a full line of them is a row.
    let floor = (!has_dots(text, options)).then(|| " ".repeat(length(sample)));
    let is_row = |(_, line): &Line<'_>| !is_blank(line) || floor.as_deref() == Some(line);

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
fn without_margin<'a>(text: &Text, rows: Vec<Line<'a>>, options: &MazeOptions) -> Vec<Line<'a>> {
    let is_rectangle = |rows: &[Line<'_>]| {
        let width = length(rows[0].1);
        rows.iter().all(|(_, row)| length(row) == width)
    };
    let is_dotted = (has_dots(text, options)
        || rows.iter().any(|(_, row)| row.contains(|c: char| c.is_ascii_digit())))
        && !options.names(' ')
        && !rows.iter().any(|(_, row)| row.trim().contains([' ', '\u{a0}']));
    let trim = if is_dotted { str::trim } else { str::trim_end };
    let trimmed: Vec<_> = rows.iter().map(|&(line, row)| (line, trim(row))).collect();
    if is_rectangle(&trimmed) && (is_dotted || !is_rectangle(&rows)) { trimmed } else { rows }
}
