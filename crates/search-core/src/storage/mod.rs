//! Where engines keep states, and the meter under which they do. The tricks for speed live here.

pub mod appender;
pub mod batch;
pub mod best_first;
pub mod bounding;
mod brood;
mod buckets;
#[cfg(feature = "parallel")]
pub mod crew;
pub mod dive;
mod gather;
mod growth;
mod hash;
pub mod hints;
pub mod keys;
mod marks;
pub mod memory;
pub mod meter;
mod numbered;
pub mod open_list;
pub mod pool;
mod probe;
pub mod scan;
mod sieve;
mod sprint;
pub mod steps;
pub mod sweep;
pub mod table;
mod ties;
pub mod trail;
pub mod tree;
pub mod two_bits;
