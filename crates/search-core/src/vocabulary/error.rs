//! The ways in which a space or a query can break the rules.

use std::fmt::{self, Debug};

use super::stats::{Stats, StopReason};

/// A space's own error.
pub type SpaceError = Box<dyn std::error::Error + Send + Sync>;

/// An error behind a pointer, which keeps the results of hot functions small.
pub type Fault = Box<Error>;

/// Why a loop returns before it has an answer.
#[derive(Debug)]
pub enum Interrupt {
    Stop(StopReason),
    Pause,
    Fault(Fault),
}

impl Interrupt {
    /// The error for a call that cannot pause and has no outcome to hold a stop.
    pub fn into_error(self, stats: Stats) -> Error {
        match self {
            Self::Stop(reason) => Error::Stopped { reason, stats },
            Self::Fault(fault) => *fault,
            Self::Pause => unreachable!("only a search that runs in slices pauses"),
        }
    }
}

impl From<StopReason> for Interrupt {
    #[inline]
    fn from(reason: StopReason) -> Self {
        Self::Stop(reason)
    }
}

impl From<Fault> for Interrupt {
    #[inline]
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Interrupt {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Fault(Box::new(error))
    }
}

/// Why a search has no answer that can be trusted.
///
/// States and costs are given as their `Debug` text, cut to 300 characters. The wording of the
/// messages may change.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Error {
    /// The space called [`Moves::fail`](crate::Moves::fail); see [`Error::downcast_ref`].
    Space(SpaceError),
    /// The move between `state` and `neighbour` has a negative or NaN `cost`.
    #[non_exhaustive]
    InvalidCost { state: String, neighbour: String, cost: String },
    /// The heuristic gave `state` a negative or NaN `estimate`.
    #[non_exhaustive]
    InvalidEstimate { state: String, estimate: String },
    /// The answer depends on a path through `state` whose cost the cost type cannot hold.
    #[non_exhaustive]
    Overflow { state: String },
    /// The index gave `state` a `rank` that is not below its `count`.
    #[non_exhaustive]
    RankOutOfRange { state: String, rank: usize, count: usize },
    /// Two `states` share `rank`, or it does not lead back to its state. The list may be empty.
    #[non_exhaustive]
    BrokenIndex { rank: usize, states: Vec<String> },
    /// A path needs a move `from` one state `to` another, and `successors` has none.
    /// `used_predecessors` says whether the search went backward.
    #[non_exhaustive]
    FalseMove { from: String, to: String, used_predecessors: bool },
    /// `predecessors` and `successors` price the move `from` one state `to` another differently.
    #[non_exhaustive]
    MispricedMove { from: String, to: String },
    /// The path to `state` was `found` at one cost, and its moves add up to `replayed`.
    #[non_exhaustive]
    MispricedPath { state: String, found: String, replayed: String },
    /// A cycle through `state` gains something, so no path gains the most.
    #[non_exhaustive]
    GainingCycle { state: String },
    /// A query that maximises has a `max_cost`.
    MaxCostOnGains,
    /// The estimate falls by more than `cost` between `state` and `neighbour`, though the heuristic
    /// says that it is consistent.
    #[non_exhaustive]
    InconsistentHeuristic { state: String, neighbour: String, cost: String },
    /// Cycles of cost zero around `state` give more shortest paths than can be told apart.
    #[non_exhaustive]
    ZeroCostCycle { state: String },
    /// The `weight` of A* is not a finite number of at least 1.
    #[non_exhaustive]
    InvalidWeight { weight: f64 },
    /// The width of a [`Beam`](crate::Beam) is 0.
    InvalidWidth,
    /// Packing `state` failed, or did not give the same state back: `cause` says which.
    #[non_exhaustive]
    BrokenPacking { state: String, cause: String },
    /// A time limit, a timed slice or a progress report was asked for where there is no clock.
    NoClock,
    /// A limit ended a call that has no other way to say so: `reason` names it.
    #[non_exhaustive]
    Stopped { reason: StopReason, stats: Stats },
    /// A paused search was run again after its outcome, an error or a panic.
    SearchEnded,
    /// The space's index changed its size during a search.
    SpaceChanged,
    /// A pattern table was asked of a space with no index.
    MissingIndex,
    /// A table from [`Distances::to_goal`](crate::Distances::to_goal) was asked about a `state` that
    /// its starts do not reach.
    #[non_exhaustive]
    OutsideTable { state: String },
    /// A path was asked for over no states at all.
    EmptyPath,
}

