//! Buffers under a byte limit, kept between queries.

pub mod account;
pub mod appender;
pub mod hints;
pub mod numbered;
pub mod pool;
