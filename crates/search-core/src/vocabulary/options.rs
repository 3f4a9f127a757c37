//! What a query can ask that only some engines take: a score, dominance and maximising.

use std::hash::{BuildHasher, Hash};

use super::objective::Objective;
use super::{HASHER, Sealed};

/// The [score](crate::Query::score) `O` and the [dominance](crate::Query::dominance) `D` of a
/// [`Query`](crate::Query), each `()` if it has none, and whether it [maximises](crate::Query::maximize).
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<O = (), D = (), const MAXIMIZES: bool = false> {
    pub(crate) score: O,
    pub(crate) dominance: D,
}

/// The score that [`Query::score`](crate::Query::score) makes of a closure.
#[derive(Clone, Copy, Debug)]
pub struct ScoreBy<F>(pub(crate) F);

/// The rule that [`Query::dominance`](crate::Query::dominance) makes of two closures.
#[derive(Clone, Copy, Debug)]
pub struct DominanceBy<K, F> {
    pub(crate) key: K,
    pub(crate) is_as_good: F,
}

/// Any [`Options`], for states `T` and costs `C`. Like the three traits that narrow it, it serves as
/// a bound in generic code, and cannot be implemented elsewhere.
pub trait AnyOptions<T, C>: Sealed {
    #[doc(hidden)]
    const HAS_SCORE: bool;

    #[doc(hidden)]
    const HAS_DOMINANCE: bool;

    #[doc(hidden)]
    const MAXIMIZES: bool;

    #[doc(hidden)]
    const OBJECTIVE: Objective =
        if Self::MAXIMIZES { Objective::Maximize } else { Objective::Minimize };

    #[doc(hidden)]
    fn score(&self, state: &T, cost_so_far: C) -> Option<f64>;

    #[doc(hidden)]
    fn dominance(&self) -> &impl Dominance<T>;
}

/// [`Options`] with no score.
#[diagnostic::on_unimplemented(
    message = "this takes no query with a `score`",
    label = "a score would change the order that its guarantee rests on",
    note = "only `Greedy` and `Beam` take a score"
)]
pub trait WithoutScore: Sealed {}

/// [`Options`] with no dominance.
#[diagnostic::on_unimplemented(
    message = "this takes no query with `dominance`",
    label = "dominance drops paths that this would have to count or list, or would be ignored",
    note = "`search` takes it, on `Dijkstra`, `AStar`, `AnytimeAStar`, `Beam` and `BranchAndBound`"
)]
pub trait WithoutDominance: Sealed {}

/// [`Options`] that ask for the least cost.
#[diagnostic::on_unimplemented(
    message = "this takes no query with `maximize`",
    label = "it would minimise the gains",
    note = "`search` takes it, on `AStar`, `Beam` and `BranchAndBound`"
)]
pub trait Minimizing: Sealed {}

impl<O, D, const MAXIMIZES: bool> Sealed for Options<O, D, MAXIMIZES> {}
impl<D, const MAXIMIZES: bool> WithoutScore for Options<(), D, MAXIMIZES> {}
impl<O, const MAXIMIZES: bool> WithoutDominance for Options<O, (), MAXIMIZES> {}
impl<O, D> Minimizing for Options<O, D> {}

impl<T, C, O: Score<T, C>, D: Dominance<T>, const MAXIMIZES: bool> AnyOptions<T, C>
    for Options<O, D, MAXIMIZES>
{
    const HAS_SCORE: bool = O::IS_GIVEN;
    const HAS_DOMINANCE: bool = D::IS_GIVEN;
    const MAXIMIZES: bool = MAXIMIZES;

    #[inline]
    fn score(&self, state: &T, cost_so_far: C) -> Option<f64> {
        self.score.of(state, cost_so_far)
    }

    #[inline]
    fn dominance(&self) -> &impl Dominance<T> {
        &self.dominance
    }
}

pub trait Score<T, C> {
    const IS_GIVEN: bool;

    fn of(&self, state: &T, cost_so_far: C) -> Option<f64>;
}

impl<T, C> Score<T, C> for () {
    const IS_GIVEN: bool = false;

    #[inline]
    fn of(&self, _: &T, _: C) -> Option<f64> {
        None
    }
}

impl<T, C, F: Fn(&T, C) -> f64> Score<T, C> for ScoreBy<F> {
    const IS_GIVEN: bool = true;

    #[inline]
    fn of(&self, state: &T, cost_so_far: C) -> Option<f64> {
        let score = self.0(state, cost_so_far);
        Some(if score.is_nan() { f64::INFINITY } else { score })
    }
}

/// Which states can stand in for which. With no rule, a state stands in only for itself.
pub trait Dominance<T> {
    const IS_GIVEN: bool;

    fn hash_key(&self, state: &T) -> u64;

    fn have_one_key(&self, a: &T, b: &T) -> bool;

    /// For two states with one key.
    fn is_as_good(&self, a: &T, b: &T) -> bool;
}

impl<T: Eq + Hash> Dominance<T> for () {
    const IS_GIVEN: bool = false;

    #[inline]
    fn hash_key(&self, state: &T) -> u64 {
        BuildHasher::hash_one(&HASHER, state)
    }

    #[inline]
    fn have_one_key(&self, a: &T, b: &T) -> bool {
        a == b
    }

    #[inline]
    fn is_as_good(&self, _: &T, _: &T) -> bool {
        true
    }
}

impl<T: Eq, Key: Eq + Hash, K: Fn(&T) -> Key, F: Fn(&T, &T) -> bool> Dominance<T>
    for DominanceBy<K, F>
{
    const IS_GIVEN: bool = true;

    #[inline]
    fn hash_key(&self, state: &T) -> u64 {
        BuildHasher::hash_one(&HASHER, (self.key)(state))
    }

    #[inline]
    fn have_one_key(&self, a: &T, b: &T) -> bool {
        (self.key)(a) == (self.key)(b)
    }

    /// A rule written with `<` must still detect duplicates.
    #[inline]
    fn is_as_good(&self, a: &T, b: &T) -> bool {
        (self.is_as_good)(a, b) || a == b
    }
}
