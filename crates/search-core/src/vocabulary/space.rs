//! The traits that describe a puzzle. They refer to each other, so they share a file.

use std::borrow::Cow;
use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;

use super::Sealed;
use super::context::EstimateContext;
use super::cost::{Cost, UnitCost};
use super::error::{Error, SpaceError};
use super::index::{NoIndex, StateIndex};

/// The rules of a puzzle: its states, and the moves that lead from each.
///
/// A space does not change during a search, and gives the same moves each time it is asked.
/// Engines ask again when they rebuild a path, and never from inside a call to the space. They
/// may call the index, the heuristic and the goal from inside `push`, so those must not borrow a
/// `RefCell` that `successors` holds.
///
/// ```
/// use search_core::{Bfs, Moves, StateSpace};
///
/// struct Calculator;
///
/// impl StateSpace for Calculator {
///     type State = u64;
///     type Action = &'static str;
///     type Cost = u32;
///
///     fn successors(&self, &n: &u64, out: &mut impl Moves<Self>) {
///         out.push("add one", n + 1);
///         out.push("double", n * 2);
///     }
/// }
///
/// let path = Bfs::new().path(&Calculator, 2, 9)?.expect("9 is reachable");
/// assert_eq!(path.actions(), ["double", "double", "add one"]);
/// # Ok::<(), search_core::Error>(())
/// ```
pub trait StateSpace {
    /// A position. Small `Copy` states are the fastest.
    type State: Clone + Eq + Hash + Debug;

    /// The name of a move; `()` if moves have none. Engines keep no action with a state.
    type Action;

    /// The price of a move.
    type Cost: Cost;

    /// Pushes every move from `state` into `out`.
    fn successors(&self, state: &Self::State, out: &mut impl Moves<Self>);

    /// Whether a path may start or end at `state`. Engines ask this only of a query's starts and
    /// targets: keeping banned states out of the moves is the space's job.
    fn allows(&self, _state: &Self::State) -> bool {
        true
    }

    /// Numbers the states, so that engines can use arrays instead of hashing.
    ///
    /// It is called again for each slice of a paused search and on each thread, so it should be
    /// cheap. An engine still hashes while the range is large for the job or for the byte limit.
    fn state_index(&self) -> Option<impl StateIndex<Self::State>> {
        None::<NoIndex>
    }

    /// Declares that one move undoes any move. A [`census`](crate::census) or a walk by
    /// [`Layers`](crate::Layers) then keeps only its last layers.
    fn is_undirected(&self) -> bool {
        false
    }

    /// Says that `state` may be expanded soon. A space whose moves lie in tables too large for the
    /// cache can [`prefetch`](crate::prefetch) them here. It changes nothing but speed.
    #[inline]
    fn prefetch(&self, _state: &Self::State) {}

    /// Prunes moves by what came before them, for [`IdaStar`](crate::IdaStar),
    /// [`Iddfs`](crate::Iddfs) and [`BranchAndBound`](crate::BranchAndBound). The other engines
    /// detect duplicates instead, and ignore it. So does a query with dominance.
    ///
    /// A path starts with history 0. This gives the history after `action`, or `None` to prune the
    /// move. From every start to every state, a best path that repeats no state must survive,
    /// whether best is by moves or by cost. The [`Checker`](crate::Checker) tests that.
    ///
    /// ```
    /// use search_core::{Iddfs, Moves, Query, StateSpace};
    ///
    /// struct Switches;
    ///
    /// impl StateSpace for Switches {
    ///     type State = u8;
    ///     type Action = u32;
    ///     type Cost = u32;
    ///
    ///     fn successors(&self, &on: &u8, out: &mut impl Moves<Self>) {
    ///         (0..8).for_each(|switch| out.push(switch, on ^ 1 << switch));
    ///     }
    ///
    ///     // The order of switches makes no difference, so try them only in rising order.
    ///     fn history_after(&self, lowest: u32, &switch: &u32) -> Option<u32> {
    ///         (switch >= lowest).then_some(switch + 1)
    ///     }
    /// }
    ///
    /// let outcome = Iddfs::new().search(&Switches, Query::new(0, 255))?;
    /// assert!(outcome.path().is_some() && outcome.stats().expanded < 2000);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[inline]
    fn history_after(&self, _history: u32, _action: &Self::Action) -> Option<u32> {
        Some(0)
    }

