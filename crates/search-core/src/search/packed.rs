//! Engines that store their states as bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::memory::pool::{BufferPool, Exchange, Reusable};
use crate::registry::packed::{Bytes, check_round_trip};
use crate::search::engine::{
    Advance, Algorithm, Engine, OutcomeOf, PathOf, Run, RunOf, Settings, Verdict,
};
use crate::search::monitor::Monitor;
use crate::search::paused::Search;
use crate::tuning::CHECKED_PACKINGS;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::{Goal, Targets};
use crate::vocabulary::guide::FromSpace;
use crate::vocabulary::options::{AnyOptions, Options};
use crate::vocabulary::query::{ProblemOf, Query};
use crate::vocabulary::space::StateSpace;

/// An engine that stores its states as bytes, made by the engine's `packed`. It needs the `serde`
/// feature.
///
/// It suits states that own memory, such as a `Vec`, a `String` or a `BTreeSet`. They take far
/// less room and are quicker to hash and compare, the byte limit counts all of them, and a search
/// ends without freeing them one by one. A successor that the space lends with
/// [`push_ref`](crate::Moves::push_ref) is never cloned. The space's index is not used.
///
/// The state must derive `Serialize` and `Deserialize`. Its hash is stored with its bytes, so a
/// `HashSet` or a skipped field gives the right answer or [`Error::BrokenPacking`].
/// [`Checker::packing`](crate::Checker::packing) finds such a state in a test.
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
        E: Advance<S, Targets, FromSpace, Options, Bytes>,
    {
        self.search(space, Query::new(start, target))?.into_path()
    }

    /// Runs `query` to its outcome. It takes the spaces and queries that the engine `E` takes.
    pub fn search<S: StateSpace, G: Goal<S::State>, H, O: AnyOptions<S::State, S::Cost>>(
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
    ) -> Search<Self, T, C, G, H, O> {
        Search::new(self, query)
    }
}

impl<E: Settings> Settings for Packed<E> {
    const GOES_BY_COST: bool = E::GOES_BY_COST;
    const IS_PACKED: bool = true;

    fn pool(&mut self) -> &mut BufferPool {
        self.0.pool()
    }

    fn check_settings(&self) -> Result<(), Error> {
        self.0.check_settings()
    }

    fn describe(&self) -> String {
        format!("{}, packed", self.0.describe())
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
            let ends = problem.targets.as_slice().iter().chain(&problem.starts);
            ends.take(CHECKED_PACKINGS.0 as usize)
                .try_for_each(|end| check_round_trip(end).map(drop))?;
        }
        self.0.advance(run, space, problem, monitor)
    }

    fn closest(run: &RunOf<Self, S>, is_exhausted: bool) -> Option<Vec<S::State>> {
        E::closest(&run.0, is_exhausted)
    }

    fn bound(&self, run: &RunOf<Self, S>) -> Option<S::Cost> {
        self.0.bound(&run.0)
    }

    fn incumbent(run: &RunOf<Self, S>) -> Result<Option<Vec<S::State>>, Interrupt> {
        E::incumbent(&run.0)
    }
}
