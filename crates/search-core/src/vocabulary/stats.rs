//! The work that a search did, and why it stopped.

use std::fmt;
use std::time::Duration;

/// The work that a search did. Counts may change between versions, as engines improve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// How often a state's moves were followed. Rebuilding the path does not count.
    pub expanded: u64,
    /// The moves that those expansions gave, repeated states included.
    pub generated: u64,
    /// How often the heuristic was asked. A* and greedy search ask once for each state.
    pub evaluated: u64,
    /// How often a closed state was opened again, because a cheaper way to it turned up. With a
    /// consistent heuristic A* never does that.
    pub reopened: u64,
    /// The most states held at once. The deepening engines count those on their path.
    pub stored: usize,
    /// The most memory that the engine held, with what it kept from earlier queries.
    /// It includes an estimate of the heap memory that states own.
    pub peak_bytes: usize,
    /// The time spent searching; pauses do not count.
    pub time: Duration,
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { expanded, generated, stored, peak_bytes, time, .. } = self;
        write!(f, "{expanded} expanded, {generated} generated, {stored} stored, ")?;
        write!(f, "{peak_bytes} bytes, {time:.1?}")
    }
}

/// The limit that ended a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// [`Limits::max_expansions`](crate::Limits::max_expansions).
    Expansions,
    /// [`Limits::max_states`](crate::Limits::max_states).
    States,
    /// [`Limits::max_bytes`](crate::Limits::max_bytes).
    Bytes,
    /// [`Limits::max_time`](crate::Limits::max_time) or [`Limits::deadline`](crate::Limits::deadline).
    Time,
    /// [`Limits::max_depth`](crate::Limits::max_depth).
    Depth,
    /// [`Query::max_cost`](crate::Query::max_cost).
    Cost,
    /// The flag given to [`Limits::cancel_on`](crate::Limits::cancel_on) was set.
    Cancelled,
    /// The machine, the container or the process is close to its limit on memory, or the allocator
    /// refused more.
    OutOfMemory,
    /// There are more states than ids to number them: 2³¹ − 1 in an engine's table.
    OutOfIds,
    /// A search on disk filled the disk, or reached its limit there.
    Disk,
    /// A [`Beam`](crate::Beam) of one width dropped states, and found no path among the rest.
    Width,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Expansions => "the limit on expansions was reached",
            Self::States => "the limit on stored states was reached",
            Self::Bytes => "the memory limit was reached",
            Self::Time => "the time limit was reached",
            Self::Depth => "the depth limit was reached",
            Self::Cost => "the cost limit was reached",
            Self::Cancelled => "it was cancelled",
            Self::OutOfMemory => "the system is running out of memory",
            Self::OutOfIds => "there are more states than one table can number",
            Self::Width => "the beam was too narrow to find a path",
            Self::Disk => "the disk is full, or its limit was reached",
        })
    }
}

/// A report from a running search, given to [`Limits::on_progress`](crate::Limits::on_progress).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The work so far.
    pub stats: Stats,
    /// How many moves deep the search is, if it goes by moves.
    pub depth: Option<usize>,
    /// The [magnitude](crate::Cost::magnitude) of the cost it has reached, if it goes by cost.
    pub bound: Option<f64>,
    /// The magnitude of the cost of the best path so far, if the engine improves on its paths.
    pub best: Option<f64>,
}
