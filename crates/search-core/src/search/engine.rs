//! What every engine does before and after its own loop.

use crate::memory::pool::{BufferPool, Reusable};
use crate::registry::layout::{Layout, Plain};
use crate::search::monitor::{Monitor, Slice};
pub use crate::search::replay::Claim;
use crate::search::replay::{Replay, Replayed};
use crate::vocabulary::cost::Cost;
use crate::vocabulary::error::{Error, Interrupt};
use crate::vocabulary::goal::{Goal, Targets};
use crate::vocabulary::guide::FromSpace;
use crate::vocabulary::options::{AnyOptions, Options};
use crate::vocabulary::outcome::Outcome;
use crate::vocabulary::path::Path;
use crate::vocabulary::query::{ProblemOf, Query};
use crate::vocabulary::space::StateSpace;
use crate::vocabulary::stats::StopReason;

/// The [`Outcome`] of a search of the space `S`.
pub type OutcomeOf<S> =
    Outcome<<S as StateSpace>::State, <S as StateSpace>::Action, <S as StateSpace>::Cost>;

/// A [`Path`] through the space `S`.
pub type PathOf<S> =
    Path<<S as StateSpace>::State, <S as StateSpace>::Action, <S as StateSpace>::Cost>;

/// What a loop has proved.
pub enum Ending<S: StateSpace> {
    /// These states lead to a goal.
    Found { states: Vec<S::State>, cost: Claim<S::Cost>, optimal: bool },
    /// This path needs no replay.
    Replayed { path: PathOf<S>, optimal: bool },
    /// No path exists. A loop that has dropped any state for good must not say this.
    Exhausted,
}

/// How a loop ended. One that gives up or meets a limit says why with [`Interrupt::Stop`].
pub type Verdict<S> = Result<Ending<S>, Interrupt>;

/// An engine that can search `S` for a goal `G`, with heuristics from `H` and options `O`. It is for
/// code that is generic over engines: each has these methods of its own. Only this crate implements it.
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
pub trait Engine<
    S: StateSpace,
    G: Goal<S::State> = Targets,
    H = FromSpace,
    O: AnyOptions<S::State, S::Cost> = Options,
>: Advance<S, G, H, O>
{
    /// The engine's name and settings, as a user would say them.
    fn label(&self) -> String {
        self.describe()
    }

    /// Runs `query` to its outcome.
    fn search(
        &mut self,
        space: &S,
        query: Query<S::State, S::Cost, G, H, O>,
    ) -> Result<OutcomeOf<S>, Error> {
        run_whole(self, space, query, |engine, run, problem, monitor| {
            engine.advance(run, space, problem, monitor)
        })
    }
}

impl<S: StateSpace, G: Goal<S::State>, H, O: AnyOptions<S::State, S::Cost>, E: Advance<S, G, H, O>>
    Engine<S, G, H, O> for E
{
}

/// What an engine holds between queries.
pub trait Settings: Sized {
    #[doc(hidden)]
    fn pool(&mut self) -> &mut BufferPool;

    #[doc(hidden)]
    fn check_settings(&self) -> Result<(), Error> {
        Ok(())
    }

    #[doc(hidden)]
    fn describe(&self) -> String;

    /// Whether its best path is the cheapest, and not the one with the fewest moves.
    #[doc(hidden)]
    const GOES_BY_COST: bool = true;

    #[doc(hidden)]
    const IS_PACKED: bool = false;

    /// Adds what the engine knows to an error that came up as its path was replayed.
    #[doc(hidden)]
    fn explain(error: Error) -> Error {
        error
    }
}

/// An engine that can hold states in the layout `L`.
pub trait Algorithm<L: Layout = Plain>: Settings {
    /// All that a search must remember between slices.
    #[doc(hidden)]
    type Run<T, C: Cost>: Run<T>;
}

pub trait Run<T>: Reusable {
    /// The states that wait to be expanded, unless they are packed.
    fn frontier<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a;
}

