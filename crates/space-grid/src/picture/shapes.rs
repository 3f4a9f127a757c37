//! Sets of cells and paths as compact SVG path data. A cell's centre is at its coordinates.

use crate::cell::Cell;
use crate::grid::Grid;
use crate::terrain::Terrain;

/// The cells for which `is_in` holds, as horizontal strokes one unit wide.
///
/// Walls are drawn last, so a stroke runs on beneath them if that joins it to the next.
pub fn region(grid: &Grid, is_in: impl Fn(Cell) -> bool) -> String {
    let mut data = String::new();
    let mut pen = (0, 0);
    for y in 0..grid.height() as i32 {
        let cell = |x: i32| Cell::new(x as u16, y as u16);
        let mut columns = 0..grid.width() as i32;
        while let Some(first) = columns.find(|&x| is_in(cell(x))) {
            let is_covered = |&x: &i32| is_in(cell(x)) || grid.get(cell(x)) == Some(Terrain::Wall);
            let run = columns.by_ref().take_while(is_covered);
            let end = 1 + run.filter(|&x| is_in(cell(x))).last().unwrap_or(first);
            data += &if data.is_empty() {
                format!("M{} {y}h{}", f64::from(first) - 0.5, end - first)
            } else {
                format!("m{} {}h{}", first - pen.0, y - pen.1, end - first)
            };
            pen = (end, y);
        }
    }
    data
}

/// The line through `cells`, with a point only where it turns.
pub fn line(cells: &[Cell]) -> String {
    let turns = cells.windows(3).filter(|at| at[0].offset_to(at[1]) != at[1].offset_to(at[2]));
    let points = cells.first().into_iter().chain(turns.map(|at| &at[1])).chain(cells.last());
    format!("M{}", points.map(Cell::to_string).collect::<Vec<_>>().join(" "))
}

/// For each move, an arrowhead in the cell that it leaves.
pub fn arrows(moves: impl Iterator<Item = (Cell, Cell)>) -> String {
    let arrow = |(from, to): (Cell, Cell)| {
        let (dx, dy) = from.offset_to(to);
        let scale = 0.2 / f64::from(dx).hypot(dy.into());
        let (x, y) = (f64::from(dx) * scale, f64::from(dy) * scale);
        let [left, right] = [(-x - y, x - y), (y - x, -x - y)];
        let points = [left, (x, y), right]
            .map(|(dx, dy)| format!("{:.2},{:.2}", f64::from(from.x) + dx, f64::from(from.y) + dy));
        format!("M{}", points.join(" "))
    };
    moves.map(arrow).collect()
}
