//! Sort four kinds of amphipod into their rooms with the least energy. The puzzle, the large instance
//! and its answer are Advent of Code's, 2021, day 23.

use serde::{Deserialize, Serialize};

use super::program::Program;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Burrow {
    hall: Vec<Option<char>>,
    /// Each room is a stack, the deepest amphipod first.
    rooms: Vec<Vec<char>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Walk {
    Out { room: usize, spot: usize },
    In { room: usize, spot: usize },
}

pub struct Amphipods {
    depth: usize,
}

fn home(kind: char) -> usize {
    kind as usize - 'A' as usize
}

impl Program for Amphipods {
    type State = Burrow;
    type Action = Walk;

    const HAS_COSTS: bool = true;

    fn instance(is_small: bool) -> (Self, Burrow, u32) {
        let (rooms, energy) = match is_small {
            true => (["AB", "BA", "CC", "DD"], 46),
            false => (["ADDB", "DBCC", "CABB", "ACAD"], 44_169),
        };
        let rooms: Vec<Vec<char>> = rooms.iter().map(|room| room.chars().collect()).collect();
        (Self { depth: rooms[0].len() }, Burrow { hall: vec![None; 11], rooms }, energy)
    }

    fn is_goal(&self, state: &Burrow) -> bool {
        state.rooms.iter().enumerate().all(|(room, kinds)| {
            kinds.len() == self.depth && kinds.iter().all(|&kind| home(kind) == room)
        })
    }

    fn actions(&self, state: &Burrow, mut each: impl FnMut(Walk, u32)) {
        let is_clean = |room: usize| state.rooms[room].iter().all(|&kind| home(kind) == room);
        let is_clear = |room: usize, spot: usize| {
            let door = 2 + 2 * room;
            (door.min(spot)..=door.max(spot)).all(|at| at == spot || state.hall[at].is_none())
        };
        let energy = |kind, room: usize, spot: usize, below: usize| {
            (spot.abs_diff(2 + 2 * room) + self.depth - below) as u32
                * 10_u32.pow(home(kind) as u32)
        };
        for spot in [0, 1, 3, 5, 7, 9, 10] {
            if let Some(kind) = state.hall[spot] {
                let room = home(kind);
                if is_clean(room) && is_clear(room, spot) {
                    each(
                        Walk::In { room, spot },
                        energy(kind, room, spot, state.rooms[room].len()),
                    );
                }
                continue;
            }
            for room in (0..4).filter(|&room| !is_clean(room) && is_clear(room, spot)) {
                let below = state.rooms[room].len() - 1;
                each(Walk::Out { room, spot }, energy(state.rooms[room][below], room, spot, below));
            }
        }
    }

    fn apply(&self, state: &mut Burrow, walk: Walk) {
        match walk {
            Walk::Out { room, spot } => state.hall[spot] = state.rooms[room].pop(),
            Walk::In { room, spot } => state.rooms[room].extend(state.hall[spot].take()),
        }
    }

    fn undo(&self, state: &mut Burrow, _: &Burrow, walk: Walk) {
        match walk {
            Walk::Out { room, spot } => self.apply(state, Walk::In { room, spot }),
            Walk::In { room, spot } => self.apply(state, Walk::Out { room, spot }),
        }
    }
}
