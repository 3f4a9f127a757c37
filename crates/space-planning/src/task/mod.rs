//! The grounded task: finite-domain variables, operators and axioms.

mod axioms;
mod builder;
mod operators;
mod state;
mod successors;

use search_core::{LazySpace, Moves, PathOf, StateSpace};

use crate::lists::{Lists, Names};
use axioms::Axioms;
pub use builder::{OperatorBuilder, TaskBuilder};
use operators::Operators;
pub use operators::{Effect, Operator, OperatorId};
use state::Packing;
pub use state::{State, Values};
use successors::SuccessorGenerator;

/// A variable with one of its values. Both are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact {
    /// The variable.
    pub variable: u32,
    /// Its value. A derived variable is 0 for false and 1 for true.
    pub value: u32,
}

#[derive(Clone, Copy, Debug)]
struct Variable {
    first_fact: u32,
    size: u32,
    /// Set if the variable is derived.
    stratum: Option<u32>,
}

/// A planning task with no parameters left in it. It is a [`StateSpace`], so any engine can search it.
///
/// A state gives each variable one value. Operators change the ordinary variables, and axioms work
/// out the derived ones from those. Methods panic if given a state, fact or operator of another task.
#[derive(Clone, Debug)]
pub struct Task {
    variables: Vec<Variable>,
    fact_names: Names,
    packing: Packing,
    operators: Operators,
    axioms: Axioms,
    has_derived: bool,
    generator: SuccessorGenerator,
    initial: State,
    goal: Vec<Fact>,
    pub(crate) unreachable_goal: Option<String>,
    /// Sets of facts of which at most one holds in any state that can be reached.
    pub(crate) mutex_groups: Lists<Fact>,
}

impl Task {
    /// Where every plan starts.
    pub fn initial_state(&self) -> State {
        self.initial.clone()
    }

    /// The facts that must hold at the end, sorted, with at most one for each variable.
    pub fn goal(&self) -> &[Fact] {
        &self.goal
    }

    /// Whether a plan may end at `state`.
    #[inline]
    pub fn is_goal(&self, state: &State) -> bool {
        self.values(state).hold(&self.goal)
    }

    /// A part of the goal that grounding has proved impossible, as PDDL. The task then has no operators.
    pub fn unreachable_goal(&self) -> Option<&str> {
        self.unreachable_goal.as_deref()
    }

    /// The number of variables, the derived ones included.
    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    /// The number of values that `variable` has.
    #[inline]
    pub fn domain_size(&self, variable: u32) -> u32 {
        self.variables[variable as usize].size
    }

    /// Whether axioms set `variable`. Operators then do not.
    #[inline]
    pub fn is_derived(&self, variable: u32) -> bool {
        self.variables[variable as usize].stratum.is_some()
    }

    /// The number of facts: the sum of the domain sizes.
    pub fn fact_count(&self) -> usize {
        self.fact_names.len()
    }

    /// Numbers the facts from 0, one variable after another.
    #[inline]
    pub fn fact_index(&self, fact: Fact) -> usize {
        (self.variables[fact.variable as usize].first_fact + fact.value) as usize
    }

    /// The name of `fact`, such as `(at truck depot)`.
    pub fn fact_name(&self, fact: Fact) -> &str {
        self.fact_names.get(self.fact_index(fact))
    }

    /// Every operator, in the order of their indices.
    pub fn operators(&self) -> impl ExactSizeIterator<Item = Operator<'_>> + Clone {
        self.operators.iter()
    }

    /// The operator that a path names.
    #[inline]
    pub fn operator(&self, id: OperatorId) -> Operator<'_> {
        self.operators.get(id)
    }

    /// The axioms, lowest stratum first. A derived variable is false unless one of them makes it true.
    pub fn axioms(&self) -> impl ExactSizeIterator<Item = Effect<'_>> + Clone {
        self.axioms.iter()
    }

    /// The values of all variables in `state`. This evaluates the axioms, if there are any.
    #[inline]
    pub fn values<'a>(&'a self, state: &'a State) -> Values<'a> {
        let mut values = self.packing.values(state);
        if self.has_derived {
            self.axioms.evaluate(&mut values);
        }
        values
    }

    /// Makes `fact` hold in `state`. Its variable must not be derived.
    #[inline]
    pub fn set(&self, state: &mut State, fact: Fact) {
        assert!(fact.value < self.domain_size(fact.variable) && !self.is_derived(fact.variable));
        self.packing.set(state.words_mut(), fact);
    }

    /// Calls `visit` with each operator whose preconditions hold.
    #[inline]
    pub fn for_each_applicable(&self, values: &Values<'_>, visit: impl FnMut(OperatorId)) {
        self.generator.for_each_applicable(&self.operators, values, visit);
    }

    /// The state that an operator leads to. Its preconditions are not checked.
    #[inline]
    pub fn successor(&self, values: &Values<'_>, id: OperatorId) -> State {
        let operator = self.operator(id);
        let mut next = values.state().clone();
        let words = next.words_mut();
        for &fact in operator.effects() {
            self.packing.set(words, fact);
        }
        for effect in operator.conditional_effects() {
            if values.hold(effect.conditions) {
                self.packing.set(words, effect.fact);
            }
        }
        next
    }

    /// A plan in the competitions' format: a step on each line, and the cost in a comment.
    pub fn plan_text(&self, plan: &PathOf<Self>) -> String {
        let steps = plan.actions().iter().flat_map(|&id| [self.operator(id).name(), "\n"]);
        format!("{}; cost = {}\n", steps.collect::<String>(), plan.cost())
    }

    /// About how much memory the task holds.
    pub fn bytes(&self) -> usize {
        self.operators.bytes()
            + self.axioms.bytes()
            + self.generator.bytes()
            + self.fact_names.bytes()
    }
}

impl StateSpace for Task {
    type State = State;
    type Action = OperatorId;
    type Cost = u64;

    #[inline]
    fn successors(&self, state: &State, out: &mut impl Moves<Self>) {
        let values = self.values(state);
        self.for_each_applicable(&values, |id| {
            out.push_weighted(id, self.successor(&values, id), self.operator(id).cost());
        });
    }
}

impl LazySpace for Task {
    fn actions(&self, state: &State, out: &mut Vec<OperatorId>) {
        self.for_each_applicable(&self.values(state), |id| out.push(id));
    }

    fn apply(&self, state: &State, &id: &OperatorId) -> (State, u64) {
        (self.successor(&self.values(state), id), self.operator(id).cost())
    }
}
