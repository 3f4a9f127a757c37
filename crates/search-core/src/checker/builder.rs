//! The checker as users see it.

use std::fmt::{self, Debug};
use std::hash::Hash;
use std::ops::Deref;
use std::rc::Rc;

use super::plan::{DominanceRule, Plan};
use super::report::Report;
use crate::vocabulary::error::name;
use crate::vocabulary::heuristic::OrDeadEnd;
use crate::vocabulary::options::{Dominance, DominanceBy};
use crate::vocabulary::space::{Heuristic, Informed, Reversible, StateSpace};

/// Explores a space in a test, and reports each [`Rule`](crate::Rule) that it breaks with a
/// smallest counterexample.
///
/// [`check`](Self::check) works on any space and tests all that it has: moves, costs, `Eq`,
/// `Hash`, index, predecessors, heuristics, symmetry and move pruning. What it reports is a real
/// fault. A pass covers the states that it saw, and [`Report::is_whole`] says whether those were
/// all.
///
/// ```
/// use search_core::{Checker, Rule, space_from_fn};
///
/// let clock = space_from_fn(|&hour: &u32, out| {
///     out.push("later", (hour + 1) % 12);
///     out.push("earlier", (hour + 11) % 12);
/// })
/// .undirected();
/// assert!(Checker::new(&clock, 0).check()?.is_whole());
///
/// // This heuristic forgets that the dial is a ring.
/// let report = Checker::new(&clock, 0).target(0).heuristic(|&hour| hour).check().unwrap_err();
/// assert!(report.breaks(Rule::Overestimate));
/// assert!(report.to_string().contains("gives 11 for 11, but the path 11 → 0 costs 1"));
/// # Ok::<(), search_core::Report>(())
/// ```
#[must_use = "nothing is checked until `check` is called"]
pub struct Checker<'a, S: StateSpace>(Both<'a, S>);

impl<'a, S: StateSpace> Checker<'a, S> {
    /// A check of the states that `start` leads to.
    pub fn new(space: &'a S, start: S::State) -> Self {
        Self::from_starts(space, [start])
    }

    /// A check of the states that any of `starts` leads to.
    pub fn from_starts(space: &'a S, starts: impl IntoIterator<Item = S::State>) -> Self {
        Self(Both::wrap(Plan::new(space, starts.into_iter().collect())))
    }

    /// Looks at no more than this many states, the nearest first, and about 64 moves for each.
    /// The default is 20,000.
    pub fn max_states(self, states: usize) -> Self {
        self.with(|plan| plan.max_states = states)
    }

    /// Lets two costs differ by this much, on top of the rounding that
    /// [`Cost::clearly_exceeds`](crate::Cost::clearly_exceeds) always allows.
    pub fn tolerance(self, tolerance: S::Cost) -> Self {
        self.with(|plan| plan.tolerance = tolerance)
    }

    /// Accepts heuristics that are admissible but not consistent, as the engines do, unless they
    /// declare themselves consistent.
    pub fn allow_inconsistent(self) -> Self {
        self.with(|plan| plan.needs_consistency = false)
    }

    /// Adds a target for the heuristics. With none, the space's own heuristic is tried on a few
    /// of the states seen. If a target lies past the budget, the states around it are explored too.
    pub fn target(self, target: S::State) -> Self {
        self.targets([target])
    }

    /// Adds several targets. The space's own heuristic is checked for each; one given to the
    /// checker must bound the cost to the nearest.
    pub fn targets(self, targets: impl IntoIterator<Item = S::State>) -> Self {
        self.with(|plan| plan.targets.extend(targets))
    }

    /// Counts each state that satisfies `is_goal` as a target.
    pub fn goal(self, is_goal: impl Fn(&S::State) -> bool + 'a) -> Self {
        self.with(|plan| plan.goals.push(Box::new(is_goal)))
    }

    /// Also checks `estimate` as a lower bound on the cost to the targets or the goal.
    pub fn heuristic(self, estimate: impl Fn(&S::State) -> S::Cost + 'a) -> Self {
        self.heuristic_object(estimate)
    }

    /// As [`heuristic`](Self::heuristic), where `None` says that no goal can be reached.
    pub fn heuristic_or_dead_end(
        self,
        estimate: impl Fn(&S::State) -> Option<S::Cost> + 'a,
    ) -> Self {
        self.heuristic_object(OrDeadEnd(estimate))
    }

    /// As [`heuristic`](Self::heuristic), for any [`Heuristic`]. Its incremental update is checked too.
    pub fn heuristic_object(self, heuristic: impl Heuristic<S> + 'a) -> Self {
        self.with(|plan| plan.to_goal.push(Box::new(heuristic)))
    }

    /// Also checks `estimate` as a lower bound on the cost from the starts.
    pub fn heuristic_from(self, estimate: impl Fn(&S::State) -> S::Cost + 'a) -> Self {
        self.heuristic_from_object(estimate)
    }

