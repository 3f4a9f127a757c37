//! What can go wrong between the files and a task.

use std::io;

/// Why there is no task.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read.
    #[error("{file}: {cause}")]
    #[non_exhaustive]
    Read {
        /// Its path.
        file: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The text is not PDDL, or uses a part of it that is not classical planning.
    #[error("{file}:{line}:{column}: {message}")]
    #[non_exhaustive]
    Syntax {
        /// The path, or the name given to text that is in memory.
        file: String,
        /// The line, counted from 1.
        line: usize,
        /// The character in that line, counted from 1.
        column: usize,
        /// What was expected, and what stands there.
        message: String,
    },
    /// A [`TaskBuilder`](crate::TaskBuilder) was given parts that do not fit together.
    #[error("{0}")]
    InvalidTask(String),
    /// A call in [`goap`](crate::goap) was given a variable, value, state or label that does not fit.
    #[error("{0}")]
    Goap(String),
    /// A limit ended the work, as [`search_core::Error::Stopped`], or a search failed.
    #[error(transparent)]
    Search(#[from] search_core::Error),
}
