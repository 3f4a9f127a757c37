//! What a check was asked to test.

use super::graph::Graph;
use super::rounding::Rounding;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Fault;
use crate::vocabulary::space::{Heuristic, StateSpace};

type Predicate<'a, T> = Box<dyn Fn(&T) -> bool + 'a>;

/// The bytes of a state, if it survives a round trip.
pub type Pack<T> = fn(&T) -> Result<Vec<u8>, Fault>;

/// A rule of dominance: the hash of a state's key, and whether two have one key and the first is as good.
pub struct DominanceRule<'a, T> {
    pub hash_key: Box<dyn Fn(&T) -> u64 + 'a>,
    pub is_as_good: Relation<'a, T>,
}

type Relation<'a, T> = Box<dyn Fn(&T, &T) -> bool + 'a>;

pub struct Plan<'a, S: StateSpace> {
    pub(super) space: &'a S,
    pub(super) starts: Vec<S::State>,
    pub(super) targets: Vec<S::State>,
    pub(super) goals: Vec<Predicate<'a, S::State>>,
    pub(super) to_goal: Vec<Box<dyn Heuristic<S> + 'a>>,
    pub(super) from_start: Vec<Box<dyn Heuristic<S> + 'a>>,
    pub(super) max_states: usize,
    pub(super) tolerance: S::Cost,
    pub(super) needs_consistency: bool,
    pub(super) pack: Option<Pack<S::State>>,
    pub(super) dominance: Option<DominanceRule<'a, S::State>>,
    /// An upper bound on the gain, if the costs are gains.
    pub(super) most_gain: Option<Box<dyn Heuristic<S> + 'a>>,
}

impl<'a, S: StateSpace> Plan<'a, S> {
    pub(super) fn new(space: &'a S, starts: Vec<S::State>) -> Self {
        Self {
            space,
            starts,
            targets: Vec::new(),
            goals: Vec::new(),
            to_goal: Vec::new(),
            from_start: Vec::new(),
            max_states: 20_000,
            tolerance: S::Cost::ZERO,
            needs_consistency: true,
            pack: None,
            dominance: None,
            most_gain: None,
        }
    }

    /// Whether `state` satisfies a predicate.
    pub(super) fn is_goal(&self, state: &S::State) -> bool {
        self.goals.iter().any(|is_goal| is_goal(state))
    }

    pub(super) fn rounding(&self, graph: &Graph<S>) -> Rounding<S::Cost> {
        Rounding::new(self.tolerance, graph.outgoing.iter().flatten().map(|&(_, cost)| cost))
    }
}
