//! The pathfinder's queries.

use std::fmt;

use search_core::{AStar, Limits, OutcomeOf, StateSpace};

use super::nearest::nearest_reachable;
use super::request::{Request, cell_by_cell};
use super::tables::Tables;
use crate::cell::Cell;
use crate::components::reachable_from;
use crate::error::Error;
use crate::grid::{Grid, GridPath};
use crate::picture::recorder::Recorder;
use crate::terrain::Terrain;

/// Answers many queries on a grid that may change between them, by the best method that applies.
///
/// That is jump point search where the grid [supports it](Grid::supports_jump_points) and its
/// walls are not so scattered that jumps are short, and otherwise A*. Either way a path is a
/// cheapest one, cell by cell. The tables take 4 bytes a cell, and 16 more for jump points. A clone
/// shares the grid and the tables until it is edited, so each thread can have one.
///
/// ```
/// use space_grid::{Cell, Grid, Movement, Pathfinder, Terrain};
///
/// let wall = |cell: Cell| if cell.x == 4 { Terrain::Wall } else { Terrain::OPEN };
/// let mut finder = Pathfinder::new(Grid::from_fn(9, 9, Movement::EightWay, wall)?);
/// let (start, door, target) = (Cell::new(0, 4), Cell::new(4, 4), Cell::new(8, 4));
/// assert!(!finder.connected(start, target));
/// assert_eq!(finder.path_towards(start, target)?.end(), &Cell::new(3, 4));
///
/// finder.set(door, Terrain::OPEN)?;
/// assert_eq!(finder.path(start, target)?.map(|path| path.cost()), Some(8.0));
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Clone)]
pub struct Pathfinder {
    pub(super) tables: Tables,
    pub(super) engine: AStar,
}

impl Pathfinder {
    /// Takes over `grid` and builds its tables, in time proportional to its cells.
    pub fn new(grid: Grid) -> Self {
        Self { tables: Tables::new(grid, false), engine: AStar::new() }
    }

    /// As [`new`](Self::new), with jump points even where A* is quicker: the command's `jps`.
    #[doc(hidden)]
    pub fn always_jumping(grid: Grid) -> Self {
        Self { tables: Tables::new(grid, true), engine: AStar::new() }
    }

    /// The grid, with every edit so far.
    pub fn grid(&self) -> &Grid {
        self.tables.grid()
    }

    /// Changes one cell. It fails if the cell is outside the grid.
    ///
    /// The next search repairs the jumps, once for all the edits before it. An edit that may have
    /// cut the map in two searches both sides until they meet or the smaller one ends.
    pub fn set(&mut self, cell: Cell, terrain: Terrain) -> Result<(), Error> {
        self.tables.set(cell, terrain)
    }

    /// Whether a path leads from `start` to `target`; false if either is a wall or outside the grid.
    ///
    /// It compares two labels, and searches only on a grid with one-way [water](Terrain::Water).
    pub fn connected(&mut self, start: Cell, target: Cell) -> bool {
        self.tables.shares_component(start, target)
            && (self.grid().is_undirected()
                || reachable_from(self.grid(), start).any(|cell| cell == target))
    }

    /// The cheapest path, or `None` if there is none. It fails as [`Grid::check_ends`] does.
    pub fn path(&mut self, start: Cell, target: Cell) -> Result<Option<GridPath>, Error> {
        Ok(self.answer(Request::new(start, target, Limits::none()), None)?.into_path()?)
    }

    /// The cheapest path to the reachable cell that is nearest to `target` in a straight line.
    /// Of cells that are equally near, it takes the one that costs least to reach.
    ///
    /// The target may be a wall. It fails if the start is one, or if either is outside the grid.
    pub fn path_towards(&mut self, start: Cell, target: Cell) -> Result<GridPath, Error> {
        self.grid().check_ends(start, start)?;
        self.grid().inside("target", target)?;
        let (grid, components) = self.tables.components();
        let mut paths = Vec::new();
        for end in nearest_reachable(grid, components, start, target) {
            paths.extend(self.path(start, end)?);
        }
        let cheapest = paths.into_iter().min_by(|a, b| a.cost().total_cmp(&b.cost()));
        Ok(cheapest.expect("the start is reachable, if no nearer cell is"))
    }

    /// As [`path`](Self::path), within `limits` and with statistics.
    ///
    /// With jump points, those are the states that are counted. The limits do not cover the
    /// tables or their repair. A limit on depth counts single moves, so it makes the search A*.
    /// An unreachable target is known without a search, so the outcome has no `closest` path: use
    /// [`path_towards`](Self::path_towards).
    pub fn search(
        &mut self,
        start: Cell,
        target: Cell,
        limits: Limits,
    ) -> Result<OutcomeOf<Grid>, Error> {
        self.answer(Request::new(start, target, limits), None)
    }

    /// As [`search`](Self::search), and marks the cells that it expands in `recorder`, for a
    /// [`Picture`](crate::Picture). The recorder should view a grid equal to this one.
    pub fn search_recorded(
        &mut self,
        start: Cell,
        target: Cell,
        limits: Limits,
        recorder: &Recorder<'_>,
    ) -> Result<OutcomeOf<Grid>, Error> {
        self.answer(Request::new(start, target, limits), Some(recorder))
    }

    fn answer(
        &mut self,
        request: Request,
        recorder: Option<&Recorder<'_>>,
    ) -> Result<OutcomeOf<Grid>, Error> {
        self.grid().check_ends(request.start, request.target)?;
        let Self { tables, engine } = self;
        if request.uses_jump_points(tables) {
            let query = request.query(tables);
            return cell_by_cell(engine.search(&request.jump_space(tables, recorder), query)?);
        }
        let query = request.query(tables);
        Ok(match recorder {
            Some(recorder) => engine.search(recorder, query),
            None => engine.search(tables.grid(), query),
        }?)
    }
}

impl fmt::Debug for Pathfinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pathfinder").field("grid", self.grid()).finish_non_exhaustive()
    }
}
