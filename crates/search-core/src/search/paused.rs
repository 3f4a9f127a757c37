//! A search that runs a slice at a time.

use std::fmt;
use std::time::Duration;

use crate::search::engine::{Algorithm, Ending, Engine, OutcomeOf, PathOf, Run, conclude, prepare};
use crate::search::monitor::{Monitor, Slice};
use crate::search::replay::Replay;
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::{Goal, Targets};
use crate::vocabulary::guide::FromSpace;
use crate::vocabulary::index::StateIndex;
use crate::vocabulary::options::{AnyOptions, Options};
use crate::vocabulary::query::{Problem, Query};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::Stats;

/// A search that runs in slices, made by an engine's `start`.
///
/// `E` is the engine; the other parameters are those of the [`Query`]. It borrows nothing, so it
/// can live in a struct beside its space, which it is handed at each slice and which must not
/// change meanwhile. It finds the same path as an uninterrupted search. If its query holds
/// closures, [`boxed`](Self::boxed) gives it a type that is short to write.
///
/// ```
/// use std::time::Duration;
/// use search_core::{Bfs, Query, Search, space_from_fn};
///
/// let counting = space_from_fn(|&n: &u32, out| out.push((), n + 1));
/// let mut search: Search<Bfs, u32, u32> = Bfs::new().start(Query::new(0, 1000));
/// let outcome = loop {
///     match search.run_for(&counting, Duration::from_millis(2))? {
///         Some(outcome) => break outcome,
///         None => assert_eq!(search.frontier().count(), 1),
///     }
/// };
/// assert_eq!(outcome.path().map(|path| path.moves()), Some(1000));
/// # Ok::<(), search_core::Error>(())
/// ```
#[must_use = "a search does nothing until it is run"]
pub struct Search<E: Algorithm, T, C: Cost, G = Targets, H = FromSpace, O = Options> {
    engine: E,
    run: E::Run<T, C>,
    problem: Problem<T, C, G, H, O>,
    monitor: Monitor,
    phase: Phase,
}

#[derive(Debug)]
enum Phase {
    Fresh,
    Paused { ranks: Option<usize> },
    Ended,
}

impl<E: Algorithm, T, C: Cost, G, H, O> Search<E, T, C, G, H, O> {
    pub(crate) fn new(mut engine: E, Query { problem, limits }: Query<T, C, G, H, O>) -> Self {
        let mut run = E::Run::default();
        let held = engine.pool().lend(&mut run, limits.bytes);
        let mut monitor = Monitor::new(limits, held);
        monitor.memory.is_paused = true;
        Self { engine, run, problem, monitor, phase: Phase::Fresh }
    }

    /// Searches for about `time`, and always a little. `None` means that there is more to do.
    ///
    /// After an outcome, an error or a panic, further calls give [`Error::SearchEnded`].
    pub fn run_for<S>(&mut self, space: &S, time: Duration) -> Result<Option<OutcomeOf<S>>, Error>
    where
        S: StateSpace<State = T, Cost = C>,
        G: Goal<T>,
        O: AnyOptions<T, C>,
        E: Engine<S, G, H, O>,
    {
        self.run_slice(space, Slice { time: Some(time), ..Slice::WHOLE })
    }

    /// As [`run_for`](Self::run_for), for exactly this many expansions if the search lasts.
    pub fn step<S>(&mut self, space: &S, expansions: u64) -> Result<Option<OutcomeOf<S>>, Error>
    where
        S: StateSpace<State = T, Cost = C>,
        G: Goal<T>,
        O: AnyOptions<T, C>,
        E: Engine<S, G, H, O>,
    {
        self.run_slice(space, Slice { expansions, ..Slice::WHOLE })
    }

    /// Searches until a better path turns up, which [`best_path`](Self::best_path) then gives. That
    /// happens in [`Beam`](crate::Beam), [`AnytimeAStar`](crate::AnytimeAStar),
    /// [`BranchAndBound`](crate::BranchAndBound) and any search that maximises. Others run to their outcome.
    pub fn run_until_improved<S>(&mut self, space: &S) -> Result<Option<OutcomeOf<S>>, Error>
    where
        S: StateSpace<State = T, Cost = C>,
        G: Goal<T>,
        O: AnyOptions<T, C>,
        E: Engine<S, G, H, O>,
    {
        self.run_slice(space, Slice { ends_on_improvement: true, ..Slice::WHOLE })
    }

    /// The best path that an improving engine has found so far.
    pub fn best_path<S>(&self, space: &S) -> Result<Option<PathOf<S>>, Error>
    where
        S: StateSpace<State = T, Cost = C>,
        G: Goal<T>,
        O: AnyOptions<T, C>,
        E: Engine<S, G, H, O>,
    {
        let replay = Replay::of(space, &self.problem, &self.monitor.limits);
        let states = E::incumbent(&self.run).map_err(|interrupt| self.monitor.error(interrupt))?;
        let replayed = states.map(|states| replay.run(states)).transpose()?;
        Ok(replayed.filter(|replayed| replayed.cut.is_none()).map(|replayed| replayed.path))
    }

    /// The states that wait to be expanded, in no stated order. A packed search has none to lend,
    /// so for one this does not compile.
    pub fn frontier(&self) -> impl Iterator<Item = &T> {
        const { assert!(!E::IS_PACKED, "a packed search holds bytes, and no states to lend") };
        self.run.frontier()
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.monitor.stats()
    }

    /// Ends the search, and gives back the engine with its memory.
    pub fn into_engine(mut self) -> E {
        self.engine.pool().keep(&mut self.run);
        self.engine
    }

    fn run_slice<S>(&mut self, space: &S, slice: Slice) -> Result<Option<OutcomeOf<S>>, Error>
    where
        S: StateSpace<State = T, Cost = C>,
        G: Goal<T>,
        O: AnyOptions<T, C>,
        E: Engine<S, G, H, O>,
    {
        let Self { engine, run, problem, monitor, phase } = self;
        // The search counts as ended until this slice pauses, in case the user's code panics.
        let before = std::mem::replace(phase, Phase::Ended);
        let ranks = space.state_index().map(|index| index.count());
        let is_worth_searching = match before {
            Phase::Fresh => prepare(engine, space, problem)?,
            Phase::Paused { ranks: earlier } if earlier == ranks => true,
            Phase::Paused { .. } => return Err(Error::SpaceChanged),
            Phase::Ended => return Err(Error::SearchEnded),
        };
        monitor.begin(slice);
        let verdict = if is_worth_searching {
            engine.advance(run, space, problem, monitor)
        } else {
            Ok(Ending::Exhausted)
        };
        monitor.end();
        if let Err(Interrupt::Pause) = verdict {
            *phase = Phase::Paused { ranks };
            return Ok(None);
        }
        conclude(engine, run, space, problem, monitor, verdict).map(Some)
    }
}

impl<E: Algorithm, T, C: Cost, G, H, O> fmt::Debug for Search<E, T, C, G, H, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("phase", &self.phase)
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
