//! Finds the cheapest plan: A* with pattern databases, LM-cut and stubborn sets.
//!
//! Every choice rests on counted work and never on a clock, so a task always gives the same plan.

mod lm_cut;
mod partitioning;
mod patterns;
mod projection;
mod rounds;
mod stubborn;
mod tables;

use search_core::{Error, Limits, Outcome, OutcomeOf};

use self::rounds::{Progress, Rounds};
use crate::Task;
use crate::meter::Meter;

/// The distance of a state from which no goal can be reached.
const INFINITE: u32 = u32::MAX;

pub fn tune(name: &str, default: u64) -> u64 { std::env::var(name).map_or(default, |v| v.parse().unwrap()) } // TRACE

/// Estimates count in 32 bits, and stop short of [`INFINITE`]. That only lowers them.
#[inline]
fn add_costs(a: u32, b: u32) -> u32 {
    a.saturating_add(b).min(INFINITE - 1)
}

fn capped_costs(task: &Task) -> Vec<u32> {
    task.operators().map(|operator| operator.cost().min(u64::from(INFINITE - 1)) as u32).collect()
}

impl Task {
    /// Finds the cheapest plan, or proves that there is none. At a limit, the outcome has a
    /// [lower bound](Outcome::lower_bound) on the cost.
    ///
    /// The same task and limit on memory always give the same plan. That limit counts the task itself.
    pub fn optimal_plan(&self, limits: Limits) -> Result<OutcomeOf<Self>, Error> {
        let mut rounds = Rounds::new(self, Meter::new(limits));
        let outcome = loop {
            match rounds.next().map_err(|stop| *stop) {
                Ok(Progress::Unfinished) => {}
                Ok(Progress::Plan(plan)) => break Outcome::found(plan, true, rounds.meter.stats()),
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
    if let Outcome::Found { lower_bound, .. } | Outcome::Stopped { lower_bound, .. } = &mut outcome {
        *lower_bound = Some(bound);
    }
    outcome
}

