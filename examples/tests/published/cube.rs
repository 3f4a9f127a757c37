//! The 2×2×2 cube. One corner is held still, so three faces turn and seven corners move.

use search_core::{Moves, Permutations, StateIndex, StateSpace, index_by};

/// The corner at each place, and its twist in thirds of a turn. The places go round the top face
/// from the front right, then come the bottom's front right, front left and back right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cube {
    corners: [u8; 7],
    twists: [u8; 7],
}

pub const SOLVED: Cube = Cube { corners: [0, 1, 2, 3, 4, 5, 6], twists: [0; 7] };

/// Each face, the ring of places that a quarter turn moves corners along, and the twist that a
/// corner gains on arriving at each.
const FACES: [(char, [usize; 4], [u8; 4]); 3] = [
    ('U', [0, 1, 2, 3], [0, 0, 0, 0]),
    ('R', [0, 3, 6, 4], [2, 1, 2, 1]),
    ('F', [0, 4, 5, 1], [1, 2, 1, 2]),
];

/// The twists of six corners settle the seventh's.
const TWISTINGS: usize = 3_usize.pow(6);

pub struct PocketCube {
    pub half_turns: bool,
}

impl StateSpace for PocketCube {
    type State = Cube;
    /// A face, and the quarter turns clockwise.
    type Action = (char, u8);
    type Cost = u32;

    fn successors(&self, &cube: &Cube, out: &mut impl Moves<Self>) {
        for (face, ring, gains) in FACES {
            let mut turned = cube;
            for quarters in 1..=3 {
                let before = turned;
                for at in 0..4 {
                    let (from, to) = (ring[(at + 3) % 4], ring[at]);
                    turned.corners[to] = before.corners[from];
                    turned.twists[to] = (before.twists[from] + gains[at]) % 3;
                }
                if quarters != 2 || self.half_turns {
                    out.push((face, quarters), turned);
                }
            }
        }
    }

    fn state_index(&self) -> Option<impl StateIndex<Cube>> {
        let orders = Permutations::of(7)?;
        let index = index_by(orders.count() * TWISTINGS, move |cube: &Cube| {
            let digits = cube.twists[..6].iter();
            digits.fold(orders.rank(&cube.corners), |rank, &twist| 3 * rank + usize::from(twist))
        });
        Some(index.with_unrank(move |mut rank| {
            let corners = orders.unrank(rank / TWISTINGS).expect("the rank is in range");
            let mut cube = Cube { corners, ..SOLVED };
            for twist in cube.twists[..6].iter_mut().rev() {
                (rank, *twist) = (rank / 3, (rank % 3) as u8);
            }
            cube.twists[6] = (12 - cube.twists.iter().sum::<u8>()) % 3;
            cube
        }))
    }
}
