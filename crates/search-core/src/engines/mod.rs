//! The engines. Each file holds one algorithm; `driver` holds all that they share.

pub mod astar;
pub mod bfs;
pub mod bidirectional_astar;
pub mod bidirectional_bfs;
pub mod deepening;
pub mod driver;
pub mod ida_star;
pub mod iddfs;
pub mod paused;
mod two_sided;
