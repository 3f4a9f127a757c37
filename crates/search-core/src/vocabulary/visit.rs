//! Asking a space for its moves, with the checks that every engine makes.

use std::borrow::Cow;
use std::fmt::Debug;

use super::Sealed;
use super::cost::{Cost, is_infinite};
use super::error::{Error, Interrupt, name};
use super::space::{Moves, Reversible, StateSpace};

/// Calls `visit(action, next, cost)` for each move from `state`.
///
/// It fails if the space does, or if a cost is negative or NaN. A move of infinite cost is left out.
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
    mut visit: impl FnMut(S::Action, S::State, S::Cost),
) -> Result<(), Error> {
    for_each_lent(space, state, |action, next, cost| visit(action, next.into_owned(), cost))
}

/// As [`for_each_successor`], but a state that the space lends is not cloned.
#[inline]
pub fn for_each_lent<S: StateSpace>(
    space: &S,
    state: &S::State,
    mut visit: impl FnMut(S::Action, Cow<'_, S::State>, S::Cost),
) -> Result<(), Error> {
    let mut first = None;
    let mut sink = Sink::real(space, &mut first, |action, next, cost| {
        visit(action, next, cost);
        Ok(())
    });
    space.successors(state, &mut sink);
    first.map_or(Ok(()), |interrupt| Err(blame(interrupt, state).into_error(Default::default())))
}

/// Calls `visit(previous, cost)` for each move into `state`. It fails as [`for_each_successor`] does.
#[inline]
pub fn for_each_predecessor<S: Reversible>(
    space: &S,
    state: &S::State,
    mut visit: impl FnMut(S::State, S::Cost),
) -> Result<(), Error> {
    let mut first = None;
    let mut sink = Sink::real(space, &mut first, |_, previous, cost| {
        visit(previous.into_owned(), cost);
        Ok(())
    });
    space.predecessors(state, &mut sink);
    first.map_or(Ok(()), |interrupt| Err(blame(interrupt, state).into_error(Default::default())))
}

/// Hands each move from `state` to `take`, and adds their number to `generated`. In a symmetric
/// space `take` gets each successor's representative.
///
/// A space cannot be stopped halfway, so `take` is still called after it has failed. The first
/// failure is returned.
#[inline(always)]
pub fn expand<S: StateSpace>(
    space: &S,
    state: &S::State,
    generated: &mut u64,
    take: impl FnMut(S::Action, Cow<'_, S::State>, S::Cost) -> Result<(), Interrupt>,
) -> Result<(), Interrupt> {
    let mut first = None;
    let mut sink = Sink::<S, _, true> { space, take, generated: 0, first: &mut first };
    space.successors(state, &mut sink);
    *generated += sink.generated;
    first.map_or(Ok(()), |interrupt| Err(blame(interrupt, state)))
}

/// Looks at a successor, and hands it on. A borrow of the `Cow` itself would keep a state of several
/// fields on the stack, and reading them back as one word stalls the processor.
#[inline(always)]
pub fn look_at<T: Clone, R>(state: Cow<'_, T>, look: impl FnOnce(&T) -> R) -> (R, Cow<'_, T>) {
    match state {
        Cow::Owned(state) => (look(&state), Cow::Owned(state)),
        Cow::Borrowed(state) => (look(state), Cow::Borrowed(state)),
    }
}

/// The state that the engines store for `state`.
#[inline]
pub fn representative<'a, S: StateSpace>(
    space: &S,
    mut state: Cow<'a, S::State>,
) -> Cow<'a, S::State> {
    if S::IS_SYMMETRIC {
        space.make_representative(state.to_mut());
    }
    state
}

/// Checks and counts moves on their way to `take`. With `REDUCES` it applies the space's symmetry.
struct Sink<'a, S, F, const REDUCES: bool> {
    space: &'a S,
    take: F,
    generated: u64,
    /// Held apart, so that cold calls do not force the other fields out of registers.
    first: &'a mut Option<Interrupt>,
}

impl<'a, S: StateSpace, F> Sink<'a, S, F, false>
where
    F: FnMut(S::Action, Cow<'_, S::State>, S::Cost) -> Result<(), Interrupt>,
{
    #[inline]
    fn real(space: &'a S, first: &'a mut Option<Interrupt>, take: F) -> Self {
        Self { space, take, generated: 0, first }
    }
}

impl<S, F, const REDUCES: bool> Sealed for Sink<'_, S, F, REDUCES> {}

impl<S: StateSpace, F, const REDUCES: bool> Moves<S> for Sink<'_, S, F, REDUCES>
where
    F: FnMut(S::Action, Cow<'_, S::State>, S::Cost) -> Result<(), Interrupt>,
{
    #[inline(always)]
    fn push_cow(&mut self, action: S::Action, next: Cow<'_, S::State>, cost: S::Cost) {
        if !cost.is_valid() {
            return keep_first(self.first, invalid_cost(next.into_owned(), cost));
        }
        if is_infinite(cost) {
            return;
        }
        self.generated += 1;
        let next = if REDUCES && S::IS_SYMMETRIC { representative(self.space, next) } else { next };
        if let Err(interrupt) = (self.take)(action, next, cost) {
            keep_first(self.first, interrupt);
        }
    }

    fn abort(&mut self, error: Error) {
        keep_first(self.first, error.into());
    }
}

#[cold]
#[inline(never)]
pub fn keep_first(slot: &mut Option<Interrupt>, interrupt: Interrupt) {
    slot.get_or_insert(interrupt);
}

#[cold]
#[inline(never)]
fn invalid_cost(next: impl Debug, cost: impl Cost) -> Interrupt {
    Error::InvalidCost { state: String::new(), neighbour: name(&next), cost: name(&cost) }.into()
}

/// Names the state being expanded, which the sink does not know.
#[cold]
#[inline(never)]
fn blame(mut interrupt: Interrupt, expanded: &dyn Debug) -> Interrupt {
    if let Interrupt::Fault(fault) = &mut interrupt
        && let Error::InvalidCost { state, .. } = &mut **fault
    {
        *state = name(expanded);
    }
    interrupt
}
