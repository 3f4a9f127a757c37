//! How to read a maze that follows another convention.

use super::symbol::Symbol;

/// Options for [`Map::parse_with`](crate::Map::parse_with). Messages about a maze name the one
/// that may help, as in "the option `walls`".
///
/// ```
/// use space_grid::{Map, MazeOptions, Movement};
///
/// let options = MazeOptions::new().walls("%").marks('P', '.');
/// let map = Map::parse_with(&"P%.\n   ".into(), Movement::FourWay, &options)?;
/// let (start, target) = map.ends(None, None)?;
/// assert_eq!(map.grid().path(start, target)?.map(|path| path.moves()), Some(4));
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MazeOptions {
    /// The characters that are walls, if any walls are named.
    pub(super) walls: Option<String>,
    /// The numbers that are walls in a list, if the walls are named by numbers alone.
    pub(super) wall_numbers: Vec<i64>,
    pub(super) costs: bool,
    pub(super) separators: Option<bool>,
    pub(super) marks: Option<[char; 2]>,
    pub(super) no_size_line: bool,
}

impl MazeOptions {
    /// The usual symbols, which [`Map`](crate::Map) lists.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes these characters the walls, and every other cell open ground of cost 1. For a matrix
    /// whose cells are separated, `symbols` may list whole numbers, as `57,58` and `-1` do.
    pub fn walls(self, symbols: &str) -> Self {
        let numbers = symbols.split([',', ' ']).filter(|part| !part.is_empty()).map(str::parse);
        let wall_numbers = numbers.collect::<Result<_, _>>().unwrap_or_default();
        Self { walls: Some(symbols.into()), wall_numbers, ..self }
    }

    /// Makes each number that is not a wall the cost to enter its cell, from 0 to 255.
    pub fn costs(self) -> Self {
        Self { costs: true, ..self }
    }

    /// Reads spaces as separators between the cells.
    pub fn separators(self) -> Self {
        Self { separators: Some(true), ..self }
    }

    /// Reads every character as a cell, even spaces and commas.
    pub fn no_separators(self) -> Self {
        Self { separators: Some(false), ..self }
    }

    /// Marks the start and the target by these characters, in place of `S` and `G` or `E`.
    pub fn marks(self, start: char, target: char) -> Self {
        Self { marks: Some([start, target]), ..self }
    }

    /// Reads the first line as a row, even if its numbers are the size of the rest.
    pub fn no_size_line(self) -> Self {
        Self { no_size_line: true, ..self }
    }

    pub(super) fn is_wall(&self, symbol: Symbol) -> bool {
        match (&self.walls, symbol) {
            (None, _) => matches!(symbol, Symbol::Character('#' | '█')),
            (_, Symbol::Number(number)) if !self.wall_numbers.is_empty() => {
                self.wall_numbers.contains(&number)
            }
            (_, Symbol::Character(',' | ' ')) if !self.wall_numbers.is_empty() => false,
            (Some(walls), _) => symbol.character().is_some_and(|it| walls.contains(it)),
        }
    }

    /// 0 if `symbol` marks the start, and 1 if it marks the target.
    pub(super) fn role_of(&self, symbol: Symbol) -> Option<usize> {
        match (self.marks, symbol.character()?) {
            (Some(marks), character) => marks.iter().position(|&mark| mark == character),
            (None, 'S' | 's') if !self.is_wall(symbol) => Some(0),
            (None, 'G' | 'g' | 'E' | 'e') if !self.is_wall(symbol) => Some(1),
            _ => None,
        }
    }

    /// Whether `character` is a wall or a mark.
    pub(super) fn names(&self, character: char) -> bool {
        let symbol = Symbol::Character(character);
        self.is_wall(symbol) || self.role_of(symbol).is_some()
    }
}
