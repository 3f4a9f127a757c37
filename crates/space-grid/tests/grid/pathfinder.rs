//! The pathfinder, against A* on a plain grid that gets the same edits.

use fastrand::Rng;
use search_core::{AStar, Distances, Limits, Outcome, Path, Query, StopReason};
use space_grid::{Cell, Error, Grid, GridPath, Map, Movement, Pathfinder, Terrain};

use crate::oracle::Oracle;
use Terrain::{Ground, Swamp, Wall, Water};

pub const MOVEMENTS: [Movement; 4] =
    [Movement::EightWay, Movement::CutCorners, Movement::PassBetweenCorners, Movement::FourWay];

/// The ground, and what is scattered over it.
const PALETTES: [(Terrain, &[Terrain]); 9] = [
    (Terrain::OPEN, &[Wall]),
    (Ground(3), &[Wall]),
    (Terrain::OPEN, &[Wall, Water, Water, Swamp]),
    (Water, &[Wall, Terrain::OPEN, Swamp]),
    (Terrain::OPEN, &[Wall, Wall, Wall, Wall, Ground(0), Ground(4)]),
    (Ground(3), &[Wall, Wall, Ground(1), Ground(2), Ground(8)]),
    (Ground(5), &[Wall, Wall, Water, Ground(2), Ground(255)]),
    (Ground(2), &[Wall, Ground(0), Ground(0), Ground(7)]),
    (Terrain::OPEN, &[Wall]),
];

/// A random grid, and more random cells and edits for it.
pub struct World {
    pub grid: Grid,
    pub rng: Rng,
    palette: (Terrain, &'static [Terrain]),
    density: f64,
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self::with_density(seed, 0.5)
    }

    /// At most this share of the cells is scattered over.
    pub fn with_density(seed: u64, most: f64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (movement, palette) = (MOVEMENTS[seed as usize % 4], PALETTES[seed as usize % 9]);
        // Some grids have diagonals longer than one jump.
        let (sides, density) = match seed % 7 {
            0 => (40..80, 0.003),
            _ => (1..24, rng.f64() * most),
        };
        let (width, height) = (rng.usize(sides.clone()), rng.usize(sides));
        let grid = Grid::from_fn(width, height, movement, |_| Wall).unwrap();
        let mut world = Self { grid, rng, palette, density };
        for cell in cells(&world.grid) {
            let terrain = world.terrain(density);
            world.grid.set(cell, terrain).unwrap();
        }
        world
    }

    fn terrain(&mut self, density: f64) -> Terrain {
        let (ground, scattered) = self.palette;
        if self.rng.f64() < density { *self.rng.choice(scattered).unwrap() } else { ground }
    }

    pub fn cell(&mut self) -> Cell {
        let (width, height) = (self.grid.width() as u16, self.grid.height() as u16);
        Cell::new(self.rng.u16(..width), self.rng.u16(..height))
    }

    pub fn edit(&mut self, finder: &mut Pathfinder) {
        let (cell, terrain) = (self.cell(), self.terrain(self.density.max(0.4)));
        self.grid.set(cell, terrain).unwrap();
        finder.set(cell, terrain).unwrap();
    }

    /// Checks that `path` is made of the grid's moves, and that A* finds none cheaper.
    #[track_caller]
    fn check(&self, path: Option<&GridPath>, start: Cell, target: Cell, seed: u64) {
        let best = AStar::new().path(&self.grid, start, target).unwrap();
        let summary = |path: &GridPath| (*path.start(), *path.end(), path.cost());
        assert_eq!(path.map(summary), best.as_ref().map(summary), "seed {seed}");
        if let Some(path) = path {
            assert_eq!(&Path::replay(&self.grid, path.states().to_vec()).unwrap(), path);
        }
    }
}

pub fn cells(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let width = grid.width() as u16;
    (0..grid.height() as u16).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
}

fn finder(maze: &str) -> Pathfinder {
    Pathfinder::new(Map::parse(&maze.into(), Movement::EightWay).unwrap().into_grid())
}

#[test]
fn random_grids_under_random_edits_agree_with_astar() {
    let mut by_jump_points = 0;
    for seed in 0..432 {
        let mut world = World::new(seed);
        let mut finder = Pathfinder::new(world.grid.clone());
        for _ in 0..40 {
            for _ in 0..world.rng.choice([0, 1, 1, 1, 2, 5, 40]).unwrap() {
                world.edit(&mut finder);
            }
            let (start, target) = (world.cell(), world.cell());
            let path = finder.path(start, target);
            assert_eq!(path.is_ok(), world.grid.check_ends(start, target).is_ok());
            let path = path.ok().flatten();
            world.check(path.as_ref(), start, target, seed);
            assert_eq!(finder.connected(start, target), path.is_some(), "seed {seed}");
            by_jump_points += u32::from(path.is_some() && world.grid.supports_jump_points());
        }
    }
    assert!(by_jump_points > 3000, "{by_jump_points}");
}

