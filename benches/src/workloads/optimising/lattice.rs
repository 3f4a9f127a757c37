//! The longest walk between opposite corners of a lattice that visits no point twice.

use search_core::{Moves, StateSpace};

use super::recursion::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Walk {
    unvisited: u64,
    at: u32,
    /// The longest edge of each unvisited point, summed.
    bound: u32,
}

pub struct Lattice {
    last: u32,
    neighbours: [u64; 64],
    lengths: Box<[[u32; 64]; 64]>,
    longest: [u32; 64],
}

impl Lattice {
    pub fn new(side: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(23);
        let (mut neighbours, mut lengths) = ([0; 64], Box::new([[0; 64]; 64]));
        for (line, at) in (0..side).flat_map(|line| (1..side).map(move |at| (line, at))) {
            let (across, down) = (line * side + at, at * side + line);
            for (a, b) in [(across - 1, across), (down - side, down)] {
                let length = random.u32(20..500);
                (lengths[a][b], lengths[b][a]) = (length, length);
                neighbours[a] |= 1 << b;
                neighbours[b] |= 1 << a;
            }
        }
        // A walk that leaves the far corner can never end there.
        let last = side * side - 1;
        neighbours[last] = 0;
        let longest = lengths.map(|edges| edges.into_iter().fold(0, u32::max));
        Self { last: last as u32, neighbours, lengths, longest }
    }
}

impl Puzzle for Lattice {
    fn start(&self) -> Walk {
        Walk { unvisited: !1, at: 0, bound: self.longest[1..].iter().sum() }
    }

    #[inline]
    fn is_goal(&self, walk: &Walk) -> bool {
        walk.at == self.last
    }

    #[inline]
    fn bound(&self, walk: &Walk) -> u32 {
        walk.bound
    }

    #[inline]
    fn moves(&self, walk: &Walk, mut visit: impl FnMut(Walk, u32)) {
        let from = walk.at as usize % 64;
        let mut choices = self.neighbours[from] & walk.unvisited;
        while choices != 0 {
            let at = choices.trailing_zeros();
            choices &= choices - 1;
            let bound = walk.bound - self.longest[at as usize];
            let next = Walk { unvisited: walk.unvisited ^ 1 << at, at, bound };
            visit(next, self.lengths[from][at as usize]);
        }
    }
}

impl StateSpace for Lattice {
    type State = Walk;
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, state: &Walk, out: &mut impl Moves<Self>) {
        self.moves(state, |next, length| out.push_weighted((), next, length));
    }
}
