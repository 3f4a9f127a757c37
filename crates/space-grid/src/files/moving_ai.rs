//! Moving AI `.map` files.

use statespace_text::{Error, Text};

use super::maze::terrain_of;
use super::options::MazeOptions;
use super::rows::{Cells, Line, Row, is_blank, length, read_cells};
use crate::error::check_size;
use crate::terrain::Terrain;

/// How far down a title or comments may push the header.
const HEADER_WITHIN: usize = 32;

/// The line on which a Moving AI header starts, if the text has one.
pub fn header_line(text: &Text) -> Option<usize> {
    let opens_header = |line| {
        let (key, value) = entry(line);
        let is = |name: &str| key.eq_ignore_ascii_case(name);
        is("type") || ((is("height") || is("width")) && value.parse::<usize>().is_ok())
    };
    text.lines().take(HEADER_WITHIN).find(|&(_, line)| opens_header(line)).map(|(line, _)| line)
}

pub fn parse(
    text: &Text,
    header_line: usize,
    options: &MazeOptions,
    notes: &mut Vec<String>,
) -> Result<Cells, Error> {
    if options.marks.is_some() || (options.costs && options.walls.is_none()) {
        let cause = "a Moving AI map has no marks, and has costs only beside the option `walls`";
        return Err(text.error(header_line, cause));
    }
    let mut lines = text.lines().filter(|(_, line)| !is_blank(line)).peekable();
    while let Some((line, _)) = lines.next_if(|&(line, _)| line < header_line) {
        notes.push(text.note(line, "skipped this line, which comes before the header"));
    }
    let (width, height) = read_header(text, &mut lines)?;

    let rows: Vec<_> = lines.by_ref().take(height).map(|(line, row)| (line, row.trim())).collect();
    if let Some((y, &(line, row))) = rows.iter().enumerate().find(|(_, row)| length(row.1) != width)
    {
        let cause = format!("row {y} is {} wide, but the header says width {width}", length(row));
        return Err(text.error(line, cause));
    }
    if rows.len() < height {
        let cause = format!("the header says height {height}, but the map is {} high", rows.len());
        return Err(text.error(text.lines().count(), cause));
    }
    if let Some((line, _)) = lines.next() {
        return Err(
            text.error(line, format!("the header says height {height}, but the map goes on"))
        );
    }
    let rows: Vec<_> = rows.into_iter().map(Row::drawn).collect();
    let terrain = read_cells(text, &rows, width, |_, symbol| {
        match symbol.character().unwrap_or_default().to_ascii_uppercase() {
            _ if options.walls.is_some() => terrain_of(symbol, options),
            '.' | 'G' => Ok(Terrain::OPEN),
            '@' | 'O' | 'T' => Ok(Terrain::Wall),
            'S' => Ok(Terrain::Swamp),
            'W' => Ok(Terrain::Water),
            _ => Err("is no Moving AI terrain; those are . G @ O T S W, unless the option `walls` names the walls".into()),
        }
    })?;
    Ok(Cells { width, terrain, marks: [None; 2] })
}

/// Reads up to the line `map`, and gives the width and height.
fn read_header<'a>(
    text: &Text,
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Result<(usize, usize), Error> {
    let (mut width, mut height) = (None, None);
    for (line, content) in lines {
        let refuse = |cause: &str| {
            let shown: String = content.trim().chars().take(40).collect();
            text.error(line, format!("{shown:?}: {cause}"))
        };
        let (key, value) = entry(content);
        let side = match key.to_ascii_lowercase().as_str() {
            "type" if value.eq_ignore_ascii_case("octile") => continue,
            "type" => return Err(refuse("only maps of type octile can be read")),
            "width" => &mut width,
            "height" => &mut height,
            "map" => {
                let (width, height) = width
                    .zip(height)
                    .ok_or_else(|| refuse("the header must give a height and a width first"))?;
                check_size(width, height).map_err(|error| text.error(line, error))?;
                return Ok((width, height));
            }
            _ if key.starts_with('#') => continue,
            _ => return Err(refuse("expected `type`, `height`, `width` or `map` in the header")),
        };
        let cells = value.parse().map_err(|_| refuse("expected a whole number of cells"))?;
        if side.replace(cells).is_some_and(|earlier| earlier != cells) {
            return Err(refuse("the header gave another number for this before"));
        }
    }
    Err(text.error(text.lines().count(), "the file ends in its header, before the line `map`"))
}

/// A header line's first word, and the rest.
fn entry(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(key, value)| (key, value.trim()))
}
