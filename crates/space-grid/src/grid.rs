//! The grid, as a state space.

use std::fmt;

use search_core::{
    AStar, Heuristic, Informed, Moves, Path, Reversible, StateIndex, StateSpace, index_by,
};

use crate::cell::Cell;
use crate::error::{self, Error, check_size};
use crate::estimate::OpenDistance;
use crate::movement::{Direction, Directions, Movement};
use crate::terrain::{Terrain, TerrainCounts};

/// A path across a [`Grid`].
pub type GridPath = Path<Cell, Direction, f64>;

/// A rectangle of cells: a [`StateSpace`] with predecessors, an index and consistent heuristics.
///
/// A move costs what the cell that it enters costs, times √2 on a diagonal. That √2 is rounded to
/// a multiple of 2⁻³², so costs up to two million add up exactly, and equal paths tie. To an
/// engine, a start or target on a wall or outside the grid is unreachable;
/// [`check_ends`](Self::check_ends) says which it is.
///
/// ```
/// use search_core::BidirectionalAStar;
/// use space_grid::{Cell, Grid, Movement, Terrain};
///
/// let ridge = |cell: Cell| Terrain::Ground(if cell.x == 2 { 10 } else { 1 });
/// let grid = Grid::from_fn(5, 3, Movement::FourWay, ridge)?;
/// let path = BidirectionalAStar::new().path(&grid, Cell::new(0, 1), Cell::new(4, 1))?;
/// assert_eq!(path.map(|path| path.cost()), Some(13.0));
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    width: usize,
    height: usize,
    movement: Movement,
    terrain: Vec<Terrain>,
    /// The legal moves from each cell, so that a search reads one byte instead of nine cells.
    exits: Vec<Directions>,
    counts: TerrainCounts,
}

impl Grid {
    /// The most cells that a side may have.
    pub const MAX_SIDE: usize = error::MAX_SIDE;

    /// The most cells that a grid may have.
    pub const MAX_CELLS: usize = error::MAX_CELLS;

    /// A grid whose cells `terrain` gives, row by row. It fails if the size is 0 or past the limits.
    pub fn from_fn(
        width: usize,
        height: usize,
        movement: Movement,
        terrain: impl FnMut(Cell) -> Terrain,
    ) -> Result<Self, Error> {
        check_size(width, height)?;
        let mut rows = Vec::with_capacity(width * height);
        rows.extend(cells(width, height).map(terrain));
        Ok(Self::from_rows(width, movement, rows))
    }

    /// The size must have passed `check_size`.
    pub(crate) fn from_rows(width: usize, movement: Movement, terrain: Vec<Terrain>) -> Self {
        let height = terrain.len() / width;
        let mut counts = TerrainCounts::new();
        terrain.iter().for_each(|&terrain| counts.add(terrain, 1));
        let mut grid = Self { width, height, movement, terrain, exits: Vec::new(), counts };
        let mut exits = Vec::with_capacity(width * height);
        cells(width, height).for_each(|cell| exits.push(grid.find_exits(cell)));
        grid.exits = exits;
        grid
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Which neighbours a move can reach.
    pub fn movement(&self) -> Movement {
        self.movement
    }

    /// Whether movement is four-way and all cells cost the same, so that a path of the fewest moves
    /// is also a cheapest one.
    pub fn has_equal_costs(&self) -> bool {
        self.movement == Movement::FourWay && self.counts.uniform_cost().is_some()
    }

    /// Whether a [`Pathfinder`](crate::Pathfinder) can search this grid by jump points: it has
    /// diagonal moves, open cells that all cost the same, and no side longer than 32,767.
    pub fn supports_jump_points(&self) -> bool {
        self.movement != Movement::FourWay
            && self.counts.uniform_cost().is_some()
            && i16::try_from(self.width.max(self.height)).is_ok()
    }

    /// What `cell` is made of, or `None` if it is outside the grid.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Terrain> {
        self.contains(cell).then(|| self.terrain[self.rank(cell)])
    }

    /// Changes one cell, in constant time. It fails if the cell is outside the grid.
    pub fn set(&mut self, cell: Cell, terrain: Terrain) -> Result<(), Error> {
        let (old, rank) = (self.inside("cell", cell)?, self.rank(cell));
        self.counts.add(old, -1);
        self.counts.add(terrain, 1);
        self.terrain[rank] = terrain;
        for near in block(cell) {
            if self.contains(near) {
                let rank = self.rank(near);
                self.exits[rank] = self.find_exits(near);
            }
        }
        Ok(())
    }

    /// Fails, naming the cell, if `start` or `target` is on a wall or outside the grid.
    pub fn check_ends(&self, start: Cell, target: Cell) -> Result<(), Error> {
        for (role, cell) in [("start", start), ("target", target)] {
            if self.inside(role, cell)? == Terrain::Wall {
                return Err(Error::OnWall { role, cell });
            }
        }
        Ok(())
    }

    /// The cheapest path, or `None` if there is none. It fails as
    /// [`check_ends`](Self::check_ends) does. For many queries, use a
    /// [`Pathfinder`](crate::Pathfinder).
    pub fn path(&self, start: Cell, target: Cell) -> Result<Option<GridPath>, Error> {
        self.check_ends(start, target)?;
        Ok(AStar::new().path(self, start, target)?)
    }

