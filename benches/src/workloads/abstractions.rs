//! Abstract spaces for pattern tables. Rank 0 is the goal of each.

use std::collections::HashMap;
use std::hash::Hash;

use search_core::{Moves, Reversible, StateIndex, StateSpace, index_by};

/// For each face of Rubik's cube, the edges and the corners that a quarter turn moves round, and
/// the twist that a corner gains on arriving at each place.
const FACES: [([u8; 4], [usize; 4], [u8; 4]); 6] = [
    ([0, 1, 2, 3], [0, 1, 2, 3], [0; 4]),
    ([0, 11, 4, 8], [0, 3, 7, 4], [2, 1, 2, 1]),
    ([1, 8, 5, 9], [0, 4, 5, 1], [1, 2, 1, 2]),
    ([4, 7, 6, 5], [4, 7, 6, 5], [0; 4]),
    ([2, 9, 6, 10], [1, 5, 6, 2], [1, 2, 1, 2]),
    ([3, 10, 7, 11], [2, 6, 7, 3], [1, 2, 1, 2]),
];

const TWISTS: usize = 2187;

/// The places of some edges of Rubik's cube and the twists of its corners, with a table of moves
/// for each coordinate.
pub struct Cube {
    edges: Vec<[u16; 18]>,
    twists: Vec<[u16; 18]>,
}

/// Numbers all that `turn` makes of `solved`, and tables one, two and three turns of each face.
fn move_table<T: Clone + Eq + Hash>(solved: T, turn: impl Fn(&T, usize) -> T) -> Vec<[u16; 18]> {
    let (mut numbers, mut found) = (HashMap::from([(solved.clone(), 0)]), vec![solved]);
    let mut table = Vec::new();
    while let Some(from) = found.get(table.len()).cloned() {
        let mut turned = from.clone();
        table.push(std::array::from_fn(|at| {
            turned = turn(if at % 3 == 0 { &from } else { &turned }, at / 3);
            *numbers.entry(turned.clone()).or_insert_with(|| {
                found.push(turned.clone());
                found.len() as u16 - 1
            })
        }));
    }
    table
}

impl Cube {
    pub fn new(edges: u8) -> Self {
        let edges = move_table((12 - edges..12).collect(), |places: &Vec<u8>, face| {
            let ring = FACES[face].0;
            let at = |place| ring.iter().position(|&member| member == place);
            places.iter().map(|&place| at(place).map_or(place, |at| ring[(at + 1) % 4])).collect()
        });
        let twists = move_table([0_u8; 8], |twists, face| {
            let ((_, ring, gains), mut turned) = (FACES[face], *twists);
            (0..4).for_each(|at| turned[ring[at]] = (twists[ring[(at + 3) % 4]] + gains[at]) % 3);
            turned
        });
        assert_eq!(twists.len(), TWISTS);
        Self { edges, twists }
    }

    pub fn count(&self) -> usize {
        self.edges.len() * TWISTS
    }

    #[inline]
    pub fn rank(&(edges, twists): &(u16, u16)) -> usize {
        usize::from(edges) * TWISTS + usize::from(twists)
    }

    #[inline]
    pub fn unrank(rank: usize) -> (u16, u16) {
        ((rank / TWISTS) as u16, (rank % TWISTS) as u16)
    }

    #[inline]
    pub fn moves(&self, (edges, twists): (u16, u16)) -> impl Iterator<Item = (u16, u16)> {
        let (edges, twists) = (&self.edges[usize::from(edges)], &self.twists[usize::from(twists)]);
        edges.iter().copied().zip(twists.iter().copied())
    }
}

impl StateSpace for Cube {
    type State = (u16, u16);
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, &state: &(u16, u16), out: &mut impl Moves<Self>) {
        self.moves(state).for_each(|next| out.push((), next));
    }

    fn state_index(&self) -> Option<impl StateIndex<(u16, u16)>> {
        Some(index_by(self.count(), Self::rank).with_unrank(Self::unrank))
    }
}

impl Reversible for Cube {
    #[inline]
    fn predecessors(&self, state: &(u16, u16), out: &mut impl Moves<Self>) {
        self.successors(state, out);
    }
}

/// The moves of Hanoi with four pegs, where a state has two bits for each disc's peg.
#[inline]
pub fn hanoi_moves(discs: u32, state: usize) -> impl Iterator<Item = usize> {
    let (low_bits, pegs) = ((1 << (2 * discs)) / 3, [0, 1, 2, 3]);
    // The low bit of the smallest disc on each peg, or a bit above them all.
    let tops = pegs.map(|peg| {
        let differs = state ^ (peg * low_bits);
        1_usize << ((!(differs | differs >> 1) & low_bits) | 1 << (2 * discs)).trailing_zeros()
    });
    let pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].into_iter();
    pairs
        .filter(move |&(a, b)| tops[a] != tops[b])
        .map(move |(a, b): (usize, usize)| state ^ ((a ^ b) * tops[a].min(tops[b])))
}
