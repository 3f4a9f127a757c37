//! What a lazy search asks of a space and of its heuristics.

use crate::vocabulary::space::StateSpace;

/// A space that can list its actions without making their states, for [`LazyGreedy`](crate::LazyGreedy).
///
/// The two methods must give the same moves as `successors`, through which paths are replayed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot list its actions and apply one later",
    note = "add `impl LazySpace for {Self}` with `fn actions` and `fn apply`, or use `Greedy`"
)]
pub trait LazySpace: StateSpace {
    /// Pushes every action that applies in `state`.
    fn actions(&self, state: &Self::State, out: &mut Vec<Self::Action>);

    /// The state to which one of those actions leads, and its cost.
    fn apply(&self, state: &Self::State, action: &Self::Action) -> (Self::State, Self::Cost);
}

/// Guides a [`LazyGreedy`](crate::LazyGreedy) search. Its estimates only order states, so they need
/// not be admissible. A pair of evaluators is one too.
pub trait Evaluator<S: StateSpace + ?Sized> {
    /// What is kept with each state and handed to its successors; `()` for nothing.
    type Data;

    /// Pushes one estimate for each of its heuristics, always in the same order. Lower is better.
    ///
    /// It is called once for each way that is kept to a state. `parent` is the data of the state from which the search
    /// came to it, and `None` at a start. Return `None` only if no goal can be reached.
    fn evaluate(
        &mut self,
        state: &S::State,
        parent: Option<&Self::Data>,
        estimates: &mut Vec<u64>,
    ) -> Option<Self::Data>;

    /// Whether `action` looks promising in the state that was evaluated last.
    fn prefers(&self, _action: &S::Action) -> bool {
        false
    }

    /// The heap memory that it and its data hold, for [`Limits::max_bytes`](crate::Limits::max_bytes).
    fn bytes(&self) -> usize {
        0
    }
}

impl<S: StateSpace + ?Sized, A: Evaluator<S>, B: Evaluator<S>> Evaluator<S> for (A, B) {
    type Data = (A::Data, B::Data);

    fn evaluate(
        &mut self,
        state: &S::State,
        parent: Option<&Self::Data>,
        estimates: &mut Vec<u64>,
    ) -> Option<Self::Data> {
        let first = self.0.evaluate(state, parent.map(|data| &data.0), estimates)?;
        Some((first, self.1.evaluate(state, parent.map(|data| &data.1), estimates)?))
    }

    fn prefers(&self, action: &S::Action) -> bool {
        self.0.prefers(action) || self.1.prefers(action)
    }

    fn bytes(&self) -> usize {
        self.0.bytes() + self.1.bytes()
    }
}
