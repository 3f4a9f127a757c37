//! The pathfinder's queries.

use std::collections::BTreeMap;
use std::fmt;

use search_core::{AStar, Limits, OutcomeOf};

use super::direct::DirectSearch;
use super::fields::FieldBuilder;
use super::route::RouteBuilder;
use super::sliced::PathSearch;
use super::tables::Tables;
use crate::cell::Cell;
use crate::error::{Error, MAX_UNIT_SIZE};
use crate::field::flow::FlowField;
use crate::grid::{Grid, GridPath};
use crate::picture::recorder::Recorder;
use crate::terrain::Terrain;
use crate::units::Area;

/// Answers many queries on a grid that may change between them, by the best method that applies.
///
/// That is jump point search where the grid [supports it](Grid::supports_jump_points) and its
/// walls are not so scattered that jumps are short. Otherwise it is A*, with landmarks once the
/// pathfinder is [prepared](Self::prepare). Either way a path is a cheapest one, cell by cell.
///
/// The tables take 5 bytes a cell, and 16 more for jump points or 64 for landmarks. A clone shares
/// the grid and the tables until it is edited, so each thread can have one.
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
    tables: Tables,
    /// For each size of unit above 1 that has been asked for, the tables of its own grid.
    units: BTreeMap<usize, Tables>,
    pub(super) engines: Engines,
}

/// The searches, with the memory that they keep between queries.
#[derive(Clone, Default)]
pub struct Engines {
    pub general: AStar,
    pub direct: DirectSearch,
}

impl Pathfinder {
    /// Takes over `grid` and builds its labels and jumps, in time proportional to its cells.
    pub fn new(grid: Grid) -> Self {
        Self {
            tables: Tables::new(grid, false),
            units: BTreeMap::new(),
            engines: Engines::default(),
        }
    }

    /// As [`new`](Self::new), with jump points even where A* is quicker: the command's `jps`.
    #[doc(hidden)]
    pub fn always_jumping(grid: Grid) -> Self {
        Self {
            tables: Tables::new(grid, true),
            units: BTreeMap::new(),
            engines: Engines::default(),
        }
    }

    /// Builds every table now, so that no query waits for one. Call it when the level loads.
    ///
    /// Where jump points do not apply it places sixteen landmarks, which takes as long as about
    /// twenty flow fields and makes routes several times quicker. It keeps them only if they raise the
    /// estimates enough to pay, and places none on a grid of more than 2²⁴ cells.
    ///
    /// Paths stay the cheapest after any edit. New walls and higher costs make the landmarks less
    /// sharp, so call it again once much of the map has changed.
    pub fn prepare(&mut self) {
        self.tables.prepare();
        self.units.values_mut().for_each(Tables::prepare);
    }

    /// The grid, with every edit so far.
    pub fn grid(&self) -> &Grid {
        self.tables.grid()
    }

    /// The grid as a unit of `size` by `size` cells finds it: each cell has the highest cost under
    /// the unit with its top left there, or is a wall if it has no room. [Smooth](Grid::smooth)
    /// that unit's paths on it. It fails unless `size` is from 1 to 32.
    ///
    /// Each size has tables of its own, which follow every edit. The first use builds them, so call
    /// this for each size before [`prepare`](Self::prepare).
    pub fn unit_grid(&mut self, size: usize) -> Result<&Grid, Error> {
        Ok(self.tables_mut(size)?.grid())
    }

    /// Changes one cell. It fails if the cell is outside the grid.
    ///
    /// The next search repairs the jumps or the landmarks. An edit that may have cut the map in two
    /// searches both sides until they meet or the smaller one ends.
    pub fn set(&mut self, cell: Cell, terrain: Terrain) -> Result<(), Error> {
        self.tables.set(cell, terrain)?;
        let grid = self.tables.grid();
        for (&size, tables) in &mut self.units {
            let covering = Area::around(grid, cell, size - 1, 0);
            let terrain = covering.under_unit(size, |cell| grid.get(cell));
            covering.cells().zip(terrain).try_for_each(|(cell, new)| tables.set(cell, new))?;
        }
        Ok(())
    }

