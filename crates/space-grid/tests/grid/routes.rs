//! Routes with every option, on prepared pathfinders, against a plain Dijkstra under random edits.

use search_core::{Limits, Outcome, StopReason};
use space_grid::{Cell, Error, Grid, GridPath, Map, Movement, Pathfinder, RouteBuilder, Terrain};

use crate::oracle::{Oracle, under};
use crate::pathfinder::World;

#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    start: Cell,
    target: Cell,
    size: u16,
    is_occupied: bool,
    has_fewest_turns: bool,
    accepts_nearest: bool,
}

impl Wanted {
    pub fn random(world: &mut World, size: u16) -> Self {
        let (start, target) = (world.cell(), world.cell());
        let [is_occupied, has_fewest_turns, accepts_nearest] =
            [3, 5, 4].map(|one_in| world.rng.u8(..one_in) == 0);
        Self { start, target, size, is_occupied, has_fewest_turns, accepts_nearest }
    }

    /// Puts walls under the unit's ends, if they may be occupied.
    pub fn occupy(&self, world: &mut World, finder: &mut Pathfinder) {
        for end in [self.start, self.target] {
            if self.is_occupied && world.rng.bool() {
                for cell in under(end, self.size) {
                    _ = (world.grid.set(cell, Terrain::Wall), finder.set(cell, Terrain::Wall));
                }
            }
        }
    }

    pub fn route<'a>(&self, finder: &'a mut Pathfinder) -> RouteBuilder<'a> {
        let route = finder.route(self.start, self.target).unit_size(self.size.into());
        let route = if self.is_occupied { route.allow_occupied_ends() } else { route };
        let route = if self.has_fewest_turns { route.fewest_turns() } else { route };
        if self.accepts_nearest { route.or_nearest() } else { route }
    }

    fn oracle(&self, grid: &Grid) -> Oracle {
        let oracle = Oracle::new(grid, self.size);
        if !self.is_occupied {
            return oracle;
        }
        let is_afloat = under(self.start, self.size).any(|at| grid.get(at) == Some(Terrain::Water));
        let floor = if is_afloat { Terrain::Water } else { Terrain::Ground(oracle.lowest_cost()) };
        let mut vacated = grid.clone();
        for cell in under(self.start, self.size).chain(under(self.target, self.size)) {
            if grid.get(cell) == Some(Terrain::Wall) {
                vacated.set(cell, floor).unwrap();
            }
        }
        Oracle::new(&vacated, self.size)
    }

    fn has_room(&self, grid: &Grid) -> bool {
        let oracle = self.oracle(grid);
        oracle.place(self.start).is_some()
            && (self.accepts_nearest || oracle.place(self.target).is_some())
    }

    #[track_caller]
    pub fn check(&self, path: Option<&GridPath>, grid: &Grid, seed: u64) {
        let oracle = self.oracle(grid);
        let apart = |cell: Cell| {
            cell.x.abs_diff(self.target.x).pow(2) + cell.y.abs_diff(self.target.y).pow(2)
        };
        let costs = oracle.costs(&[self.start], true);
        let ranked = costs.iter().map(|(&cell, cost)| ((apart(cell), cost.to_bits()), cell));
        let allowed = ranked.filter(|&(_, cell)| self.accepts_nearest || cell == self.target);
        let best = allowed.clone().map(|(rank, _)| rank).min();
        let found = path.map(|path| (apart(*path.end()), path.cost().to_bits()));
        assert_eq!(found, best, "seed {seed}: {self:?}");
        let Some(path) = path else { return };
        assert_eq!(*path.start(), self.start);
        oracle.replay(path);
        if self.has_fewest_turns {
            let ends: Vec<_> = allowed.filter(|it| Some(it.0) == best).map(|it| it.1).collect();
            let turns = path.actions().windows(2).filter(|pair| pair[0] != pair[1]).count();
            assert_eq!(Some(turns), oracle.fewest_turns(self.start, &ends), "seed {seed}");
        }
    }
}

/// A world with room for a unit of the size that comes with it, and its prepared pathfinder.
pub fn prepared(seed: u64) -> (World, Pathfinder, u16) {
    let size = [1, 1, 1, 2, 3][seed as usize % 5];
    let world = World::with_density(seed, 0.5 / f64::from(size * size));
    let mut finder = Pathfinder::new(world.grid.clone());
    finder.unit_grid(size.into()).unwrap();
    finder.prepare();
    (world, finder, size)
}

#[test]
fn prepared_routes_with_any_options_agree_with_dijkstra_under_thousands_of_edits() {
    let (mut found, mut large, mut from_walls) = (0, 0, 0);
    for seed in 0..540 {
        let (mut world, mut finder, size) = prepared(seed);
        for _ in 0..if seed % 7 == 0 { 3 } else { 20 } {
            for _ in 0..world.rng.choice([0, 1, 1, 1, 2, 9]).unwrap() {
                world.edit(&mut finder);
            }
            let wanted = Wanted::random(&mut world, size);
            wanted.occupy(&mut world, &mut finder);
            let route = wanted.route(&mut finder);
            // A route with limits is searched by the general engine.
            let path =
                if world.rng.u8(..3) == 0 { route.limits(Limits::none()) } else { route }.path();
            assert_eq!(path.is_ok(), wanted.has_room(&world.grid), "seed {seed}: {wanted:?}");
            let Ok(path) = path else { continue };
            wanted.check(path.as_ref(), &world.grid, seed);
            if let Some(path) = path {
                found += 1;
                large += u32::from(size > 1);
                from_walls += u32::from(world.grid.get(*path.start()) == Some(Terrain::Wall));
            }
        }
    }
    assert!(found > 3000 && large > 500 && from_walls > 500, "{found}, {large}, {from_walls}");
}

fn finder(maze: &str) -> Pathfinder {
    Pathfinder::new(Map::parse(&maze.into(), Movement::FourWay).unwrap().into_grid())
}

#[test]
fn a_unit_without_room_and_a_bad_size_are_named() {
    let (mut finder, start) = (finder("...\n..#\n..."), Cell::new(0, 0));
    let error = finder.route(start, Cell::new(1, 0)).unit_size(2).path().unwrap_err();
    assert!(error.to_string().starts_with("a unit of 2×2 cells does not fit at the target 1,0"));
    for size in [0, 33, usize::MAX] {
        let route = finder.route(start, start).unit_size(size).start();
        assert!(matches!(route, Err(Error::BadUnitSize { .. })));
    }
    let route = finder.route(start, start).unit_size(32).allow_occupied_ends().path();
    assert!(matches!(route, Err(Error::NoRoom { role: "start", .. })));
}

#[test]
fn a_search_for_the_fewest_turns_reports_its_bound_and_its_partial_path() {
    let (mut finder, start, target) =
        (finder("....\n....\n...."), Cell::new(0, 0), Cell::new(3, 2));
    let whole = finder.route(start, target).fewest_turns().search().unwrap();
    assert!(matches!(whole, Outcome::Found { optimal: true, lower_bound: Some(5.0), .. }));
    let limits = Limits::none().max_expansions(2);
    let part = finder.route(start, target).fewest_turns().limits(limits).search().unwrap();
    assert!(matches!(part, Outcome::Stopped { reason: StopReason::Expansions, .. }));
    assert_eq!(
        (part.lower_bound(), part.closest().map(|path| *path.start())),
        (Some(5.0), Some(start))
    );
}