    /// This grid stretched or shrunk to a size, each cell taken from its place in the original.
    pub(crate) fn scaled(&self, width: usize, height: usize) -> Result<Self, Error> {
        check_size(width, height)?;
        let original = |Cell { x, y }| {
            let (x, y) =
                (usize::from(x) * self.width / width, usize::from(y) * self.height / height);
            self.terrain[y * self.width + x]
        };
        let rows = cells(width, height).map(original).collect();
        Ok(Self::from_rows(width, self.movement, rows))
    }

    /// Every cell, row by row.
    pub(crate) fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + use<> {
        cells(self.width, self.height)
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.terrain.len()
    }

    pub(crate) fn counts(&self) -> &TerrainCounts {
        &self.counts
    }

    #[inline(always)]
    pub(crate) fn rank(&self, cell: Cell) -> usize {
        usize::from(cell.y) * self.width + usize::from(cell.x)
    }

    #[inline]
    pub(crate) fn cell_at(&self, rank: usize) -> Cell {
        Cell::new((rank % self.width) as u16, (rank / self.width) as u16)
    }

    /// What each direction adds to a rank.
    pub(crate) fn rank_offsets(&self) -> [isize; 8] {
        let offset = |(dx, dy): (i16, i16)| isize::from(dy) * self.width as isize + isize::from(dx);
        Direction::ALL.map(|way| offset(way.offset()))
    }

    /// What the cell of this rank costs to enter.
    #[inline(always)]
    pub(crate) fn cost_at(&self, rank: usize) -> f64 {
        self.terrain[rank].cost().into()
    }

    #[inline(always)]
    pub(crate) fn exits_at(&self, rank: usize) -> Directions {
        self.exits[rank]
    }

    #[inline(always)]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        usize::from(cell.x) < self.width && usize::from(cell.y) < self.height
    }

    pub(crate) fn inside(&self, role: &'static str, cell: Cell) -> Result<Terrain, Error> {
        self.get(cell).ok_or(Error::Outside { role, cell, width: self.width, height: self.height })
    }

    #[inline]
    fn find_exits(&self, cell: Cell) -> Directions {
        let here = self.terrain[self.rank(cell)];
        let open = Directions::matching(
            #[inline(always)]
            |way| self.get(cell.offset(way.offset())).is_some_and(|next| here.joins(next)),
        );
        open.allowed_by(self.movement)
    }

    #[inline(always)]
    pub(crate) fn exits(&self, cell: Cell) -> Directions {
        match self.exits.get(self.rank(cell)) {
            Some(&exits) if usize::from(cell.x) < self.width => exits,
            _ => Directions::default(),
        }
    }

    /// The cost between two cells on a grid without walls whose every cell is the cheapest.
    #[inline]
    pub(crate) fn distance_to(&self, end: Cell) -> OpenDistance {
        OpenDistance::new(self.movement, self.counts.lowest_cost(), end)
    }
}

/// `cell` and its eight neighbours, on the grid or not: those whose moves depend on its terrain.
pub fn block(cell: Cell) -> impl Iterator<Item = Cell> {
    Direction::ALL.into_iter().map(move |way| cell.offset(way.offset())).chain([cell])
}

fn cells(width: usize, height: usize) -> impl DoubleEndedIterator<Item = Cell> {
    (0..height as u16).flat_map(move |y| (0..width as u16).map(move |x| Cell::new(x, y)))
}

impl StateSpace for Grid {
    type State = Cell;
    type Action = Direction;
    type Cost = f64;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, out: &mut impl Moves<Self>) {
        let exits = self.exits(cell);
        if self.counts.is_weighted() {
            for way in exits {
                let next = cell.offset(way.offset());
                let cost = f64::from(self.terrain[self.rank(next)].cost());
                out.push_weighted(way, next, cost * way.length());
            }
        } else {
            exits.for_each_unrolled(
                #[inline(always)]
                |way| out.push_weighted(way, cell.offset(way.offset()), way.length()),
            );
        }
    }

    #[inline]
    fn allows(&self, &cell: &Cell) -> bool {
        self.get(cell).is_some_and(|terrain| terrain != Terrain::Wall)
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<Cell>> {
        let width = self.width;
        let index = index_by(self.terrain.len(), move |cell: &Cell| {
            usize::from(cell.y) * width + usize::from(cell.x)
        });
        Some(index.with_unrank(move |rank| Cell::new((rank % width) as u16, (rank / width) as u16)))
    }

    fn is_undirected(&self) -> bool {
        true
    }
}

impl Reversible for Grid {
    #[inline(always)]
    fn predecessors(&self, &cell: &Cell, out: &mut impl Moves<Self>) {
        let cost = self.get(cell).map_or(1.0, |terrain| f64::from(terrain.cost()));
        for way in self.exits(cell) {
            out.push_weighted(way.opposite(), cell.offset(way.offset()), cost * way.length());
        }
    }
}

impl Informed for Grid {
    #[inline]
    fn heuristic(&self, &target: &Cell) -> impl Heuristic<Self> {
        self.distance_to(target)
    }

    #[inline]
    fn heuristic_from(&self, &start: &Cell) -> impl Heuristic<Self> {
        self.distance_to(start)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("width", &self.width)
            .field("height", &self.height)
            .field("movement", &self.movement)
            .finish_non_exhaustive()
    }
}
