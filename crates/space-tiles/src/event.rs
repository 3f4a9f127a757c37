//! What a solver says about its tables.

use std::fmt;

use search_core::TableFileError;

/// A change in the state of a [`Solver`](crate::Solver)'s tables. It prints as a sentence for the user.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Event {
    /// The build of `table`, counted from 1, of `tables` begins. Until the next event, progress
    /// reports count its expansions, which will be at most `expansions`.
    #[non_exhaustive]
    Building { table: usize, tables: usize, expansions: u64 },
    /// The tables are loaded or built.
    Ready,
    /// A file in the cache cannot be used, so its table is built again.
    Unusable(TableFileError),
    /// A table cannot be saved, so it serves this solver only.
    NotSaved(TableFileError),
    /// The tables do not fit the limits on memory, so the search goes on without them.
    NoRoom,
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Building { table, tables, .. } => write!(f, "building table {table} of {tables}"),
            Self::Ready => f.write_str("the tables are ready"),
            Self::Unusable(error) => write!(f, "{error}; building it again"),
            Self::NotSaved(error) => write!(f, "cannot keep a table for next time: {error}"),
            Self::NoRoom => {
                f.write_str("no room for the tables; searching more slowly without them")
            }
        }
    }
}
