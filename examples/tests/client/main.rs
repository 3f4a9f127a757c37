//! A client of the whole public API: it implements every open trait and uses every entry point.
//!
//! This program is only ever added to. If a change to a library needs an edit here, that change
//! breaks users' programs too. It asserts nothing that may change between versions: not the
//! wording of messages, which of several best paths is returned, or an engine's counts.

mod adapters;
mod analysis;
mod checker;
mod cluster;
mod comparison;
mod engines;
mod graph;
mod grid;
mod ladder;
mod large;
mod lock;
mod ring;
mod text;
mod tiles;
mod variants;
mod vocabulary;

type Test = Result<(), Box<dyn std::error::Error>>;
