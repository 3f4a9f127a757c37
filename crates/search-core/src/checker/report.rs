//! What a check found.

use std::fmt;

/// A way in which a space can break the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// The check cannot be made as asked: there is no allowed start, no budget, an invalid
    /// tolerance, or a heuristic without a goal.
    Setup,
    /// The space called [`Moves::fail`](crate::Moves::fail).
    SpaceFailed,
    /// A move's cost is negative or NaN.
    InvalidCost,
    /// Two equal states hash differently. Every pair among the first 2,048 states is compared;
    /// a later state is compared with those near it, and with any of the same rank.
    HashMismatch,
    /// Two calls of `successors` give different moves. Their order may differ.
    UnstableMoves,
    /// `successors` or `predecessors` gives a state that [`allows`](crate::StateSpace::allows) bans.
    BannedState,
    /// The space says that it [is undirected](crate::StateSpace::is_undirected), and no move
    /// undoes one of its moves.
    OneWayMove,
    /// `predecessors` misses a move.
    MissingPredecessor,
    /// `predecessors` gives a move that `successors` does not.
    InventedPredecessor,
    /// `predecessors` and `successors` disagree on the cheapest move between two states.
    MispricedPredecessor,
    /// A rank is not below the index's count.
    RankOutOfRange,
    /// Two different states have one rank.
    RankCollision,
    /// `unrank` does not lead back to the state.
    RankRoundTrip,
    /// The index gives equal states different ranks, or changes between calls.
    UnstableIndex,
    /// An estimate is negative or NaN.
    InvalidEstimate,
    /// A heuristic is not zero at its goal, or `heuristic_from` at its start.
    NonzeroAtGoal,
    /// An estimate is above the cost of a path.
    Overestimate,
    /// An estimate falls by more than the cost of a move.
    InconsistentHeuristic,
    /// [`Heuristic::update`](crate::Heuristic::update) disagrees with `estimate`.
    WrongUpdate,
    /// A heuristic calls a state a dead end, and a path leads from it to a goal.
    FalseDeadEnd,
    /// Two equal states reach different states, or the same at different costs, or only one is a
    /// goal. Their actions may differ. The states that eight moves into each state give are compared.
    EqualStatesDiffer,
    /// The canonical form of a [`Symmetric`](crate::Symmetric) space changes a state that it gave.
    InexactCanonicalForm,
    /// A state and its canonical form reach different classes, or the same at different costs, or
    /// only one is allowed. Either they are not alike, or the form is not exact.
    FalseSymmetry,
    /// A goal predicate holds for only one of a state and its canonical form.
    AsymmetricGoal,
    /// [`history_after`](crate::StateSpace::history_after) prunes every best path between two states
    /// that repeats no state, by moves or by cost.
    PrunedBestPath,
    /// A state does not survive packing, or two equal states have different bytes.
    BrokenPacking,
    /// Dominance calls one state as good as another that can finish for less cost, or more gain.
    FalseDominance,
    /// A bound on the gain is below the gain of a path.
    Underestimate,
    /// A cycle gains something, so no path gains the most.
    GainingCycle,
}

/// A broken rule. It prints as its counterexample, in words that may change between versions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    rule: Rule,
    method: &'static str,
    message: String,
}

impl Violation {
    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.message)
    }
}

/// What a [`Checker`](crate::Checker) saw, and the rules that it found broken.
///
/// `Debug` prints the same text as `Display`, so that `unwrap` and `?` read well in a test.
#[derive(Clone, PartialEq, Eq)]
pub struct Report {
    pub(super) states: usize,
    pub(super) is_whole: bool,
    checked: Vec<&'static str>,
    unchecked: Vec<&'static str>,
    violations: Vec<Violation>,
}

impl Report {
    /// How many states it saw from the starts.
    pub fn states(&self) -> usize {
        self.states
    }

    /// Whether those are all that the starts lead to.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The broken rules, each with the counterexample nearest to a start or, for an overestimate,
    /// the one with the cheapest path. A rule comes once for each method that breaks it.
    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }

    /// Whether `rule` is among the broken ones.
    pub fn breaks(&self, rule: Rule) -> bool {
        self.violations.iter().any(|violation| violation.rule == rule)
    }

    pub(super) fn new() -> Self {
        let (checked, unchecked, violations) = Default::default();
        Self { states: 0, is_whole: false, checked, unchecked, violations }
    }

    /// Keeps the first counterexample. Each check looks at the smallest cases first.
    pub(super) fn add(
        &mut self,
        rule: Rule,
        method: &'static str,
        message: impl FnOnce() -> String,
    ) {
        if !self.violations.iter().any(|known| (known.rule, known.method) == (rule, method)) {
            self.violations.push(Violation { rule, method, message: message() });
        }
    }

    pub(super) fn note_checked(&mut self, subject: &'static str) {
        if !self.checked.contains(&subject) {
            self.checked.push(subject);
        }
    }

    pub(super) fn note_unchecked(&mut self, subject: &'static str) {
        if !self.unchecked.contains(&subject) {
            self.unchecked.push(subject);
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.violations.len() {
            0 => write!(f, "no broken rule")?,
            1 => write!(f, "1 broken rule")?,
            count => write!(f, "{count} broken rules")?,
        }
        let extent = if self.is_whole { "the whole space" } else { "a part of the space" };
        let plural = if self.states == 1 { "" } else { "s" };
        write!(f, " in {extent} ({} state{plural})", self.states)?;
        for violation in &self.violations {
            write!(f, "\n- {violation}")?;
        }
        if !self.checked.is_empty() {
            write!(f, "\nchecked: {}", self.checked.join(", "))?;
        }
        self.unchecked.iter().try_for_each(|subject| write!(f, "\nnot checked: {subject}"))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Report {}
