//! The rules of movement, against a plain oracle that works on symbols.

use std::f64::consts::SQRT_2;

use search_core::{
    AStar, BidirectionalAStar, Checker, Dijkstra, for_each_predecessor, for_each_successor,
};
use space_grid::{Cell, Direction, Error, Grid, Map, Movement, Recorder, Terrain};

use crate::pathfinder::MOVEMENTS;

const WIDTH: u16 = 7;
const HEIGHT: u16 = 5;
const PALETTES: [&[u8]; 5] = [b"111#", b"11SWW#", b"1259#", b"0147SW#", b"345"];

struct Sketch {
    symbols: Vec<u8>,
    movement: Movement,
    /// Whether the grid is read from a Moving AI map, which must make no difference.
    is_from_map: bool,
}

fn terrain(symbol: u8) -> Terrain {
    match symbol {
        b'#' => Terrain::Wall,
        b'S' => Terrain::Swamp,
        b'W' => Terrain::Water,
        digit => Terrain::Ground(digit - b'0'),
    }
}

fn cells() -> impl Iterator<Item = Cell> {
    (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| Cell::new(x, y)))
}

fn place(cell: Cell) -> usize {
    usize::from(cell.y * WIDTH + cell.x)
}

impl Sketch {
    fn random(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let palette = PALETTES[seed as usize % PALETTES.len()];
        let symbols = cells().map(|_| palette[rng.usize(..palette.len())]).collect();
        Self {
            symbols,
            movement: MOVEMENTS[seed as usize % 4],
            is_from_map: seed.is_multiple_of(3),
        }
    }

    fn grid(&self) -> Grid {
        let at = |cell| terrain(self.symbols[place(cell)]);
        if !self.is_from_map {
            return Grid::from_fn(WIDTH.into(), HEIGHT.into(), self.movement, at).unwrap();
        }
        let rows = (".".repeat(WIDTH.into()) + "\n").repeat(HEIGHT.into());
        let map = format!("type octile\nheight {HEIGHT}\nwidth {WIDTH}\nmap\n{rows}");
        let mut grid = Map::parse(&map.as_str().into(), self.movement).unwrap().into_grid();
        cells().for_each(|cell| grid.set(cell, at(cell)).unwrap());
        grid
    }

    fn cost(&self, from: Cell, to: Cell) -> Option<f64> {
        let here = self.symbols[place(from)];
        let enters = |x, y| match self.symbols[place(Cell::new(x, y))] {
            b'#' => false,
            b'W' => here == b'W',
            _ => here != b'W' && here != b'#',
        };
        let open_sides = || u8::from(enters(from.x, to.y)) + u8::from(enters(to.x, from.y));
        let length = match (from.x.abs_diff(to.x), from.y.abs_diff(to.y), self.movement) {
            (0, 1, _) | (1, 0, _) => 1.0,
            (1, 1, Movement::EightWay) if open_sides() == 2 => SQRT_2,
            (1, 1, Movement::CutCorners) if open_sides() >= 1 => SQRT_2,
            (1, 1, Movement::PassBetweenCorners) => SQRT_2,
            _ => return None,
        };
        let price = char::from(self.symbols[place(to)]).to_digit(10).unwrap_or(1);
        enters(to.x, to.y).then_some(length * f64::from(price))
    }

    /// Bellman and Ford's method.
    fn distances(&self, start: Cell) -> Vec<f64> {
        let mut best = vec![f64::INFINITY; self.symbols.len()];
        if self.symbols[place(start)] != b'#' {
            best[place(start)] = 0.0;
        }
        for (from, to) in cells().flat_map(|_| cells()).flat_map(|a| cells().map(move |b| (a, b))) {
            if let Some(cost) = self.cost(from, to) {
                best[place(to)] = best[place(to)].min(best[place(from)] + cost);
            }
        }
        best
    }

    fn check(&self, grid: &Grid, start: Cell) {
        let open = || cells().filter(|&cell| self.symbols[place(cell)] != b'#');
        assert!(Checker::from_starts(grid, open()).check().unwrap().is_whole());
        Checker::from_starts(&Recorder::new(grid), open()).check().unwrap();
        for cell in cells() {
            let (mut out, mut into) = (Vec::new(), Vec::new());
            for_each_successor(grid, &cell, |way, next, cost| {
                let moved = (next.x as i16 - cell.x as i16, next.y as i16 - cell.y as i16);
                assert_eq!(way.offset(), moved);
                out.push((next, cost));
            })
            .unwrap();
            for_each_predecessor(grid, &cell, |previous, cost| into.push((previous, cost)))
                .unwrap();
            for other in cells() {
                let find = |moves: &[(Cell, f64)]| moves.iter().find(|m| m.0 == other).map(|m| m.1);
                assert_close(find(&out), self.cost(cell, other));
                assert_close(find(&into), self.cost(other, cell));
            }
        }
        for (target, distance) in cells().zip(self.distances(start)) {
            for found in [
                AStar::new().path(grid, start, target),
                Dijkstra::new().path(grid, start, target),
                BidirectionalAStar::new().path(grid, start, target),
            ] {
                let cost = found.unwrap().map(|path| path.cost());
                assert_close(cost, distance.is_finite().then_some(distance));
            }
        }
    }
}

