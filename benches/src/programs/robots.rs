//! Build mining robots so as to open the most geodes. The puzzle, the blueprint and its 56 geodes in
//! 32 minutes are Advent of Code's, 2022, day 19.
//!
//! A minute costs the geodes that a geode robot would have opened, had one been built in it.

use serde::{Deserialize, Serialize};

use super::program::Program;

/// The kind of robot that follows those for ore, clay and obsidian.
const GEODE: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Factory {
    minutes_left: u32,
    robots: [u32; 3],
    stock: [u32; 3],
}

pub struct Blueprint {
    prices: [[u32; 3]; 4],
    /// The most of each material that a minute can use.
    most_used: [u32; 3],
}

/// The minutes to pass, and the robot to build in the last of them.
type Order = (u32, Option<usize>);

/// What a new geode robot in each of the last `minutes` would open.
fn most_geodes(minutes: u32) -> u32 {
    minutes * minutes.saturating_sub(1) / 2
}

impl Program for Blueprint {
    type State = Factory;
    type Action = Order;

    const HAS_COSTS: bool = true;
    const HAS_SYMMETRY: bool = true;
    const IS_ON_HEAP: bool = false;

    fn instance(is_small: bool) -> (Self, Factory, u32) {
        let (minutes_left, geodes) = if is_small { (19, 1) } else { (32, 56) };
        let prices = [[4, 0, 0], [2, 0, 0], [3, 14, 0], [2, 0, 7]];
        let start = Factory { minutes_left, robots: [1, 0, 0], stock: [0; 3] };
        (Self { prices, most_used: [4, 14, 7] }, start, most_geodes(minutes_left) - geodes)
    }

    fn is_goal(&self, state: &Factory) -> bool {
        state.minutes_left == 0
    }

    fn actions(&self, state: &Factory, mut each: impl FnMut(Order, u32)) {
        let left = state.minutes_left;
        each((left, None), most_geodes(left));
        for (kind, price) in self.prices.iter().enumerate() {
            let wait = (0..3).try_fold(0, |wait, at| {
                match (price[at].saturating_sub(state.stock[at]), state.robots[at]) {
                    (0, _) => Some(wait),
                    (_, 0) => None,
                    (lacking, robots) => Some(lacking.div_ceil(robots).max(wait)),
                }
            });
            let is_needed = kind == GEODE || state.robots[kind] < self.most_used[kind];
            if let Some(wait) = wait.filter(|&wait| is_needed && wait + 1 < left) {
                let after = left - wait - 1;
                let opened = if kind == GEODE { after } else { 0 };
                each((wait + 1, Some(kind)), most_geodes(left) - most_geodes(after) - opened);
            }
        }
    }

    fn apply(&self, state: &mut Factory, (minutes, kind): Order) {
        state.minutes_left -= minutes;
        for at in 0..3 {
            state.stock[at] += minutes * state.robots[at];
            state.stock[at] -= kind.map_or(0, |kind| self.prices[kind][at]);
        }
        if let Some(kind) = kind.filter(|&kind| kind != GEODE) {
            state.robots[kind] += 1;
        }
    }

    /// Stocks that are more than can ever be used are alike.
    fn make_canonical(&self, state: &mut Factory) {
        let left = state.minutes_left;
        for at in 0..3 {
            let usable = self.most_used[at] * left - state.robots[at] * left.saturating_sub(1);
            state.stock[at] = state.stock[at].min(usable);
        }
    }
}
