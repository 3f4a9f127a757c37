//! A knapsack of Pisinger's strongly correlated kind: each profit is the weight and a little more.

use search_core::{Moves, StateSpace};

use super::recursion::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sack {
    pub item: u32,
    pub room: u32,
}

pub struct Knapsack {
    /// The lightest item comes first, as it has the most profit for its weight.
    weights: Vec<u32>,
    /// The weight of the items before each.
    before: Vec<u32>,
    bonus: u32,
}

impl Knapsack {
    pub fn new(count: usize, heaviest: u32) -> Self {
        let mut random = fastrand::Rng::with_seed(3);
        let mut weights = Vec::from_iter((0..count).map(|_| random.u32(1..=heaviest)));
        weights.sort_unstable();
        let before = (0..=count).map(|item| weights[..item].iter().sum()).collect();
        Self { weights, before, bonus: heaviest / 10 }
    }
}

impl Puzzle for Knapsack {
    fn start(&self) -> Sack {
        Sack { item: 0, room: self.before[self.weights.len()] / 2 }
    }

    #[inline]
    fn is_goal(&self, sack: &Sack) -> bool {
        sack.item as usize == self.weights.len()
    }

    /// Dantzig's bound: take whole items while they fit, and then a part of one.
    #[inline]
    fn bound(&self, sack: &Sack) -> u32 {
        let before = &self.before[sack.item as usize..];
        let whole = before.partition_point(|weight| weight - before[0] <= sack.room) - 1;
        let taken = before[whole] - before[0];
        let next = self.weights.get(sack.item as usize + whole);
        let part = next.map_or(0, |weight| (sack.room - taken) * (weight + self.bonus) / weight);
        taken + whole as u32 * self.bonus + part
    }

    #[inline]
    fn moves(&self, &Sack { item, room }: &Sack, mut visit: impl FnMut(Sack, u32)) {
        let Some(&weight) = self.weights.get(item as usize) else { return };
        if weight <= room {
            visit(Sack { item: item + 1, room: room - weight }, weight + self.bonus);
        }
        visit(Sack { item: item + 1, room }, 0);
    }
}

impl StateSpace for Knapsack {
    type State = Sack;
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, state: &Sack, out: &mut impl Moves<Self>) {
        self.moves(state, |next, profit| out.push_weighted((), next, profit));
    }
}