    /// As [`heuristic_from`](Self::heuristic_from), for any [`Heuristic`].
    pub fn heuristic_from_object(self, heuristic: impl Heuristic<S> + 'a) -> Self {
        self.with(|plan| plan.from_start.push(Box::new(heuristic)))
    }

    /// Also checks a rule for [`Query::dominance`](crate::Query::dominance), against each state's best
    /// way to the targets or the goal. Use a problem small enough to be seen whole: a state is known
    /// to be worse only if all that it leads to was seen.
    pub fn dominance<Key: Eq + Hash>(
        self,
        key: impl Fn(&S::State) -> Key + 'a,
        is_as_good: impl Fn(&S::State, &S::State) -> bool + 'a,
    ) -> Self {
        let rule = Rc::new(DominanceBy { key, is_as_good });
        let (keys, pairs) = (rule.clone(), rule);
        let hash_key = Box::new(move |state: &S::State| keys.hash_key(state));
        let is_as_good = Box::new(move |a: &S::State, b: &S::State| {
            pairs.have_one_key(a, b) && pairs.is_as_good(a, b)
        });
        self.with(|plan| plan.dominance = Some(DominanceRule { hash_key, is_as_good }))
    }

    /// Takes the costs as gains, as [`Query::maximize`](crate::Query::maximize) does. It checks `bound`,
    /// and that no cycle gains.
    pub fn maximize(self, bound: impl Fn(&S::State) -> S::Cost + 'a) -> Self {
        self.with(|plan| plan.most_gain = Some(Box::new(bound)))
    }

    /// Also checks that [packed](crate::Packed) engines can store each state that it sees: the
    /// state comes back from its bytes, and two states have equal bytes exactly when they are equal.
    #[cfg(feature = "serde")]
    pub fn packing(self) -> Self
    where
        S::State: serde::Serialize + serde::de::DeserializeOwned,
    {
        self.with(|plan| plan.pack = Some(crate::registry::packed::check_round_trip))
    }

    fn with(mut self, change: impl FnOnce(&mut Plan<'a, S>)) -> Self {
        change(self.0.plan_mut());
        self
    }
}

impl<S: Reversible + Informed<Action: Debug>> Checker<'_, S> {
    /// Runs the checks: `Ok` if no rule is broken, and `Err` otherwise.
    ///
    /// **Call it on any space, whatever the bounds here say.** It checks predecessors if the space
    /// is [`Reversible`] and the space's heuristics if it is [`Informed`], so a trait that you add
    /// later is checked with no change to the test. In generic code it goes by the bounds in scope.
    /// Messages name actions if they are `Debug`.
    pub fn check(&self) -> Result<Report, Report> {
        self.run(&[Plan::predecessors, Plan::own_heuristics], debug_name)
    }
}

impl<S: StateSpace> fmt::Debug for Checker<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").finish_non_exhaustive()
    }
}

fn debug_name(action: &impl Debug) -> Option<String> {
    Some(name(action))
}

fn no_name<A>(_: &A) -> Option<String> {
    None
}

// A method call passes over an `impl` whose bounds do not hold and follows `Deref`, so `check`
// resolves to the first type of this chain that fits the space.

#[doc(hidden)]
impl<'a, S: StateSpace> Deref for Checker<'a, S> {
    type Target = Both<'a, S>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

macro_rules! fall_back {
    ($($from:ident => $to:ident: [$($bounds:tt)*], [$($extra:ident),*], $name:ident;)*) => {$(
        pub struct $from<'a, S: StateSpace>($to<'a, S>);

        impl<'a, S: StateSpace> $from<'a, S> {
            fn wrap(plan: Plan<'a, S>) -> Self {
                Self($to::wrap(plan))
            }

            fn plan_mut(&mut self) -> &mut Plan<'a, S> {
                self.0.plan_mut()
            }
        }

        impl<S: $($bounds)*> $from<'_, S> {
            pub fn check(&self) -> Result<Report, Report> {
                self.run(&[$(Plan::$extra),*], $name)
            }
        }

        impl<'a, S: StateSpace> Deref for $from<'a, S> {
            type Target = $to<'a, S>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    )*};
}

fall_back! {
    Both => ReversibleDebug: [Reversible + Informed], [predecessors, own_heuristics], no_name;
    ReversibleDebug => OnlyReversible: [Reversible<Action: Debug>], [predecessors], debug_name;
    OnlyReversible => InformedDebug: [Reversible], [predecessors], no_name;
    InformedDebug => OnlyInformed: [Informed<Action: Debug>], [own_heuristics], debug_name;
    OnlyInformed => OnlyDebug: [Informed], [own_heuristics], no_name;
    OnlyDebug => Plan: [StateSpace<Action: Debug>], [], debug_name;
}

impl<S: StateSpace> Plan<'_, S> {
    fn wrap(plan: Self) -> Self {
        plan
    }

    fn plan_mut(&mut self) -> &mut Self {
        self
    }

    pub fn check(&self) -> Result<Report, Report> {
        self.run(&[], no_name)
    }
}
