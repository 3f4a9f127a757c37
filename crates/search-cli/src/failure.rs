//! The ways in which a command ends.

use std::fmt::Display;

use search_core::Stats;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Found = 0,
    Unreachable = 1,
    BadInput = 2,
    Stopped = 3,
}

impl Status {
    /// The `outcome` field of JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Unreachable => "unreachable",
            Self::BadInput => "error",
            Self::Stopped => "stopped",
        }
    }
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// What cut a piece of work short.
#[derive(Clone, Debug)]
pub enum Failure {
    BadInput(String),
    Stopped { reason: String, stats: Stats },
}

impl Failure {
    pub fn bad_input(message: impl Display) -> Self {
        Self::BadInput(message.to_string())
    }

    pub fn stopped(reason: impl Display, stats: Stats) -> Self {
        Self::Stopped { reason: reason.to_string(), stats }
    }

    pub fn into_message(self) -> String {
        match self {
            Self::BadInput(message) | Self::Stopped { reason: message, .. } => message,
        }
    }
}

impl From<search_core::Error> for Failure {
    fn from(error: search_core::Error) -> Self {
        match error {
            search_core::Error::Stopped { reason, stats, .. } => Self::stopped(reason, stats),
            other => Self::bad_input(other),
        }
    }
}

impl From<search_cluster::Error> for Failure {
    fn from(error: search_cluster::Error) -> Self {
        match error {
            search_cluster::Error::Search(error) => error.into(),
            search_cluster::Error::Peer { .. } => Self::stopped(error, Stats::default()),
            other => Self::bad_input(other),
        }
    }
}

impl From<statespace_text::Error> for Failure {
    fn from(error: statespace_text::Error) -> Self {
        Self::bad_input(error)
    }
}

impl From<space_lock::Error> for Failure {
    fn from(error: space_lock::Error) -> Self {
        Self::bad_input(error)
    }
}

impl From<space_ladder::Error> for Failure {
    fn from(error: space_ladder::Error) -> Self {
        use space_ladder::Error;
        match error {
            Error::Stopped { reason, stats, .. } => Self::stopped(reason, stats),
            Error::TooLarge { .. } => Self::stopped(error, Stats::default()),
            Error::DifferentLengths { .. } => Self::bad_input(format!("{error} (see --edits)")),
            other => Self::bad_input(other),
        }
    }
}

impl From<space_tiles::Error> for Failure {
    fn from(error: space_tiles::Error) -> Self {
        match error {
            space_tiles::Error::Search(error) => error.into(),
            other => Self::bad_input(other),
        }
    }
}

impl From<space_grid::Error> for Failure {
    fn from(error: space_grid::Error) -> Self {
        match error {
            space_grid::Error::Unmarked { .. } => {
                Self::bad_input(format!("{error}; pass --from X,Y --to X,Y"))
            }
            other => Self::bad_input(other),
        }
    }
}