#[track_caller]
fn assert_close(found: Option<f64>, expected: Option<f64>) {
    let is_close = found.zip(expected).is_some_and(|(a, b)| (a - b).abs() < 1e-7);
    assert!(is_close || found == expected, "{found:?} is not {expected:?}");
}

#[test]
fn moves_and_costs_match_the_oracle() {
    for seed in 0..60 {
        let sketch = Sketch::random(seed);
        sketch.check(&sketch.grid(), Cell::new(3, 2));
    }
}

#[test]
fn a_changed_grid_matches_the_oracle() {
    for seed in 0..20 {
        let (mut sketch, next) = (Sketch::random(seed), Sketch::random(seed + 101));
        let mut grid = sketch.grid();
        let mut order: Vec<_> = cells().collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut order);
        for batch in order.chunks(6) {
            for &cell in batch {
                sketch.symbols[place(cell)] = next.symbols[place(cell)];
                grid.set(cell, terrain(next.symbols[place(cell)])).unwrap();
            }
            sketch.check(&grid, batch[0]);
        }
    }
}

#[test]
fn equal_paths_tie_exactly() {
    let grid = Grid::from_fn(400, 400, Movement::EightWay, |_| Terrain::OPEN).unwrap();
    let query = search_core::Query::new(Cell::new(0, 0), Cell::new(399, 170));
    let outcome = AStar::new().search(&grid, query).unwrap();
    assert_eq!(outcome.stats().expanded, 399);
    assert_close(outcome.path().map(|path| path.cost()), Some(229.0 + 170.0 * SQRT_2));
}

#[test]
fn equal_costs_follow_the_movement_and_the_cells() {
    let uniform = |movement| Grid::from_fn(3, 3, movement, |_| Terrain::Ground(2)).unwrap();
    assert!(!uniform(Movement::EightWay).has_equal_costs());
    let mut grid = uniform(Movement::FourWay);
    for (terrain, is_equal) in [(Terrain::Swamp, false), (Terrain::Wall, true)] {
        grid.set(Cell::new(1, 1), terrain).unwrap();
        assert_eq!(grid.has_equal_costs(), is_equal);
    }
}

#[test]
fn the_longest_side_works_to_its_ends() {
    let grid = Grid::from_fn(Grid::MAX_SIDE, 1, Movement::EightWay, |_| Terrain::Water).unwrap();
    let (start, target) = (Cell::new(65_534, 0), Cell::new(0, 0));
    let path = BidirectionalAStar::new().path(&grid, start, target).unwrap().unwrap();
    assert_eq!((path.cost(), path.actions()[0]), (65_534.0, Direction::West));
}

#[test]
fn sizes_past_the_limits_are_refused_at_once() {
    for (width, height) in [(0, 5), (5, 0), (65_536, 1), (8193, 8192), (usize::MAX, usize::MAX)] {
        let grid = Grid::from_fn(width, height, Movement::FourWay, |_| unreachable!());
        assert!(matches!(grid, Err(Error::BadSize { .. })));
    }
}

#[test]
fn bad_ends_are_named() {
    let mut grid = Grid::from_fn(3, 2, Movement::FourWay, |_| Terrain::OPEN).unwrap();
    let (open, wall, outside) = (Cell::new(0, 0), Cell::new(1, 1), Cell::new(3, 0));
    grid.set(wall, Terrain::Wall).unwrap();
    let message = |start, target| grid.path(start, target).unwrap_err().to_string();
    assert!(message(wall, open).starts_with("the start 1,1 is on a wall"));
    assert!(message(open, outside).starts_with("the target 3,0 is outside the map"));
    for (start, target) in [(wall, wall), (outside, open), (open, outside)] {
        assert_eq!(AStar::new().path(&grid, start, target).unwrap(), None);
    }
    assert!(matches!(grid.check_ends(open, wall), Err(Error::OnWall { role: "target", .. })));
    assert!(matches!(grid.set(outside, Terrain::Wall), Err(Error::Outside { .. })));
}

#[test]
fn cells_and_directions_are_written_plainly() {
    assert_eq!(Cell::from((1, 0)).to_string(), "1,0");
    assert_eq!((Direction::East.offset(), Direction::East.to_string()), ((1, 0), "east".into()));
}

#[test]
fn cells_are_read_as_people_type_them() {
    for text in ["3,4", " 3, 4 ", "(3, 4)", "3 4"] {
        assert_eq!(text.parse::<Cell>().unwrap(), Cell::new(3, 4));
    }
    for text in ["", "3", "3,4,5", "-1,4", "3.5,4", "70000,1"] {
        assert!(text.parse::<Cell>().unwrap_err().to_string().contains(&format!("{text:?}")));
    }
}
