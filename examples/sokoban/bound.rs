//! A lower bound on the pushes that are left, and the positions that are lost.

use pathfinding::prelude::{Matrix, kuhn_munkres_min};
use search_core::{Distances, Error, Limits, space_from_fn};

use super::level::{Cell, Cells, Level};
use super::pushes::Position;

/// More than the pushes of any real matching.
const NEVER: i32 = 1 << 20;

pub struct Bound<'a> {
    level: &'a Level,
    /// By a box's cell, the player's cell and a goal: the pushes if there were no other box.
    pushes: Vec<Vec<Vec<i32>>>,
    /// The cells from which a box can reach some goal. The others are the dead squares.
    pub live: Cells,
}

impl<'a> Bound<'a> {
    pub fn new(level: &'a Level) -> Result<Self, Error> {
        // One box, played backward from a goal: the player walks for free, and pays to pull.
        let pulls = space_from_fn(|&(at, player): &(Cell, Cell), out| {
            for direction in 0..4 {
                if let Some(next) = level.beside(player, direction).filter(|&next| next != at) {
                    out.push_weighted((), (at, next), 0);
                    if level.beside(player, direction ^ 1) == Some(at) {
                        out.push_weighted((), (player, next), 1);
                    }
                }
            }
        });
        let (cells, goals) = (level.cells(), level.goals.len());
        let (mut pushes, mut live) = (vec![vec![vec![NEVER; goals]; cells]; cells], level.goals);
        for (number, goal) in level.goals.iter().enumerate() {
            let ends = (0..cells).map(|player| (goal, player as Cell));
            let ends = ends.filter(|&(goal, player)| player != goal);
            for (&(at, player), cost) in
                Distances::from_starts(&pulls, ends, Limits::none())?.iter()
            {
                pushes[usize::from(at)][usize::from(player)][number] = cost as i32;
                live.insert(at);
            }
        }
        Ok(Self { level, pushes, live })
    }

    /// The cheapest way to give each box a goal of its own, or `None` if the position is lost.
    pub fn estimate(&self, &Position { boxes, player }: &Position) -> Option<u32> {
        if self.frozen(boxes).iter().any(|cell| !self.level.goals.has(cell)) {
            return None;
        }
        let to_goals = |at: Cell| &self.pushes[usize::from(at)][usize::from(player)];
        let costs = Matrix::from_rows(boxes.iter().map(|at| to_goals(at).iter().copied()));
        let (total, _) = kuhn_munkres_min(&costs.expect("each box has a cost for each goal"));
        (total < NEVER).then_some(total as u32)
    }

    /// The boxes that can never move: those left when all that can be pushed are taken away.
    fn frozen(&self, mut boxes: Cells) -> Cells {
        loop {
            let before = boxes;
            for cell in before.iter() {
                let free =
                    |direction| self.level.beside(cell, direction).filter(|&it| !boxes.has(it));
                let mut ends = [0, 2].into_iter().filter_map(|axis| free(axis).zip(free(axis + 1)));
                if ends.any(|(one, other)| self.live.has(one) || self.live.has(other)) {
                    boxes.remove(cell);
                }
            }
            if boxes == before {
                return boxes;
            }
        }
    }
}
