//! Flow fields, against a plain Dijkstra under random edits.

use std::f64::consts::SQRT_2;
use std::time::Duration;

use space_grid::{Cell, Error, FlowField, Grid, Movement, Pathfinder, Terrain};

use crate::oracle::Oracle;
use crate::pathfinder::{World, cells, patches};

struct Wanted {
    ends: Vec<Cell>,
    is_outward: bool,
    range: f64,
    size: u16,
}

impl Wanted {
    #[track_caller]
    fn check(&self, field: &FlowField, grid: &Grid, seed: u64) {
        let oracle = Oracle::new(grid, self.size);
        let mut costs = oracle.costs(&self.ends, self.is_outward);
        costs.retain(|_, cost| *cost <= self.range);
        assert!(field.is_ready() && field.iter().count() == costs.len(), "seed {seed}");
        for cell in cells(grid) {
            assert_eq!(field.cost(cell), costs.get(&cell).copied(), "seed {seed}: {cell}");
            let moves_on = costs.contains_key(&cell) && !self.ends.contains(&cell);
            assert_eq!(field.next(cell).is_some(), moves_on, "seed {seed}: {cell}");
            if let Some(next) = field.next(cell) {
                let (from, to) = if self.is_outward { (next, cell) } else { (cell, next) };
                assert_eq!(costs[&next] + oracle.step(from, to).unwrap(), costs[&cell]);
            }
        }
        for (&cell, &cost) in costs.iter().step_by(37) {
            let path = field.path(cell).unwrap();
            oracle.replay(&path);
            let (near, far) = (path.start(), path.end());
            let (end, other) = if self.is_outward { (near, far) } else { (far, near) };
            assert!(self.ends.contains(end) && *other == cell && path.cost() == cost);
        }
    }
}

/// Asserts what holds of a field in the middle of its work: only real moves, and no circle.
fn assert_safe_to_follow(field: &FlowField, grid: &Grid, size: u16) {
    let oracle = Oracle::new(grid, size);
    for cell in cells(grid).step_by(5) {
        let walk = std::iter::successors(Some(cell), |&at| {
            field.next(at).inspect(|&next| assert!(oracle.step(at, next).is_some()))
        });
        assert!(walk.take(9999).count() < 9999);
    }
}

#[test]
fn fields_agree_with_dijkstra_under_thousands_of_edits_whole_or_in_slices() {
    let (mut checks, mut unfinished) = (0, 0);
    for seed in 0..360 {
        let size = [1, 1, 1, 2, 3][seed as usize % 5];
        let mut world = World::with_density(seed, 0.5 / f64::from(size * size));
        let mut finder = Pathfinder::new(world.grid.clone());
        let mut ends: Vec<_> = (0..world.rng.u8(1..5)).map(|_| world.cell()).collect();
        let oracle = Oracle::new(&world.grid, size);
        ends.retain(|&end| oracle.place(end).is_some());
        let range = if world.rng.u8(..3) == 0 { world.rng.u8(..30).into() } else { f64::INFINITY };
        let wanted = Wanted { ends, is_outward: world.rng.bool(), range, size };
        let options = finder.field(wanted.ends.clone()).within(range).unit_size(size.into());
        let options = if wanted.is_outward { options.outward() } else { options };
        let mut field = if seed % 2 == 0 { options.build() } else { options.start() }.unwrap();
        for _ in 0..if seed % 7 == 0 { 5 } else { 40 } {
            for _ in 0..world.rng.choice([0, 1, 1, 1, 2, 5, 30]).unwrap() {
                world.edit(&mut finder);
            }
            if world.rng.bool() {
                field.update(&mut finder).unwrap();
            } else if !field.step(&mut finder, world.rng.u64(..150)).unwrap() {
                assert_safe_to_follow(&field, &world.grid, size);
                unfinished += 1;
                continue;
            }
            wanted.check(&field, &world.grid, seed);
            checks += 1;
        }
    }
    assert!(checks > 5000 && unfinished > 1500, "{checks} and {unfinished}");
}

