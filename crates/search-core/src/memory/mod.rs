//! Buffers under a byte limit, kept between queries. All of the crate's `unsafe` code is here.

pub mod account;
pub mod appender;
pub mod defaults;
pub mod hints;
pub mod owned;
pub mod pool;
pub mod segmented;
pub mod system;
pub mod words;
