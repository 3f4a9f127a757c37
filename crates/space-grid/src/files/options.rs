//! How to read a maze that follows another convention.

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
    pub(super) walls: Option<String>,
    pub(super) marks: Option<[char; 2]>,
    pub(super) no_size_line: bool,
}

impl MazeOptions {
    /// The usual symbols, which [`Map`](crate::Map) lists.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes these characters the walls, and every other one open ground of cost 1.
    pub fn walls(self, symbols: &str) -> Self {
        Self { walls: Some(symbols.into()), ..self }
    }

    /// Marks the start and the target by these characters, in place of `S` and `G` or `E`.
    pub fn marks(self, start: char, target: char) -> Self {
        Self { marks: Some([start, target]), ..self }
    }

    /// Reads the first line as a row, even if its numbers are the size of the rest.
    pub fn no_size_line(self) -> Self {
        Self { no_size_line: true, ..self }
    }

    pub(super) fn names_wall(&self, symbol: char) -> bool {
        self.walls.as_ref().is_some_and(|walls| walls.contains(symbol))
    }

    /// Whether `symbol` was named as a wall or a mark.
    pub(super) fn names(&self, symbol: char) -> bool {
        self.names_wall(symbol) || self.marks.is_some_and(|marks| marks.contains(&symbol))
    }
}
