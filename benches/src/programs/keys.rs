//! Collect every key in a maze with locked doors. The puzzle, the mazes and their answers are Advent
//! of Code's, 2019, day 18.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::program::Program;

const SMALL: &str = "\
########################
#f.D.E.e.C.b.A.@.a.B.c.#
######################.#
#d.....................#
########################";

const LARGE: &str = "\
#################
#i.G..c...e..H.p#
########.########
#j.A..b...f..D.o#
########@########
#k.E..a...g..B.n#
########.########
#l.F..d...h..C.m#
#################";

type Place = (usize, usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Explorer {
    place: Place,
    keys: BTreeSet<char>,
}

pub struct Maze {
    cells: Vec<Vec<char>>,
    keys: usize,
}

impl Program for Maze {
    type State = Explorer;
    type Action = Place;

    fn instance(is_small: bool) -> (Self, Explorer, u32) {
        let (text, steps) = if is_small { (SMALL, 86) } else { (LARGE, 136) };
        let cells = text.lines().map(|row| row.chars().collect()).collect();
        let keys = text.chars().filter(char::is_ascii_lowercase).count();
        let place = text.lines().enumerate().find_map(|(y, row)| Some((y, row.find('@')?)));
        let start = Explorer { place: place.expect("an entrance"), keys: BTreeSet::new() };
        (Self { cells, keys }, start, steps)
    }

    fn is_goal(&self, state: &Explorer) -> bool {
        state.keys.len() == self.keys
    }

    fn actions(&self, state: &Explorer, mut each: impl FnMut(Place, u32)) {
        let (y, x) = state.place;
        for (y, x) in [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)] {
            match self.cells[y][x] {
                '#' => {}
                door @ 'A'..='Z' if !state.keys.contains(&door.to_ascii_lowercase()) => {}
                _ => each((y, x), 1),
            }
        }
    }

    fn apply(&self, state: &mut Explorer, (y, x): Place) {
        state.place = (y, x);
        if self.cells[y][x].is_ascii_lowercase() {
            state.keys.insert(self.cells[y][x]);
        }
    }

    fn undo(&self, state: &mut Explorer, before: &Explorer, (y, x): Place) {
        state.place = before.place;
        if state.keys.len() > before.keys.len() {
            state.keys.remove(&self.cells[y][x]);
        }
    }
}
