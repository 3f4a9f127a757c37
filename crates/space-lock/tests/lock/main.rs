//! Locks against a plain oracle, the judge's cases, and bad input.

mod input;
mod search;