#[test]
fn repaired_tables_do_the_same_work_as_new_ones() {
    for seed in 0..84 {
        let mut world = World::new(seed);
        let mut repaired = Pathfinder::new(world.grid.clone());
        for _ in 0..20 {
            (0..world.rng.u8(1..4)).for_each(|_| world.edit(&mut repaired));
            let (start, target) = (world.cell(), world.cell());
            let work = |finder: &mut Pathfinder| {
                let outcome = finder.search(start, target, Limits::none()).ok()?;
                Some((outcome.stats().expanded, outcome.stats().generated))
            };
            let mut new = Pathfinder::new(world.grid.clone());
            assert_eq!(work(&mut repaired), work(&mut new), "seed {seed}");
        }
    }
}

#[test]
fn a_path_towards_a_cell_ends_nearest_to_it_at_the_least_cost() {
    for seed in 0..200 {
        let mut world = World::new(seed);
        let mut finder = Pathfinder::new(world.grid.clone());
        let start = world.cell();
        if world.grid.get(start) == Some(Wall) {
            assert!(matches!(finder.path_towards(start, start), Err(Error::OnWall { .. })));
            continue;
        }
        let costs = Distances::from_starts(&world.grid, [start], Limits::none()).unwrap();
        let reached: Vec<_> = costs.iter().map(|(&cell, cost)| (cell, cost)).collect();
        for _ in 0..8 {
            let target = world.cell();
            let key = |(cell, cost): (Cell, f64)| {
                (
                    cell.x.abs_diff(target.x).pow(2) + cell.y.abs_diff(target.y).pow(2),
                    cost.to_bits(),
                )
            };
            let path = finder.path_towards(start, target).unwrap();
            world.check(Some(&path), start, *path.end(), seed);
            let best = reached.iter().copied().map(key).min();
            assert_eq!(Some(key((*path.end(), path.cost()))), best, "seed {seed}");
        }
    }
    let outside = finder("..").path_towards(Cell::new(0, 0), Cell::new(2, 0));
    assert!(matches!(outside, Err(Error::Outside { role: "target", .. })));
}

#[test]
fn a_clone_is_edited_apart_and_a_search_can_tell_them_apart() {
    let (start, target) = (Cell::new(0, 1), Cell::new(4, 1));
    let mut north = finder(".....\n.###.\n.....");
    let mut south = north.clone();
    assert!(std::ptr::eq(north.grid(), south.grid()));
    north.set(Cell::new(3, 2), Wall).unwrap();
    south.set(Cell::new(3, 0), Wall).unwrap();
    let mut search = north.start(start, target, Limits::none()).unwrap();
    assert_eq!(search.step(&mut north, 2).unwrap(), None);
    let outcome = search.step(&mut south, 99).unwrap().unwrap();
    assert!(outcome.path().unwrap().states().contains(&Cell::new(3, 2)));
    assert!(north.path(start, target).unwrap().unwrap().states().contains(&Cell::new(3, 0)));
}

#[test]
fn a_walled_in_target_costs_no_expansion() {
    for maze in ["...#.\n...#.", ".5.#.\n...#."] {
        let (mut finder, door) = (finder(maze), Cell::new(3, 1));
        for terrain in [Wall, Terrain::OPEN, Wall] {
            finder.set(door, terrain).unwrap();
            let outcome = finder.search(Cell::new(0, 0), Cell::new(4, 0), Limits::none()).unwrap();
            let is_shut = matches!(outcome, Outcome::Unreachable { .. });
            assert_eq!([is_shut, outcome.stats().expanded == 0], [terrain == Wall; 2]);
        }
        assert!(
            !finder.connected(door, door) && !finder.connected(Cell::new(0, 0), Cell::new(5, 0))
        );
    }
}

#[test]
fn limits_stop_a_search_with_a_partial_path_of_single_moves() {
    let mut finder = finder("........\n#######.\n........");
    let (start, target) = (Cell::new(0, 0), Cell::new(0, 2));
    let whole = finder.search(start, target, Limits::none().max_depth(16)).unwrap();
    assert_eq!(whole.path().map(Path::moves), Some(16));
    for (limits, expected) in [
        (Limits::none().max_expansions(2), StopReason::Expansions),
        (Limits::none().max_depth(15), StopReason::Depth),
    ] {
        let outcome = finder.search(start, target, limits).unwrap();
        let Outcome::Stopped { reason, partial: Some(partial), .. } = outcome else {
            panic!("{outcome:?}")
        };
        assert!(reason == expected && partial.moves() < 16);
        assert_eq!(Path::replay(finder.grid(), partial.states().to_vec()).unwrap(), partial);
    }
}

