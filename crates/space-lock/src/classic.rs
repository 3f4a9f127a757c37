//! The lock of four decimal wheels, whose moves come from small tables.

use std::hint::cold_path;

use search_core::{Moves, StateSpace};

use crate::{Code, Turn};

const CODES: usize = 10_000;

/// For each two-digit number, what each turn adds: the right wheel up and down, then the left.
const fn steps(place: i16) -> [[i16; 4]; 100] {
    let (mut steps, mut digit) = ([[place, -place, 10 * place, -10 * place]; 100], 0);
    while digit < 10 {
        (steps[digit * 10 + 9][0], steps[digit * 10][1]) = (-9 * place, 9 * place);
        (steps[90 + digit][2], steps[digit][3]) = (-90 * place, 90 * place);
        digit += 1;
    }
    steps
}

static STEPS: [[[i16; 4]; 100]; 2] = [steps(1), steps(100)];

/// The code that each turn leads to. Turns come in pairs that undo each other.
#[inline(always)]
fn neighbours(code: usize) -> impl Fn(usize) -> u64 {
    let halves = [&STEPS[0][code % CODES % 100], &STEPS[1][code % CODES / 100]];
    move |turn| (code as u64).wrapping_add_signed(halves[turn / 4][turn % 4].into())
}

/// For each code, a bit for each turn that would enter a dead end.
#[derive(Clone, Debug)]
pub struct Blocked(Box<[u8; CODES]>);

impl Blocked {
    pub fn new() -> Self {
        Self(Box::new([0; CODES]))
    }

    pub fn add_dead_end(&mut self, code: u16) {
        for (turn, neighbour) in (0..8).map(neighbours(code.into())).enumerate() {
            self.0[neighbour as usize] |= 1 << (turn ^ 1);
        }
    }

    #[inline(always)]
    pub fn successors<S>(&self, code: u64, out: &mut impl Moves<S>)
    where
        S: StateSpace<State = Code, Action = Turn, Cost = u32>,
    {
        if code >= CODES as u64 {
            return;
        }
        let (blocked, neighbour) = (self.0[code as usize], neighbours(code as usize));
        // Unrolled, so that each turn's branches are predicted apart from the others'.
        macro_rules! turn {
            ($($turn:literal)*) => {$(
                if blocked & 1 << $turn == 0 {
                    let turn = Turn { wheel: 4 - $turn / 2, up: $turn % 2 == 0 };
                    out.push(turn, Code(neighbour($turn)));
                } else {
                    cold_path();
                }
            )*};
        }
        turn!(0 1 2 3 4 5 6 7);
    }
}
