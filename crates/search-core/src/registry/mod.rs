//! States by id, with duplicate detection.

pub mod cells;
pub mod growth;
pub mod hash;
pub mod keys;
pub mod marks;
pub mod scan;
pub mod table;
