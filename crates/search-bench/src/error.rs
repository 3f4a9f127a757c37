//! Why a comparison has no table.

use std::fmt;

pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a comparison has no table. Queries are counted from 0.
#[non_exhaustive]
pub enum Error {
    /// One solver found a path that another had proved not to exist.
    #[non_exhaustive]
    Disagreement {
        /// The query's place in the list.
        query: usize,
        /// The solver whose proof is wrong, and then the one that found the path.
        solvers: [String; 2],
        /// Their answers, in words.
        answers: [String; 2],
    },
    /// A search failed, because the space or the heuristic broke a rule or a setting is wrong.
    #[non_exhaustive]
    Search {
        /// The query's place in the list.
        query: usize,
        /// The solver's name.
        solver: String,
        /// Its error.
        cause: Cause,
    },
    /// There are no queries, or no engines.
    Empty,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disagreement { query, solvers: [first, second], answers: [claim, path] } => {
                write!(
                    f,
                    "the answers to query {query} disagree: {first} claims {claim}, but {second} \
                     found {path}. A heuristic that overestimates, or a wrong predecessor, index or \
                     symmetry, does this: search_core::Checker finds those"
                )
            }
            Self::Search { query, solver, cause } => {
                write!(f, "{solver} failed on query {query}: {cause}")
            }
            Self::Empty => f.write_str("a comparison needs at least one query and one engine"),
        }
    }
}

/// The message, since that is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
