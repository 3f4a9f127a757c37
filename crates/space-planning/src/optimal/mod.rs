//! Finds the cheapest plan: A* with pattern databases, LM-cut and stubborn sets.
//!
//! Every choice rests on counted work and never on a clock, so a task always gives the same plan.

mod improve;
mod labels;
mod lm_cut;
mod partitioning;
mod pattern;
mod projection;
mod pruned;
mod rounds;
mod selection;
mod stubborn;
mod tables;
#[cfg(test)]
mod tests;

use search_core::{Error, Limits, Outcome, OutcomeOf};

use self::rounds::{Progress, Rounds};
use crate::meter::Meter;
use crate::{Fact, Operator, Task};

/// The distance of a state from which no goal can be reached.
const INFINITE: u32 = u32::MAX;

/// Estimates count in 32 bits, and stop short of [`INFINITE`]. That only lowers them.
#[inline]
fn add_costs(a: u32, b: u32) -> u32 {
    a.saturating_add(b).min(INFINITE - 1)
}

fn capped_costs(task: &Task) -> Vec<u32> {
    task.operators().map(|operator| operator.cost().min(u64::from(INFINITE - 1)) as u32).collect()
}

/// The facts that an operator may set.
fn written(operator: Operator<'_>) -> impl Iterator<Item = Fact> + Clone {
    let conditional = operator.conditional_effects().map(|effect| effect.fact);
    operator.effects().iter().copied().chain(conditional)
}

impl Task {
    /// Finds the cheapest plan, or proves that there is none. At a limit, the outcome has a
    /// [lower bound](Outcome::lower_bound) on the cost.
    ///
    /// The same task and limit on memory always give the same plan. That limit counts the task itself.
    pub fn optimal_plan(&self, limits: Limits) -> Result<OutcomeOf<Self>, Error> {
        let mut rounds = Rounds::new(self, Meter::new(limits));
        let outcome = loop {
            match rounds.next(None).map_err(|stop| *stop) {
                Ok(Progress::Unfinished) => {}
                Ok(Progress::Plan(plan)) => {
                    rounds.lower_bound = plan.cost();
                    break Outcome::found(plan, true, rounds.meter.stats());
                }
                Ok(Progress::Exhausted) => break Outcome::unreachable(rounds.meter.stats()),
                Err(Error::Stopped { reason, .. }) => {
                    break Outcome::stopped(reason, rounds.meter.stats());
                }
                Err(error) => return Err(error),
            }
        };
        Ok(with_bound(outcome, rounds.lower_bound))
    }
}

fn with_bound(mut outcome: OutcomeOf<Task>, bound: u64) -> OutcomeOf<Task> {
    if let Outcome::Found { lower_bound, .. } | Outcome::Stopped { lower_bound, .. } = &mut outcome
    {
        *lower_bound = Some(bound);
    }
    outcome
}
