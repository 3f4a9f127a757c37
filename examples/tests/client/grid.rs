use search_core::{AStar, Query};
use space_grid::{
    Cell, Direction, Encoding, Error, FileError, Grid, GridPath, Map, Movement, Picture, Reader,
    Recorder, Scenario, ScenarioRow, Terrain, Text, solve_maze,
};

use crate::Test;
use crate::lock::suits_every_engine;

const MAZE: &str = "S#G\n...\n";
const SCENARIO: &str = "version 1\n7\tmaze\t3\t2\t0\t0\t2\t0\t4\n";

#[test]
fn grids() -> Test {
    let mut grid = Grid::from_fn(3, 1, Movement::FourWay, |_| Terrain::OPEN)?;
    assert_eq!((grid.width(), grid.height(), grid.movement()), (3, 1, Movement::FourWay));
    assert!(grid.has_equal_costs());
    let [start, middle, target] = [Cell::new(0, 0), "1,0".parse()?, Cell::from((2, 0))];
    assert_eq!((middle.x, middle.y, middle.to_string()), (1, 0, "1,0".into()));
    grid.set(middle, Terrain::Ground(5))?;
    let path: GridPath = grid.path(start, target)?.unwrap();
    assert_eq!((path.cost(), path.actions()), (6.0, &[Direction::East; 2][..]));
    assert_eq!((Direction::East.offset(), Direction::East.to_string()), ((1, 0), "east".into()));
    for terrain in [Terrain::Swamp, Terrain::Water, Terrain::Wall] {
        grid.set(middle, terrain)?;
        assert_eq!(grid.get(middle), Some(terrain));
    }
    assert!(matches!(grid.check_ends(start, middle), Err(Error::OnWall { .. })));
    for side in [Grid::MAX_SIDE + 1, Grid::MAX_CELLS] {
        let huge = Grid::from_fn(side, side, Movement::EightWay, |_| Terrain::OPEN);
        assert!(matches!(huge, Err(Error::BadSize { .. })));
    }
    suits_every_engine(&grid);
    Ok(())
}

#[test]
fn files_and_pictures() -> Test {
    assert_eq!(solve_maze(MAZE, Movement::FourWay)?.unwrap().moves(), 4);
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, MAZE)?;
    let map = Map::open(&file, Movement::FourWay)?;
    let (start, target) = map.ends(None, None)?;
    assert_eq!((map.start(), map.target(), map.notes().len()), (Some(start), Some(target), 0));
    let text: Text = Reader::new().encoding(Encoding::UTF_8).open(&file)?;
    let grid = Map::parse(&text, Movement::FourWay)?.into_grid();

    std::fs::write(&file, SCENARIO)?;
    let scenario = Scenario::open(&file, map.grid())?;
    let rows: &[Result<ScenarioRow, FileError>] = scenario.rows();
    let row = rows[0].as_ref().unwrap();
    assert_eq!((row.line(), row.bucket(), row.start(), row.target()), (2, 7, start, target));
    assert!(row.cost() == 4.0 && row.matches(4.0) && rows.len() <= Scenario::MAX_ROWS);
    assert_eq!(Scenario::parse(&SCENARIO.into(), &grid)?.notes().len(), scenario.notes().len());

    let recorder = Recorder::new(&grid);
    let outcome = AStar::new().search(&recorder, Query::new(start, target))?;
    assert!(recorder.is_expanded(start));
    let svg = Picture::new(&grid, start, target).add_panel("A*", &recorder, &outcome).to_string();
    assert!(svg.contains("<svg") && svg.contains("A*"));
    suits_every_engine(&recorder);
    Ok(())
}

#[test]
fn pathfinders() -> Test {
    use search_core::Limits;
    use space_grid::{PathSearch, Pathfinder};

    let grid = Map::parse(&MAZE.into(), Movement::CutCorners)?.into_grid();
    assert!(grid.supports_jump_points());
    let (start, wall, target) = (Cell::new(0, 0), Cell::new(1, 0), Cell::new(2, 0));
    let mut finder = Pathfinder::new(grid.clone());
    assert!(finder.connected(start, target) && !finder.grid().line_of_sight(start, target));
    assert_eq!(finder.path(start, target)?.unwrap().moves(), 2);
    assert_eq!(finder.path_towards(start, wall)?.end(), &start);
    assert!(finder.clone().search(start, target, Limits::none())?.path().is_some());

    let recorder = Recorder::new(&grid);
    let outcome = finder.search_recorded(start, target, Limits::none(), &recorder)?;
    let waypoints: Vec<Cell> = grid.smooth(outcome.path().unwrap());
    let mut picture = Picture::new(&grid, start, target);
    picture.add_panel("JPS", &recorder, &outcome).add_waypoints(&waypoints);
    assert!(recorder.is_expanded(start) && picture.to_string().contains("waypoints"));

    let mut search: PathSearch = finder.start(start, target, Limits::none())?;
    assert!(search.step(&mut finder, 1)?.is_none());
    finder.set(wall, Terrain::OPEN)?;
    let outcome = search.run_for(&mut finder, std::time::Duration::MAX)?.unwrap();
    assert_eq!(outcome.path().map(GridPath::cost), Some(2.0));
    Ok(())
}

#[test]
fn maze_options_and_scaling() -> Test {
    let options = space_grid::MazeOptions::new().walls("%").marks('a', 'b').no_size_line();
    let map = Map::parse_with(&"a%\n%b".into(), Movement::PassBetweenCorners, &options)?;
    let (start, target) = map.ends(None, None)?;
    let mut grid = map.into_grid();
    assert_eq!(grid.path(start, target)?.unwrap().moves(), 1);
    let scenario = Scenario::parse_and_scale(&"0 a.map 4 4 0 0 1 0 1".into(), &mut grid)?;
    assert_eq!((scenario.rows().len(), grid.width()), (1, 4));
    Ok(())
}
