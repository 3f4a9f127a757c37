//! Three hundred units follow one flow field to the gates of a town whose doors open and shut. A
//! cart of 2×2 cells has a route of its own. Each gets 1 ms of pathfinding a frame.

use std::collections::VecDeque;
use std::time::Duration;

use space_grid::{Cell, Error, Grid, Movement, PathSearch, Pathfinder, Terrain};

const SIDE: u16 = 255;
/// The distance between walls. Each has a door, two cells wide, in its middle.
const ROOM: u16 = 32;
const BUDGET: Duration = Duration::from_millis(1);
const GATES: [Cell; 2] = [Cell::new(0, 0), Cell::new(SIDE - 1, SIDE - 1)];
const MARKET: Cell = Cell::new(200, 40);

/// Rooms of grass, crossed by roads that lead through the doors.
fn town(Cell { x, y }: Cell) -> Terrain {
    let is_wall = |along: u16| along % ROOM == ROOM - 1;
    let is_road = |along: u16| along % ROOM / 2 == ROOM / 4;
    if is_road(x) || is_road(y) {
        Terrain::Ground(1)
    } else if is_wall(x) || is_wall(y) {
        Terrain::Wall
    } else {
        Terrain::Ground(3)
    }
}

/// Shuts a different third of the doors each time, but none on a unit. In the end all stay open.
fn swing_doors(finder: &mut Pathfinder, time: u16, taken: &[Cell]) -> Result<(), Error> {
    let is_taken = |door: Cell| {
        taken.iter().any(|unit| unit.x.abs_diff(door.x) < 2 && unit.y.abs_diff(door.y) < 2)
    };
    for wall in (ROOM - 1..SIDE).step_by(ROOM.into()) {
        for along in (ROOM / 2..SIDE).step_by(ROOM.into()).flat_map(|road| [road, road + 1]) {
            let shuts = time < 5 && (wall / ROOM + along / ROOM + time).is_multiple_of(3);
            for door in [Cell::new(wall, along), Cell::new(along, wall)] {
                finder
                    .set(door, if shuts && !is_taken(door) { Terrain::Wall } else { town(door) })?;
            }
        }
    }
    Ok(())
}

struct Cart {
    at: Cell,
    route: VecDeque<Cell>,
    search: Option<PathSearch>,
}

impl Cart {
    fn drive(&mut self, finder: &mut Pathfinder) -> Result<(), Error> {
        if let Some(search) = &mut self.search {
            if let Some(outcome) = search.run_for(finder, BUDGET)? {
                self.route = outcome.path().map_or(&[][..], |path| path.states()).to_vec().into();
                self.search = None;
            }
        } else if let Some(next) = self.route.pop_front()
            && finder.unit_grid(2)?.line_of_sight(self.at, next)
        {
            self.at = next;
        } else if self.at != MARKET {
            // It has no route yet, or a door has shut across it.
            self.search = Some(finder.route(self.at, MARKET).unit_size(2).start()?);
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let grid = Grid::from_fn(SIDE.into(), SIDE.into(), Movement::EightWay, town)?;
    let mut finder = Pathfinder::new(grid);
    finder.unit_grid(2)?;
    finder.prepare();
    let mut field = finder.flow_field(GATES)?;

    // Even coordinates are never on a wall.
    let place = |n: u16| Cell::new(n * 37 % 128 * 2, n * 59 % 127 * 2);
    let mut crowd: Vec<_> = (0..300).map(place).collect();
    let mut cart = Cart { at: Cell::new(4, 200), route: VecDeque::new(), search: None };

    let mut frame = 0;
    while !crowd.is_empty() || cart.at != MARKET {
        if frame % 200 == 0 {
            swing_doors(&mut finder, frame / 200, &[&crowd[..], &[cart.at]].concat())?;
            println!("frame {frame}: {} are still in town, the cart at {}", crowd.len(), cart.at);
        }
        // While a repair is unfinished, some units wait, but none walks into a wall.
        field.update_for(&mut finder, BUDGET)?;
        for unit in &mut crowd {
            *unit = field.next(*unit).unwrap_or(*unit);
            assert_ne!(finder.grid().get(*unit), Some(Terrain::Wall));
        }
        crowd.retain(|unit| !GATES.contains(unit));
        cart.drive(&mut finder)?;
        frame += 1;
        assert!(frame < 60_000, "every unit gets there in the end");
    }
    println!("all arrived in {frame} frames");
    Ok(())
}
