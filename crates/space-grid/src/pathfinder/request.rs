//! What a route asks for.

use search_core::Limits;

use crate::cell::Cell;

#[derive(Debug)]
pub struct Request {
    pub start: Cell,
    pub target: Cell,
    pub limits: Limits,
    pub unit_size: usize,
    pub allows_occupied_ends: bool,
    pub has_fewest_turns: bool,
    pub accepts_nearest: bool,
}

impl Request {
    pub fn new(start: Cell, target: Cell) -> Self {
        Self {
            start,
            target,
            limits: Limits::none(),
            unit_size: 1,
            allows_occupied_ends: false,
            has_fewest_turns: false,
            accepts_nearest: false,
        }
    }
}
