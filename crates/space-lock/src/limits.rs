//! The largest lock that can be made.

pub const MAX_WHEELS: usize = 64;
pub const MAX_SYMBOLS: usize = 1 << 16;
pub const MAX_CODES: u64 = 1 << 63;
