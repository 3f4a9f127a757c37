//! One question to put to a space.

use std::hash::Hash;

use super::goal::{Goal, NoGoal, Starts, TargetList, Targets};
use super::guide::{FromQuery, FromSpace};
use super::heuristic::{OrDeadEnd, Zero};
use super::limits::Limits;
use super::options::{DominanceBy, Options, ScoreBy};
use super::space::StateSpace;

/// One search: its starts, its goal, its heuristic and its limits.
///
/// `T` is the state and `C` the cost. `G` is [`Targets`] or a predicate, and `H` is [`FromSpace`]
/// or [`FromQuery`]. Engines that use no heuristic ignore it. `O` is its [`Options`].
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
pub struct Query<T, C, G = Targets, H = FromSpace, O = Options> {
    pub(crate) problem: Problem<T, C, G, H, O>,
    pub(crate) limits: Limits,
}

/// The part of a query that engines read; the monitor takes the limits.
#[derive(Clone, Debug)]
pub struct Problem<T, C, G, H, O = Options> {
    /// As the caller gave them, since paths must begin there.
    pub(crate) starts: Starts<T>,
    pub(crate) targets: TargetList<T>,
    pub(crate) goal: G,
    pub(crate) guide: H,
    pub(crate) options: O,
    pub(crate) max_cost: Option<C>,
}

/// The [`Problem`] of a search of the space `S`.
pub type ProblemOf<S, G, H, O = Options> =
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
        let (goal, guide, options) = (NoGoal, FromSpace, Options::default());
        let problem = Problem { starts, targets, goal, guide, options, max_cost: None };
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
        self.retype(|_, guide, options| (Targets, guide, options))
    }

    /// Looks for any state that satisfies `is_goal`. The bidirectional engines need targets instead.
    ///
    /// **The space's own heuristic is then not used,** as it needs a target. Without a
    /// [`heuristic`](Self::heuristic) of the query's own, A\* is no quicker than Dijkstra's algorithm.
    ///
    /// The query has not met its space yet, so if the start is a bare number, give it a type: `0_u32`.
    pub fn goal<G: Fn(&T) -> bool>(self, is_goal: G) -> Query<T, C, G, H, O> {
        self.retype(|_, guide, options| (is_goal, guide, options))
    }
}

/// The options of a query that has nothing but the dominance `D` so far.
type Only<D> = Options<(), D>;

impl<T, C, G, D> Query<T, C, G, FromSpace, Only<D>> {
    /// Uses `estimate` in place of the space's heuristics. It must be admissible: at most the cost to the goal.
    ///
    /// A closure that is first kept in a variable must name its argument's type: `|n: &u32|`.
    pub fn heuristic<H: Fn(&T) -> C>(self, estimate: H) -> Query<T, C, G, FromQuery<H>, Only<D>> {
        self.heuristic_object(estimate)
    }

    /// As [`heuristic`](Self::heuristic), where `None` says that no goal can be reached from the
    /// state. Such a dead end is never expanded.
    pub fn heuristic_or_dead_end<H: Fn(&T) -> Option<C>>(
        self,
        estimate: H,
    ) -> Query<T, C, G, FromQuery<OrDeadEnd<H>>, Only<D>> {
        self.heuristic_object(OrDeadEnd(estimate))
    }

    /// As [`heuristic`](Self::heuristic), for any [`Heuristic`](crate::Heuristic).
    pub fn heuristic_object<H>(self, heuristic: H) -> Query<T, C, G, FromQuery<H>, Only<D>> {
        let guide = FromQuery { to_goal: heuristic, from_start: Zero };
        self.retype(|goal, _, options| (goal, guide, options))
    }

    /// Uses no heuristic, so that the informed engines work on any space.
    /// [`BidirectionalAStar`](crate::BidirectionalAStar) becomes bidirectional Dijkstra.
    pub fn uninformed(self) -> Query<T, C, G, FromQuery, Only<D>> {
        self.without_heuristic()
    }

