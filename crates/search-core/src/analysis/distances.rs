//! The distance of every state from a set of starts, or to a set of targets or a goal.

use std::borrow::Cow;
use std::fmt;

use crate::best_first::evaluator::Blind;
use crate::best_first::relax::Expander;
use crate::best_first::search::BestFirst;
use crate::registry::node::Id;
use crate::search::audit::{self, Prices};
use crate::search::engine::PathOf;
use crate::search::first_moves::FirstMoves;
use crate::search::monitor::Monitor;
use crate::search::replay::{Claim, Given, Replay, cheapest_move, check_prices};
use crate::spaces::reversed::Reversed;
use crate::vocabulary::Sealed;
use crate::vocabulary::cost::{Cost, Sum};
use crate::vocabulary::error::{Error, Interrupt, name};
use crate::vocabulary::limits::Limits;
use crate::vocabulary::query::Query;
use crate::vocabulary::space::{Reversible, StateSpace};
use crate::vocabulary::stats::{Stats, StopReason};
use crate::vocabulary::visit::representative;

/// The direction of a table made by [`Distances::from_starts`].
#[derive(Clone, Copy, Debug)]
pub struct FromStarts(());

/// The direction of a table made by [`Distances::to_targets`].
#[derive(Clone, Copy, Debug)]
pub struct ToTargets(());

/// The direction of a table whose paths lead from a state to the ends.
pub trait Inward: Sealed {}

impl Sealed for ToTargets {}

impl Inward for ToTargets {}

/// The cost of the cheapest path between each state and the nearest of some ends.
///
/// The table holds its space, which may be a reference. If a limit stops it, it keeps the
/// distances that it proved, and asking about any other state gives [`Error::Stopped`]. Of a
/// [`Symmetric`](crate::Symmetric) space it holds one state of each class, and answers for any.
///
/// ```
/// use search_core::{Distances, Limits, space_from_fn};
///
/// let clock = space_from_fn(|&hour: &u8, out| {
///     out.push("later", (hour + 1) % 12);
///     out.push("earlier", (hour + 11) % 12);
/// })
/// .undirected();
/// let to_noon = Distances::to_targets(&clock, [0], Limits::none())?;
/// assert_eq!(to_noon.distance(&9)?, Some(3));
/// assert_eq!(to_noon.hint(&9)?, Some(("later", 10)));
/// assert_eq!(to_noon.farthest()?, Some((6, vec![6])));
/// # Ok::<(), search_core::Error>(())
/// ```
pub struct Distances<S: StateSpace, D = FromStarts> {
    pub(super) space: S,
    pub(super) table: Settled<S::State, S::Cost>,
    pub(super) direction: D,
}

/// A node is closed if its distance is proved. Its parent is the next state toward the ends.
pub(super) struct Settled<T, C> {
    pub search: BestFirst<T, C>,
    pub role: Role<T>,
    pub stopped: Option<StopReason>,
    pub stats: Stats,
}

pub(super) enum Role<T> {
    /// With the starts as the caller gave them.
    FromStarts(Vec<T>),
    ToTargets,
    ToGoal,
}

impl<S: StateSpace> Distances<S> {
    /// The distances from the nearest of `starts`.
    pub fn from_starts(
        space: S,
        starts: impl IntoIterator<Item = S::State>,
        limits: Limits,
    ) -> Result<Self, Error> {
        Ok(Self { table: settle(&space, starts, None, limits)?, space, direction: FromStarts(()) })
    }

    /// As [`from_starts`](Self::from_starts), stopping beyond `max_cost`.
    pub fn from_starts_within(
        space: S,
        starts: impl IntoIterator<Item = S::State>,
        max_cost: S::Cost,
        limits: Limits,
    ) -> Result<Self, Error> {
        Ok(Self {
            table: settle(&space, starts, Some(max_cost), limits)?,
            space,
            direction: FromStarts(()),
        })
    }

