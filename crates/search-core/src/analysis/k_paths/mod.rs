//! The cheapest paths that repeat no state, in order.
//!
//! One A* search records the graph that it explores (`explored`). Every path that costs less than
//! the least open f lies in that graph, so Yen's algorithm can run there (`yen`), on numbers instead
//! of states. When the next path might cost more, the search goes on. No spur search sees more than
//! a finite graph, so an endless space cannot hold one up.

mod explored;
pub mod iterator;
mod yen;
