//! The 2×2×2 cube, by IDA* with two pattern tables and move pruning.
//!
//! One corner is held still, so three faces turn and seven corners move.

use search_core::{
    Error, IdaStar, Limits, MaxOf, Moves, PatternTable, Permutations, Query, StateIndex,
    StateSpace, for_each_successor, index_by, space_from_fn,
};

/// The corner at each place, and its twist in thirds of a turn. The places go round the top face
/// from the front right, then come the bottom's front right, front left and back right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cube {
    corners: [u8; 7],
    twists: [u8; 7],
}

/// Every corner in its place, with no twist.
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

impl Cube {
    fn twisting(&self) -> usize {
        self.twists[..6].iter().fold(0, |rank, &twist| 3 * rank + usize::from(twist))
    }
}

/// The turns of the cube.
pub struct PocketCube {
    /// Whether a half turn is one move.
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

    // Two turns of one face make one turn or none, if a half turn is a move. The history is the
    // face that turned last.
    fn history_after(&self, last: u32, &(face, _): &(char, u8)) -> Option<u32> {
        (u32::from(face) != last || !self.half_turns).then_some(face.into())
    }

    fn state_index(&self) -> Option<impl StateIndex<Cube>> {
        let orders = Permutations::of(7)?;
        let index = index_by(orders.count() * TWISTINGS, move |cube: &Cube| {
            orders.rank(&cube.corners) * TWISTINGS + cube.twisting()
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

const CUBE: PocketCube = PocketCube { half_turns: true };

/// The fewest turns that solve the part of a cube which `forget` leaves and `entry` numbers.
fn pattern(
    entries: usize,
    entry: fn(&Cube) -> usize,
    forget: fn(Cube) -> Cube,
) -> Result<impl Fn(&Cube) -> u32, Error> {
    let abstraction = space_from_fn(|cube: &Cube, out| {
        for_each_successor(&CUBE, cube, |turn, next, _| out.push(turn, forget(next)))
            .expect("a turn cannot fail");
    });
    let abstraction = abstraction.undirected().with_index(entries, entry);
    Ok(PatternTable::build(&abstraction, [SOLVED], Limits::none())?.heuristic(entry))
}

fn main() -> Result<(), Error> {
    let order = |cube: &Cube| Permutations::of(7).expect("7! is small").rank(&cube.corners);
    let places = pattern(5040, order, |cube| Cube { twists: SOLVED.twists, ..cube })?;
    let twists =
        pattern(TWISTINGS, Cube::twisting, |cube| Cube { corners: SOLVED.corners, ..cube })?;

    // Swapping two corners across a face takes 11 turns, and no position takes more.
    let swapped = Cube { corners: [2, 1, 0, 3, 4, 5, 6], ..SOLVED };
    // A turn changes both places and twists, so the two estimates cannot be added.
    let query = || Query::new(swapped, SOLVED).heuristic_object(MaxOf(&places, &twists));
    let pruned = IdaStar::new().search(&CUBE, query())?;
    let path = pruned.path().expect("the cube can be solved");
    let name = |&(face, quarters): &(char, u8)| {
        format!("{face}{}", ["", "2", "'"][usize::from(quarters) - 1])
    };
    println!("{}", path.actions().iter().map(name).collect::<Vec<_>>().join(" "));
    assert_eq!(path.moves(), 11);

    // The same turns with no history.
    let unpruned = space_from_fn(|cube: &Cube, out| {
        for_each_successor(&CUBE, cube, |turn, next, _| out.push(turn, next))
            .expect("a turn cannot fail");
    });
    let unpruned = IdaStar::new().search(&unpruned, query())?;
    let (few, many) = (pruned.stats().expanded, unpruned.stats().expanded);
    println!("expanded: {few} with move pruning, {many} without");
    assert!(2 * few < many);
    Ok(())
}