    /// The cheapest path from a start to `state`, or `None` if there is none.
    pub fn path(&self, state: &S::State) -> Result<Option<PathOf<S>>, Error> {
        let Some(id) = self.find(state)? else { return Ok(None) };
        let starts =
            if let Role::FromStarts(starts) = &self.table.role { &starts[..] } else { &[] };
        let (replay, states) =
            (Replay::new(&self.space, starts), self.table.search.registry.path_to(id));
        let path = replay.whole(states.map_err(|stop| stop.into_error(self.table.stats))?)?;
        replay.confirm(&path, Claim::Exactly(self.table.search.g(id))).map_err(|fault| *fault)?;
        Ok(Some(path))
    }
}

impl<S: StateSpace> Distances<S, ToTargets> {
    /// The distances to the nearest of `targets`.
    pub fn to_targets(
        space: S,
        targets: impl IntoIterator<Item = S::State>,
        limits: Limits,
    ) -> Result<Self, Error>
    where
        S: Reversible,
    {
        Self::backward(space, targets, None, limits)
    }

    /// As [`to_targets`](Self::to_targets), stopping beyond `max_cost`.
    pub fn to_targets_within(
        space: S,
        targets: impl IntoIterator<Item = S::State>,
        max_cost: S::Cost,
        limits: Limits,
    ) -> Result<Self, Error>
    where
        S: Reversible,
    {
        Self::backward(space, targets, Some(max_cost), limits)
    }

    fn backward(
        space: S,
        targets: impl IntoIterator<Item = S::State>,
        max_cost: Option<S::Cost>,
        limits: Limits,
    ) -> Result<Self, Error>
    where
        S: Reversible,
    {
        let table = Settled {
            role: Role::ToTargets,
            ..settle(&Reversed::new(&space), targets, max_cost, limits)?
        };
        audit::predecessors(&space, table.search.registry.closed_states(), Prices::Matter)?;
        Ok(Self { table, space, direction: ToTargets(()) })
    }
}

impl<S: StateSpace, D: Inward> Distances<S, D> {
    /// The cheapest path from `state` to a target, or `None` if there is none.
    pub fn path(&self, state: &S::State) -> Result<Option<PathOf<S>>, Error> {
        let (registry, Some(id)) = (&self.table.search.registry, self.find(state)?) else {
            return Ok(None);
        };
        check_prices(&self.space, registry, registry.ancestry(id), true).map_err(|fault| *fault)?;
        let states = registry
            .extend_back(Vec::new(), id)
            .map_err(|stop| stop.into_error(self.table.stats))?;
        Replay::new(&self.space, std::slice::from_ref(state))
            .whole(states)
            .map(Some)
            .map_err(Error::after_predecessors)
    }

    /// The best move from `state` and where it leads; `None` at a target or if none can be reached.
    #[allow(clippy::type_complexity)]
    pub fn hint(&self, state: &S::State) -> Result<Option<(S::Action, S::State)>, Error> {
        let registry = &self.table.search.registry;
        let Some((id, next)) =
            self.find(state)?.and_then(|id| Some((id, registry.node(id).parent()?)))
        else {
            return Ok(None);
        };
        check_prices(&self.space, registry, [id, next].into_iter(), true)
            .map_err(|fault| *fault)?;
        let (action, next, _) =
            cheapest_move(&self.space, state, registry.state(next), Given::Stored)
                .map_err(Error::after_predecessors)?;
        Ok(Some((action, next)))
    }
}

impl<S: StateSpace, D> Distances<S, D> {
    /// The distance of `state`, or `None` if no path joins it to the ends.
    pub fn distance(&self, state: &S::State) -> Result<Option<S::Cost>, Error> {
        Ok(self.find(state)?.map(|id| self.table.search.g(id)))
    }

    /// Every state whose distance is proved, with that distance, in the order they were first seen.
    pub fn iter(&self) -> impl Iterator<Item = (&S::State, S::Cost)> {
        self.table
            .search
            .registry
            .nodes
            .iter()
            .filter(|node| node.is_closed())
            .map(|node| (&node.state, node.data))
    }

