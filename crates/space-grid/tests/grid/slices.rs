//! Searches that run in slices while the grid is edited.

use search_core::{Limits, Outcome};
use space_grid::{Cell, Error, FlowField, Grid, Movement, PathSearch, Pathfinder, Terrain};

use crate::pathfinder::patches;
use crate::routes::{Wanted, prepared};

#[test]
fn a_sliced_route_suits_the_grid_as_it_is_at_the_end() {
    let (mut survived, mut restarted) = (0, 0);
    for seed in 0..540 {
        let (mut world, mut finder, size) = prepared(seed);
        for _ in 0..if seed % 7 == 0 { 2 } else { 6 } {
            let wanted = Wanted::random(&mut world, size);
            wanted.occupy(&mut world, &mut finder);
            let Ok(mut search) = wanted.route(&mut finder).start() else { continue };
            let (mut slices, mut edits_left) = (0, world.rng.u8(1..6));
            let (outcome, had_edits) = loop {
                if let Some(outcome) = search.step(&mut finder, 1).unwrap() {
                    break (outcome, slices > 1);
                }
                slices += 1;
                if edits_left > 0 && (slices == 1 || world.rng.u8(..4) == 0) {
                    edits_left -= 1;
                    world.edit(&mut finder);
                    _ = finder.path(world.cell(), world.cell());
                }
            };
            let has_survived = outcome.stats().expanded >= slices;
            survived += u32::from(had_edits && has_survived);
            restarted += u32::from(!has_survived);
            wanted.check(outcome.path(), &world.grid, seed);
            let again = search.step(&mut finder, 1);
            assert!(matches!(again, Err(Error::Search(search_core::Error::SearchEnded))));
        }
    }
    assert!(survived > 200 && restarted > 200, "{survived} and {restarted}");
}

/// The frames that a search takes, with `edit` called before each; `None` if it takes hundreds.
fn frames(
    mut finder: Pathfinder,
    target: Cell,
    expansions: u64,
    edit: impl Fn(u16) -> Option<(Cell, Terrain)>,
) -> Option<u16> {
    let mut search = finder.route(Cell::new(1, 1), target).or_nearest().start().unwrap();
    (0..500).find(|&frame| {
        edit(frame).into_iter().for_each(|(cell, to)| finder.set(cell, to).unwrap());
        let Some(outcome) = search.step(&mut finder, expansions).unwrap() else { return false };
        let best = Pathfinder::new(finder.grid().clone()).path_towards(Cell::new(1, 1), target);
        assert_eq!(outcome.path().unwrap().cost(), best.unwrap().cost());
        true
    })
}

#[test]
fn a_door_that_swings_in_another_corner_costs_a_search_nothing() {
    let pillar = |Cell { x, y }| x % 6 == 5 && y % 7 != 0 || y == 60 && x < 120;
    let pillars = |cell| if pillar(cell) { Terrain::Wall } else { Terrain::OPEN };
    let jumping = Pathfinder::new(Grid::from_fn(127, 127, Movement::EightWay, pillars).unwrap());
    let plain = Pathfinder::new(patches(127, Movement::EightWay));
    let mut guided = plain.clone();
    guided.prepare();
    for (mut finder, expansions) in [(jumping, 1), (plain, 50), (guided, 5)] {
        let (door, target) = (Cell::new(125, 112), Cell::new(40, 30));
        let open = finder.grid().get(door).unwrap();
        for on_target in [finder.grid().get(target).unwrap(), Terrain::Wall] {
            finder.set(target, on_target).unwrap();
            let still = frames(finder.clone(), target, expansions, |_| None);
            let swing = |frame| Some((door, if frame % 2 == 0 { Terrain::Wall } else { open }));
            assert!(still > Some(5), "{still:?}");
            assert_eq!(frames(finder.clone(), target, expansions, swing), still);
        }
    }
}

#[test]
fn a_search_ends_though_far_edits_keep_changing_its_landmarks() {
    let mut finder = Pathfinder::new(patches(127, Movement::FourWay));
    finder.prepare();
    let road = |frame: u16| Some((Cell::new(126 - frame % 60, 126 - frame / 60), Terrain::OPEN));
    assert!(frames(finder, Cell::new(40, 30), 20, road).is_some());
}

#[test]
fn a_limit_ends_a_sliced_search_that_edits_keep_restarting() {
    let grid = Grid::from_fn(40, 40, Movement::FourWay, |_| Terrain::OPEN).unwrap();
    let mut finder = Pathfinder::new(grid);
    let limits = Limits::none().max_expansions(30).max_depth(1000);
    let mut search = finder.start(Cell::new(0, 0), Cell::new(39, 39), limits).unwrap();
    let ended = (0..100).find_map(|frame| {
        let door = if frame % 2 == 0 { Terrain::Wall } else { Terrain::OPEN };
        finder.set(Cell::new(1, 1), door).unwrap();
        Some((frame, search.step(&mut finder, 4).unwrap()?))
    });
    assert!(matches!(ended, Some((7, Outcome::Stopped { .. }))), "{ended:?}");
}

#[test]
fn a_search_handed_a_smaller_map_finds_its_ends_unreachable() {
    let mut large = Pathfinder::new(patches(40, Movement::EightWay));
    let mut search = large.start(Cell::new(30, 30), Cell::new(0, 0), Limits::none()).unwrap();
    assert_eq!(search.step(&mut large, 9).unwrap(), None);
    let outcome = search.step(&mut Pathfinder::new(patches(9, Movement::EightWay)), 9).unwrap();
    assert!(matches!(outcome, Some(Outcome::Unreachable { .. })));
}

/// Game engines ask this of what they store.
const _: fn() = || {
    fn can_be_shared<T: Send + Sync + 'static>() {}
    can_be_shared::<(Pathfinder, PathSearch, FlowField)>();
};
