//! Where a table has changed, for fields and paused searches, which borrow nothing.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::cell::Cell;
use crate::grid::Grid;

/// The cells along the side of a tile.
const SIDE: usize = 4;

/// So many stamps are compared at once.
const RUN: usize = 128;

/// For each square tile of a grid, a number that names the last change to a table there.
///
/// No two changes in a process have the same number. So a tile with an equal stamp has equal
/// contents, whichever pathfinder or clone it belongs to, and nobody has to keep a list of edits.
#[derive(Clone)]
pub struct Stamps {
    columns: usize,
    tiles: Vec<u64>,
    /// The stamp of the last change anywhere.
    latest: u64,
}

impl Stamps {
    pub fn new(grid: &Grid) -> Self {
        let (columns, latest) = (grid.width().div_ceil(SIDE), new_stamp());
        Self { columns, tiles: vec![latest; columns * grid.height().div_ceil(SIDE)], latest }
    }

    /// Begins a change.
    pub fn renew(&mut self) {
        self.latest = new_stamp();
    }

    /// Notes that the change which has begun covers `cell`.
    #[inline]
    pub fn mark(&mut self, cell: Cell) {
        self.tiles[tile_of(cell, self.columns)] = self.latest;
    }

    /// As [`mark`](Self::mark), for `cell` and its neighbours.
    pub fn mark_around(&mut self, grid: &Grid, cell: Cell) {
        let span = |at: u16, side: usize| [at.saturating_sub(1), (at + 1).min(side as u16 - 1)];
        for y in span(cell.y, grid.height()) {
            span(cell.x, grid.width()).into_iter().for_each(|x| self.mark(Cell::new(x, y)));
        }
    }

    /// Becomes equal to `newer`, whose grid has the same size. Returns the cells of the tiles that
    /// differed, some of which may lie past the grid's edge.
    pub fn catch_up(&mut self, newer: &Self) -> impl Iterator<Item = Cell> + use<> {
        let mut changed = Vec::new();
        if std::mem::replace(&mut self.latest, newer.latest) != newer.latest {
            let runs = self.tiles.chunks_mut(RUN).zip(newer.tiles.chunks(RUN));
            for (run, (old, new)) in runs.enumerate().filter(|(_, (old, new))| old != new) {
                let differing = (0..old.len()).filter(|&at| old[at] != new[at]);
                changed.extend(differing.map(|at| run * RUN + at));
                old.copy_from_slice(new);
            }
        }
        let columns = self.columns;
        changed.into_iter().flat_map(move |tile| {
            let (left, top) = (tile % columns * SIDE, tile / columns * SIDE);
            (0..SIDE * SIDE)
                .map(move |at| Cell::new((left + at % SIDE) as u16, (top + at / SIDE) as u16))
        })
    }
}

/// The tiles that a paused search has read.
#[derive(Debug, Default)]
pub struct TilesRead {
    columns: usize,
    is_read: Vec<bool>,
    tiles: Vec<usize>,
}

impl TilesRead {
    pub fn new(stamps: &Stamps) -> Self {
        let is_read = vec![false; stamps.tiles.len()];
        Self { columns: stamps.columns, is_read, tiles: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, cell: Cell) {
        let tile = tile_of(cell, self.columns);
        if !std::mem::replace(&mut self.is_read[tile], true) {
            self.tiles.push(tile);
        }
    }
}

/// The stamps that one table had on some [`TilesRead`].
#[derive(Debug, Default)]
pub struct StampsSeen {
    latest: Option<u64>,
    stamps: Vec<u64>,
}

impl StampsSeen {
    /// Takes in the tiles that were read since the last call.
    pub fn extend(&mut self, read: &TilesRead, table: &Stamps) {
        self.latest = Some(table.latest);
        let new = &read.tiles[self.stamps.len()..];
        self.stamps.extend(new.iter().map(|&tile| table.tiles[tile]));
    }

    /// Whether `table` has not changed anywhere.
    pub fn is_latest_of(&self, table: &Stamps) -> bool {
        self.latest == Some(table.latest)
    }

    /// Whether `table` is still as it was on every tile that was read.
    pub fn match_those_of(&self, read: &TilesRead, table: &Stamps) -> bool {
        let is_same = |(&tile, stamp): (&usize, _)| table.tiles.get(tile) == Some(stamp);
        self.is_latest_of(table) || read.tiles.iter().zip(&self.stamps).all(is_same)
    }
}

#[inline]
fn tile_of(cell: Cell, columns: usize) -> usize {
    usize::from(cell.y) / SIDE * columns + usize::from(cell.x) / SIDE
}

fn new_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
