//! One question to put to a space.

use std::time::Duration;

use super::goal::{Goal, NoGoal, Starts, TargetList, Targets};
use super::guide::{FromQuery, FromSpace};
use super::heuristic::{OrDeadEnd, Zero};
use super::limits::Limits;
use super::score::{NoScore, ScoreBy};
use super::space::StateSpace;

/// One search: its starts, its goal, its heuristic and its limits.
///
/// `T` is the state and `C` the cost. `G` is [`Targets`] or a predicate, and `H` is [`FromSpace`]
/// or [`FromQuery`]. Engines that use no heuristic ignore it. `O` is the [score](Self::score), if any.
///
/// ```
/// use search_core::{AStar, Limits, Query, space_from_fn};
///
/// let line = space_from_fn(|&n: &i32, out| {
///     out.push("left", n - 1);
///     out.push("right", n + 1);
/// });
/// let query = Query::from_starts([0, 4])
///     .goal(|n| *n >= 10)
///     .heuristic(|n| (10 - n).max(0) as u32)
///     .limits(Limits::none().max_states(1000));
/// let outcome = AStar::new().search(&line, query)?;
/// assert_eq!(outcome.path().map(|path| path.cost()), Some(6));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Query<T, C, G = Targets, H = FromSpace, O = NoScore> {
    pub(crate) problem: Problem<T, C, G, H, O>,
    pub(crate) limits: Limits,
}

/// The part of a query that engines read; the monitor takes the limits.
#[derive(Clone, Debug)]
pub struct Problem<T, C, G, H, O = NoScore> {
    /// As the caller gave them, since paths must begin there.
    pub(crate) starts: Starts<T>,
    pub(crate) targets: TargetList<T>,
    pub(crate) goal: G,
    pub(crate) guide: H,
    pub(crate) score: O,
    pub(crate) max_cost: Option<C>,
}

/// The [`Problem`] of a search of the space `S`.
pub type ProblemOf<S, G, H, O = NoScore> =
    Problem<<S as StateSpace>::State, <S as StateSpace>::Cost, G, H, O>;

impl<T, C, G: Goal<T>, H, O> Problem<T, C, G, H, O> {
    #[inline(always)]
    pub(crate) fn is_goal(&self, state: &T) -> bool {
        self.goal.is_reached(&self.targets, state)
    }

    /// The goal, if it is one known state.
    #[inline(always)]
    pub(crate) fn only_goal(&self) -> Option<&T> {
        self.targets.only().filter(|_| G::IS_LISTED)
    }

    /// Drops the ends that the space bans. False if that leaves nothing to search for.
    #[inline]
    pub(crate) fn prepare<S: StateSpace<State = T>>(&mut self, space: &S) -> bool {
        self.starts.retain(|start| space.allows(start));
        self.targets.prepare(space);
        !self.starts.is_empty() && (!G::IS_LISTED || !self.targets.as_slice().is_empty())
    }
}

impl<T, C> Query<T, C> {
    /// A search from `start` to `target`.
    #[inline]
    pub fn new(start: T, target: T) -> Self {
        Query::from_start(start).target(target)
    }
}

impl<T, C> Query<T, C, NoGoal> {
    /// A search from `start`. It still needs a goal.
    #[inline]
    pub fn from_start(start: T) -> Self {
        Self::starting(Starts::from_buf([start]))
    }

    /// A search from whichever of `starts` is best. It still needs a goal.
    pub fn from_starts(starts: impl IntoIterator<Item = T>) -> Self {
        Self::starting(starts.into_iter().collect())
    }

    #[inline]
    fn starting(starts: Starts<T>) -> Self {
        let targets = TargetList::new([]);
        let (goal, guide, score) = (NoGoal, FromSpace, NoScore);
        let problem = Problem { starts, targets, goal, guide, score, max_cost: None };
        Self { problem, limits: Limits::none() }
    }
}

impl<T, C, H, O> Query<T, C, NoGoal, H, O> {
    /// Looks for `target`.
    #[inline]
    pub fn target(self, target: T) -> Query<T, C, Targets, H, O> {
        self.targets([target])
    }

    /// Looks for whichever of `targets` is best.
    #[inline]
    pub fn targets(mut self, targets: impl IntoIterator<Item = T>) -> Query<T, C, Targets, H, O> {
        self.problem.targets = TargetList::new(targets);
        self.retype(|_, guide| (Targets, guide))
    }

    /// Looks for any state that satisfies `is_goal`. The bidirectional engines need targets instead.
    ///
    /// The query has not met its space yet, so if the start is a bare number, give it a type: `0_u32`.
    pub fn goal<G: Fn(&T) -> bool>(self, is_goal: G) -> Query<T, C, G, H, O> {
        self.retype(|_, guide| (is_goal, guide))
    }
}

impl<T, C, G> Query<T, C, G> {
    /// Uses `estimate`, a lower bound on the cost to the goal, in place of the space's heuristics.
    ///
    /// A closure that is first kept in a variable must name its argument's type: `|n: &u32|`.
    pub fn heuristic<H: Fn(&T) -> C>(self, estimate: H) -> Query<T, C, G, FromQuery<H>> {
        self.heuristic_object(estimate)
    }

