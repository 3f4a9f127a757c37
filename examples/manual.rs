//! Runs the manual's snippets as doctests. Those of `docs/writing-a-space.md` are parts of
//! `pancakes.rs`, and `tests/manual.rs` holds them to it.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/engines.md")]
struct Engines;

#[cfg(doctest)]
#[doc = include_str!("../docs/large-problems.md")]
struct LargeProblems;

#[cfg(doctest)]
#[doc = include_str!("../docs/grids.md")]
struct Grids;

#[cfg(doctest)]
#[doc = include_str!("../docs/planning.md")]
struct Planning;

#[cfg(doctest)]
#[doc = include_str!("../docs/from-pathfinding.md")]
struct FromPathfinding;
