//! Sokoban in the fewest pushes. `docs/making-a-search-fast.md` quotes this file.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::program::Program;
use super::sokoban_steps::SMALL;

const LARGE: &str = "\
#########
#   #   #
# $ $ $ #
#  ## # #
# $#  ..#
#@  $...#
#########";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Position {
    pub boxes: BTreeSet<usize>,
    pub player: usize,
}

/// The cells that a box leaves and enters.
pub type Push = (usize, usize);

/// Cells are numbered row by row.
pub struct Level {
    pub width: usize,
    pub is_wall: Vec<bool>,
    pub goals: BTreeSet<usize>,
    /// By cell, the pushes that take a lone box to the nearest goal, if any do.
    pub to_goal: Vec<Option<u32>>,
}

impl Level {
    pub fn beside(&self, cell: usize) -> [usize; 4] {
        [cell - self.width, cell + self.width, cell - 1, cell + 1]
    }

    /// By cell, whether the player can walk there.
    pub fn region(&self, position: &Position) -> Vec<bool> {
        let (mut region, mut open) = (vec![false; self.is_wall.len()], vec![position.player]);
        region[position.player] = true;
        while let Some(cell) = open.pop() {
            for next in self.beside(cell) {
                if !region[next] && !self.is_wall[next] && !position.boxes.contains(&next) {
                    region[next] = true;
                    open.push(next);
                }
            }
        }
        region
    }

    /// Pulls a box away from the goals, layer by layer.
    fn fill_to_goal(&mut self) {
        let (mut layer, mut pushes) = (Vec::from_iter(self.goals.iter().copied()), 0);
        while !layer.is_empty() {
            layer.iter().for_each(|&cell| self.to_goal[cell] = Some(pushes));
            let pulls = layer.iter().flat_map(|&from| self.beside(from).map(|to| (from, to)));
            let pulls =
                pulls.filter(|&(from, to)| !self.is_wall[to] && !self.is_wall[2 * to - from]);
            layer = pulls.map(|(_, to)| to).filter(|&to| self.to_goal[to].is_none()).collect();
            pushes += 1;
        }
    }
}

impl Program for Level {
    type State = Position;
    type Action = Push;

    const HAS_ESTIMATE: bool = true;
    const HAS_DEAD_ENDS: bool = true;
    const HAS_SYMMETRY: bool = true;

    fn instance(is_small: bool) -> (Self, Position, u32) {
        let (text, pushes) = if is_small { (SMALL, 4) } else { (LARGE, 21) };
        let cells = text.replace('\n', "");
        let all = |symbol| cells.match_indices(symbol).map(|(cell, _)| cell).collect();
        let mut level = Self {
            width: text.find('\n').expect("several rows"),
            is_wall: cells.chars().map(|symbol| symbol == '#').collect(),
            goals: all('.'),
            to_goal: vec![None; cells.len()],
        };
        level.fill_to_goal();
        (level, Position { boxes: all('$'), player: cells.find('@').expect("a player") }, pushes)
    }

    fn is_goal(&self, position: &Position) -> bool {
        position.boxes == self.goals
    }

    fn actions(&self, position: &Position, mut each: impl FnMut(Push, u32)) {
        let region = self.region(position);
        for &from in &position.boxes {
            for to in self.beside(from) {
                if region[2 * from - to] && !self.is_wall[to] && !position.boxes.contains(&to) {
                    each((from, to), 1);
                }
            }
        }
    }

    fn apply(&self, position: &mut Position, (from, to): Push) {
        position.boxes.remove(&from);
        position.boxes.insert(to);
        position.player = from;
    }

    fn undo(&self, position: &mut Position, before: &Position, (from, to): Push) {
        position.boxes.remove(&to);
        position.boxes.insert(from);
        position.player = before.player;
    }

    /// The sum of each box's Manhattan distance to its nearest goal.
    fn estimate(&self, position: &Position) -> u32 {
        let width = self.width;
        let apart =
            |a: usize, b: usize| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width);
        let nearest = |&cell: &usize| self.goals.iter().map(|&goal| apart(cell, goal)).min();
        position.boxes.iter().filter_map(nearest).sum::<usize>() as u32
    }

    fn is_dead_end(&self, _: &Position, (_, to): Push) -> bool {
        self.to_goal[to].is_none()
    }

    fn make_canonical(&self, position: &mut Position) {
        let region = self.region(position);
        position.player = region.iter().position(|&is_in| is_in).expect("the player's own cell");
    }
}