    /// As [`heuristic`](Self::heuristic), where `None` says that no goal can be reached from the
    /// state. Such a dead end is neither stored nor expanded.
    pub fn heuristic_or_dead_end<H: Fn(&T) -> Option<C>>(
        self,
        estimate: H,
    ) -> Query<T, C, G, FromQuery<OrDeadEnd<H>>> {
        self.heuristic_object(OrDeadEnd(estimate))
    }

    /// Orders a [`Greedy`](crate::Greedy) search or a [`Beam`](crate::Beam) by
    /// `score(state, cost_so_far)`, lowest first and NaN last. Other engines refuse such a query.
    ///
    /// A score only orders, so it can be anything. Pruning and proofs use the heuristic: give that
    /// first, if you have one. A score that stands alone works on any space, and uses no heuristic.
    pub fn score<F: Fn(&T, C) -> f64>(self, score: F) -> Query<T, C, G, FromQuery, ScoreBy<F>> {
        self.uninformed().score(score)
    }

    /// As [`heuristic`](Self::heuristic), for any [`Heuristic`](crate::Heuristic).
    pub fn heuristic_object<H>(self, heuristic: H) -> Query<T, C, G, FromQuery<H>> {
        self.retype(|goal, _| (goal, FromQuery { to_goal: heuristic, from_start: Zero }))
    }

    /// Uses no heuristic, so that the informed engines work on any space.
    /// [`BidirectionalAStar`](crate::BidirectionalAStar) becomes bidirectional Dijkstra.
    pub fn uninformed(self) -> Query<T, C, G, FromQuery> {
        self.without_heuristic()
    }
}

impl<T, C, G, H> Query<T, C, G, FromQuery<H>> {
    /// Adds a lower bound on the cost from the start, for [`BidirectionalAStar`](crate::BidirectionalAStar).
    pub fn heuristic_from<B: Fn(&T) -> C>(self, estimate: B) -> Query<T, C, G, FromQuery<H, B>> {
        self.heuristic_from_object(estimate)
    }

    /// As [`heuristic_from`](Self::heuristic_from), for any [`Heuristic`](crate::Heuristic).
    pub fn heuristic_from_object<B>(self, heuristic: B) -> Query<T, C, G, FromQuery<H, B>> {
        self.retype(|goal, guide| {
            (goal, FromQuery { to_goal: guide.to_goal, from_start: heuristic })
        })
    }
}

impl<T, C, G, H, B> Query<T, C, G, FromQuery<H, B>> {
    /// Orders a [`Greedy`](crate::Greedy) search or a [`Beam`](crate::Beam) by
    /// `score(state, cost_so_far)`, lowest first and NaN last. The heuristic still prunes and proves.
    pub fn score<F: Fn(&T, C) -> f64>(
        self,
        score: F,
    ) -> Query<T, C, G, FromQuery<H, B>, ScoreBy<F>> {
        let Problem { starts, targets, goal, guide, max_cost, .. } = self.problem;
        let problem = Problem { starts, targets, goal, guide, score: ScoreBy(score), max_cost };
        Query { problem, limits: self.limits }
    }
}

impl<T, C, G, H, O> Query<T, C, G, H, O> {
    /// Bounds the search.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Returns no path that [clearly](crate::Cost::clearly_exceeds) costs more than this. The engines that count moves stop if the path
    /// with the fewest moves does, without looking for a longer and cheaper one.
    pub fn max_cost(mut self, cost: C) -> Self {
        self.problem.max_cost = Some(cost);
        self
    }

    /// The starts, the targets (`None` if the goal is a predicate), the predicate, the limit on
    /// cost and the other limits, for `search-cluster`.
    #[doc(hidden)]
    #[allow(clippy::type_complexity)]
    pub fn into_parts(self) -> (Vec<T>, Option<Vec<T>>, impl Fn(&T) -> bool, Option<C>, Limits)
    where
        T: Clone,
        G: Goal<T>,
    {
        let Problem { starts, targets, goal, max_cost, .. } = self.problem;
        let targets = G::IS_LISTED.then(|| targets.as_slice().to_vec());
        let is_goal = move |state: &T| goal.is_reached(&TargetList::new([]), state);
        (starts.into_vec(), targets, is_goal, max_cost, self.limits)
    }

    /// For `search-bench`: limits the query to `time`, unless it limits time or expansions itself.
    /// Also gives its limit on time, and whether that is the default.
    #[doc(hidden)]
    pub fn with_default_time(mut self, time: Duration) -> (Self, Option<Duration>, bool) {
        let Limits { time: own, deadline, expansions, .. } = &mut self.limits;
        let is_default = own.is_none() && deadline.is_none() && *expansions == u64::MAX;
        let time = if is_default { Some(*own.insert(time)) } else { *own };
        (self, time, is_default)
    }

    pub(crate) fn without_heuristic(self) -> Query<T, C, G, FromQuery, O> {
        self.retype(|goal, _| (goal, FromQuery { to_goal: Zero, from_start: Zero }))
    }

    #[inline]
    fn retype<G2, H2>(self, change: impl FnOnce(G, H) -> (G2, H2)) -> Query<T, C, G2, H2, O> {
        let Problem { starts, targets, goal, guide, score, max_cost } = self.problem;
        let (goal, guide) = change(goal, guide);
        let problem = Problem { starts, targets, goal, guide, score, max_cost };
        Query { problem, limits: self.limits }
    }
}