#[test]
fn jump_points_are_used_while_they_apply() {
    let open = Grid::from_fn(99, 99, Movement::EightWay, |_| Terrain::OPEN).unwrap();
    let (mut finder, start, target) = (Pathfinder::new(open), Cell::new(0, 0), Cell::new(98, 70));
    for (terrain, jumps) in [(Swamp, true), (Ground(2), false), (Water, true)] {
        finder.set(Cell::new(0, 98), terrain).unwrap();
        let ours = finder.search(start, target, Limits::none()).unwrap();
        let plain = AStar::new().search(finder.grid(), Query::new(start, target)).unwrap();
        assert_eq!(ours.stats().expanded, if jumps { 1 } else { plain.stats().expanded });
    }
}

#[test]
fn scattered_walls_are_searched_by_astar_until_edits_clear_them() {
    let mut rng = Rng::with_seed(1);
    let scatter = |cell: Cell| if cell.x > 0 && rng.u8(..8) == 0 { Wall } else { Terrain::OPEN };
    let grid = Grid::from_fn(128, 128, Movement::EightWay, scatter).unwrap();
    let expanded = |finder: &mut Pathfinder| {
        let outcome = finder.search(Cell::new(0, 0), Cell::new(0, 127), Limits::none()).unwrap();
        outcome.stats().expanded
    };
    assert!(expanded(&mut Pathfinder::always_jumping(grid.clone())) < 64);
    let mut finder = Pathfinder::new(grid.clone());
    assert_eq!(expanded(&mut finder), 127);
    cells(&grid).for_each(|cell| finder.set(cell, Terrain::OPEN).unwrap());
    assert_eq!(expanded(&mut finder), 1);
}

#[test]
fn the_longest_sides_work_to_their_ends() {
    for width in [32_767, 32_768, 65_535] {
        let grid = Grid::from_fn(width.into(), 2, Movement::EightWay, |_| Terrain::OPEN).unwrap();
        let (start, target) = (Cell::new(width - 1, 0), Cell::new(0, 1));
        let path = Pathfinder::new(grid.clone()).path_towards(start, target).unwrap();
        assert_eq!((path.moves(), *path.end()), (usize::from(width) - 1, target));
        assert_eq!(grid.smooth(&path), [start, target]);
    }
}

/// Patches of 8×8 cells that cost from 1 to 8.
pub fn patches(side: usize, movement: Movement) -> Grid {
    let cost = |cell: Cell| Rng::with_seed((cell.x / 8 * 99 + cell.y / 8).into()).u8(1..=8);
    Grid::from_fn(side, side, movement, |cell| Ground(cost(cell))).unwrap()
}

fn expansions_across(finder: &mut Pathfinder) -> u64 {
    let routes = (1..9).map(|at| (Cell::new(5, at * 10), Cell::new(90, 95 - at * 10)));
    routes.map(|(a, b)| finder.search(a, b, Limits::none()).unwrap().stats().expanded).sum()
}

#[test]
fn landmarks_save_most_expansions_and_are_left_out_where_they_would_not() {
    for movement in MOVEMENTS {
        let mut finder = Pathfinder::new(patches(96, movement));
        let plain = expansions_across(&mut finder);
        finder.prepare();
        assert!(expansions_across(&mut finder) * 4 < plain, "{movement:?}");
    }
    let open = Grid::from_fn(96, 96, Movement::FourWay, |_| Terrain::OPEN).unwrap();
    let mut finder = Pathfinder::new(open);
    finder.prepare();
    (0..90).for_each(|y| finder.set(Cell::new(48, y), Wall).unwrap());
    let mut unprepared = Pathfinder::new(finder.grid().clone());
    let plain = expansions_across(&mut unprepared);
    assert_eq!(expansions_across(&mut finder), plain);
    finder.prepare();
    assert!(expansions_across(&mut finder) * 2 < plain);
}

#[test]
fn paths_stay_the_cheapest_while_a_long_repair_of_the_landmarks_goes_on() {
    let mut grid = patches(96, Movement::EightWay);
    (1..96).for_each(|y| grid.set(Cell::new(48, y), Wall).unwrap());
    let mut finder = Pathfinder::new(grid);
    finder.prepare();
    finder.set(Cell::new(48, 90), Terrain::OPEN).unwrap();
    let (start, target) = (Cell::new(10, 80), Cell::new(85, 70));
    let best = Oracle::new(finder.grid(), 1).costs(&[start], true)[&target];
    let mut expanded = || {
        let outcome = finder.search(start, target, Limits::none()).unwrap();
        assert_eq!(outcome.path().map(Path::cost), Some(best));
        outcome.stats().expanded
    };
    let counts: Vec<_> = (0..20).map(|_| expanded()).collect();
    assert!(counts[19] * 3 < counts[0], "{counts:?}");
}
