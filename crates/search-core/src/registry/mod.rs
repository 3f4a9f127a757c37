//! States by id, with duplicate detection.

pub mod cells;
pub mod fronts;
pub mod growth;
pub mod hash;
pub mod layout;
pub mod marks;
pub mod node;
#[cfg(feature = "serde")]
pub mod packed;
pub mod table;
