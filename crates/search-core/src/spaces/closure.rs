//! A space in one expression.

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::marker::PhantomData;

use crate::vocabulary::cost::{Cost, UnitCost};
use crate::vocabulary::error::SpaceError;
use crate::vocabulary::index::{FnIndex, NoIndex, StateIndex, index_by};
use crate::vocabulary::space::{Moves, Reversible, StateSpace};

/// A space with `u32` costs whose moves come from a closure.
///
/// ```
/// use search_core::{BidirectionalBfs, space_from_fn};
///
/// let clock = space_from_fn(|&hour: &usize, out| {
///     out.push("later", (hour + 1) % 12);
///     out.push("earlier", (hour + 11) % 12);
/// })
/// .undirected()
/// .with_index(12, |&hour| hour);
///
/// let path = BidirectionalBfs::new().path(&clock, 1, 11)?.expect("the dial is a ring");
/// assert_eq!(path.actions(), ["earlier", "earlier"]);
/// # Ok::<(), search_core::Error>(())
/// ```
pub fn space_from_fn<T, A, F>(successors: F) -> FnSpace<T, A, u32, F>
where
    F: Fn(&T, &mut FnMoves<'_, T, A, u32>),
{
    weighted_space_from_fn(successors)
}

/// As [`space_from_fn`], with the cost type that the closure gives to `push_weighted`.
pub fn weighted_space_from_fn<T, A, C, F>(successors: F) -> FnSpace<T, A, C, F>
where
    F: Fn(&T, &mut FnMoves<'_, T, A, C>),
{
    let (index, undirected, types) = (None, false, PhantomData);
    FnSpace { successors, predecessors: (), index, history: NoHistory, undirected, types }
}

/// A space made by [`space_from_fn`] or [`weighted_space_from_fn`].
#[derive(Clone)]
pub struct FnSpace<T, A, C, F, P = (), I = NoIndex, Y = NoHistory> {
    successors: F,
    predecessors: P,
    index: Option<I>,
    history: Y,
    undirected: bool,
    types: PhantomData<fn(T, A) -> C>,
}

impl<T, A, C, F, I, Y> FnSpace<T, A, C, F, (), I, Y> {
    /// Makes the space [`Reversible`].
    pub fn with_predecessors<P>(self, predecessors: P) -> FnSpace<T, A, C, F, P, I, Y>
    where
        P: Fn(&T, &mut FnMoves<'_, T, A, C>),
    {
        let Self { successors, index, history, undirected, types, .. } = self;
        FnSpace { successors, predecessors, index, history, undirected, types }
    }

    /// Makes the space [`Reversible`] by declaring that every move can be undone at the same cost.
    pub fn undirected(self) -> FnSpace<T, A, C, F, F, I, Y>
    where
        F: Fn(&T, &mut FnMoves<'_, T, A, C>) + Clone,
    {
        let predecessors = self.successors.clone();
        FnSpace { undirected: true, ..self.with_predecessors(predecessors) }
    }
}

impl<T, A, C, F, P, I, Y> FnSpace<T, A, C, F, P, I, Y> {
    fn map_index<J>(
        self,
        change: impl FnOnce(Option<I>) -> Option<J>,
    ) -> FnSpace<T, A, C, F, P, J, Y> {
        let Self { successors, predecessors, index, history, undirected, types } = self;
        FnSpace { successors, predecessors, index: change(index), history, undirected, types }
    }
}

impl<T, A, C, F, P, Y> FnSpace<T, A, C, F, P, NoIndex, Y> {
    /// Numbers the states below `count`, as [`index_by`] does.
    pub fn with_index<R: Fn(&T) -> usize>(
        self,
        count: usize,
        rank: R,
    ) -> FnSpace<T, A, C, F, P, FnIndex<R>, Y> {
        self.map_index(|_| Some(index_by(count, rank)))
    }
}

impl<T, A, C, F, P, R: Fn(&T) -> usize, Y> FnSpace<T, A, C, F, P, FnIndex<R>, Y> {
    /// Adds the way back from a rank to its state.
    pub fn with_unrank<U: Fn(usize) -> T>(
        self,
        unrank: U,
    ) -> FnSpace<T, A, C, F, P, FnIndex<R, U>, Y> {
        self.map_index(|index| index.map(|index| index.with_unrank(unrank)))
    }
}

impl<T, A, C, F, P, I> FnSpace<T, A, C, F, P, I> {
    /// Prunes moves by what came before them, as [`StateSpace::history_after`] does.
    pub fn with_history<Y>(self, history_after: Y) -> FnSpace<T, A, C, F, P, I, Y>
    where
        Y: Fn(u32, &A) -> Option<u32>,
    {
        let Self { successors, predecessors, index, undirected, types, .. } = self;
        FnSpace { successors, predecessors, index, history: history_after, undirected, types }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct NoHistory;

pub trait History<A> {
    fn after(&self, history: u32, action: &A) -> Option<u32>;
}

impl<A> History<A> for NoHistory {
    #[inline]
    fn after(&self, _: u32, _: &A) -> Option<u32> {
        Some(0)
    }
}

impl<A, Y: Fn(u32, &A) -> Option<u32>> History<A> for Y {
    #[inline]
    fn after(&self, history: u32, action: &A) -> Option<u32> {
        self(history, action)
    }
}

impl<T, A, C, F, P, I, Y> Debug for FnSpace<T, A, C, F, P, I, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnSpace").finish_non_exhaustive()
    }
}

impl<T, A, C, F, P, I, Y> StateSpace for FnSpace<T, A, C, F, P, I, Y>
where
    T: Clone + Eq + Hash + Debug,
    C: Cost,
    F: Fn(&T, &mut FnMoves<'_, T, A, C>),
    I: StateIndex<T>,
    Y: History<A>,
{
    type State = T;
    type Action = A;
    type Cost = C;

    #[inline]
    fn successors(&self, state: &T, out: &mut impl Moves<Self>) {
        relay::<Self>(&self.successors, state, out);
    }

    #[inline]
    fn state_index(&self) -> Option<impl StateIndex<T>> {
        self.index.as_ref()
    }

    fn is_undirected(&self) -> bool {
        self.undirected
    }

    #[inline]
    fn history_after(&self, history: u32, action: &A) -> Option<u32> {
        self.history.after(history, action)
    }
}

#[diagnostic::do_not_recommend]
impl<T, A, C, F, P, I, Y> Reversible for FnSpace<T, A, C, F, P, I, Y>
where
    Self: StateSpace<State = T, Action = A, Cost = C>,
    P: Fn(&T, &mut FnMoves<'_, T, A, C>),
{
    #[inline]
    fn predecessors(&self, state: &T, out: &mut impl Moves<Self>) {
        relay::<Self>(&self.predecessors, state, out);
    }
}

#[inline(always)]
fn relay<S: StateSpace>(
    moves: &impl Fn(&S::State, &mut FnMoves<'_, S::State, S::Action, S::Cost>),
    state: &S::State,
    out: &mut impl Moves<S>,
) {
    let mut error = None;
    let push = &mut |action, next: Lent<'_, S::State>, cost| {
        let next = match next {
            Lent::No(next) => Cow::Owned(next),
            Lent::Yes(next) => Cow::Borrowed(next),
        };
        out.push_cow(action, next, cost);
    };
    moves(state, &mut FnMoves { push, error: &mut error });
    if let Some(error) = error {
        out.fail(error);
    }
}

/// A `Cow` that asks nothing of `T`, since [`FnMoves`] has no bounds.
enum Lent<'a, T> {
    No(T),
    Yes(&'a T),
}

/// Where the closure of a [`FnSpace`] puts its moves: [`Moves`], as a type that can be inferred.
pub struct FnMoves<'a, T, A, C> {
    push: &'a mut dyn FnMut(A, Lent<'_, T>, C),
    error: &'a mut Option<SpaceError>,
}

impl<T, A, C> FnMoves<'_, T, A, C> {
    /// A move of cost one.
    #[inline(always)]
    pub fn push(&mut self, action: A, next: T)
    where
        C: UnitCost,
    {
        (self.push)(action, Lent::No(next), C::ONE);
    }

    /// A move of the given cost.
    ///
    /// Under [`space_from_fn`] a cost is a `u32`; for any other, use [`weighted_space_from_fn`].
    #[inline(always)]
    pub fn push_weighted(&mut self, action: A, next: T, cost: C) {
        (self.push)(action, Lent::No(next), cost);
    }

    /// A move of cost one to a lent state; see [`Moves::push_ref`].
    #[inline(always)]
    pub fn push_ref(&mut self, action: A, next: &T)
    where
        C: UnitCost,
    {
        (self.push)(action, Lent::Yes(next), C::ONE);
    }

    /// A move of the given cost to a lent state.
    #[inline(always)]
    pub fn push_weighted_ref(&mut self, action: A, next: &T, cost: C) {
        (self.push)(action, Lent::Yes(next), cost);
    }

    /// Ends the search with the space's own error.
    pub fn fail(&mut self, error: impl Into<SpaceError>) {
        self.error.get_or_insert_with(|| error.into());
    }
}

impl<T, A, C> Debug for FnMoves<'_, T, A, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnMoves").finish_non_exhaustive()
    }
}
