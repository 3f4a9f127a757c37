//! Three hundred units cross a town whose doors open and shut, on 1 ms of pathfinding a frame.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use search_core::Limits;
use space_grid::{Cell, Error, Grid, Movement, PathSearch, Pathfinder, Terrain};

const SIDE: u16 = 255;
/// The distance between walls. Each has a door in its middle.
const ROOM: u16 = 32;
const BUDGET: Duration = Duration::from_millis(1);

struct Unit {
    at: Cell,
    goal: Cell,
    /// The cells still to walk. Without any, the unit is waiting for a route or has arrived.
    route: VecDeque<Cell>,
}

struct Game {
    finder: Pathfinder,
    units: Vec<Unit>,
    /// Searches wait their turn. One that an edit outdates starts again by itself.
    searches: VecDeque<(usize, PathSearch)>,
}

impl Game {
    fn ask_for_route(&mut self, id: usize) -> Result<(), Error> {
        let Unit { at, goal, .. } = self.units[id];
        self.searches.push_back((id, self.finder.start(at, goal, Limits::none())?));
        Ok(())
    }

    fn think(&mut self) -> Result<(), Error> {
        let began = Instant::now();
        while let Some((id, search)) = self.searches.front_mut() {
            let time_left = BUDGET.saturating_sub(began.elapsed());
            let Some(outcome) = search.run_for(&mut self.finder, time_left)? else { break };
            let id = *id;
            self.searches.pop_front();
            match outcome.into_path()? {
                Some(path) => self.units[id].route.extend(&path.states()[1..]),
                // It is shut in for now, which took no search to find out.
                None => self.ask_for_route(id)?,
            }
            if began.elapsed() >= BUDGET {
                break;
            }
        }
        Ok(())
    }

    fn walk(&mut self) -> Result<(), Error> {
        for id in 0..self.units.len() {
            let unit = &mut self.units[id];
            let Some(next) = unit.route.pop_front() else { continue };
            if self.finder.grid().line_of_sight(unit.at, next) {
                unit.at = next;
            } else {
                // A door has shut since the route was found.
                unit.route.clear();
                self.ask_for_route(id)?;
            }
        }
        Ok(())
    }

    /// Shuts a different third of the doors each time, but none on a unit.
    fn swing_doors(&mut self, doors: &[Cell], time: usize) -> Result<(), Error> {
        for (number, &door) in doors.iter().enumerate() {
            let is_free = self.units.iter().all(|unit| unit.at != door);
            let shuts = is_free && (number + time).is_multiple_of(3);
            self.finder.set(door, if shuts { Terrain::Wall } else { Terrain::OPEN })?;
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let is_wall = |along: u16| along % ROOM == ROOM - 1;
    let walls =
        |Cell { x, y }| if is_wall(x) || is_wall(y) { Terrain::Wall } else { Terrain::OPEN };
    let town = Grid::from_fn(SIDE.into(), SIDE.into(), Movement::EightWay, walls)?;
    let doors: Vec<_> = (ROOM - 1..SIDE)
        .step_by(ROOM.into())
        .flat_map(|wall| (ROOM / 2..SIDE).step_by(ROOM.into()).map(move |middle| (wall, middle)))
        .flat_map(|(wall, middle)| [Cell::new(wall, middle), Cell::new(middle, wall)])
        .collect();

    // Even coordinates are never on a wall.
    let place = |n: u16| Cell::new(n * 37 % 128 * 2, n * 59 % 127 * 2);
    let unit = |id| Unit { at: place(id), goal: place(id + 555), route: VecDeque::new() };
    let units = (0..300).map(unit).collect();
    let mut game = Game { finder: Pathfinder::new(town), units, searches: VecDeque::new() };
    (0..game.units.len()).try_for_each(|id| game.ask_for_route(id))?;

    let mut frame = 0;
    while game.units.iter().any(|unit| unit.at != unit.goal) {
        if frame % 200 == 0 {
            game.swing_doors(&doors, frame / 200)?;
            let arrived = game.units.iter().filter(|unit| unit.at == unit.goal).count();
            println!("frame {frame}: {arrived} have arrived");
        }
        game.think()?;
        game.walk()?;
        frame += 1;
        assert!(frame < 100_000, "every unit gets there in the end");
    }
    println!("all {} arrived in {frame} frames", game.units.len());
    Ok(())
}
