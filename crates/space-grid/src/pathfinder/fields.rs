//! Making and updating the flow fields of a pathfinder.

use std::time::Duration;

use search_core::{Budget, Limits};

use super::finder::Pathfinder;
use crate::cell::Cell;
use crate::error::Error;
use crate::field::flow::FlowField;
use crate::field::spread::{Frontier, Measure};
use crate::grid::Grid;

/// The cells that a field visits between two looks at the clock.
const STRIDE: u64 = 512;

/// A range allows for rounding, so that one of `2.0 * SQRT_2` holds two diagonal moves.
const ROUNDING: f64 = 1e-9;

/// The options of a [`FlowField`], made by [`Pathfinder::field`].
///
/// ```
/// use space_grid::{Cell, Map, Movement, Pathfinder};
///
/// let mut finder = Pathfinder::new(Map::parse(&"..9..".into(), Movement::FourWay)?.into_grid());
/// let reach = finder.field([Cell::new(0, 0)]).outward().within(10.0).build()?;
/// assert_eq!(reach.iter().map(|(_, cost)| cost).collect::<Vec<_>>(), [0.0, 1.0, 10.0]);
/// assert_eq!(reach.cost(Cell::new(4, 0)), None);
/// # Ok::<(), space_grid::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a field is made by `build` or `start`"]
pub struct FieldBuilder<'a> {
    finder: &'a mut Pathfinder,
    ends: Vec<Cell>,
    unit_size: usize,
    is_outward: bool,
    range: f64,
}

impl<'a> FieldBuilder<'a> {
    pub(super) fn new(finder: &'a mut Pathfinder, ends: Vec<Cell>) -> Self {
        Self { finder, ends, unit_size: 1, is_outward: false, range: f64::INFINITY }
    }

    /// Makes the ends starts, not targets: where can a unit get to, and for how much? The costs
    /// differ, since a path pays for its last cell and not for its first.
    pub fn outward(self) -> Self {
        Self { is_outward: true, ..self }
    }

    /// Leaves out the cells that cost more than `range`, and spends no search on them.
    pub fn within(self, range: f64) -> Self {
        Self { range, ..self }
    }

    /// For a unit of `size` by `size` cells, [as for a route](crate::RouteBuilder::unit_size).
    pub fn unit_size(self, size: usize) -> Self {
        Self { unit_size: size, ..self }
    }

    /// Builds the whole field. It fails if an end is outside the grid or has no room for the unit,
    /// or if the range is negative or NaN.
    pub fn build(self) -> Result<FlowField, Error> {
        self.begin(u64::MAX)
    }

    /// As [`build`](Self::build), but leaves the search to [`FlowField::update_for`].
    pub fn start(self) -> Result<FlowField, Error> {
        self.begin(0)
    }

    fn begin(self, steps: u64) -> Result<FlowField, Error> {
        let Self { finder, ends, unit_size, is_outward, range } = self;
        if range.is_nan() || range < 0.0 {
            return Err(Error::BadRange { range });
        }
        let tables = finder.tables_mut(unit_size)?;
        let (grid, role) = (tables.grid(), if is_outward { "start" } else { "target" });
        ends.iter().try_for_each(|&end| grid.check_room(role, end, unit_size))?;
        let measure = if is_outward { Measure::FromEnds } else { Measure::ToEnds };
        let frontier = Frontier::new(measure, (range * (1.0 + ROUNDING)).next_up());
        let mut field = FlowField::new(grid, tables.stamps(), ends, unit_size, frontier);
        field.advance(grid, steps);
        Ok(field)
    }
}

impl FlowField {
    /// Takes in the edits made since the last update, and repairs only the cells whose paths they
    /// changed. Without edits it returns at once.
    pub fn update(&mut self, finder: &mut Pathfinder) -> Result<(), Error> {
        self.step(finder, u64::MAX).map(drop)
    }

    /// As [`update`](Self::update), for about `time`, and always a little. Returns whether the
    /// field is [ready](Self::is_ready). Edits between the calls lose no work that they leave valid.
    pub fn update_for(&mut self, finder: &mut Pathfinder, time: Duration) -> Result<bool, Error> {
        let mut budget = Budget::new(Limits::none().max_time(time));
        let grid = self.catch_up(finder)?;
        while !self.advance(grid, STRIDE) {
            match budget.poll() {
                Err(search_core::Error::Stopped { .. }) => return Ok(false),
                other => other?,
            }
        }
        Ok(true)
    }

    /// As [`update_for`](Self::update_for), visiting at most this many cells. It reads no clock, so
    /// every machine does the same.
    pub fn step(&mut self, finder: &mut Pathfinder, cells: u64) -> Result<bool, Error> {
        let grid = self.catch_up(finder)?;
        Ok(self.advance(grid, cells))
    }

    fn catch_up<'a>(&mut self, finder: &'a mut Pathfinder) -> Result<&'a Grid, Error> {
        let tables = finder.tables_mut(self.unit_size)?;
        self.take_in_edits(tables.grid(), tables.stamps());
        Ok(tables.grid())
    }
}
