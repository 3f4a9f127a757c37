//! The most gold that a colony can mine in 24 days. Each day it may build one drill or one mine.
//!
//! Engines minimise, and costs cannot be negative. So charge each day what it falls short of a
//! ceiling that no day can pass. Every plan lasts as long, so the cheapest path gains the most:
//! gain = days × ceiling − cost.

use search_core::{AStar, Error, Moves, Query, StateSpace};

const DAYS: u32 = 24;
/// A mine gives one gold a day, and there are never more mines than days.
const CEILING: u32 = DAYS;
/// Prices are in ore, of which a drill gives one a day.
const DRILL_PRICE: u32 = 4;
const MINE_PRICE: u32 = 7;

/// The day is part of the state. The gold is not, so plans that differ only in gold meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Colony {
    day: u32,
    ore: u32,
    drills: u32,
    mines: u32,
}

struct Mining;

impl StateSpace for Mining {
    type State = Colony;
    type Action = &'static str;
    type Cost = u32;

    fn successors(&self, now: &Colony, out: &mut impl Moves<Self>) {
        // Waiting is a move too, so that every plan reaches the last day.
        let choices = [("wait", 0, 0, 0), ("drill", DRILL_PRICE, 1, 0), ("mine", MINE_PRICE, 0, 1)];
        for (action, price, drills, mines) in choices {
            if now.day < DAYS && price <= now.ore {
                let next = Colony {
                    day: now.day + 1,
                    ore: now.ore - price + now.drills,
                    drills: now.drills + drills,
                    mines: now.mines + mines,
                };
                out.push_weighted(action, next, CEILING - now.mines);
            }
        }
    }
}

/// An upper bound on the gain is a lower bound on the cost. This one builds a mine every day.
fn least_shortfall(colony: &Colony) -> u32 {
    (0..DAYS - colony.day).map(|days| CEILING - (colony.mines + days)).sum()
}

fn main() -> Result<(), Error> {
    let start = Colony { day: 0, ore: 0, drills: 1, mines: 0 };
    let query = Query::from_start(start).goal(|it| it.day == DAYS).heuristic(least_shortfall);
    let path = AStar::new().search(&Mining, query)?.into_path()?.expect("waiting always works");

    let gold = DAYS * CEILING - path.cost();
    println!("{gold} gold: {}", path.actions().join(", "));
    assert_eq!(gold, path.states()[..path.moves()].iter().map(|colony| colony.mines).sum::<u32>());
    assert_eq!(gold, 55);
    Ok(())
}