impl Error {
    /// The space's own error, if that is what this is and it has type `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        match self {
            Self::Space(error) => error.downcast_ref(),
            _ => None,
        }
    }

    /// Notes that the search which met this error went backward too.
    pub(crate) fn after_predecessors(mut self) -> Self {
        if let Self::FalseMove { used_predecessors, .. } = &mut self {
            *used_predecessors = true;
        }
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn overflow(state: &dyn Debug) -> Fault {
        Box::new(Self::Overflow { state: name(state) })
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn broken_index(rank: usize, states: &[&dyn Debug]) -> Fault {
        Box::new(Self::BrokenIndex { rank, states: states.iter().map(|each| name(each)).collect() })
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn false_move(from: &dyn Debug, to: &dyn Debug) -> Fault {
        Box::new(Self::FalseMove { from: name(from), to: name(to), used_predecessors: false })
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn mispriced_path(
        state: &dyn Debug,
        found: &dyn Debug,
        replayed: &dyn Debug,
    ) -> Fault {
        Box::new(Self::MispricedPath {
            state: name(state),
            found: name(found),
            replayed: name(replayed),
        })
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn gaining_cycle(state: &dyn Debug) -> Fault {
        Box::new(Self::GainingCycle { state: name(state) })
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn invalid_estimate(state: impl Debug, estimate: impl Debug) -> Fault {
        Box::new(Self::InvalidEstimate { state: name(&state), estimate: name(&estimate) })
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn rank_out_of_range(state: impl Debug, rank: usize, count: usize) -> Fault {
        Box::new(Self::RankOutOfRange { state: name(&state), rank, count })
    }
}

/// A value as messages show it.
pub fn name(value: &dyn Debug) -> String {
    let mut text = format!("{value:?}");
    if let Some((end, _)) = text.char_indices().nth(300) {
        text.replace_range(end.., "…");
    }
    text
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Space(error) => write!(f, "the space failed: {error}"),
            Self::InvalidCost { state, neighbour, cost } => write!(
                f,
                "the move between {state} and {neighbour} costs {cost}; a cost must not be negative or NaN. To find the most gain, give each gain as it is and use `Query::maximize`"
            ),
            Self::InvalidEstimate { state, estimate } => write!(
                f,
                "the heuristic gives {estimate} for {state}; an estimate must not be negative or NaN"
            ),
            Self::Overflow { state } => write!(
                f,
                "the cost of a path through {state} overflows the cost type; use a wider type"
            ),
            Self::RankOutOfRange { state, rank, count } => {
                write!(
                    f,
                    "the index gives {state} rank {rank}, which is not below its count of {count}"
                )
            }
            Self::BrokenIndex { rank, states } => match &states[..] {
                [one, other] => write!(f, "the index gives rank {rank} to both {one} and {other}"),
                _ => write!(
                    f,
                    "the index gives rank {rank} to two states, or that rank does not lead back to its state"
                ),
            },
            Self::FalseMove { from, to, used_predecessors: false } => write!(
                f,
                "`successors` has no move from {from} to {to}; either the moves differ between calls, or two states that count as one have different moves"
            ),
            Self::FalseMove { from, to, used_predecessors: true } => write!(
                f,
                "`successors` has no move from {from} to {to}; either `predecessors` invents it, the space is not undirected, or the moves differ between calls"
            ),
            Self::MispricedMove { from, to } => write!(
                f,
                "`predecessors` and `successors` disagree on the cost of the move from {from} to {to}; in an undirected space a move must cost the same both ways"
            ),
            Self::MispricedPath { state, found, replayed } => write!(
                f,
                "the path to {state} was found at a cost of {found}, but its moves add up to {replayed}; either costs differ between calls or between the two ways along a move, or two states that count as one have different moves"
            ),
            Self::GainingCycle { state } => write!(
                f,
                "a cycle through {state} gains something each time round, so no path gains the most; put what limits it, such as time or the places visited, in the state"
            ),
            Self::MaxCostOnGains => f.write_str(
                "a query that maximises takes no `max_cost`; put the cap in the state, and leave out the moves that pass it",
            ),
            Self::InconsistentHeuristic { state, neighbour, cost } => write!(
                f,
                "the heuristic says that it is consistent, but falls by more than the move's cost of {cost} from {state} to {neighbour}"
            ),
            Self::ZeroCostCycle { state } => write!(
                f,
                "the zero-cost cycles around {state} are too tangled to list the shortest paths through them"
            ),
            Self::InvalidWeight { weight } => {
                write!(f, "the weight {weight} is not a finite number of at least 1")
            }
            Self::InvalidWidth => f.write_str("the width of a beam is 0; it must be at least 1"),
            Self::BrokenPacking { state, cause } => write!(
                f,
                "the state {state} cannot be packed: {cause}; a state must unpack to an equal one, which a skipped field breaks"
            ),
            Self::NoClock => f.write_str(
                "this platform has no clock for time limits, `run_for` or progress reports; use `max_expansions` and `step`, or the `browser-clock` feature of search-core",
            ),
            Self::Stopped { reason, .. } => write!(f, "the search stopped: {reason}"),
            Self::SearchEnded => f.write_str("this search has already ended"),
            Self::SpaceChanged => f.write_str("the space's index changed during the search"),
            Self::MissingIndex => f.write_str("a pattern table needs a space with a `state_index`"),
            Self::OutsideTable { state } => write!(
                f,
                "the table knows nothing of {state}, which its starts do not reach; add it to them"
            ),
            Self::EmptyPath => f.write_str("a path needs at least one state"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Space(error) => Some(&**error),
            _ => None,
        }
    }
}
