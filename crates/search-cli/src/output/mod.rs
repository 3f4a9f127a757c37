//! Everything that the user sees.

pub mod json;
pub mod progress;
pub mod terminal;
pub mod text;
