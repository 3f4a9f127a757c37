//! The estimate: what it must cost to meet the unmet goals, and whatever those need first.

use super::rules::{Bits, Conjunction, Rules, Test};
use super::variable::{Allowed, Change};

/// A set of landmarks has a bit for each. Any more are left out, which only lowers the estimate.
type Set = u64;

/// A test that a plan may have to pass on its way.
struct Landmark {
    test: Test,
    /// What every action that achieves it needs.
    needs: Set,
    /// Its share of the cost of any such action. `None` if there is no such action.
    cost: Option<u32>,
    /// The most that one action changes the variable by.
    stride: u32,
}

/// Landmarks found backward from the goal. They share the actions' costs, so their sum is admissible.
pub struct Landmarks {
    all: Vec<Landmark>,
    goal: Set,
}

impl Landmarks {
    /// `costs` has `None` for a banned action. The landmarks take their shares out of it.
    pub fn new(rules: &Rules, goal: &Conjunction, costs: &mut [Option<u32>]) -> Self {
        let mut landmarks = Self { all: Vec::with_capacity(24), goal: 0 };
        landmarks.goal = landmarks.intern(goal.tests.iter());
        let mut next = 0;
        while let Some(&Landmark { test, .. }) = landmarks.all.get(next) {
            let achievers = rules.achievers(test).filter(|writer| costs[writer.action].is_some());
            let mut conditions =
                achievers.clone().map(|writer| &rules.actions[writer.action].conditions.tests);
            if let Some(first) = conditions.next() {
                let shared =
                    first.iter().filter(|test| conditions.clone().all(|c| c.contains(test)));
                let needs = landmarks.intern(shared);
                let cost = achievers.clone().filter_map(|writer| costs[writer.action]).min();
                let stride = achievers.fold(1, |most, writer| match writer.change {
                    Change::Set(_) => u32::MAX,
                    Change::Add(amount) => most.max(amount.unsigned_abs()),
                });
                for writer in rules.achievers(test) {
                    let left = &mut costs[writer.action];
                    *left = left.zip(cost).map(|(left, share)| left - share);
                }
                landmarks.all[next] = Landmark { test, needs, cost, stride };
            }
            next += 1;
        }
        landmarks
    }

    fn intern<'a>(&mut self, tests: impl Iterator<Item = &'a Test>) -> Set {
        let mut set = 0;
        for &test in tests {
            let at = self.all.iter().position(|known| known.test == test).unwrap_or(self.all.len());
            if at < Set::BITS as usize {
                if at == self.all.len() {
                    self.all.push(Landmark { test, needs: 0, cost: None, stride: 1 });
                }
                set |= 1 << at;
            }
        }
        set
    }

    /// `None` for a dead end.
    #[inline]
    pub fn estimate(&self, bits: Bits) -> Option<u64> {
        let (mut waiting, mut seen, mut total) = (self.goal, self.goal, 0);
        while waiting != 0 {
            let Landmark { test, needs, cost, stride } =
                &self.all[waiting.trailing_zeros() as usize];
            waiting &= waiting - 1;
            let (value, Allowed { low, high, .. }) = (test.value(bits), test.allowed);
            if !test.allowed.has(value) {
                let gap = low.saturating_sub(value).max(value.saturating_sub(high));
                let steps = if gap <= *stride { 1 } else { gap.div_ceil(*stride) };
                total += u64::from((*cost)?) * u64::from(steps);
                waiting |= needs & !seen;
                seen |= needs;
            }
        }
        Some(total)
    }
}
