//! Which tiles share a table, and the reflections that map a goal onto the tables.
//!
//! A table depends on cells, not on the numbers of the tiles that belong there. So all goals whose
//! blanks mirror each other share one set of tables.

use std::fmt;

use crate::board::Board;

/// A table has at most 2²⁴ entries.
pub const ENTRY_BITS: usize = 24;
pub const MAX_PATTERN: usize = 6;
pub const MAX_TABLES: usize = 5;

/// The best known split of the 15-puzzle into tables of this size, for a blank in cell 0.
const FIFTEEN: [&[u8]; 3] = [&[1, 2, 4, 5, 8, 9], &[3, 6, 7, 10, 11, 15], &[12, 13, 14]];

/// The tiles of one table, named by their cells in the goal.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// Any board of the size.
    pub frame: Board,
    pub blank: usize,
    pub homes: Vec<u8>,
}

impl Pattern {
    /// An entry's number has one digit for each tile: its cell.
    pub fn place_value(&self, member: usize) -> usize {
        self.frame.cells().pow(member as u32)
    }

    pub fn entries(&self) -> usize {
        self.place_value(self.homes.len())
    }

    /// How many of the entries are in use.
    pub fn placements(&self) -> u64 {
        (0..self.homes.len()).map(|member| (self.frame.cells() - member) as u64).product()
    }
}

/// Everything that the table depends on, fit for a file's name.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = self.frame.size();
        write!(f, "tiles-v1-{width}x{height}-blank-{}-cells", self.blank)?;
        self.homes.iter().try_for_each(|cell| write!(f, "-{cell}"))
    }
}

#[derive(Debug)]
pub struct Partition {
    pub patterns: Vec<Pattern>,
    /// Two maps from the goal's cells to the tables'. They are equal if the goal has no reflection.
    pub views: [Vec<usize>; 2],
}

impl Partition {
    pub fn new(goal: &Board) -> Self {
        let mut views = symmetries(goal);
        let blank = views.iter().map(|view| view[goal.blank()]).min().unwrap_or(0);
        views.retain(|view| view[goal.blank()] == blank);
        let views = [views[0].clone(), views[views.len().min(2) - 1].clone()];
        let pattern = |homes| Pattern { frame: *goal, blank, homes };
        Self { patterns: groups(goal, blank as u8).into_iter().map(pattern).collect(), views }
    }
}

fn symmetries(board: &Board) -> Vec<Vec<usize>> {
    let (width, height) = board.size();
    let image = |kind: usize, cell: usize| {
        let (x, y) = (cell % width, cell / width);
        let x = if kind & 1 == 0 { x } else { width - 1 - x };
        let y = if kind & 2 == 0 { y } else { height - 1 - y };
        if kind & 4 == 0 { y * width + x } else { x * width + y }
    };
    let kinds = if width == height { 8 } else { 4 };
    (0..kinds).map(|kind| (0..board.cells()).map(|cell| image(kind, cell)).collect()).collect()
}

/// Neighbouring tiles interact most, so groups are compact: stretches of a walk that snakes
/// through bands two or three cells wide, and leaves the smallest group near the blank.
fn groups(board: &Board, blank: u8) -> Vec<Vec<u8>> {
    let (width, height) = board.size();
    if (width, height) == (4, 4) {
        let home = |&cell: &u8| if cell == blank { 0 } else { cell };
        return FIFTEEN.iter().map(|group| group.iter().map(home).collect()).collect();
    }
    let cells = board.cells();
    let mut walk: Vec<u8> = (0..cells as u8).filter(|&cell| cell != blank).collect();
    walk.sort_by_key(|&cell| {
        let (x, y) = (usize::from(cell) % width, usize::from(cell) / width);
        let (across, along) = if width <= height { (x, y) } else { (y, x) };
        let band = (across / 2).min(width.min(height) / 2 - 1);
        (band, if band % 2 == 0 { along } else { cells - along }, across)
    });
    let fits = |&size: &usize| size <= cells / 2 && cells.pow(size as u32) <= 1 << ENTRY_BITS;
    let size = (1..=MAX_PATTERN).take_while(fits).last().unwrap_or(1);
    walk.rchunks(size).map(<[u8]>::to_vec).collect()
}