pub type RunOf<E, S, L = Plain> =
    <E as Algorithm<L>>::Run<<S as StateSpace>::State, <S as StateSpace>::Cost>;

/// An engine's own loop, and what it knows when the loop has ended.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot take this query",
    note = "only `Greedy` and `Beam` take a `score`, and only `AStar`, `Beam` and `BranchAndBound` take `maximize`",
    note = "those three, `Dijkstra` and `AnytimeAStar` take `dominance`; the others would ignore it"
)]
pub trait Advance<S: StateSpace, G, H, O = Options, L: Layout = Plain>: Algorithm<L> {
    /// After [`Interrupt::Pause`] it is called again, and takes up where it was.
    #[doc(hidden)]
    fn advance(
        &self,
        run: &mut RunOf<Self, S, L>,
        space: &S,
        problem: &ProblemOf<S, G, H, O>,
        monitor: &mut Monitor,
    ) -> Verdict<S>;

    /// The way to the state that came closest, if there is one and memory for it.
    #[doc(hidden)]
    fn closest(run: &RunOf<Self, S, L>, is_exhausted: bool) -> Option<Vec<S::State>>;

    /// No path that the loop has not found is better than this.
    #[doc(hidden)]
    fn bound(&self, _run: &RunOf<Self, S, L>) -> Option<S::Cost> {
        None
    }

    /// The best path that an improving search has found.
    #[doc(hidden)]
    fn incumbent(_run: &RunOf<Self, S, L>) -> Result<Option<Vec<S::State>>, Interrupt> {
        Ok(None)
    }
}

/// Refuses what no search could answer, and readies the rest. False if there is nothing to search.
#[inline]
pub fn prepare<S: StateSpace, G: Goal<S::State>, H, O: AnyOptions<S::State, S::Cost>>(
    engine: &impl Settings,
    space: &S,
    problem: &mut ProblemOf<S, G, H, O>,
) -> Result<bool, Error> {
    engine.check_settings()?;
    if O::MAXIMIZES && problem.max_cost.is_some() {
        Err(Error::MaxCostOnGains)
    } else {
        Ok(problem.prepare(space))
    }
}

/// Runs a query without pauses, on the engine's kept memory. A panic drops that memory, so the
/// engine is left as if new.
#[inline]
pub fn run_whole<
    E: Advance<S, G, H, O>,
    S: StateSpace,
    G: Goal<S::State>,
    H,
    O: AnyOptions<S::State, S::Cost>,
>(
    engine: &mut E,
    space: &S,
    Query { mut problem, limits }: Query<S::State, S::Cost, G, H, O>,
    advance: impl FnOnce(&E, &mut RunOf<E, S>, &ProblemOf<S, G, H, O>, &mut Monitor) -> Verdict<S>,
) -> Result<OutcomeOf<S>, Error> {
    let is_worth_searching = prepare(engine, space, &mut problem)?;
    let mut run = RunOf::<E, S>::default();
    let held = engine.pool().lend(&mut run, limits.bytes);
    let mut monitor = Monitor::new(limits, held);
    monitor.begin(Slice::WHOLE);
    let verdict = match is_worth_searching {
        true => advance(engine, &mut run, &problem, &mut monitor),
        false => Ok(Ending::Exhausted),
    };
    let outcome = conclude(engine, &run, space, &problem, &monitor, verdict);
    engine.pool().keep(&mut run);
    outcome
}

