//! The Moving AI benchmarks, against their published costs.

use std::path::PathBuf;

use search_core::{AStar, BidirectionalAStar};
use space_grid::{Map, Movement, Scenario};

#[test]
#[ignore = "needs STATESPACE_DATA"]
fn every_row_of_every_scenario() {
    let data = PathBuf::from(std::env::var_os("STATESPACE_DATA").expect("set STATESPACE_DATA"));
    let (mut astar, mut bidirectional) = (AStar::new(), BidirectionalAStar::new());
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
        for (number, row) in scenario.rows().iter().enumerate() {
            let row = row.as_ref().unwrap();
            let cost = astar.path(&grid, row.start(), row.target()).unwrap().unwrap().cost();
            assert!(row.matches(cost), "{}: {row:?} gave {cost}", file.display());
            if number % 10 == 0 {
                let path = bidirectional.path(&grid, row.start(), row.target()).unwrap();
                assert_eq!(path.map(|path| path.cost()), Some(cost));
            }
        }
        scenarios += 1;
    }
    assert!(scenarios >= 5, "only {scenarios} scenarios");
}
