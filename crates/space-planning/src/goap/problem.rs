//! One call's state space: the actions that bear on its goal, at its prices.

use std::sync::Arc;

use search_core::{Moves, StateSpace};

use super::landmarks::Landmarks;
use super::rules::{Bits, Conjunction, Rules};

#[derive(Clone, Copy)]
struct Priced {
    action: u32,
    cost: u32,
}

pub struct Problem {
    rules: Arc<Rules>,
    relevant: Vec<Priced>,
    pub goal: Conjunction,
    pub landmarks: Landmarks,
}

impl Problem {
    /// `costs` has `None` for a banned action.
    pub fn new(rules: Arc<Rules>, goal: Conjunction, costs: &mut [Option<u32>]) -> Self {
        // An action is relevant if it achieves a test of the goal or of a relevant action. Its cost
        // is taken out of `costs` to mark it, and then put back.
        let mut relevant = Vec::with_capacity(costs.len());
        let (mut conditions, mut next) = (Some(&goal), 0);
        while let Some(Conjunction { tests, .. }) = conditions {
            for writer in tests.iter().flat_map(|&test| rules.achievers(test)) {
                let action = writer.action as u32;
                relevant.extend(costs[writer.action].take().map(|cost| Priced { action, cost }));
            }
            conditions = relevant.get(next).map(|r| &rules.actions[r.action as usize].conditions);
            next += 1;
        }
        relevant.iter().for_each(|priced| costs[priced.action as usize] = Some(priced.cost));
        Self { landmarks: Landmarks::new(&rules, &goal, costs), rules, relevant, goal }
    }
}

impl StateSpace for Problem {
    type State = Bits;
    type Action = u32;
    type Cost = u64;

    #[inline]
    fn successors(&self, &bits: &Bits, out: &mut impl Moves<Self>) {
        for &Priced { action: index, cost } in &self.relevant {
            let action = &self.rules.actions[index as usize];
            if action.conditions.holds(bits) && action.apply(bits) != bits {
                out.push_weighted(index, action.apply(bits), cost.into());
            }
        }
    }
}