/// Replays a verdict's path through the space, and holds it to the limits on depth and cost.
#[inline(always)]
pub fn conclude<E: Advance<S, G, H, O>, S: StateSpace, G, H, O: AnyOptions<S::State, S::Cost>>(
    engine: &E,
    run: &RunOf<E, S>,
    space: &S,
    problem: &ProblemOf<S, G, H, O>,
    monitor: &Monitor,
    verdict: Verdict<S>,
) -> Result<OutcomeOf<S>, Error> {
    let replay = Replay::of(space, problem, &monitor.limits);
    let closest = |is_exhausted| match E::closest(run, is_exhausted)
        .filter(|states| !states.is_empty())
    {
        Some(states) => replay.run(states).map_err(E::explain).map(|replayed| Some(replayed.path)),
        None => Ok(None),
    };
    let sides = |bound| if O::MAXIMIZES { (None, bound) } else { (bound, None) };
    let found = |path: PathOf<S>, optimal| {
        let bound = match optimal {
            true => E::GOES_BY_COST.then_some(path.cost),
            false => engine
                .bound(run)
                .and_then(|bound| O::OBJECTIVE.best([Some(bound), Some(path.cost)])),
        };
        let (lower_bound, upper_bound) = sides(bound);
        Ok(Outcome::Found { path, optimal, lower_bound, upper_bound, stats: monitor.stats() })
    };
    let (reason, partial) = match verdict {
        Ok(Ending::Replayed { path, optimal }) => return found(path, optimal),
        Ok(Ending::Found { states, cost, optimal }) => {
            match replay.run(states).map_err(E::explain)? {
                Replayed { path, cut: None, .. } => {
                    replay.confirm(&path, cost).map_err(|fault| *fault)?;
                    return found(path, optimal);
                }
                Replayed { path, cut: Some(Interrupt::Stop(reason)), .. } => {
                    (reason, (reason != StopReason::OutOfMemory).then_some(path))
                }
                Replayed { cut: Some(overflow), .. } => return Err(monitor.error(overflow)),
            }
        }
        Ok(Ending::Exhausted) => {
            return Ok(Outcome::Unreachable { closest: closest(true)?, stats: monitor.stats() });
        }
        Err(Interrupt::Stop(reason)) => (reason, closest(false)?),
        Err(interrupt) => return Err(monitor.error(interrupt)),
    };
    let (lower_bound, upper_bound) = sides(engine.bound(run));
    Ok(Outcome::Stopped { reason, partial, lower_bound, upper_bound, stats: monitor.stats() })
}

/// The methods that every engine has. The bounds differ, and are spelled out for each so that the
/// compiler and the docs name what a space lacks.
macro_rules! entry_points {
    (
        $engine:ident,
        path: [$($path_bounds:tt)*],
        search: [$($generics:tt)*],
        options: [$($option:ident),*]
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
            pub fn search<$($generics)*, O: $crate::vocabulary::options::AnyOptions<S::State, S::Cost> $(+ $crate::vocabulary::options::$option)*>(
                &mut self,
                space: &S,
                query: $crate::vocabulary::query::Query<S::State, S::Cost, G, H, O>,
            ) -> Result<$crate::search::engine::OutcomeOf<S>, $crate::vocabulary::error::Error> {
                $crate::search::engine::Engine::search(self, space, query)
            }

            /// Sets up `query` as a search that runs in slices. No work is done yet.
            pub fn start<T, C: $crate::vocabulary::cost::Cost, G, H, O: $crate::vocabulary::Sealed $(+ $crate::vocabulary::options::$option)*>(
                self,
                query: $crate::vocabulary::query::Query<T, C, G, H, O>,
            ) -> $crate::search::paused::Search<Self, T, C, G, H, O> {
                $crate::search::paused::Search::new(self, query)
            }
        }
    };
}

pub(crate) use entry_points;

/// The method of every engine that stores states.
macro_rules! packed_form {
    ($engine:ident) => {
        #[cfg(feature = "serde")]
        impl $engine {
            /// The same engine, storing its states as bytes. It needs the `serde` feature: see
            /// [`Packed`](crate::Packed).
            #[must_use]
            pub fn packed(self) -> $crate::search::packed::Packed<Self> {
                $crate::search::packed::Packed(self)
            }
        }
    };
}

pub(crate) use packed_form;
