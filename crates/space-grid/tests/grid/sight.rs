//! Line of sight and smoothing, against plain geometry.

use space_grid::{Cell, Grid, Map, Movement, Terrain};

use crate::pathfinder::{World, cells};

/// The cells whose closed square the segment meets: those in its bounding box that do not have
/// all four corners on one side of it.
fn touched(grid: &Grid, a: Cell, b: Cell) -> impl Iterator<Item = Cell> {
    let doubled = |cell: Cell| (2 * i32::from(cell.x), 2 * i32::from(cell.y));
    let ((ax, ay), (bx, by)) = (doubled(a), doubled(b));
    cells(grid).filter(move |&cell| {
        let (x, y) = doubled(cell);
        let sides = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
            .map(|(dx, dy)| ((bx - ax) * (y + dy - ay) - (by - ay) * (x + dx - ax)).signum());
        (x - ax) * (x - bx) <= 0 && (y - ay) * (y - by) <= 0 && sides != [1; 4] && sides != [-1; 4]
    })
}

fn length(cells: &[Cell]) -> f64 {
    let apart = |a: Cell, b: Cell| f64::from(a.x.abs_diff(b.x)).hypot(a.y.abs_diff(b.y).into());
    cells.windows(2).map(|pair| apart(pair[0], pair[1])).sum()
}

#[test]
fn sight_is_blocked_by_just_the_walls_that_the_line_touches() {
    for seed in 0..100 {
        let mut world = World::new(seed);
        for _ in 0..50 {
            let (a, b, grid) = (world.cell(), world.cell(), &world.grid);
            let is_clear = touched(grid, a, b).all(|cell| grid.get(cell) != Some(Terrain::Wall));
            assert_eq!([grid.line_of_sight(a, b), grid.line_of_sight(b, a)], [is_clear; 2]);
            if let Some(wall) = grid.sight_blocked_at(a, b) {
                let moves = |cell: Cell| cell.x.abs_diff(a.x) + cell.y.abs_diff(a.y);
                let walls =
                    || touched(grid, a, b).filter(|&at| grid.get(at) == Some(Terrain::Wall));
                assert!(walls().any(|cell| cell == wall));
                assert_eq!(walls().map(moves).min(), Some(moves(wall)));
            }
            let outside = Cell::new(u16::MAX, a.y);
            assert!(!grid.line_of_sight(a, outside) && !grid.line_of_sight(outside, a));
        }
    }
}

#[test]
fn waypoints_cut_across_no_wall_shore_or_ground_that_costs_more() {
    let mut shortcuts = 0;
    for seed in 0..400 {
        let mut world = World::new(seed);
        let (start, target, grid) = (world.cell(), world.cell(), &world.grid);
        let Ok(Some(path)) = grid.path(start, target) else { continue };
        let waypoints = grid.smooth(&path);
        assert_eq!((waypoints[0], waypoints[waypoints.len() - 1]), (start, target));
        assert!(length(&waypoints) <= length(path.states()) + 1e-9);
        let cost = |cell| if let Some(Terrain::Ground(cost)) = grid.get(cell) { cost } else { 1 };
        let is_water = |cell| grid.get(cell) == Some(Terrain::Water);
        let is_alike = |cell| cost(cell) == cost(start) && is_water(cell) == is_water(start);
        let mut on_either = touched(grid, start, target).chain(path.states().iter().copied());
        if grid.line_of_sight(start, target) && on_either.all(is_alike) {
            assert!(waypoints.len() <= 2, "seed {seed}");
        }
        let place = |cell| path.states().iter().position(|&other| other == cell).unwrap();
        for pair in waypoints.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let replaced = &path.states()[place(from) + 1..=place(to)];
            if replaced.len() > 1 {
                let least = replaced.iter().map(|&cell| cost(cell)).min().unwrap();
                let is_fine = |cell| cost(cell) <= least && is_water(cell) == is_water(from);
                assert!(touched(grid, from, to).all(|cell| cell == from || is_fine(cell)));
                shortcuts += 1;
            }
            let may_cut = !matches!(grid.movement(), Movement::FourWay | Movement::EightWay);
            assert!(grid.line_of_sight(from, to) || may_cut && replaced.len() == 1, "seed {seed}");
        }
    }
    assert!(shortcuts > 300, "{shortcuts}");
}

#[test]
fn waypoints_lie_where_the_path_must_turn() {
    for (maze, expected) in [
        ("S....\n####.\nG....", "0,0 4,0 4,2 0,2"),
        ("S..5..G", "0,0 2,0 3,0 6,0"),
        ("S..\n99.\n99.\nG..", "0,0 2,0 2,3 0,3"),
    ] {
        let map = Map::parse(&maze.into(), Movement::FourWay).unwrap();
        let (start, target) = map.ends(None, None).unwrap();
        let path = map.grid().path(start, target).unwrap().unwrap();
        let waypoints: Vec<_> = map.grid().smooth(&path).iter().map(Cell::to_string).collect();
        assert_eq!(waypoints.join(" "), expected);
    }
}

#[test]
fn a_start_that_sees_the_target_goes_straight_whichever_way_the_path_went() {
    let maze = "........\n.....#..\n.....#..\n........\n.......#\n.....#..";
    let grid = Map::parse(&maze.into(), Movement::FourWay).unwrap().into_grid();
    let (start, target) = (Cell::new(0, 0), Cell::new(7, 5));
    let round =
        [(0..=6).map(|x| (x, 0)).collect(), (1..=5).map(|y| (6, y)).collect(), vec![(7, 5)]];
    let cells: Vec<_> = round.concat().into_iter().map(Cell::from).collect();
    assert_eq!(grid.smooth(&search_core::Path::replay(&grid, cells).unwrap()), [start, target]);
}
