//! A cart crosses a yard. Driving into a cell costs its digit, a quarter turn costs 3, and the cart
//! cannot reverse. Which cells lie on any cheapest route?

use std::collections::HashSet;

use search_core::{Dijkstra, Error, Moves, Query, StateSpace};

const YARD: [&str; 5] = [
    "1111111", //
    "1#191#1", //
    "1111111", //
    "1#1#1#2", //
    "1111111",
];

/// East, south, west and north.
const HEADINGS: [(isize, isize); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

/// The cost of the next move depends on the heading, so the heading is part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Cart {
    x: usize,
    y: usize,
    heading: usize,
}

struct Yard;

impl StateSpace for Yard {
    type State = Cart;
    type Action = &'static str;
    type Cost = u32;

    fn successors(&self, &cart: &Cart, out: &mut impl Moves<Self>) {
        for (action, quarters, turning) in [("ahead", 0, 0), ("right", 1, 3), ("left", 3, 3)] {
            let heading = (cart.heading + quarters) % 4;
            let (dx, dy) = HEADINGS[heading];
            let (x, y) = (cart.x.wrapping_add_signed(dx), cart.y.wrapping_add_signed(dy));
            if let Some(driving) = YARD.get(y).and_then(|row| row.chars().nth(x)?.to_digit(10)) {
                out.push_weighted(action, Cart { x, y, heading }, turning + driving);
            }
        }
    }
}

fn main() -> Result<(), Error> {
    let start = Cart { x: 0, y: 0, heading: 0 };
    let query = Query::from_start(start).goal(|cart| (cart.x, cart.y) == (5, 4));
    let best = Dijkstra::new().all_paths(&Yard, query)?;

    let cells: HashSet<_> = best.states().iter().map(|cart| (cart.x, cart.y)).collect();
    for (y, row) in YARD.iter().enumerate() {
        let mark = |(x, symbol)| if cells.contains(&(x, y)) { '*' } else { symbol };
        println!("{}", row.chars().enumerate().map(mark).collect::<String>());
    }
    // Nine cells and two turns, down any of three columns.
    assert_eq!(best.cost(), Some(15));
    assert_eq!(best.count(), 3);
    assert_eq!(cells.len(), 20);
    Ok(())
}
