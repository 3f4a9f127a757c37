//! Plans for game characters, known as goal-oriented action planning (GOAP).
//!
//! Describe the variables and actions once. Then ask for the cheapest plan from any state to any goal.
//!
//! ```
//! use space_planning::goap::DomainBuilder;
//!
//! let mut rules = DomainBuilder::new();
//! let (has_axe, wood) = (rules.flag("has axe"), rules.counter("wood", 0..=9));
//! rules.action("fetch axe", 2).does([has_axe.set(true)]);
//! rules.action("chop", 1).needs([has_axe.is(true)]).does([wood.add(2)]);
//! rules.action("gather", 3).does([wood.add(1)]);
//! let domain = rules.build()?;
//!
//! let (state, goal) = (domain.state(), [wood.at_least(3)]);
//! let plan = domain.plan(&state, &goal)?.expect("there is a way");
//! assert_eq!(plan.steps, ["fetch axe", "chop", "chop"]);
//! let by_hand = domain.request(&state, &goal).ban("chop").price("gather", 2).plan()?;
//! assert_eq!(by_hand.map(|plan| plan.cost), Some(6));
//! # Ok::<(), space_planning::Error>(())
//! ```

mod builder;
mod landmarks;
mod problem;
mod request;
mod rules;
mod state;
mod variable;

use std::fmt::Debug;
use std::sync::Arc;

pub use self::builder::{ActionBuilder, DomainBuilder};
pub use self::request::{Plan, Planning, Request};
use self::rules::Rules;
pub use self::state::State;
pub use self::variable::{Condition, Counter, Effect, Variable};
use crate::Error;

/// Variables and actions, ready to plan with. Any number of characters and threads can share one.
#[derive(Clone, Debug)]
pub struct Domain<L> {
    rules: Arc<Rules>,
    labels: Arc<[L]>,
}

impl<L: Clone + PartialEq + Debug> Domain<L> {
    /// The state in which every variable has its first value.
    pub fn state(&self) -> State {
        State { rules: self.rules.clone(), bits: 0 }
    }

    /// The cheapest plan from `start` to a state that meets all of `goal`, or `None` if there is
    /// provably none. It is the short form of [`request`](Self::request).
    pub fn plan(&self, start: &State, goal: &[Condition]) -> Result<Option<Plan<L>>, Error> {
        self.request(start, goal).plan()
    }

    /// Begins a call that can ban or reprice actions, set limits, or run in slices.
    pub fn request(&self, start: &State, goal: &[Condition]) -> Request<'_, L> {
        Request::new(self, start, goal)
    }

    /// Carries out an action in `state`. If its conditions do not hold, nothing changes and the
    /// answer is false.
    pub fn apply(&self, state: &mut State, label: &L) -> Result<bool, Error> {
        self.check(state)?;
        let action = &self.rules.actions[self.position(label)?];
        let applies = action.conditions.holds(state.bits);
        if applies {
            state.bits = action.apply(state.bits);
        }
        Ok(applies)
    }

    fn check(&self, state: &State) -> Result<(), Error> {
        match Arc::ptr_eq(&self.rules, &state.rules) {
            true => Ok(()),
            false => Err(Error::Goap(format!("the state {state:?} belongs to another domain"))),
        }
    }

    fn position(&self, label: &L) -> Result<usize, Error> {
        let at = self.labels.iter().position(|known| known == label);
        at.ok_or_else(|| Error::Goap(format!("no action has the label {label:?}")))
    }
}