fn steps_to_finish(field: &mut FlowField, finder: &mut Pathfinder) -> usize {
    (1..).find(|_| field.step(finder, 10).unwrap()).unwrap() * 10
}

#[test]
fn a_repair_visits_a_small_part_of_what_building_does() {
    let mut finder = Pathfinder::new(patches(128, Movement::EightWay));
    let mut field = finder.field([Cell::new(0, 0)]).start().unwrap();
    assert!(!field.is_ready() && field.path(Cell::new(0, 0)).is_none());
    let building = steps_to_finish(&mut field, &mut finder);
    let mut repairs = 0;
    for cell in (1..=50).map(|at| Cell::new(at * 37 % 128, at * 59 % 128)) {
        for terrain in [Terrain::Wall, finder.grid().get(cell).unwrap()] {
            finder.set(cell, terrain).unwrap();
            repairs += steps_to_finish(&mut field, &mut finder);
        }
    }
    assert!(repairs / 100 * 20 < building, "{repairs} against {building}");
}

#[test]
fn a_field_is_built_in_slices_of_time_while_a_door_swings() {
    let mut finder = Pathfinder::new(patches(96, Movement::FourWay));
    let wanted = Wanted { ends: vec![Cell::new(0, 0)], is_outward: false, range: 1e9, size: 1 };
    let mut field = finder.field(wanted.ends.clone()).start().unwrap();
    let frames = (0..200).find(|frame| {
        finder.set(Cell::new(9, 40), [Terrain::Wall, Terrain::OPEN][frame / 9 % 2]).unwrap();
        field.update_for(&mut finder, Duration::ZERO).unwrap()
    });
    assert!(frames.is_some_and(|frames| frames > 5), "{frames:?}");
    wanted.check(&field, finder.grid(), 0);
}

#[test]
fn a_field_follows_a_clone_or_another_map() {
    let wanted = Wanted { ends: vec![Cell::new(2, 2)], is_outward: false, range: 1e9, size: 1 };
    let mut first = Pathfinder::new(patches(20, Movement::EightWay));
    let (mut field, mut second) = (first.flow_field(wanted.ends.clone()).unwrap(), first.clone());
    first.set(Cell::new(3, 3), Terrain::Wall).unwrap();
    second.set(Cell::new(12, 9), Terrain::Ground(0)).unwrap();
    let others = [20, 31, 2].map(|side| Pathfinder::new(patches(side, Movement::FourWay)));
    for mut finder in [first.clone(), second, first].into_iter().chain(others) {
        field.update(&mut finder).unwrap();
        wanted.check(&field, finder.grid(), 0);
    }
}

#[test]
fn bad_ends_and_ranges_are_named_and_cells_outside_have_no_answer() {
    let grid = Grid::from_fn(4, 4, Movement::EightWay, |_| Terrain::OPEN).unwrap();
    let (mut finder, corner, wall) = (Pathfinder::new(grid), Cell::new(0, 0), Cell::new(3, 0));
    finder.set(wall, Terrain::Wall).unwrap();
    assert!(matches!(finder.flow_field([wall]), Err(Error::OnWall { role: "target", .. })));
    assert!(matches!(finder.flow_field([Cell::new(4, 0)]), Err(Error::Outside { .. })));
    for range in [-1.0, f64::NAN] {
        let field = finder.field([corner]).within(range).build();
        assert!(matches!(field, Err(Error::BadRange { .. })));
    }
    let field = finder.field([corner]).within(2.0 * SQRT_2).build().unwrap();
    assert!(field.cost(Cell::new(2, 2)).is_some());
    for cell in [Cell::new(0, 3), Cell::new(5, 0), Cell::new(0, 4), wall] {
        assert_eq!((field.cost(cell), field.next(cell), field.path(cell)), (None, None, None));
    }
    assert_eq!(finder.flow_field([]).unwrap().iter().count(), 0);
}
