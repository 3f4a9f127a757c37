//! What every engine does before and after its own loop.

use crate::memory::pool::{BufferPool, Reusable};
use crate::search::monitor::{Interrupt, Monitor, Slice};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::Error;
use crate::vocabulary::goal::{Goal, Targets};
use crate::vocabulary::guide::FromSpace;
use crate::vocabulary::outcome::Outcome;
use crate::vocabulary::path::{Cut, Path};
use crate::vocabulary::query::{Problem, Query};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// The [`Outcome`] of a search of the space `S`.
pub type OutcomeOf<S> =
    Outcome<<S as StateSpace>::State, <S as StateSpace>::Action, <S as StateSpace>::Cost>;

/// A [`Path`] through the space `S`.
pub type PathOf<S> =
    Path<<S as StateSpace>::State, <S as StateSpace>::Action, <S as StateSpace>::Cost>;

/// The states of the path, or `None` if there is provably none.
pub type Verdict<T> = Result<Option<Vec<T>>, Interrupt>;

/// An engine that can search `S` for a goal `G` with heuristics from `H`. It is for code that is
/// generic over engines: each has these methods of its own. Only this crate implements it.
///
/// ```
/// use search_core::{Bfs, Dijkstra, Engine, Query, StateSpace, space_from_fn};
///
/// fn expansions<S: StateSpace<State = u32>>(mut engine: impl Engine<S>, space: &S) -> u64 {
///     engine.search(space, Query::new(0, 3)).map_or(0, |outcome| outcome.stats().expanded)
/// }
///
/// let counting = space_from_fn(|&n: &u32, out| out.push((), n + 1));
/// assert_eq!(expansions(Bfs::new(), &counting), expansions(Dijkstra::new(), &counting));
/// ```
pub trait Engine<S: StateSpace, G: Goal<S::State> = Targets, H = FromSpace>:
    Advance<S, G, H>
{
    /// Runs `query` to its outcome.
    fn search(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H>,
    ) -> Result<OutcomeOf<S>, Error> {
        run_whole(self, space, query, |engine, run, problem, monitor| {
            engine.advance(run, space, problem, monitor)
        })
    }
}

impl<S: StateSpace, G: Goal<S::State>, H, E: Advance<S, G, H>> Engine<S, G, H> for E {}

/// The side of an engine that does not depend on the space.
pub trait Algorithm: Sized {
    /// All that a search must remember between slices.
    #[doc(hidden)]
    type Run<T, C: Cost>: Run<T>;

    #[doc(hidden)]
    fn pool(&mut self) -> &mut BufferPool;

    #[doc(hidden)]
    fn is_optimal(&self) -> bool {
        true
    }

    #[doc(hidden)]
    fn check_settings(&self) -> Result<(), Error> {
        Ok(())
    }
}

pub trait Run<T>: Reusable {
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a;

    /// The states of the best partial path, if there is one and memory for it.
    fn partial(&self) -> Option<Vec<T>>
    where
        T: Clone;
}

/// An engine's own loop. After [`Interrupt::Pause`] it is called again and takes up where it was.
pub trait Advance<S: StateSpace, G, H>: Algorithm {
    #[doc(hidden)]
    fn advance(
        &self,
        run: &mut Self::Run<S::State, S::Cost>,
        space: &S,
        problem: &Problem<S::State, S::Cost, G, H>,
        monitor: &mut Monitor,
    ) -> Verdict<S::State>;
}

/// Runs a query without pauses, on the engine's kept memory. A panic drops that memory, so the
/// engine is left as if new.
#[inline]
pub fn run_whole<E: Algorithm, S: StateSpace, G: Goal<S::State>, H>(
    engine: &mut E,
    space: &S,
    Query { mut problem, limits }: Query<S::State, S::Cost, G, H>,
    advance: impl FnOnce(
        &E,
        &mut E::Run<S::State, S::Cost>,
        &Problem<S::State, S::Cost, G, H>,
        &mut Monitor,
    ) -> Verdict<S::State>,
) -> Result<OutcomeOf<S>, Error> {
    engine.check_settings()?;
    let (mut run, held) = engine.pool().lend(limits.bytes);
    let mut monitor = Monitor::new(limits, held);
    monitor.begin(Slice::WHOLE);
    let verdict = if problem.prepare(space) {
        advance(engine, &mut run, &problem, &mut monitor)
    } else {
        Ok(None)
    };
    let outcome = conclude(engine, &run, space, problem.max_cost, &monitor, verdict);
    engine.pool().keep(run);
    outcome
}

