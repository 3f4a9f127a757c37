//! A plain Dijkstra that reads nothing of a grid but its terrain.

use std::collections::{BTreeMap, BTreeSet};

use space_grid::{Cell, Grid, GridPath, Movement, Terrain};

use crate::pathfinder::cells;

const DIAGONAL: f64 = 6_074_001_000.0 / 4_294_967_296.0;

const OFFSETS: [(i16, i16); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub struct Oracle {
    width: usize,
    movement: Movement,
    /// Where the unit has room: whether it is on water, and the highest cost under it.
    places: Vec<Option<(bool, u8)>>,
}

pub fn under(corner: Cell, size: u16) -> impl Iterator<Item = Cell> {
    (0..size * size).map(move |at| Cell::new(corner.x + at % size, corner.y + at / size))
}

fn beside(cell: Cell, (dx, dy): (i16, i16)) -> Cell {
    Cell::new(cell.x.wrapping_add_signed(dx), cell.y.wrapping_add_signed(dy))
}

impl Oracle {
    pub fn new(grid: &Grid, size: u16) -> Self {
        let place = |corner| {
            let (is_afloat, mut highest) = (grid.get(corner) == Some(Terrain::Water), 0);
            for cell in under(corner, size) {
                highest = highest.max(match (grid.get(cell)?, is_afloat) {
                    (Terrain::Water, true) | (Terrain::Swamp, false) => 1,
                    (Terrain::Ground(cost), false) => cost,
                    _ => return None,
                });
            }
            Some((is_afloat, highest))
        };
        let places = cells(grid).map(place).collect();
        Self { width: grid.width(), movement: grid.movement(), places }
    }

    pub fn place(&self, Cell { x, y }: Cell) -> Option<(bool, u8)> {
        let at = usize::from(y) * self.width + usize::from(x);
        if usize::from(x) < self.width { *self.places.get(at)? } else { None }
    }

    pub fn lowest_cost(&self) -> u8 {
        self.places.iter().flatten().map(|&(_, cost)| cost).min().unwrap_or(1)
    }

    pub fn step(&self, from: Cell, to: Cell) -> Option<f64> {
        let ((is_afloat, _), (_, cost)) = (self.place(from)?, self.place(to)?);
        let enters = |x, y| self.place(Cell::new(x, y)).is_some_and(|it| it.0 == is_afloat);
        let open_sides = || u8::from(enters(from.x, to.y)) + u8::from(enters(to.x, from.y));
        let length = match (from.x.abs_diff(to.x), from.y.abs_diff(to.y), self.movement) {
            (0, 1, _) | (1, 0, _) => 1.0,
            (1, 1, Movement::EightWay) if open_sides() == 2 => DIAGONAL,
            (1, 1, Movement::CutCorners) if open_sides() >= 1 => DIAGONAL,
            (1, 1, Movement::PassBetweenCorners) => DIAGONAL,
            _ => return None,
        };
        enters(to.x, to.y).then_some(length * f64::from(cost))
    }

    /// The costs from the nearest of `ends`, or to it.
    pub fn costs(&self, ends: &[Cell], is_outward: bool) -> BTreeMap<Cell, f64> {
        let open_ends = ends.iter().filter(|&&end| self.place(end).is_some());
        let mut open: BTreeSet<_> = open_ends.map(|&end| (0_u64, end)).collect();
        let (mut costs, mut is_done) = (Vec::new(), vec![false; self.places.len()]);
        let at = |cell: Cell| usize::from(cell.y) * self.width + usize::from(cell.x);
        while let Some((bits, cell)) = open.pop_first() {
            if std::mem::replace(&mut is_done[at(cell)], true) {
                continue;
            }
            costs.push((cell, f64::from_bits(bits)));
            for next in OFFSETS.map(|offset| beside(cell, offset)) {
                let step = if is_outward { self.step(cell, next) } else { self.step(next, cell) };
                if let Some(step) = step.filter(|_| !is_done[at(next)]) {
                    open.insert(((f64::from_bits(bits) + step).to_bits(), next));
                }
            }
        }
        costs.into_iter().collect()
    }

    /// The fewest turns of any cheapest path from `start` to one of `ends`, which cost the same.
    pub fn fewest_turns(&self, start: Cell, ends: &[Cell]) -> Option<usize> {
        let costs = self.costs(&[start], true);
        let mut open: BTreeSet<_> = OFFSETS.iter().map(|&offset| (0, start, offset)).collect();
        let mut seen = BTreeSet::new();
        while let Some((turns, cell, facing)) = open.pop_first() {
            if ends.contains(&cell) {
                return Some(turns);
            }
            if seen.insert((cell, facing)) {
                open.extend(OFFSETS.map(|offset| (turns + 1, cell, offset)));
                let next = beside(cell, facing);
                if self.step(cell, next).is_some_and(|step| costs[&cell] + step == costs[&next]) {
                    open.insert((turns, next, facing));
                }
            }
        }
        None
    }

    /// Asserts that `path` is made of moves, and costs their sum.
    #[track_caller]
    pub fn replay(&self, path: &GridPath) {
        let moves = path.states().windows(2).zip(path.actions()).map(|(pair, way)| {
            assert_eq!(beside(pair[0], way.offset()), pair[1]);
            self.step(pair[0], pair[1]).expect("a move")
        });
        assert_eq!(moves.sum::<f64>(), path.cost());
    }
}
