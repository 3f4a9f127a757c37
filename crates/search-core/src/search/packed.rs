//! Engines that store their states as bytes.

use std::fmt::{self, Debug};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::memory::pool::{BufferPool, Exchange, Reusable};
use crate::registry::packed::{Bytes, check_round_trip};
use crate::search::engine::{
    Advance, Algorithm, Engine, OutcomeOf, PathOf, Run, RunOf, Settings, Verdict,
};
use crate::search::monitor::Monitor;
use crate::search::paused::Search;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Error;
use crate::vocabulary::goal::{Goal, Targets};
use crate::vocabulary::guide::FromSpace;
use crate::vocabulary::query::{ProblemOf, Query};
use crate::vocabulary::score::NoScore;
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::Stats;

/// An engine that stores its states as bytes, made by the engine's `packed`. It needs the `serde`
/// feature.
///
/// It suits states that own memory, such as a `Vec`, a `String` or a `BTreeSet`. They take far
/// less room and are quicker to hash and compare, the byte limit counts all of them, and a search
/// ends without freeing them one by one. A successor that the space lends with
/// [`push_ref`](crate::Moves::push_ref) is never cloned. The space's index is not used.
///
/// The state must derive `Serialize` and `Deserialize`, and two states must have equal bytes exactly
/// when they are equal. A skipped field or a `HashSet` breaks that. The search tests the starts, the
/// targets, its first states and the path, and fails with [`Error::BrokenPacking`];
/// [`Checker::packing`](crate::Checker::packing) tests every state that it sees.
///
/// serde derives nothing for an array of more than 32 items: use a `Vec`, an array of arrays or the
/// `serde-big-array` crate. With `serde_derive`'s feature `deserialize_in_place`, unpacking reuses
/// a struct's allocations.
///
/// ```
/// use search_core::{Bfs, space_from_fn};
///
/// let pancakes = space_from_fn(|stack: &Vec<u8>, out| {
///     let mut next = stack.clone();
///     for top in 2..=stack.len() {
///         next[..top].reverse();
///         out.push_ref(top, &next);
///         next[..top].reverse();
///     }
/// });
/// let path = Bfs::new().packed().path(&pancakes, vec![1, 3, 2], vec![1, 2, 3])?;
/// assert_eq!(path.map(|path| path.moves()), Some(3));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Packed<E>(pub(crate) E);

impl<E: Algorithm<Bytes>> Packed<E> {
    /// The best path from `start` to `target`, or `None` if there is provably none.
    pub fn path<S: StateSpace>(
        &mut self,
        space: &S,
        start: S::State,
        target: S::State,
    ) -> Result<Option<PathOf<S>>, Error>
    where
        S::State: Serialize + DeserializeOwned,
        E: Advance<S, Targets, FromSpace, NoScore, Bytes>,
    {
        self.search(space, Query::new(start, target))?.into_path()
    }

    /// Runs `query` to its outcome. It takes the spaces and queries that the engine `E` takes.
    pub fn search<S: StateSpace, G: Goal<S::State>, H, O>(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> Result<OutcomeOf<S>, Error>
    where
        S::State: Serialize + DeserializeOwned,
        E: Advance<S, G, H, O, Bytes>,
    {
        Engine::search(self, space, query)
    }

    /// Sets up `query` as a search that runs in slices. No work is done yet.
    pub fn start<T, C: Cost, G, H, O>(
        self,
        query: Query<T, C, G, H, O>,
    ) -> PackedSearch<E, T, C, G, H, O> {
        PackedSearch(Search::new(self, query))
    }
}

impl<E: Settings> Settings for Packed<E> {
    const MINIMISES_COST: bool = E::MINIMISES_COST;

    fn pool(&mut self) -> &mut BufferPool {
        self.0.pool()
    }

    fn check_settings(&self) -> Result<(), Error> {
        self.0.check_settings()
    }

    fn label(&self) -> String {
        format!("{}, packed", self.0.label())
    }

