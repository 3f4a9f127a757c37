//! The towers of Hanoi on four pegs, where very many orders of moves lead to one state.

use search_core::{Moves, StateSpace};

/// Each peg's discs as bits, the smallest lowest.
type Pegs = [u8; 4];

pub struct Hanoi {
    pub discs: u32,
}

impl Hanoi {
    pub fn tower_on(&self, peg: usize) -> Pegs {
        std::array::from_fn(|at| if at == peg { (1 << self.discs) - 1 } else { 0 })
    }

    pub fn misplaced(pegs: &Pegs) -> u32 {
        (pegs[0] | pegs[1] | pegs[2]).count_ones()
    }
}

impl StateSpace for Hanoi {
    type State = Pegs;
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, pegs: &Pegs, out: &mut impl Moves<Self>) {
        let tops = pegs.map(u8::trailing_zeros);
        for from in 0..4 {
            for to in (0..4).filter(|&to| tops[from] < tops[to]) {
                let mut next = *pegs;
                next[from] ^= 1 << tops[from];
                next[to] ^= 1 << tops[from];
                out.push((), next);
            }
        }
    }
}