/// Replays a verdict's path through the space, and holds it to the limits on depth and cost.
#[inline]
pub fn conclude<E: Algorithm, S: StateSpace>(
    engine: &E,
    run: &E::Run<S::State, S::Cost>,
    space: &S,
    max_cost: Option<S::Cost>,
    monitor: &Monitor,
    verdict: Verdict<S::State>,
) -> Result<OutcomeOf<S>, Error> {
    let replay = |states| Path::replay_within(space, states, monitor.limits.depth, max_cost);
    let (reason, partial) = match verdict {
        Ok(None) => return Ok(Outcome::Unreachable { stats: monitor.stats() }),
        Ok(Some(states)) => match replay(states)? {
            (path, None) => {
                return Ok(Outcome::Found {
                    path,
                    optimal: engine.is_optimal(),
                    stats: monitor.stats(),
                });
            }
            (path, Some(Cut::Depth)) => (StopReason::Depth, Some(path)),
            (path, Some(Cut::Cost)) => (StopReason::Cost, Some(path)),
            (_, Some(Cut::Memory)) => (StopReason::OutOfMemory, None),
            (_, Some(Cut::Overflow(error))) => return Err(error),
        },
        Err(Interrupt::Stop(reason)) => {
            let states = run.partial().filter(|states| !states.is_empty());
            let replayed = states.map(replay).transpose()?;
            let fits = replayed.filter(|(_, cut)| !matches!(cut, Some(Cut::Memory)));
            (reason, fits.map(|(path, _)| path))
        }
        Err(interrupt) => return Err(monitor.error(interrupt)),
    };
    Ok(Outcome::Stopped { reason, partial, stats: monitor.stats() })
}

/// The methods that every engine has. The bounds differ, and are spelled out for each so that the
/// compiler and the docs name what a space lacks.
macro_rules! entry_points {
    (
        $engine:ident,
        path: [$($path_bounds:tt)*],
        search: [$($generics:tt)*] $goal:ty
    ) => {
        impl $engine {
            /// A new engine. Reuse it: it keeps its memory between queries, of any space.
            #[must_use]
            #[inline]
            pub fn new() -> Self {
                Self::default()
            }

            /// The best path from `start` to `target`, or `None` if there is provably none.
            ///
            /// This is the short form of [`search`](Self::search), which also takes several starts
            /// or targets, a goal predicate and limits. If memory runs out, that is an error.
            #[inline]
            pub fn path<S: $($path_bounds)*>(
                &mut self,
                space: &S,
                start: S::State,
                target: S::State,
            ) -> Result<Option<$crate::search::engine::PathOf<S>>, $crate::vocabulary::error::Error> {
                self.search(space, $crate::vocabulary::query::Query::new(start, target))?.into_path()
            }

            /// Runs `query` to its outcome: found, unreachable or stopped.
            ///
            /// It fails if the space does, or breaks a rule in a way that the search meets.
            #[inline]
            pub fn search<$($generics)*>(
                &mut self,
                space: &S,
                query: $crate::vocabulary::query::Query<S::State, S::Cost, $goal, H>,
            ) -> Result<$crate::search::engine::OutcomeOf<S>, $crate::vocabulary::error::Error> {
                $crate::search::engine::Engine::search(self, space, query)
            }

            /// Sets up `query` as a search that runs in slices. No work is done yet.
            pub fn start<T, C: $crate::vocabulary::cost::Cost, G, H>(
                self,
                query: $crate::vocabulary::query::Query<T, C, G, H>,
            ) -> $crate::search::paused::Search<Self, T, C, G, H> {
                $crate::search::paused::Search::new(self, query)
            }
        }
    };
}

pub(crate) use entry_points;