    /// Replay compares each real successor with the unpacked state, so it tests the path's packing.
    fn explain(error: Error) -> Error {
        match E::explain(error) {
            Error::FalseMove { from, to, used_predecessors: false } => {
                let cause = format!("as it is unpacked, no move from {from} leads to it");
                Error::BrokenPacking { state: to, cause }
            }
            other => other,
        }
    }
}

/// A packed run, and whether the query's own states have been tested.
#[derive(Default)]
pub struct Checked<R>(R, bool);

impl<R: Reusable> Reusable for Checked<R> {
    fn buffers(&mut self, exchange: &mut Exchange<'_>) {
        self.0.buffers(exchange);
    }
}

impl<T, R: Run<T>> Run<T> for Checked<R> {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        std::iter::empty()
    }

    fn incumbent(&self) -> Option<&[T]> {
        self.0.incumbent()
    }
}

impl<E: Algorithm<Bytes>> Algorithm for Packed<E> {
    type Run<T, C: Cost> = Checked<E::Run<T, C>>;
}

impl<S, G, H, O, E> Advance<S, G, H, O> for Packed<E>
where
    S: StateSpace<State: Serialize + DeserializeOwned>,
    E: Advance<S, G, H, O, Bytes>,
{
    fn advance(
        &self,
        Checked(run, is_checked): &mut RunOf<Self, S>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S> {
        if !std::mem::replace(is_checked, true) {
            let mut ends = problem.starts.iter().chain(problem.targets.as_slice());
            ends.try_for_each(|end| check_round_trip(end).map(drop))?;
        }
        self.0.advance(run, space, problem, monitor)
    }

    fn closest(run: &RunOf<Self, S>, is_exhausted: bool) -> Option<Vec<S::State>> {
        E::closest(&run.0, is_exhausted)
    }

    fn lower_bound(&self, run: &RunOf<Self, S>) -> Option<S::Cost> {
        self.0.lower_bound(&run.0)
    }
}

/// A [`Packed`] engine's [`Search`]. It has no `frontier`, since it holds no states to lend.
#[must_use = "a search does nothing until it is run"]
pub struct PackedSearch<E: Algorithm<Bytes>, T, C: Cost, G = Targets, H = FromSpace, O = NoScore>(
    Search<Packed<E>, T, C, G, H, O>,
);

impl<E: Algorithm<Bytes>, T, C: Cost, G: Goal<T>, H, O> PackedSearch<E, T, C, G, H, O> {
    /// As [`Search::run_for`].
    pub fn run_for<S>(&mut self, space: &S, time: Duration) -> Result<Option<OutcomeOf<S>>, Error>
    where
        S: StateSpace<State = T, Cost = C>,
        Packed<E>: Engine<S, G, H, O>,
    {
        self.0.run_for(space, time)
    }

    /// As [`Search::step`].
    pub fn step<S>(&mut self, space: &S, expansions: u64) -> Result<Option<OutcomeOf<S>>, Error>
    where
        S: StateSpace<State = T, Cost = C>,
        Packed<E>: Engine<S, G, H, O>,
    {
        self.0.step(space, expansions)
    }

    /// As [`Search::run_until_improved`].
    pub fn run_until_improved<S>(&mut self, space: &S) -> Result<Option<OutcomeOf<S>>, Error>
    where
        S: StateSpace<State = T, Cost = C>,
        Packed<E>: Engine<S, G, H, O>,
    {
        self.0.run_until_improved(space)
    }

    /// As [`Search::best_path`].
    pub fn best_path<S>(&self, space: &S) -> Result<Option<PathOf<S>>, Error>
    where
        S: StateSpace<State = T, Cost = C>,
        T: Clone,
    {
        self.0.best_path(space)
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.0.stats()
    }

    /// Ends the search, and gives back the engine with its memory.
    pub fn into_engine(self) -> Packed<E> {
        self.0.into_engine()
    }
}

impl<E: Algorithm<Bytes>, T, C: Cost, G, H, O> Debug for PackedSearch<E, T, C, G, H, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
