//! The most gold that a colony can mine in 24 days. Each day it may build one drill or one mine.

use search_core::{AStar, Error, Moves, Query, StateSpace};

const DAYS: u32 = 24;
/// Prices are in ore, of which a drill gives one a day. A mine gives one gold a day.
const DRILL_PRICE: u32 = 4;
const MINE_PRICE: u32 = 7;

/// The gold is no part of the state: it is what the moves gain.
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
        let choices = [("wait", 0, 0, 0), ("drill", DRILL_PRICE, 1, 0), ("mine", MINE_PRICE, 0, 1)];
        for (action, price, drills, mines) in choices {
            if now.day < DAYS && price <= now.ore {
                let next = Colony {
                    day: now.day + 1,
                    ore: now.ore - price + now.drills,
                    drills: now.drills + drills,
                    mines: now.mines + mines,
                };
                out.push_weighted(action, next, now.mines);
            }
        }
    }
}

/// No plan gains more than one that builds a mine every day.
fn most_gold(colony: &Colony) -> u32 {
    (0..DAYS - colony.day).map(|days| colony.mines + days).sum()
}

fn main() -> Result<(), Error> {
    let query = Query::from_start(Colony { day: 0, ore: 0, drills: 1, mines: 0 })
        .goal(|colony| colony.day == DAYS)
        .maximize(most_gold)
        // On the same day and with the same machines, more ore is never worse.
        .dominance(|colony| (colony.day, colony.drills, colony.mines), |a, b| a.ore >= b.ore);
    let path = AStar::new().search(&Mining, query)?.into_path()?.expect("waiting always works");

    println!("{} gold: {}", path.cost(), path.actions().join(", "));
    assert_eq!(path.cost(), 55);
    Ok(())
}
