//! Asking a space for its moves, with the checks that every engine makes.

use super::Sealed;
use super::cost::Cost;
use super::error::{Error, Fault, SpaceError, name};
use super::space::{Moves, Reversible, StateSpace};

/// Calls `visit(action, next, cost)` for each move from `state`.
///
/// It fails if the space does, or if a cost is negative or NaN.
///
/// ```
/// use search_core::{for_each_successor, space_from_fn};
///
/// let doubling = space_from_fn(|&n: &u32, out| out.push((), 2 * n));
/// let mut reached = Vec::new();
/// for_each_successor(&doubling, &21, |_, next, _| reached.push(next))?;
/// assert_eq!(reached, [42]);
/// # Ok::<(), search_core::Error>(())
/// ```
#[inline]
pub fn for_each_successor<S: StateSpace>(
    space: &S,
    state: &S::State,
    visit: impl FnMut(S::Action, S::State, S::Cost),
) -> Result<(), Error> {
    Sink::new(Each(visit), &mut None).expand(space, state).map_err(|fault| *fault)
}

/// Calls `visit(previous, cost)` for each move into `state`. It fails as [`for_each_successor`] does.
#[inline]
pub fn for_each_predecessor<S: Reversible>(
    space: &S,
    state: &S::State,
    mut visit: impl FnMut(S::State, S::Cost),
) -> Result<(), Error> {
    let mut fault = None;
    let each = Each(|_, previous, cost| visit(previous, cost));
    space.predecessors(state, &mut Sink::new(each, &mut fault));
    fault.map_or(Ok(()), |fault| Err(*blame(fault, state)))
}

/// What an engine does with each valid move.
pub trait Collect<S: StateSpace> {
    fn take(&mut self, action: S::Action, next: S::State, cost: S::Cost) -> Result<(), Fault>;
}

struct Each<F>(F);

impl<S: StateSpace, F: FnMut(S::Action, S::State, S::Cost)> Collect<S> for Each<F> {
    #[inline(always)]
    fn take(&mut self, action: S::Action, next: S::State, cost: S::Cost) -> Result<(), Fault> {
        (self.0)(action, next, cost);
        Ok(())
    }
}

/// Checks and counts moves on their way to a collector.
pub struct Sink<'a, K> {
    pub collector: K,
    pub generated: u64,
    /// Held apart, so that cold calls do not force the other fields out of registers.
    fault: &'a mut Option<Fault>,
}

impl<'a, K> Sink<'a, K> {
    #[inline(always)]
    pub fn new(collector: K, fault: &'a mut Option<Fault>) -> Self {
        Self { collector, generated: 0, fault }
    }

    #[inline(always)]
    pub fn expand<S: StateSpace>(&mut self, space: &S, state: &S::State) -> Result<(), Fault>
    where
        K: Collect<S>,
    {
        space.successors(state, self);
        match self.fault.take_if(|_| true) {
            None => Ok(()),
            Some(fault) => Err(blame(fault, state)),
        }
    }
}

impl<K> Sealed for Sink<'_, K> {}

impl<S: StateSpace, K: Collect<S>> Moves<S> for Sink<'_, K> {
    #[inline(always)]
    fn push_weighted(&mut self, action: S::Action, next: S::State, cost: S::Cost) {
        self.generated += 1;
        if !cost.is_valid() {
            keep_first(self.fault, invalid_cost(next, cost));
        } else if let Err(fault) = self.collector.take(action, next, cost) {
            keep_first(self.fault, fault);
        }
    }

    #[inline]
    fn fail(&mut self, error: impl Into<SpaceError>) {
        keep_first(self.fault, Box::new(Error::Space(error.into())));
    }
}

#[cold]
#[inline(never)]
fn keep_first(slot: &mut Option<Fault>, fault: Fault) {
    slot.get_or_insert(fault);
}

#[cold]
#[inline(never)]
fn invalid_cost(next: impl std::fmt::Debug, cost: impl Cost) -> Fault {
    Box::new(Error::InvalidCost { state: String::new(), neighbour: name(&next), cost: name(&cost) })
}

/// Names the state being expanded, which the sink does not know.
#[cold]
#[inline(never)]
fn blame(mut fault: Fault, expanded: &impl std::fmt::Debug) -> Fault {
    if let Error::InvalidCost { state, .. } = &mut *fault {
        *state = name(expanded);
    }
    fault
}
