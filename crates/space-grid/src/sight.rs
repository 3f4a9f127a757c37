//! Straight lines across a grid: line of sight, and paths smoothed into waypoints.

use std::cmp::Ordering;

use search_core::StateSpace;

use crate::cell::Cell;
use crate::grid::{Grid, GridPath};
use crate::terrain::Terrain;

impl Grid {
    /// Whether the straight line between the centres of two cells touches no wall, not even at a
    /// corner. It is the same both ways, and false if either cell is a wall or outside the grid.
    ///
    /// ```
    /// use space_grid::{Cell, Map, Movement};
    ///
    /// let grid = Map::parse(&"...\n.#.".into(), Movement::EightWay)?.into_grid();
    /// assert!(grid.line_of_sight(Cell::new(0, 0), Cell::new(2, 0)));
    /// assert!(!grid.line_of_sight(Cell::new(0, 1), Cell::new(1, 0)));
    /// # Ok::<(), space_grid::Error>(())
    /// ```
    pub fn line_of_sight(&self, from: Cell, to: Cell) -> bool {
        self.sight_blocked_at(from, to).is_none()
    }

    /// The cell at which the [line of sight](Self::line_of_sight) from `from` to `to` stops: the
    /// first that it touches which is a wall or outside the grid. `None` if the line is clear.
    ///
    /// ```
    /// use space_grid::{Cell, Map, Movement};
    ///
    /// let grid = Map::parse(&".#.#.".into(), Movement::EightWay)?.into_grid();
    /// assert_eq!(grid.sight_blocked_at(Cell::new(4, 0), Cell::new(0, 0)), Some(Cell::new(3, 0)));
    /// # Ok::<(), space_grid::Error>(())
    /// ```
    pub fn sight_blocked_at(&self, from: Cell, to: Cell) -> Option<Cell> {
        let blocks = |cell| !self.allows(&cell);
        if blocks(from) { Some(from) } else { first_touched(from, to, blocks) }
    }

    /// Waypoints for `path`: some of its cells, from the first to the last, to walk between in
    /// straight lines. Together those are no longer than the path.
    ///
    /// Each line is one move of the path, or else is [in sight](Self::line_of_sight), crosses no
    /// shore, and touches no ground that costs more than the cells that it skips. So a waypoint
    /// sees the one before, unless the path's own move cuts a corner.
    ///
    /// ```
    /// use space_grid::{Cell, Grid, Movement, Terrain};
    ///
    /// let grid = Grid::from_fn(9, 9, Movement::FourWay, |_| Terrain::OPEN)?;
    /// let (start, target) = (Cell::new(0, 0), Cell::new(8, 3));
    /// let path = grid.path(start, target)?.expect("the grid is open");
    /// assert_eq!(grid.smooth(&path), [start, target]);
    /// # Ok::<(), space_grid::Error>(())
    /// ```
    pub fn smooth(&self, path: &GridPath) -> Vec<Cell> {
        let kind = |cell| {
            let terrain = self.get(cell).filter(|&terrain| terrain != Terrain::Wall)?;
            Some((terrain == Terrain::Water, terrain.cost()))
        };
        let mut waypoints = vec![*path.start()];
        for stretch in path.states()[1..].chunk_by(|&a, &b| kind(a) == kind(b)) {
            let Some((is_water, cost)) = kind(stretch[0]) else {
                waypoints.extend(stretch);
                continue;
            };
            let is_clear = |from, to| {
                let is_no_worse = |(water, other)| water == is_water && other <= cost;
                kind(from).is_some_and(|(water, _)| water == is_water)
                    && first_touched(from, to, |cell| !kind(cell).is_some_and(is_no_worse))
                        .is_none()
            };
            add_waypoints(&mut waypoints, stretch, is_clear);
        }
        waypoints
    }
}

/// Adds waypoints for the cells `ahead`, which follow the last one.
fn add_waypoints(
    waypoints: &mut Vec<Cell>,
    mut ahead: &[Cell],
    is_clear: impl Fn(Cell, Cell) -> bool,
) {
    let fixed = waypoints.len();
    while !ahead.is_empty() {
        let from = waypoints[waypoints.len() - 1];
        // The end may be in sight though cells before it are not.
        let last = ahead.len() - 1;
        let (mut clear, mut blocked) = (if is_clear(from, ahead[last]) { last } else { 0 }, None);
        // Doubling and then halving, since trying each cell of a long line would be quadratic.
        while clear + 1 < blocked.unwrap_or(ahead.len()) {
            let further = (2 * clear + 1).min(last);
            let next = blocked.map_or(further, |blocked| clear.midpoint(blocked));
            if is_clear(from, ahead[next]) { clear = next } else { blocked = Some(next) }
        }
        // The path may have come back into the sight of an earlier waypoint.
        while waypoints.len() > fixed && is_clear(waypoints[waypoints.len() - 2], ahead[clear]) {
            waypoints.pop();
        }
        waypoints.push(ahead[clear]);
        ahead = &ahead[clear + 1..];
    }
}

/// The first cell after `from` that the line between two centres touches and that `blocks`.
fn first_touched(from: Cell, to: Cell, blocks: impl Fn(Cell) -> bool) -> Option<Cell> {
    let (dx, dy) = from.offset_to(to);
    let (across, down) = ((dx.signum() as i16, 0), (0, dy.signum() as i16));
    let (width, height) = (dx.abs(), dy.abs());
    // Positive if the line meets the cell's side before its top or bottom, and 0 at its corner.
    let mut lead = width - height;
    let mut cell = from;
    while cell != to {
        let (beside, below) = (cell.offset(across), cell.offset(down));
        (cell, lead) = match lead.cmp(&0) {
            Ordering::Greater => (beside, lead - 2 * height),
            Ordering::Less => (below, lead + 2 * width),
            Ordering::Equal if blocks(beside) => return Some(beside),
            Ordering::Equal if blocks(below) => return Some(below),
            Ordering::Equal => (beside.offset(down), 2 * (width - height)),
        };
        if blocks(cell) {
            return Some(cell);
        }
    }
    None
}
