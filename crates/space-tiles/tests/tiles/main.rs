//! The crate as a user sees it, against a plain search on vectors and published figures.

mod boards;
mod data;
mod oracle;
mod solver;
mod space;
