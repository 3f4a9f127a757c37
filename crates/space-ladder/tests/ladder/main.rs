//! The crate through its public API.

mod answers;
mod data;
mod formats;
mod letters;
mod oracle;
mod pairs;
mod queries;
mod surveys;
