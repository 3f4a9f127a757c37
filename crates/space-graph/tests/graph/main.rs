//! Graphs as spaces, and spaces as graphs.

mod allocation;
mod graph_types;
mod materialize;