    /// Looks for the path that gains the most, with [`AStar`](crate::AStar), [`Beam`](crate::Beam)
    /// or [`BranchAndBound`](crate::BranchAndBound). Each move's cost is its gain, and `bound(state)`
    /// is at least what can still be gained from the state. It need not be consistent.
    ///
    /// A path ends at a goal and may pass others, so `.goal(|_| true)` lets it end anywhere. A cycle
    /// that gains is [`Error::GainingCycle`](crate::Error::GainingCycle).
    ///
    /// ```
    /// use search_core::{AStar, Query, space_from_fn};
    ///
    /// // Cut a rod of 8 into pieces that sell for the most.
    /// let cuts = space_from_fn(|&left: &u32, out| {
    ///     for (length, price) in [(1, 1), (2, 5), (3, 8), (6, 17)].into_iter().filter(|cut| cut.0 <= left) {
    ///         out.push_weighted(length, left - length, price);
    ///     }
    /// });
    /// let outcome = AStar::new().search(&cuts, Query::new(8, 0).maximize(|left| 3 * left))?;
    /// assert_eq!(outcome.path().map(|path| path.cost()), Some(22));
    /// assert_eq!(outcome.upper_bound(), Some(22));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    pub fn maximize<H: Fn(&T) -> C>(
        self,
        bound: H,
    ) -> Query<T, C, G, FromQuery<H>, Options<(), D, true>> {
        self.heuristic(bound).retype(|goal, guide, Options { score, dominance }| {
            (goal, guide, Options { score, dominance })
        })
    }

    /// Orders a [`Greedy`](crate::Greedy) search or a [`Beam`](crate::Beam) by
    /// `score(state, cost_so_far)`, lowest first and NaN last. Other engines refuse such a query.
    ///
    /// A score only orders, so it can be anything. Pruning and proofs use the heuristic: give that
    /// first, if you have one. A score that stands alone works on any space, and uses no heuristic.
    pub fn score<F: Fn(&T, C) -> f64>(
        self,
        score: F,
    ) -> Query<T, C, G, FromQuery, Options<ScoreBy<F>, D>> {
        self.uninformed().score(score)
    }
}

impl<T, C, G, H> Query<T, C, G, FromQuery<H>> {
    /// Adds a lower bound on the cost from the start, for [`BidirectionalAStar`](crate::BidirectionalAStar).
    pub fn heuristic_from<B: Fn(&T) -> C>(self, estimate: B) -> Query<T, C, G, FromQuery<H, B>> {
        self.heuristic_from_object(estimate)
    }

    /// As [`heuristic_from`](Self::heuristic_from), for any [`Heuristic`](crate::Heuristic).
    pub fn heuristic_from_object<B>(self, heuristic: B) -> Query<T, C, G, FromQuery<H, B>> {
        self.retype(|goal, FromQuery { to_goal, .. }, options| {
            (goal, FromQuery { to_goal, from_start: heuristic }, options)
        })
    }
}

impl<T, C, G, H, B, D, const MAX: bool> Query<T, C, G, FromQuery<H, B>, Options<(), D, MAX>> {
    /// Orders a [`Greedy`](crate::Greedy) search or a [`Beam`](crate::Beam) by
    /// `score(state, cost_so_far)`, lowest first and NaN last, even in a query that maximises. The
    /// heuristic or the bound still prunes and proves.
    pub fn score<F: Fn(&T, C) -> f64>(
        self,
        score: F,
    ) -> Query<T, C, G, FromQuery<H, B>, Options<ScoreBy<F>, D, MAX>> {
        self.retype(|goal, guide, Options { dominance, .. }| {
            (goal, guide, Options { score: ScoreBy(score), dominance })
        })
    }
}

