//! Sokoban in the fewest steps. A state is the whole picture.

use serde::{Deserialize, Serialize};

use super::program::Program;

pub const SMALL: &str = "\
######
#  . #
# $$ #
#@ #.#
######";

const LARGE: &str = "\
#########
#   #   #
# $   $ #
#  ##$# #
# @#  ..#
#     #.#
#########";

type Place = (usize, usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Picture {
    cells: Vec<Vec<char>>,
    player: Place,
}

pub struct Sokoban {
    goals: Vec<Place>,
}

/// Where the player goes, and where the box goes if one is pushed.
type Step = (Place, Option<Place>);

impl Program for Sokoban {
    type State = Picture;
    type Action = Step;

    const HAS_DEAD_ENDS: bool = true;

    fn instance(is_small: bool) -> (Self, Picture, u32) {
        let (level, steps) = if is_small { (SMALL, 11) } else { (LARGE, 48) };
        let mut cells: Vec<Vec<char>> = level.lines().map(|row| row.chars().collect()).collect();
        let (mut goals, mut player) = (Vec::new(), (0, 0));
        for (y, row) in cells.iter_mut().enumerate() {
            for (x, cell) in row.iter_mut().enumerate() {
                match *cell {
                    '.' => goals.push((y, x)),
                    '@' => player = (y, x),
                    _ => continue,
                }
                *cell = ' ';
            }
        }
        (Self { goals }, Picture { cells, player }, steps)
    }

    fn is_goal(&self, state: &Picture) -> bool {
        self.goals.iter().all(|&(y, x)| state.cells[y][x] == '$')
    }

    fn actions(&self, state: &Picture, mut each: impl FnMut(Step, u32)) {
        for (dy, dx) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
            let ahead = |(y, x): Place| (y.wrapping_add_signed(dy), x.wrapping_add_signed(dx));
            let at = |(y, x): Place| state.cells[y][x];
            let to = ahead(state.player);
            match at(to) {
                ' ' => each((to, None), 1),
                '$' if at(ahead(to)) == ' ' => each((to, Some(ahead(to))), 1),
                _ => {}
            }
        }
    }

    fn apply(&self, state: &mut Picture, (to, pushed): Step) {
        state.player = to;
        if let Some((y, x)) = pushed {
            state.cells[to.0][to.1] = ' ';
            state.cells[y][x] = '$';
        }
    }

    fn undo(&self, state: &mut Picture, before: &Picture, (to, pushed): Step) {
        state.player = before.player;
        if let Some((y, x)) = pushed {
            state.cells[to.0][to.1] = '$';
            state.cells[y][x] = ' ';
        }
    }

    /// A box in a corner never moves again.
    fn is_dead_end(&self, state: &Picture, (_, pushed): Step) -> bool {
        let is_wall = |y: usize, x: usize| state.cells[y][x] == '#';
        pushed.is_some_and(|(y, x)| {
            (is_wall(y - 1, x) || is_wall(y + 1, x))
                && (is_wall(y, x - 1) || is_wall(y, x + 1))
                && !self.goals.contains(&(y, x))
        })
    }
}
