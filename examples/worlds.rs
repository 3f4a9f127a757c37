//! Hexagons, floors, portals and a map that wraps. Each is a few lines of moves, and landmarks
//! guide A* on it, so nobody has to work out an estimate that stays admissible.

use search_core::{AStar, Dijkstra, Error, Landmarks, Limits, Query, Reversible, space_from_fn};

const SIDE: i32 = 60;
const SQUARE: [(i32, i32); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
/// The neighbours of a hexagon, in axial coordinates.
const HEXAGON: [(i32, i32); 6] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)];

/// The cells that these steps lead to, without those off the map.
fn around((x, y): (i32, i32), steps: &[(i32, i32)]) -> impl Iterator<Item = (i32, i32)> {
    let cells = steps.iter().map(move |(dx, dy)| (x + dx, y + dy));
    cells.filter(|(x, y)| (0..SIDE).contains(x) && (0..SIDE).contains(y))
}

/// The cost of one route. A game would keep the landmarks, and ask them for many.
fn route<S: Reversible<Cost = u32>>(
    name: &str,
    world: S,
    start: S::State,
    target: S::State,
) -> Result<Option<u32>, Error> {
    let world = Landmarks::new(world, start.clone(), 8, Limits::none())?;
    let guided = AStar::new().search(&world, Query::new(start.clone(), target.clone()))?;
    let blind = Dijkstra::new().search(&world, Query::new(start, target))?;
    println!("{name}: {} expanded, not {}", guided.stats().expanded, blind.stats().expanded);
    Ok(guided.path().map(|path| path.cost()))
}

fn main() -> Result<(), Error> {
    let hexagons =
        space_from_fn(|&cell, out| around(cell, &HEXAGON).for_each(|next| out.push((), next)));
    assert_eq!(route("hexagons", hexagons.undirected(), (5, 50), (50, 5))?, Some(45));

    let stairs = (30, 0);
    let floors = space_from_fn(|&(cell, floor): &((i32, i32), u8), out| {
        around(cell, &SQUARE).for_each(|next| out.push("walk", (next, floor)));
        if cell == stairs {
            out.push_weighted("take the stairs", (cell, 1 - floor), 5);
        }
    });
    assert_eq!(route("floors", floors.undirected(), ((30, 40), 0), ((30, 41), 1))?, Some(86));

    let portal = [(2, 2), (57, 57)];
    let portals = space_from_fn(|&cell, out| {
        around(cell, &SQUARE).for_each(|next| out.push("walk", next));
        if let Some(end) = portal.iter().position(|&end| end == cell) {
            out.push("step through", portal[1 - end]);
        }
    });
    assert_eq!(route("portals", portals.undirected(), (10, 10), (50, 50))?, Some(31));

    let wrapping = space_from_fn(|&(x, y): &(i32, i32), out| {
        for (dx, dy) in SQUARE {
            out.push((), ((x + dx).rem_euclid(SIDE), (y + dy).rem_euclid(SIDE)));
        }
    });
    assert_eq!(route("wrapping", wrapping.undirected(), (5, 5), (50, 50))?, Some(30));
    Ok(())
}