    /// Whether a wrapper drops the inner space's pruning of `action`, or its history.
    #[doc(hidden)]
    fn drops_history(&self, _action: &Self::Action) -> bool {
        false
    }

    /// Whether engines must call `make_representative`.
    #[doc(hidden)]
    const IS_SYMMETRIC: bool = false;

    /// Turns `state` into the one member of its class that engines store.
    #[doc(hidden)]
    fn make_representative(&self, _state: &mut Self::State) {}
}

/// A space that can be searched backward.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be searched backward",
    label = "this needs the space's predecessors",
    note = "add `impl Reversible for {Self}` with `fn predecessors`; if every move can be undone at the same cost, it can call `self.successors(state, out)`",
    note = "a space made from a closure takes `.with_predecessors(..)` or `.undirected()`"
)]
pub trait Reversible: StateSpace {
    /// Pushes every state that has a move to `state`, with that move's cost. Actions are ignored.
    /// Banned states must be missing here too.
    fn predecessors(&self, state: &Self::State, out: &mut impl Moves<Self>);
}

/// A space that can estimate the cost to any target.
///
/// Both methods are called again for each slice of a paused search and on each thread, so large
/// tables belong in the space or in an `Arc`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no heuristic",
    label = "this needs a heuristic",
    note = "call `search` with a query that has `.heuristic(|state| ..)` or `.uninformed()`, or use `Dijkstra`",
    note = "if the space is your own type, you can implement `Informed` for it; that guides a search to a target, not to a `.goal(..)`"
)]
pub trait Informed: StateSpace {
    /// A lower bound on the cost from a state to `target`.
    fn heuristic(&self, target: &Self::State) -> impl Heuristic<Self>;

    /// A lower bound on the cost from `start` to a state. Symmetric spaces override it.
    fn heuristic_from(&self, _start: &Self::State) -> impl Heuristic<Self> {
        super::heuristic::Zero
    }
}

/// A lower bound on the cost to one goal. Any closure from `&State` to a cost is one.
///
/// An infinite float marks a state from which the goal cannot be reached. A negative or NaN
/// estimate is an error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a heuristic for `{S}`",
    note = "a closure is one if it names its argument's type and returns the space's cost: `move |state: &State| estimate`"
)]
pub trait Heuristic<S: StateSpace + ?Sized> {
    /// At most the cost of the cheapest path from `state` to the goal.
    fn estimate(&self, state: &S::State) -> S::Cost;

    /// The estimate of `child`, which `action` reaches from `parent`, given the parent's.
    /// Override it where that is quicker than starting afresh; it must equal `estimate(child)`.
    #[inline]
    fn update(
        &self,
        _parent: &S::State,
        _parent_estimate: S::Cost,
        _action: &S::Action,
        child: &S::State,
    ) -> S::Cost {
        self.estimate(child)
    }

    /// Declares that no move lowers the estimate by more than it costs. Every engine accepts any
    /// admissible heuristic, but [`BidirectionalAStar`](crate::BidirectionalAStar) ends sooner with
    /// a consistent one. For a closure, use [`Consistent`](crate::Consistent).
    fn is_consistent(&self) -> bool {
        false
    }

    /// The estimate as engines ask for it; `None` marks a dead end.
    ///
    /// Override it if the estimate is built from parts: it may stop at any lower bound for which
    /// [`context.is_enough`](EstimateContext::is_enough) holds. By default it calls `update` or
    /// `estimate`.
    #[inline(always)]
    fn estimate_with(
        &self,
        state: &S::State,
        context: EstimateContext<'_, S::State, S::Action, S::Cost>,
    ) -> Option<S::Cost> {
        Some(match context.last_move {
            Some((parent, estimate, action)) => self.update(parent, estimate, action, state),
            None => self.estimate(state),
        })
    }
}

/// Where a space puts its moves. Only this crate implements it.
pub trait Moves<S: StateSpace + ?Sized>: Sealed + Sized {
    /// A move of cost one.
    #[inline(always)]
    fn push(&mut self, action: S::Action, next: S::State)
    where
        S::Cost: UnitCost,
    {
        self.push_weighted(action, next, S::Cost::ONE);
    }

