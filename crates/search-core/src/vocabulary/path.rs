//! A path through a space.

/// A sequence of states joined by moves of a space.
///
/// `T` is the state, `A` the action and `C` the cost.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path<T, A, C> {
    pub(crate) states: Vec<T>,
    pub(crate) actions: Vec<A>,
    pub(crate) cost: C,
}

impl<T, A, C> Path<T, A, C> {
    /// The path that a search of your own found; `None` unless there is one more state than
    /// actions. Unlike [`replay`](Self::replay), it takes the moves and the cost on trust.
    pub fn from_parts(states: Vec<T>, actions: Vec<A>, cost: C) -> Option<Self> {
        (states.len() == actions.len() + 1).then_some(Self { states, actions, cost })
    }

    /// The states, both ends included.
    pub fn states(&self) -> &[T] {
        &self.states
    }

    /// The actions; one fewer than the states.
    pub fn actions(&self) -> &[A] {
        &self.actions
    }

    /// The sum of the moves' costs.
    pub fn cost(&self) -> C
    where
        C: Copy,
    {
        self.cost
    }

    /// The number of moves.
    pub fn moves(&self) -> usize {
        self.actions.len()
    }

    /// The first state.
    pub fn start(&self) -> &T {
        &self.states[0]
    }

    /// The last state.
    pub fn end(&self) -> &T {
        &self.states[self.actions.len()]
    }

    /// The states, the actions and the cost.
    pub fn into_parts(self) -> (Vec<T>, Vec<A>, C) {
        (self.states, self.actions, self.cost)
    }

    /// The same path with its states and actions converted.
    pub fn map<U, B>(self, state: impl FnMut(T) -> U, action: impl FnMut(A) -> B) -> Path<U, B, C> {
        Path {
            states: self.states.into_iter().map(state).collect(),
            actions: self.actions.into_iter().map(action).collect(),
            cost: self.cost,
        }
    }
}
