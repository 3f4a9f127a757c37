//! The reachable cells that lie nearest to a target in a straight line.

use crate::cell::Cell;
use crate::grid::Grid;

/// Of the cells for which `is_reached` holds, all that are nearest to `target`. There must be one,
/// and the target must be on the grid.
pub fn nearest_reached(grid: &Grid, target: Cell, is_reached: impl Fn(Cell) -> bool) -> Vec<Cell> {
    let mut nearest = Nearest { target, squared_distance: u64::MAX, cells: Vec::new() };
    let mut radius = 0;
    while u64::from(radius).pow(2) <= nearest.squared_distance {
        let ring = square(grid, target, radius);
        ring.filter(|&cell| is_reached(cell)).for_each(|cell| nearest.offer(cell));
        radius += 1;
    }
    nearest.cells
}

struct Nearest {
    target: Cell,
    squared_distance: u64,
    cells: Vec<Cell>,
}

impl Nearest {
    fn offer(&mut self, cell: Cell) {
        let (dx, dy) = cell.offset_to(self.target);
        let squared = u64::from(dx.unsigned_abs()).pow(2) + u64::from(dy.unsigned_abs()).pow(2);
        if squared < self.squared_distance {
            self.squared_distance = squared;
            self.cells.clear();
        }
        if squared == self.squared_distance {
            self.cells.push(cell);
        }
    }
}

/// The cells of the grid on the edge of the square that reaches `radius` cells from `centre`.
fn square(grid: &Grid, centre: Cell, radius: u32) -> impl Iterator<Item = Cell> {
    let radius = radius as i32;
    // The places within `reach` of `middle`, and those just `radius` from it, on a side of `length`.
    let span = |middle: u16, reach: i32, length: usize| {
        (i32::from(middle) - reach).max(0)..=(i32::from(middle) + reach).min(length as i32 - 1)
    };
    let edges = move |middle: u16, length: usize| {
        let both = [-radius, radius].map(|offset| i32::from(middle) + offset);
        let distinct = both.into_iter().skip(usize::from(radius == 0));
        distinct.filter(move |at| (0..length as i32).contains(at))
    };
    let (width, height) = (grid.width(), grid.height());
    let rows = edges(centre.y, height)
        .flat_map(move |y| span(centre.x, radius, width).map(move |x| (x, y)));
    let columns = edges(centre.x, width)
        .flat_map(move |x| span(centre.y, radius - 1, height).map(move |y| (x, y)));
    rows.chain(columns).map(|(x, y)| Cell::new(x as u16, y as u16))
}