    /// The greatest distance and the states that tie for it; `None` if the table is empty.
    #[allow(clippy::type_complexity)]
    pub fn farthest(&self) -> Result<Option<(S::Cost, Vec<S::State>)>, Error> {
        self.check_whole()?;
        let nodes = || {
            (0..).zip(self.table.search.registry.nodes.iter()).filter(|(_, node)| node.is_closed())
        };
        let Some((last, top)) = nodes().reduce(|a, b| if b.1.data > a.1.data { b } else { a })
        else {
            return Ok(None);
        };
        let mut ties = Vec::new();
        for (id, node) in nodes().filter(|(_, node)| !top.data.clearly_exceeds(node.data)) {
            if node.data == top.data || !self.sum(last)?.exceeds(self.sum(id)?) {
                ties.push(node.state.clone());
            }
        }
        Ok(Some((top.data, ties)))
    }

    /// A node's distance, with the rounding that it incurred.
    fn sum(&self, id: Id) -> Result<Sum<S::Cost>, Error> {
        let states = self
            .table
            .search
            .registry
            .path_to(id)
            .map_err(|stop| stop.into_error(self.table.stats))?;
        states.windows(2).try_fold(Sum::exactly(S::Cost::ZERO), |sum, pair| {
            let [from, to] = if matches!(self.table.role, Role::FromStarts(_)) {
                [&pair[0], &pair[1]]
            } else {
                [&pair[1], &pair[0]]
            };
            Ok(cheapest_move(&self.space, from, to, Given::Stored)?.2.add_to(sum).unwrap_or(sum))
        })
    }

    /// The limit that left the table unfinished, if one did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.table.stopped
    }

    /// The work that making the table took.
    pub fn stats(&self) -> &Stats {
        &self.table.stats
    }

    pub(super) fn find(&self, state: &S::State) -> Result<Option<Id>, Error> {
        let table = &self.table.search.registry;
        if !self.space.allows(state) {
            return Ok(None);
        }
        let state = &*representative(&self.space, Cow::Borrowed(state));
        // A state from outside the space may have a rank out of range, or another state's.
        let found = table.find(self.space.state_index().as_ref(), state).unwrap_or(None);
        match found.filter(|&id| table.state(id) == state) {
            Some(id) if table.node(id).is_closed() => Ok(Some(id)),
            None if matches!(self.table.role, Role::ToGoal) => {
                Err(Error::OutsideTable { state: name(state) })
            }
            _ => self.check_whole().map(|()| None),
        }
    }

    fn check_whole(&self) -> Result<(), Error> {
        self.table
            .stopped
            .map_or(Ok(()), |reason| Err(Error::Stopped { reason, stats: self.table.stats }))
    }
}

fn settle<S: StateSpace>(
    space: &S,
    ends: impl IntoIterator<Item = S::State>,
    max_cost: Option<S::Cost>,
    limits: Limits,
) -> Result<Settled<S::State, S::Cost>, Error> {
    let mut problem = Query::from_starts(ends).goal(|_| false).problem;
    problem.max_cost = max_cost;
    problem.prepare(space);
    let (mut search, mut monitor, index) =
        (BestFirst::default(), Monitor::running(limits), space.state_index());
    let settled = Expander { space, problem: &problem, evaluator: Blind }
        .next_goal(&mut search, &mut FirstMoves::default(), &mut monitor)
        .and_then(|_| search.check_exhausted(index.as_ref(), max_cost, &mut monitor.memory));
    let stopped = match settled {
        Ok(()) => None,
        Err(Interrupt::Stop(reason)) => Some(reason),
        Err(interrupt) => return Err(monitor.error(interrupt)),
    };
    // A stop may have come in the middle of a rebuild, and lookups need it done.
    search
        .registry
        .rebuild(index.as_ref(), usize::MAX, |_| Ok(()))
        .map_err(|fault| monitor.error(fault))?;
    Ok(Settled {
        search,
        role: Role::FromStarts(problem.starts.into_vec()),
        stopped,
        stats: monitor.stats(),
    })
}

impl<S: StateSpace, D> fmt::Debug for Distances<S, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Distances")
            .field("stopped", &self.stopped())
            .field("stats", self.stats())
            .finish_non_exhaustive()
    }
}
