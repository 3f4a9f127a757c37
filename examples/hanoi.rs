//! The Towers of Hanoi with four pegs, solved by A* with a pattern table.

use std::error::Error;

use search_core::{
    AStar, Limits, Moves, PathOf, PatternTable, Query, Reversible, StateIndex, StateSpace, SumOf,
    index_by,
};

/// A state has two bits for each disc's peg, the smallest disc lowest.
pub struct Hanoi {
    discs: usize,
}

impl StateSpace for Hanoi {
    type State = usize;
    /// From one peg to another.
    type Action = (usize, usize);
    type Cost = u32;

    fn successors(&self, &pegs: &usize, out: &mut impl Moves<Self>) {
        let mut has_smaller = [false; 4];
        for shift in (0..self.discs).map(|disc| 2 * disc) {
            let from = (pegs >> shift) & 3;
            if !has_smaller[from] {
                has_smaller[from] = true;
                for to in (0..4).filter(|&to| !has_smaller[to]) {
                    out.push((from, to), pegs ^ ((from ^ to) << shift));
                }
            }
        }
    }

    fn state_index(&self) -> Option<impl StateIndex<usize>> {
        Some(index_by(1 << (2 * self.discs), |&pegs: &usize| pegs))
    }
}

impl Reversible for Hanoi {
    fn predecessors(&self, pegs: &usize, out: &mut impl Moves<Self>) {
        self.successors(pegs, out);
    }
}

/// The fewest moves that take `discs` discs from peg 3 to peg 0.
pub fn solve(discs: usize) -> Result<Option<PathOf<Hanoi>>, Box<dyn Error>> {
    // The abstraction forgets the two smallest discs. The table holds exact distances for the rest.
    let smaller_puzzle = Hanoi { discs: discs.saturating_sub(2).max(2) };
    // It is kept beside the program, and built again only if it no longer fits the puzzle.
    let file = std::env::current_exe()?.with_extension("table");
    let table = PatternTable::load_or_build(file, &smaller_puzzle, [0], Limits::none())?;

    // A move shifts one disc, so the estimates of two groups add up. One table serves both.
    let large_discs = table.heuristic(|pegs: &usize| pegs >> 4);
    let small_discs = table.heuristic(|pegs: &usize| pegs & 0b1111);

    let all_on_peg_3 = (1 << (2 * discs)) - 1;
    let query = Query::new(all_on_peg_3, 0).heuristic_object(SumOf(large_discs, small_discs));
    Ok(AStar::new().search(&Hanoi { discs }, query)?.into_path()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = solve(9)?.expect("the tower can be moved");
    println!("nine discs take {} moves: {:?}", path.moves(), path.actions());
    assert_eq!(path.moves(), 41);
    Ok(())
}
