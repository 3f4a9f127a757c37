//! Graphs as spaces, and spaces as graphs.

mod graph_types;
mod materialize;
