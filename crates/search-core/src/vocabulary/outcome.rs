//! How a search ended.

use super::error::Error;
use super::path::Path;
use super::stats::{Stats, StopReason};

/// How a search ended: with a path, with a proof that there is none, or at a limit.
///
/// `T` is the state, `A` the action and `C` the cost.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum Outcome<T, A, C> {
    /// A path reaches the goal.
    #[non_exhaustive]
    Found {
        /// The path.
        path: Path<T, A, C>,
        /// Whether it is proved best. Weighted A* says false. So does an engine that counts moves,
        /// once it has met moves of different costs: its path then has the fewest moves, but may not
        /// be the cheapest.
        optimal: bool,
        /// See [`Outcome::lower_bound`].
        lower_bound: Option<C>,
        /// See [`Outcome::upper_bound`].
        upper_bound: Option<C>,
        /// The work done.
        stats: Stats,
    },
    /// No path reaches the goal.
    #[non_exhaustive]
    Unreachable {
        /// See [`Outcome::closest`].
        closest: Option<Path<T, A, C>>,
        /// The work done.
        stats: Stats,
    },
    /// A limit ended the search first; a path may exist.
    #[non_exhaustive]
    Stopped {
        /// The limit.
        reason: StopReason,
        /// The way to the state with the lowest estimate or, without a heuristic, to one of the
        /// last states expanded, cut to the limits on depth and cost. `None` if no state was stored,
        /// or if the system refused the memory for it.
        partial: Option<Path<T, A, C>>,
        /// See [`Outcome::lower_bound`].
        lower_bound: Option<C>,
        /// See [`Outcome::upper_bound`].
        upper_bound: Option<C>,
        /// The work done.
        stats: Stats,
    },
}

impl<T, A, C> Outcome<T, A, C> {
    /// The outcome of a search of your own that found `path`, and knows no bound.
    pub fn found(path: Path<T, A, C>, optimal: bool, stats: Stats) -> Self {
        Self::Found { path, optimal, lower_bound: None, upper_bound: None, stats }
    }

    /// The outcome of a search of your own that proved that there is no path.
    pub fn unreachable(stats: Stats) -> Self {
        Self::Unreachable { closest: None, stats }
    }

    /// The outcome of a search of your own that met a limit.
    pub fn stopped(reason: StopReason, stats: Stats) -> Self {
        Self::Stopped { reason, partial: None, lower_bound: None, upper_bound: None, stats }
    }

    /// The path to the goal, if one was found.
    pub fn path(&self) -> Option<&Path<T, A, C>> {
        match self {
            Self::Found { path, .. } => Some(path),
            _ => None,
        }
    }

    /// A cost that no path to the goal is below, if the heuristic never overestimates.
    ///
    /// It is the path's own cost if that is proved the cheapest. The engines that count moves know
    /// none, and nor does an unreachable goal or a query that maximises.
    pub fn lower_bound(&self) -> Option<C>
    where
        C: Copy,
    {
        match self {
            Self::Found { lower_bound, .. } | Self::Stopped { lower_bound, .. } => *lower_bound,
            Self::Unreachable { .. } => None,
        }
    }

    /// For a query that [maximises](crate::Query::maximize): no path gains more than this, if the
    /// query's bound is valid. It is the path's own gain if that is proved the most.
    pub fn upper_bound(&self) -> Option<C>
    where
        C: Copy,
    {
        match self {
            Self::Found { upper_bound, .. } | Self::Stopped { upper_bound, .. } => *upper_bound,
            Self::Unreachable { .. } => None,
        }
    }

    /// If no path was found, the way to the state with the lowest estimate that the search saw.
    ///
    /// A stopped search gives its `partial` path. An unreachable goal gives `None` if the engine
    /// uses no heuristic, or if there was nothing to search because the space bans the starts or
    /// the targets. A bidirectional engine may prove a goal unreachable before it has come near.
    pub fn closest(&self) -> Option<&Path<T, A, C>> {
        match self {
            Self::Found { .. } => None,
            Self::Unreachable { closest: path, .. } | Self::Stopped { partial: path, .. } => {
                path.as_ref()
            }
        }
    }

    /// The work done.
    pub fn stats(&self) -> &Stats {
        match self {
            Self::Found { stats, .. }
            | Self::Unreachable { stats, .. }
            | Self::Stopped { stats, .. } => stats,
        }
    }

    /// The path, or `None` if there is none. A stop becomes [`Error::Stopped`], never `None`.
    #[inline]
    pub fn into_path(self) -> Result<Option<Path<T, A, C>>, Error> {
        match self {
            Self::Found { path, .. } => Ok(Some(path)),
            Self::Unreachable { .. } => Ok(None),
            Self::Stopped { reason, stats, .. } => Err(Error::Stopped { reason, stats }),
        }
    }

    /// The same outcome with its path, whole or partial, converted: ids to names, say.
    pub fn map<U, B>(
        self,
        state: impl FnMut(T) -> U,
        action: impl FnMut(A) -> B,
    ) -> Outcome<U, B, C> {
        match self {
            Self::Found { path, optimal, lower_bound, upper_bound, stats } => Outcome::Found {
                path: path.map(state, action),
                optimal,
                lower_bound,
                upper_bound,
                stats,
            },
            Self::Unreachable { closest, stats } => {
                Outcome::Unreachable { closest: closest.map(|path| path.map(state, action)), stats }
            }
            Self::Stopped { reason, partial, lower_bound, upper_bound, stats } => {
                let partial = partial.map(|path| path.map(state, action));
                Outcome::Stopped { reason, partial, lower_bound, upper_bound, stats }
            }
        }
    }
}
