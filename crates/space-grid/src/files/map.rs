//! A grid from a file, in either format.

use statespace_text::{Reader, Text};

use super::options::MazeOptions;
use super::{maze, moving_ai};
use crate::cell::Cell;
use crate::error::Error;
use crate::grid::{Grid, GridPath};
use crate::movement::Movement;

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
/// Anything else is read as an **ASCII maze**, whose rows are all of one length: `#` is a wall, `.`
/// and a space are open, a digit is the cost to enter, `S` marks the start, and `G` or `E` the
/// target. A maze drawn with dots may be indented. Cells may be separated by spaces, commas or
/// tabs, and a first line may give the size. [`MazeOptions`] names other symbols.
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
    marks: maze::Marks,
    notes: Vec<String>,
}

impl Map {
    /// Reads the file at `path`, of up to 256 MiB, as [`parse`](Self::parse) does.
    pub fn open(path: impl AsRef<std::path::Path>, movement: Movement) -> Result<Self, Error> {
        Self::parse(&Reader::new().open(path)?, movement)
    }

    /// Reads a map in either format. An error names the line, and the cell if one is at fault.
    pub fn parse(text: &Text, movement: Movement) -> Result<Self, Error> {
        Self::parse_with(text, movement, &MazeOptions::new())
    }

    /// As [`parse`](Self::parse), with `options` for a maze. It fails if they name walls or marks
    /// for a Moving AI map, whose symbols are fixed.
    pub fn parse_with(
        text: &Text,
        movement: Movement,
        options: &MazeOptions,
    ) -> Result<Self, Error> {
        let mut notes = text.notes().to_vec();
        let (grid, marks) = match moving_ai::header_line(text) {
            Some(line) if options.walls.is_some() || options.marks.is_some() => {
                let cause = "this is a Moving AI map, but the option `walls` and the option `marks` are for mazes";
                return Err(text.error(line, cause).into());
            }
            Some(line) => (moving_ai::parse(text, line, movement, &mut notes)?, Default::default()),
            None => maze::parse(text, movement, options, &mut notes)?,
        };
        Ok(Self { grid, marks, notes })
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

    /// Guesses made in reading that could be wrong, as sentences for the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
