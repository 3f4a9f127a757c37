//! The Manhattan distance with linear conflicts.

use std::fmt;

use search_core::Heuristic;

use crate::board::Board;
use crate::manhattan::Manhattan;
use crate::position::{Packing, Position, SLOTS};
use crate::slide::{Direction, Slide};
use crate::space::Tiles;

/// [`Manhattan`], plus two moves for each tile that must leave its own row or column to let others
/// pass. It is consistent and needs no tables.
///
/// ```
/// use search_core::{AStar, Query};
/// use space_tiles::{Board, LinearConflict, Tiles};
///
/// let goal = Board::ordered(3, 3)?;
/// let tiles = Tiles::new(&goal)?;
/// let query = Query::new(tiles.position(&"321/654/780".parse()?)?, tiles.goal());
/// let outcome = AStar::new().search(&tiles, query.heuristic_object(LinearConflict::new(&goal)))?;
/// assert!(outcome.path().is_some_and(|path| path.moves() >= 16));
/// # Ok::<(), space_tiles::Error>(())
/// ```
#[derive(Clone)]
pub struct LinearConflict {
    manhattan: Manhattan,
    rows: Lines,
    columns: Lines,
}

/// The rows, or the columns.
#[derive(Clone)]
struct Lines {
    count: usize,
    length: usize,
    /// From one line to the next, and from one cell of a line to the next.
    across: usize,
    along: usize,
    of_cell: [u8; SLOTS],
    /// The line in which each tile belongs, and one bit for its place in that line.
    homes: [(u8, u16); SLOTS],
}

impl LinearConflict {
    /// The heuristic toward `target`, for a space of that size.
    pub fn new(target: &Board) -> Self {
        let (width, height) = target.size();
        Self {
            manhattan: Manhattan::new(target),
            rows: Lines::new(target, height, width, 1),
            columns: Lines::new(target, width, 1, width),
        }
    }
}

impl Lines {
    fn new(target: &Board, count: usize, across: usize, along: usize) -> Self {
        let length = target.cells() / count;
        let (mut of_cell, mut homes) = ([0; SLOTS], [(u8::MAX, 0); SLOTS]);
        for (cell, &tile) in target.tiles().iter().enumerate() {
            of_cell[cell] = (cell / across % count) as u8;
            if tile != 0 {
                homes[usize::from(tile)] = (of_cell[cell], 1 << (cell / along % length));
            }
        }
        Self { count, length, across, along, of_cell, homes }
    }

    /// The fewest tiles that must leave `line` so that the rest of its own are in order.
    /// By patience sorting, each tile that covers another is one.
    #[inline]
    fn conflicts<P: Packing>(&self, line: u8, position: &Position<P>) -> u32 {
        let (mut tops, mut covered) = (0, 0);
        for place in 0..self.length {
            let tile = position.tile(usize::from(line) * self.across + place * self.along);
            let (home, bit) = self.homes[usize::from(tile) % SLOTS];
            let bit = bit * u16::from(home == line);
            let higher = tops & bit.wrapping_neg();
            tops ^= higher & higher.wrapping_neg() | bit;
            covered += u32::from(higher != 0);
        }
        covered
    }

    fn total<P: Packing>(&self, position: &Position<P>) -> u32 {
        (0..self.count).map(|line| self.conflicts(line as u8, position)).sum()
    }
}

impl<P: Packing> Heuristic<Tiles<P>> for LinearConflict {
    fn is_consistent(&self) -> bool {
        true
    }

    #[inline]
    fn estimate(&self, position: &Position<P>) -> u32 {
        let conflicts = self.rows.total(position) + self.columns.total(position);
        self.manhattan.estimate(position) + 2 * conflicts
    }

    /// A slide changes the conflicts of one line at most: the tile's own, if it enters or leaves it.
    #[inline(always)]
    fn update(&self, parent: &Position<P>, before: u32, slide: &Slide, child: &Position<P>) -> u32 {
        let estimate = self.manhattan.update(parent, before, slide, child);
        let lines = match slide.direction() {
            Direction::Up | Direction::Down => &self.rows,
            Direction::Left | Direction::Right => &self.columns,
        };
        let (home, _) = lines.homes[usize::from(slide.tile()) % SLOTS];
        if home != lines.of_cell[slide.from() % SLOTS] && home != lines.of_cell[slide.to() % SLOTS]
        {
            return estimate;
        }
        let change = lines.conflicts(home, child).wrapping_sub(lines.conflicts(home, parent));
        estimate.wrapping_add(change.wrapping_mul(2))
    }
}

impl fmt::Debug for LinearConflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LinearConflict").finish_non_exhaustive()
    }
}
