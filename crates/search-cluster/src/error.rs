//! The ways in which a job can fail.

use std::io;
use std::path::PathBuf;

/// Why a job has no answer. The finished layers stay on disk in every case.
///
/// The wording of the messages may change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Error {
    /// The space failed, or broke a rule of `search-core`.
    #[error(transparent)]
    Search(#[from] search_core::Error),
    /// `state` cannot be packed into bytes and unpacked again, for `reason`.
    #[error("the state {state} cannot be stored: {reason}")]
    #[non_exhaustive]
    Packing { state: String, reason: String },
    /// The space says that it is undirected, but the move `from` one state `to` another has no way back.
    #[error("the space says that it is undirected, but no move undoes that from {from} to {to}")]
    #[non_exhaustive]
    OneWay { from: String, to: String },
    /// The threads, hosts, rank or secret cannot be used, for `reason`.
    #[error("{reason}")]
    #[non_exhaustive]
    Setup { reason: String },
    /// The system could not read or write `path`, for the reason in `source`.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io { path: PathBuf, source: io::Error },
    /// The file at `path` is not as it was written: `reason` says how.
    #[error("{} is damaged: {reason}; restore it, or start again in an empty folder", path.display())]
    #[non_exhaustive]
    Damaged { path: PathBuf, reason: String },
    /// This job cannot use the folder at `path`, for `reason`. What it held is unchanged.
    #[error("cannot use the folder {}: {reason}", path.display())]
    #[non_exhaustive]
    Folder { path: PathBuf, reason: String },
    /// The process of `rank` at `address` has another secret, version or job: `reason` says which.
    #[error("rank {rank} at {address} refused this process: {reason}")]
    #[non_exhaustive]
    Refused { rank: usize, address: String, reason: String },
    /// The process of `rank` at `address` never came, died, froze or failed: `reason` says which.
    #[error("rank {rank} at {address} {reason}")]
    #[non_exhaustive]
    Peer { rank: usize, address: String, reason: String },
}
