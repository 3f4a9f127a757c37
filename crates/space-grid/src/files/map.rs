//! A grid from a file, in any format.

use statespace_text::{Bytes, Reader, Text};

use super::options::MazeOptions;
use super::rows::Cells;
use super::{maze, moving_ai};
use crate::cell::Cell;
use crate::error::Error;
use crate::grid::{Grid, GridPath};
use crate::movement::Movement;
use crate::terrain::Shore;

/// The cheapest path from the `S` of an ASCII maze to its `G` or `E`, or `None` if there is none.
///
/// It fails if the maze is not one that [`Map`] reads, or lacks a mark.
///
/// ```
/// use space_grid::{Movement, solve_maze};
///
/// assert_eq!(solve_maze("S.3G", Movement::FourWay)?.map(|path| path.cost()), Some(5.0));
/// assert_eq!(solve_maze("S.#G", Movement::FourWay)?, None);
/// # Ok::<(), space_grid::Error>(())
/// ```
pub fn solve_maze(maze: &str, movement: Movement) -> Result<Option<GridPath>, Error> {
    let map = Map::parse(&maze.into(), movement)?;
    let (start, target) = map.ends(None, None)?;
    map.grid.path(start, target)
}

/// A grid as a file gives it, with the start and target that it marks.
///
/// A **Moving AI map** has the lines `type octile`, `height H`, `width W` and `map`, then its rows:
/// `.` and `G` are open, `@`, `O` and `T` are walls, `S` is swamp and `W` is water, which
/// joins only water.
///
/// A **picture**, in PNG or PGM, needs the feature `image`. Each pixel is a cell. Dark ones are
/// walls, and so is the grey 205 with which robots' maps show unknown ground.
///
/// Anything else is read as an **ASCII maze**, whose rows are all of one length: `#` is a wall, `.`
/// and a space are open, a digit is the cost to enter, `S` marks the start, and `G` or `E` the
/// target. A maze drawn with dots may be indented. Cells may be separated by spaces, commas or
/// tabs, or listed in brackets, and a first line may give the size. [`MazeOptions`] names other
/// symbols. It must also say what the numbers of a matrix mean, unless all are from 1 to 9.
///
/// ```
/// use space_grid::{Cell, Map, Movement};
///
/// let text = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n";
/// let map = Map::parse(&text.into(), Movement::EightWay)?;
/// let path = map.grid().path(Cell::new(0, 0), Cell::new(2, 0))?;
/// assert_eq!(path.map(|path| path.cost()), Some(4.0));
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    grid: Grid,
    marks: [Option<Cell>; 2],
    notes: Vec<String>,
}

impl Map {
    /// Reads the text or the picture at `path`, of up to 256 MiB.
    pub fn open(path: impl AsRef<std::path::Path>, movement: Movement) -> Result<Self, Error> {
        Self::from_bytes(Reader::new().open_bytes(path)?, movement, &MazeOptions::new())
    }

    /// Reads a picture, or else text as [`parse_with`](Self::parse_with) does. A picture that is
    /// too large for a grid is refused before it is decoded.
    pub fn from_bytes(
        file: Bytes,
        movement: Movement,
        options: &MazeOptions,
    ) -> Result<Self, Error> {
        let is_picture = matches!(
            file.as_slice(),
            [0x89, b'P', b'N', b'G', ..] | [b'P', b'1'..=b'6', b'\n' | b'\r' | b' ', ..]
        );
        if !is_picture {
            return Self::parse_with(&file.into_text()?, movement, options);
        } else if options.walls.is_some() || options.marks.is_some() || options.costs {
            let cause =
                "is a picture, whose walls are its dark pixels; it takes no symbols or costs";
            return Err(file.error(cause).into());
        }
        #[cfg(feature = "image")]
        return Ok(Self::new(super::image::parse(&file)?, movement, Vec::new()));
        #[cfg(not(feature = "image"))]
        Err(file.error("is a picture, which needs the feature `image` of space-grid").into())
    }

    /// Reads a Moving AI map or a maze. An error names the line, and the cell if one is at fault.
    pub fn parse(text: &Text, movement: Movement) -> Result<Self, Error> {
        Self::parse_with(text, movement, &MazeOptions::new())
    }

    /// As [`parse`](Self::parse), with `options` that say what its symbols mean.
    pub fn parse_with(
        text: &Text,
        movement: Movement,
        options: &MazeOptions,
    ) -> Result<Self, Error> {
        let mut notes = Vec::new();
        let cells = match moving_ai::header_line(text) {
            Some(line) => moving_ai::parse(text, line, options, &mut notes)?,
            None => maze::parse(text, options, &mut notes)?,
        };
        Ok(Self::new(cells, movement, notes))
    }

    fn new(Cells { width, terrain, marks }: Cells, movement: Movement, notes: Vec<String>) -> Self {
        Self { grid: Grid::from_rows(width, movement, Shore::Closed, terrain), marks, notes }
    }

    /// The grid.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The grid, to keep or change.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// The cell that a maze marks as the start, usually by `S`.
    pub fn start(&self) -> Option<Cell> {
        self.marks[0]
    }

    /// The cell that a maze marks as the target, usually by `G` or `E`.
    pub fn target(&self) -> Option<Cell> {
        self.marks[1]
    }

    /// The start and target of a query: those given, or else those that the map marks.
    ///
    /// It fails if one is missing, on a wall or outside the map.
    pub fn ends(&self, start: Option<Cell>, target: Option<Cell>) -> Result<(Cell, Cell), Error> {
        let start = start.or(self.start()).ok_or(Error::Unmarked { role: "start" })?;
        let target = target.or(self.target()).ok_or(Error::Unmarked { role: "target" })?;
        self.grid.check_ends(start, target).map(|()| (start, target))
    }

    /// What was skipped in reading, as sentences for the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
