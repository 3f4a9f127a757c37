//! Asking for a plan, at once or in slices.

use std::fmt::{self, Debug};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use search_core::{AStar, BoxedSearch, Limits, OutcomeOf, Query};
use smallvec::SmallVec;

use super::problem::Problem;
use super::rules::{Bits, Conjunction};
use super::{Condition, Domain, State};
use crate::Error;

/// The cheapest way to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan<L> {
    /// The labels of its actions, in order. There are none if the goal is met already.
    pub steps: Vec<L>,
    /// The sum of their costs.
    pub cost: u64,
}

/// One call's start, goal and changes to the actions. [`Domain::request`] makes one.
///
/// The first mistake in it is kept, and [`plan`](Self::plan) or [`start`](Self::start) reports it.
#[derive(Debug)]
#[must_use = "a request does nothing until `plan` or `start` is called"]
pub struct Request<'a, L> {
    domain: &'a Domain<L>,
    start: Bits,
    goal: Result<Conjunction, Error>,
    /// `None` for a banned action.
    costs: SmallVec<[Option<u32>; 32]>,
    limits: Limits,
}

impl<'a, L: Clone + PartialEq + Debug> Request<'a, L> {
    pub(super) fn new(domain: &'a Domain<L>, start: &State, goal: &[Condition]) -> Self {
        let goal = domain.rules.conjunction(goal).map_err(Error::Goap);
        Self {
            domain,
            start: start.bits,
            goal: domain.check(start).and(goal),
            costs: domain.rules.actions.iter().map(|action| Some(action.cost)).collect(),
            limits: Limits::none(),
        }
    }

    /// Leaves an action out, whatever its price.
    pub fn ban(self, label: L) -> Self {
        self.change(&label, |_| None)
    }

    /// Gives an action another cost.
    pub fn price(self, label: L, cost: u32) -> Self {
        self.change(&label, |old| old.and(Some(cost)))
    }

    fn change(mut self, label: &L, change: impl FnOnce(Option<u32>) -> Option<u32>) -> Self {
        match self.domain.position(label) {
            Ok(action) => self.costs[action] = change(self.costs[action]),
            Err(error) => self.goal = self.goal.and(Err(error)),
        }
        self
    }

    /// Bounds the search. Meeting a limit is an error, as a plan may still exist.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The cheapest plan, or `None` if there is provably none.
    pub fn plan(mut self) -> Result<Option<Plan<L>>, Error> {
        let problem = Problem::new(self.domain.rules.clone(), self.goal?, &mut self.costs);
        let query = Query::from_start(self.start)
            .goal(|&bits| problem.goal.holds(bits))
            .heuristic_or_dead_end(|&bits| problem.landmarks.estimate(bits));
        to_plan(AStar::new().search(&problem, query.limits(self.limits))?, &self.domain.labels)
    }

    /// Sets up the same search to run in slices.
    pub fn start(mut self) -> Result<Planning<L>, Error> {
        let problem =
            Arc::new(Problem::new(self.domain.rules.clone(), self.goal?, &mut self.costs));
        let (for_goal, for_estimate) = (problem.clone(), problem.clone());
        let query = Query::from_start(self.start)
            .goal(move |&bits| for_goal.goal.holds(bits))
            .heuristic_or_dead_end(move |&bits| for_estimate.landmarks.estimate(bits));
        let search = AStar::new().start(query.limits(self.limits)).boxed();
        Ok(Planning { problem, search, labels: self.domain.labels.clone() })
    }
}

fn to_plan<L: Clone>(outcome: OutcomeOf<Problem>, labels: &[L]) -> Result<Option<Plan<L>>, Error> {
    Ok(outcome.into_path()?.map(|path| Plan {
        steps: path.actions().iter().map(|&action| labels[action as usize].clone()).collect(),
        cost: path.cost(),
    }))
}

/// A paused search for a plan. It borrows nothing, so a character can keep it between frames.
///
/// It gives the plan that [`Request::plan`] would. Running it again after that is an error.
#[must_use = "a search does nothing until it is run"]
pub struct Planning<L> {
    problem: Arc<Problem>,
    search: BoxedSearch<Problem>,
    labels: Arc<[L]>,
}

impl<L: Clone> Planning<L> {
    /// Expands at most this many states. `Ready(None)` says that there is no plan.
    pub fn step(&mut self, expansions: u64) -> Result<Poll<Option<Plan<L>>>, Error> {
        let outcome = self.search.step(&self.problem, expansions)?;
        self.poll(outcome)
    }

    /// As [`step`](Self::step), for about this long. It needs a clock, which bare wasm lacks.
    pub fn run_for(&mut self, time: Duration) -> Result<Poll<Option<Plan<L>>>, Error> {
        let outcome = self.search.run_for(&self.problem, time)?;
        self.poll(outcome)
    }

    fn poll(&self, outcome: Option<OutcomeOf<Problem>>) -> Result<Poll<Option<Plan<L>>>, Error> {
        outcome.map_or(Ok(Poll::Pending), |outcome| to_plan(outcome, &self.labels).map(Poll::Ready))
    }
}

impl<L> Debug for Planning<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planning").field("stats", &self.search.stats()).finish_non_exhaustive()
    }
}
