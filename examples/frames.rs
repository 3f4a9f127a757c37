//! A game gives its pathfinding 2 ms a frame, and draws the frontier meanwhile.

use std::time::Duration;

use search_core::{AStar, Query, Search};
use space_grid::{Cell, Error, Grid, GridPath, Movement, Terrain};

/// A paused search borrows nothing, so it can live beside the world that it searches.
struct Game {
    world: Grid,
    search: Option<Search<AStar, Cell, f64>>,
    route: Option<GridPath>,
}

impl Game {
    fn frame(&mut self) -> Result<(), Error> {
        if let Some(search) = &mut self.search {
            match search.run_for(&self.world, Duration::from_millis(2))? {
                None => println!("thinking: {} cells to draw", search.frontier().count()),
                Some(outcome) => (self.route, self.search) = (outcome.into_path()?, None),
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let wall_with_a_gap = |cell: Cell| match cell {
        Cell { x: 250, y: ..499 } => Terrain::Wall,
        _ => Terrain::OPEN,
    };
    let world = Grid::from_fn(500, 500, Movement::FourWay, wall_with_a_gap)?;
    let (start, target) = (Cell::new(0, 0), Cell::new(499, 0));

    let search = AStar::new().start(Query::new(start, target));
    let mut game = Game { world, search: Some(search), route: None };
    while game.search.is_some() {
        game.frame()?;
    }

    // Pauses do not change the path.
    assert_eq!(game.route, AStar::new().path(&game.world, start, target)?);
    let route = game.route.expect("the gap lets it through");
    println!("found a route of {} moves", route.moves());
    assert_eq!(route.moves(), 3 * 499);
    Ok(())
}
