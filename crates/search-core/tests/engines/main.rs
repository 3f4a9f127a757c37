//! The engines, analyses and checker, tested through the public API.

mod checker;
