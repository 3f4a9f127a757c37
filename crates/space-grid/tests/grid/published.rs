//! The Moving AI benchmarks, against their published costs.

use std::path::{Path, PathBuf};

use search_core::{AStar, BidirectionalAStar, Path as Route};
use space_grid::{Grid, Map, Movement, Pathfinder, Scenario, ScenarioRow};

fn check(grid: &Grid, rows: impl Iterator<Item = ScenarioRow>, file: &Path) {
    let (mut astar, mut bidirectional) = (AStar::new(), BidirectionalAStar::new());
    let mut finder = Pathfinder::always_jumping(grid.clone());
    for (number, row) in rows.enumerate() {
        let path = finder.path(row.start(), row.target()).unwrap().unwrap();
        let cost = path.cost();
        assert!(row.matches(cost), "{}: {row:?} gave {cost}", file.display());
        assert_eq!((*path.start(), *path.end()), (row.start(), row.target()));
        assert_eq!(Route::replay(grid, path.states().to_vec()).unwrap(), path);
        // On the maze's long routes the general engines take minutes, so they get a sample.
        if cost < 1000.0 || number % 20 == 0 {
            let path = astar.path(grid, row.start(), row.target()).unwrap();
            assert_eq!(path.map(|path| path.cost()), Some(cost));
        }
        if number % 20 == 0 {
            let path = bidirectional.path(grid, row.start(), row.target()).unwrap();
            assert_eq!(path.map(|path| path.cost()), Some(cost));
        }
    }
}

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn every_row_of_every_scenario() {
    let data = PathBuf::from(std::env::var_os("STATESPACE_DATA").expect("set STATESPACE_DATA"));
    let mut scenarios = 0;
    for entry in data.join("grids").read_dir().unwrap() {
        let file = entry.unwrap().path();
        if file.extension().is_none_or(|extension| extension != "scen") {
            continue;
        }
        let grid = Map::open(file.with_extension(""), Movement::EightWay).unwrap().into_grid();
        let scenario = Scenario::open(&file, &grid).unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        assert_eq!(scenario.rows().len(), text.matches(".map").count());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        std::thread::scope(|scope| {
            for core in 0..cores {
                let rows = scenario.rows().iter().skip(core).step_by(cores);
                scope.spawn(|| check(&grid, rows.map(|row| row.clone().unwrap()), &file));
            }
        });
        scenarios += 1;
    }
    assert!(scenarios >= 5, "only {scenarios} scenarios");
}