    /// Whether a path leads from `start` to `target`; false if either is a wall or outside the grid.
    /// It compares two labels, and makes no search.
    pub fn connected(&mut self, start: Cell, target: Cell) -> bool {
        let (grid, components) = self.tables.components();
        components.of(grid, start).is_some_and(|label| components.of(grid, target) == Some(label))
    }

    /// The cheapest path, or `None` if there is none. It fails as [`Grid::check_ends`] does.
    pub fn path(&mut self, start: Cell, target: Cell) -> Result<Option<GridPath>, Error> {
        self.route(start, target).path()
    }

    /// A route with options: a large unit, occupied ends, the fewest turns, the nearest cell.
    pub fn route(&mut self, start: Cell, target: Cell) -> RouteBuilder<'_> {
        RouteBuilder::new(self, start, target)
    }

    /// The next move and the cost from every cell to the nearest of `targets`. It fails if one of
    /// them is a wall or outside the grid.
    pub fn flow_field(
        &mut self,
        targets: impl IntoIterator<Item = Cell>,
    ) -> Result<FlowField, Error> {
        self.field(targets).build()
    }

    /// A [flow field](Self::flow_field) with options: a range, a large unit, building in slices, or
    /// paths that start at the `ends`.
    pub fn field(&mut self, ends: impl IntoIterator<Item = Cell>) -> FieldBuilder<'_> {
        FieldBuilder::new(self, ends.into_iter().collect())
    }

    /// The cheapest path to the reachable cell that is nearest to `target` in a straight line.
    /// Of cells that are equally near, it takes the one that costs least to reach.
    ///
    /// The target may be a wall. It fails if the start is one, or if either is outside the grid.
    pub fn path_towards(&mut self, start: Cell, target: Cell) -> Result<GridPath, Error> {
        let cheapest = self.route(start, target).or_nearest().path()?;
        Ok(cheapest.expect("the start is reachable, if no nearer cell is"))
    }

    /// As [`path`](Self::path), within `limits` and with statistics. It takes about twice as long,
    /// and of several cheapest paths may give another.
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
        self.route(start, target).limits(limits).search()
    }

    /// Sets up a [`search`](Self::search) that runs in slices. No work is done yet. It fails as
    /// [`Grid::check_ends`] does.
    pub fn start(
        &mut self,
        start: Cell,
        target: Cell,
        limits: Limits,
    ) -> Result<PathSearch, Error> {
        self.route(start, target).limits(limits).start()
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
        self.route(start, target).limits(limits).search_recorded(Some(recorder))
    }

    /// The tables for a unit of this size, which are built on their first use.
    pub(super) fn tables_mut(&mut self, size: usize) -> Result<&mut Tables, Error> {
        Ok(self.tables_and_engines(size)?.0)
    }

    pub(super) fn tables_and_engines(
        &mut self,
        size: usize,
    ) -> Result<(&mut Tables, &mut Engines), Error> {
        let build = || Tables::new(self.tables.grid().for_unit(size), false);
        let tables = match size {
            1 => &mut self.tables,
            2..=MAX_UNIT_SIZE => self.units.entry(size).or_insert_with(build),
            _ => return Err(Error::BadUnitSize { size }),
        };
        Ok((tables, &mut self.engines))
    }

    /// The grid, and that of a unit of this size.
    pub(super) fn grids(&mut self, size: usize) -> Result<(&Grid, &Grid), Error> {
        self.tables_mut(size)?;
        Ok((self.grid(), self.units.get(&size).unwrap_or(&self.tables).grid()))
    }
}

impl fmt::Debug for Pathfinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pathfinder").field("grid", self.grid()).finish_non_exhaustive()
    }
}
