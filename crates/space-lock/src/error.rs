//! Why a lock, a code or a file was refused.

use crate::limits::{MAX_SYMBOLS, MAX_WHEELS};

/// Why a lock, a code or a file was refused, or a search failed. The wording may change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Error {
    /// The number of `wheels` is 0, or past `max`, the limit for this many `symbols`.
    #[error("a lock with {symbols} symbols has 1 to {max} wheels, not {wheels}")]
    #[non_exhaustive]
    Wheels { wheels: usize, symbols: usize, max: usize },
    /// The ring has no `symbols`, or too many.
    #[error("a ring has 1 to {MAX_SYMBOLS} symbols, not {symbols}")]
    #[non_exhaustive]
    RingSize { symbols: usize },
    /// The ring has `symbol` twice.
    #[error("the ring has the symbol {symbol:?} twice")]
    #[non_exhaustive]
    RepeatedSymbol { symbol: String },
    /// `symbol` is a space, a comma or a control character, or would merge with its neighbour.
    #[error("{symbol:?} cannot be a symbol; write the symbols side by side, as in ABCDEF")]
    #[non_exhaustive]
    UnusableSymbol { symbol: String },
    /// `code` does not fit the lock, for this `cause`.
    #[error("{}: {cause}", shown(code))]
    #[non_exhaustive]
    BadCode { code: String, cause: String },
    /// A dead-end file cannot be read, or has a bad code.
    #[error(transparent)]
    File(#[from] statespace_text::Error),
    /// The search ran out of memory.
    #[error(transparent)]
    Search(#[from] search_core::Error),
}

/// The text in quotes, cut where it is longer than any code.
pub(crate) fn shown(text: &str) -> String {
    match text.char_indices().nth(MAX_WHEELS) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