impl<T, C, G, H, O, const MAX: bool> Query<T, C, G, H, Options<O, (), MAX>> {
    /// Drops the states that others beat. Of two states with one `key`, `is_as_good(a, b)` says that
    /// `a` can finish wherever `b` can, for no more cost or no less gain. The engine adds the cost
    /// so far to the comparison.
    ///
    /// [`Dijkstra`](crate::Dijkstra), [`AStar`](crate::AStar), [`AnytimeAStar`](crate::AnytimeAStar),
    /// [`Beam`](crate::Beam) and [`BranchAndBound`](crate::BranchAndBound) take it. A wrong rule
    /// loses paths: test it with [`Checker::dominance`](crate::Checker::dominance).
    ///
    /// ```
    /// use search_core::{Dijkstra, Query, space_from_fn};
    ///
    /// // Cross 20 fields within 30 hours: ride one in an hour for 3 coins, or walk it in two for 1.
    /// let trip = space_from_fn(|&(field, hour): &(u32, u32), out| {
    ///     for (hours, coins) in [(1, 3), (2, 1), (3, 2)].into_iter().filter(|way| hour + way.0 <= 30) {
    ///         out.push_weighted(hours, (field + 1, hour + hours), coins);
    ///     }
    /// });
    /// let query = Query::from_start((0, 0)).goal(|&(field, _)| field == 20);
    /// let outcome = Dijkstra::new().search(&trip, query.dominance(|state| state.0, |a, b| a.1 <= b.1))?;
    /// assert_eq!(outcome.path().map(|path| path.cost()), Some(40));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    pub fn dominance<Key: Eq + Hash, K: Fn(&T) -> Key, F: Fn(&T, &T) -> bool>(
        self,
        key: K,
        is_as_good: F,
    ) -> Query<T, C, G, H, Options<O, DominanceBy<K, F>, MAX>> {
        self.retype(|goal, guide, Options { score, .. }| {
            (goal, guide, Options { score, dominance: DominanceBy { key, is_as_good } })
        })
    }
}

impl<T, C, G, H, O> Query<T, C, G, H, O> {
    /// Bounds the search.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Returns no path that costs more than this, but for the rounding that its float sum incurred.
    /// The engines that count moves stop if the path with the fewest moves costs more, without
    /// looking for a longer and cheaper one.
    pub fn max_cost(mut self, cost: C) -> Self {
        self.problem.max_cost = Some(cost);
        self
    }

    /// The starts. With the next five methods it serves a search of your own.
    pub fn starts(&self) -> &[T] {
        &self.problem.starts
    }

    /// The targets, or `None` if the goal is a predicate.
    pub fn listed_targets(&self) -> Option<&[T]>
    where
        G: Goal<T>,
    {
        G::IS_LISTED.then(|| self.problem.targets.as_slice())
    }

    /// Whether `state` satisfies the predicate or equals a target.
    pub fn is_goal(&self, state: &T) -> bool
    where
        G: Goal<T>,
    {
        self.problem.is_goal(state)
    }

    /// The goal predicate alone, which threads can share. It is false if the query names its targets.
    pub fn into_predicate(self) -> impl Fn(&T) -> bool
    where
        G: Goal<T>,
    {
        let goal = self.problem.goal;
        move |state| goal.is_reached(&TargetList::new([]), state)
    }

    /// What was given to [`max_cost`](Self::max_cost).
    pub fn cost_limit(&self) -> Option<&C> {
        self.problem.max_cost.as_ref()
    }

    /// What was given to [`limits`](Self::limits).
    pub fn get_limits(&self) -> &Limits {
        &self.limits
    }

    pub(crate) fn without_options(self) -> Query<T, C, G, H> {
        self.retype(|goal, guide, _| (goal, guide, Options::default()))
    }

    pub(crate) fn without_heuristic(self) -> Query<T, C, G, FromQuery, O> {
        self.retype(|goal, _, options| {
            (goal, FromQuery { to_goal: Zero, from_start: Zero }, options)
        })
    }

    #[inline]
    fn retype<G2, H2, O2>(
        self,
        change: impl FnOnce(G, H, O) -> (G2, H2, O2),
    ) -> Query<T, C, G2, H2, O2> {
        let Problem { starts, targets, goal, guide, options, max_cost } = self.problem;
        let (goal, guide, options) = change(goal, guide, options);
        let problem = Problem { starts, targets, goal, guide, options, max_cost };
        Query { problem, limits: self.limits }
    }
}
