//! Jump point search (Harabor and Grastien), with the jumps looked up in a table as in JPS+.
//!
//! Where all cells cost the same, most cheapest paths differ only in the order of their moves. It
//! is enough to follow those that take their diagonal moves as early as they can. Such a path goes
//! diagonally and then straight, and turns in any other way only where a wall forces it to. Those
//! cells are the jump points, and A* need look at no others.

mod density;
pub mod leg;
mod rules;
pub mod space;
pub mod table;