    /// A move of the given cost. A negative or NaN cost ends the search with an error, and an
    /// infinite cost means that there is no such move.
    #[inline(always)]
    fn push_weighted(&mut self, action: S::Action, next: S::State, cost: S::Cost) {
        self.push_cow(action, Cow::Owned(next), cost);
    }

    /// As [`push`](Self::push), lending the state. A space can then change one working copy for
    /// each move and change it back. A lent state is cloned only if it may be kept, and never
    /// by a packed search.
    #[inline(always)]
    fn push_ref(&mut self, action: S::Action, next: &S::State)
    where
        S::Cost: UnitCost,
    {
        self.push_weighted_ref(action, next, S::Cost::ONE);
    }

    /// As [`push_weighted`](Self::push_weighted), lending the state.
    #[inline(always)]
    fn push_weighted_ref(&mut self, action: S::Action, next: &S::State, cost: S::Cost) {
        self.push_cow(action, Cow::Borrowed(next), cost);
    }

    /// Ends the search with the space's own error, which the caller gets back as
    /// [`Error::Space`](crate::Error::Space).
    fn fail(&mut self, error: impl Into<SpaceError>) {
        self.abort(Error::Space(error.into()));
    }

    /// This sink, for an inner space with the same states, actions and costs. A wrapper forwards
    /// with `self.inner.successors(state, &mut out.forward())`. Lent states stay lent.
    #[inline(always)]
    fn forward<Inner>(&mut self) -> impl Moves<Inner>
    where
        Inner: StateSpace<State = S::State, Action = S::Action, Cost = S::Cost> + ?Sized,
    {
        self.adapt_cow::<Inner>(
            #[inline(always)]
            |out, action, next, cost| out.push_cow(action, next, cost),
        )
    }

    /// A sink for an inner space, whose moves `convert` filters, changes and pushes into this one.
    ///
    /// ```
    /// use search_core::{Moves, StateSpace};
    ///
    /// struct Doubled<S>(S);
    ///
    /// impl<S: StateSpace<Cost = u32>> StateSpace for Doubled<S> {
    ///     type State = S::State;
    ///     type Action = S::Action;
    ///     type Cost = u64;
    ///
    ///     fn successors(&self, state: &S::State, out: &mut impl Moves<Self>) {
    ///         let mut doubled = out.adapt::<S>(|out, action, next, cost| {
    ///             out.push_weighted(action, next, 2 * u64::from(cost));
    ///         });
    ///         self.0.successors(state, &mut doubled);
    ///     }
    /// }
    /// ```
    #[inline(always)]
    fn adapt<Inner: StateSpace + ?Sized>(
        &mut self,
        mut convert: impl FnMut(&mut Self, Inner::Action, Inner::State, Inner::Cost),
    ) -> impl Moves<Inner> {
        self.adapt_cow::<Inner>(
            #[inline(always)]
            move |out, action, next, cost| convert(out, action, next.into_owned(), cost),
        )
    }

    #[doc(hidden)]
    fn push_cow(&mut self, action: S::Action, next: Cow<'_, S::State>, cost: S::Cost);

    #[doc(hidden)]
    fn abort(&mut self, error: Error);

    #[doc(hidden)]
    #[inline(always)]
    fn adapt_cow<Inner: StateSpace + ?Sized>(
        &mut self,
        convert: impl FnMut(&mut Self, Inner::Action, Cow<'_, Inner::State>, Inner::Cost),
    ) -> impl Moves<Inner> {
        Adapted { out: self, convert, outer: PhantomData::<fn(&S)> }
    }
}

struct Adapted<'a, S: ?Sized, M, F> {
    out: &'a mut M,
    convert: F,
    outer: PhantomData<fn(&S)>,
}

impl<S: ?Sized, M, F> Sealed for Adapted<'_, S, M, F> {}

impl<S, Inner, M, F> Moves<Inner> for Adapted<'_, S, M, F>
where
    S: StateSpace + ?Sized,
    Inner: StateSpace + ?Sized,
    M: Moves<S>,
    F: FnMut(&mut M, Inner::Action, Cow<'_, Inner::State>, Inner::Cost),
{
    #[inline(always)]
    fn push_cow(&mut self, action: Inner::Action, next: Cow<'_, Inner::State>, cost: Inner::Cost) {
        (self.convert)(self.out, action, next, cost);
    }

    fn abort(&mut self, error: Error) {
        self.out.abort(error);
    }
}
