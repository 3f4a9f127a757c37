//! Pancake sorting: a move flips the top of the stack.

use search_core::{Moves, Permutations, StateIndex, StateSpace};

pub struct Pancakes<const N: usize>;

pub fn sorted<const N: usize>() -> [u8; N] {
    std::array::from_fn(|size| size as u8)
}

impl<const N: usize> StateSpace for Pancakes<N> {
    type State = [u8; N];
    type Action = usize;
    type Cost = u32;

    fn successors(&self, stack: &[u8; N], out: &mut impl Moves<Self>) {
        for top in 2..=N {
            let mut flipped = *stack;
            flipped[..top].reverse();
            out.push(top, flipped);
        }
    }

    fn state_index(&self) -> Option<impl StateIndex<[u8; N]>> {
        Permutations::of(N)
    }
}
