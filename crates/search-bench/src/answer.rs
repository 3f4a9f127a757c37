//! What a solver says about one query, and when two such answers contradict each other.

use std::fmt;

use search_core::{Cost, Outcome, Stats};

/// How a solver's work on one query ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ending {
    /// It found a path, and proved that none is cheaper.
    Cheapest,
    /// It found a path, and proved that none gains more.
    MostGain,
    /// It found a path, and proved that none has fewer moves.
    FewestMoves,
    /// It found a path, which may not be the best.
    Unproved,
    /// It proved that there is no path.
    Unreachable,
    /// It gave up, for this reason.
    Stopped(String),
}

/// A solver's answer to one query. `C` is the cost.
///
/// It can be made from an [`Outcome`], or from an `Option<C>`: the least cost, or `None` if there is
/// no path.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer<C> {
    ending: Ending,
    cost: Option<C>,
    moves: Option<usize>,
    lower_bound: Option<C>,
    upper_bound: Option<C>,
    stats: Option<Stats>,
}

impl<C: Cost> Answer<C> {
    /// A path that may not be the best.
    pub fn unproved(cost: C) -> Self {
        Self::from_parts(Ending::Unproved, Some(cost), None, None)
    }

    /// A path that is proved to gain the most.
    pub fn most_gain(gain: C) -> Self {
        Self::from_parts(Ending::MostGain, Some(gain), None, None)
    }

    /// No answer, for this reason.
    pub fn stopped(reason: impl ToString) -> Self {
        Self::from_parts(Ending::Stopped(reason.to_string()), None, None, None)
    }

    /// An answer from a solver of your own that knows its moves or its work.
    pub fn from_parts(
        ending: Ending,
        cost: Option<C>,
        moves: Option<usize>,
        stats: Option<Stats>,
    ) -> Self {
        let lower_bound = cost.filter(|_| ending == Ending::Cheapest);
        let upper_bound = cost.filter(|_| ending == Ending::MostGain);
        Self { ending, cost, moves, lower_bound, upper_bound, stats }
    }

    /// How the work ended.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// The cost of the path, if one was found.
    pub fn cost(&self) -> Option<C> {
        self.cost
    }

    /// The moves of the path, if an engine found one.
    pub fn moves(&self) -> Option<usize> {
        self.moves
    }

    /// A cost that no path is below, if the solver proved one.
    pub fn lower_bound(&self) -> Option<C> {
        self.lower_bound
    }

    /// A gain that no path is above, if the query maximises and the solver proved one.
    pub fn upper_bound(&self) -> Option<C> {
        self.upper_bound
    }

    /// The work done, if an engine did it.
    pub fn stats(&self) -> Option<&Stats> {
        self.stats.as_ref()
    }

    pub(crate) fn is_stopped(&self) -> bool {
        matches!(self.ending, Ending::Stopped(_))
    }

    /// The same answer, without what it claims to have proved.
    pub(crate) fn without_proof(&self) -> Self {
        Self { ending: Ending::Unproved, ..self.clone() }
    }

    /// Whether `other` has a path that this answer has proved not to exist.
    pub(crate) fn is_refuted_by(&self, other: &Self) -> bool {
        match self.ending {
            Ending::Cheapest => {
                self.cost.zip(other.cost).is_some_and(|(a, b)| a.clearly_exceeds(b))
            }
            Ending::MostGain => {
                self.cost.zip(other.cost).is_some_and(|(a, b)| b.clearly_exceeds(a))
            }
            Ending::FewestMoves => self.moves.zip(other.moves).is_some_and(|(a, b)| a > b),
            Ending::Unreachable => other.cost.is_some(),
            Ending::Unproved | Ending::Stopped(_) => false,
        }
    }
}

impl<C: Cost> From<Option<C>> for Answer<C> {
    fn from(least: Option<C>) -> Self {
        let ending = if least.is_some() { Ending::Cheapest } else { Ending::Unreachable };
        Self::from_parts(ending, least, None, None)
    }
}

impl<T, A, C: Cost> From<Outcome<T, A, C>> for Answer<C> {
    fn from(outcome: Outcome<T, A, C>) -> Self {
        let ending = match &outcome {
            // Only the engines that count moves find a path and know no bound on its cost.
            Outcome::Found { lower_bound: None, upper_bound: None, .. } => Ending::FewestMoves,
            Outcome::Found { optimal: false, .. } => Ending::Unproved,
            Outcome::Found { upper_bound: Some(_), .. } => Ending::MostGain,
            Outcome::Found { .. } => Ending::Cheapest,
            Outcome::Unreachable { .. } => Ending::Unreachable,
            Outcome::Stopped { reason, .. } => Ending::Stopped(reason.to_string()),
        };
        let (cost, moves) = outcome.path().map(|path| (path.cost(), path.moves())).unzip();
        let (lower_bound, stats) = (outcome.lower_bound(), Some(*outcome.stats()));
        Self { ending, cost, moves, lower_bound, upper_bound: outcome.upper_bound(), stats }
    }
}

impl<C: Cost> fmt::Display for Answer<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.ending {
            Ending::Cheapest => f.write_str("a cheapest path"),
            Ending::MostGain => f.write_str("a path that gains the most"),
            Ending::FewestMoves => f.write_str("a path of the fewest moves"),
            Ending::Unproved => f.write_str("a path"),
            Ending::Unreachable => f.write_str("that there is no path"),
            Ending::Stopped(reason) => write!(f, "nothing, as {reason}"),
        }?;
        match (self.cost, self.moves) {
            (Some(cost), Some(moves)) => write!(f, " (cost {cost:?}, moves {moves})"),
            (Some(cost), None) => write!(f, " (cost {cost:?})"),
            (None, _) => Ok(()),
        }
    }
}
