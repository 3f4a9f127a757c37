//! Expanding states, and what a worker learns of the moves' costs on the way.
//!
//! Costs need not implement serde's traits, so they are never sent or stored. The states that have
//! a layer's cheapest and costliest moves stand for them.

use search_core::{StateSpace, for_each_successor};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::halt::Result;
use crate::packed::{Outbox, Packed};
use crate::packing::{for_each_packed, unpack};
use crate::problem::Rules;

pub trait Expander {
    /// Puts the successors of `state` into `outbox`, and returns how many there were.
    fn expand(&mut self, state: &Packed, outbox: &mut Outbox) -> Result<u64>;

    /// Of the states expanded in this layer, those with the cheapest and the costliest move.
    fn extremes(&self) -> Vec<Packed>;

    /// Says that the costs in this layer are not known.
    fn miss_layer(&mut self);

    /// Takes in the extremes of all workers, and goes on to the next layer.
    fn end_layer(&mut self, extremes: &[Packed]) -> Result<()>;

    /// Whether all moves in the ended layers cost the same, so that the fewest are the cheapest.
    fn has_equal_costs(&self) -> bool;

    /// Whether every path through all the ended layers costs more than is allowed.
    fn is_past_max_cost(&self) -> bool;
}

pub struct SpaceExpander<'a, S: StateSpace> {
    rules: &'a Rules<'a, S>,
    cheapest: Option<(S::Cost, Packed)>,
    costliest: Option<(S::Cost, Packed)>,
    is_layer_missed: bool,
    first_cost: Option<S::Cost>,
    has_equal_costs: bool,
    /// The cost of each ended layer's cheapest move.
    least_costs: Vec<S::Cost>,
}

impl<'a, S: StateSpace> SpaceExpander<'a, S> {
    pub fn new(rules: &'a Rules<'a, S>) -> Self {
        Self {
            rules,
            cheapest: None,
            costliest: None,
            is_layer_missed: false,
            first_cost: None,
            has_equal_costs: true,
            least_costs: Vec::new(),
        }
    }
}

impl<S: StateSpace<State: Serialize + DeserializeOwned>> Expander for SpaceExpander<'_, S> {
    fn expand(&mut self, state: &Packed, outbox: &mut Outbox) -> Result<u64> {
        let mut generated = 0;
        for_each_packed(
            self.rules.space,
            state,
            #[inline(always)]
            |next, cost| {
                generated += 1;
                outbox.push(next);
                if self.cheapest.as_ref().is_none_or(|&(least, _)| cost < least) {
                    self.cheapest = Some((cost, state.clone()));
                }
                if self.costliest.as_ref().is_none_or(|&(most, _)| cost > most) {
                    self.costliest = Some((cost, state.clone()));
                }
            },
        )?;
        Ok(generated)
    }

    fn extremes(&self) -> Vec<Packed> {
        self.cheapest.iter().chain(&self.costliest).map(|(_, state)| state.clone()).collect()
    }

    fn miss_layer(&mut self) {
        self.is_layer_missed = true;
    }

    fn end_layer(&mut self, extremes: &[Packed]) -> Result<()> {
        (self.cheapest, self.costliest) = (None, None);
        if std::mem::take(&mut self.is_layer_missed) {
            self.has_equal_costs = false;
            return Ok(());
        }
        let mut cheapest = None;
        for state in extremes {
            for_each_successor(self.rules.space, &unpack(state)?, |_, _, cost| {
                self.has_equal_costs &= cost == *self.first_cost.get_or_insert(cost);
                if cheapest.is_none_or(|least| cost < least) {
                    cheapest = Some(cost);
                }
            })?;
        }
        self.least_costs.extend(cheapest);
        Ok(())
    }

    fn has_equal_costs(&self) -> bool {
        self.has_equal_costs
    }

    fn is_past_max_cost(&self) -> bool {
        (self.rules.cost_too_much)(&self.least_costs)
    }
}
