//! The Towers of Hanoi with four pegs. The two spare pegs are alike, so half of the states will do.

use search_core::{Bfs, Checker, Limits, Moves, Query, StateSpace, Symmetric, census};

const DISCS: u32 = 7;
const TOWER: u8 = (1 << DISCS) - 1;

/// For each peg, a bit for each of its discs, the smallest lowest.
type Pegs = [u8; 4];

struct Hanoi;

impl StateSpace for Hanoi {
    type State = Pegs;
    /// From one peg to another.
    type Action = (usize, usize);
    type Cost = u32;

    fn successors(&self, pegs: &Pegs, out: &mut impl Moves<Self>) {
        let top = pegs.map(u8::trailing_zeros);
        for from in 0..4 {
            for to in (0..4).filter(|&to| top[from] < top[to]) {
                let mut next = *pegs;
                next[from] ^= 1 << top[from];
                next[to] ^= 1 << top[from];
                out.push((from, to), next);
            }
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (start, target) = ([TOWER, 0, 0, 0], [0, 0, 0, TOWER]);
    // Sorting the spare pegs gives the same state for a position and for its mirror image.
    let halved = Symmetric::in_place(&Hanoi, |pegs: &mut Pegs| pegs[1..3].sort());
    Checker::new(&halved, start).check()?;

    let plain = Bfs::new().search(&Hanoi, Query::new(start, target))?;
    let reduced = Bfs::new().search(&halved, Query::new(start, target))?;
    println!("stored: {} plain, {} with symmetry", plain.stats().stored, reduced.stats().stored);

    // The moves are real ones, though the search never told the spare pegs apart.
    let path = reduced.into_path()?.expect("the tower can be moved");
    println!("{DISCS} discs take {} moves: {:?}", path.moves(), path.actions());
    let mut pegs = [(0..DISCS).rev().collect(), vec![], vec![], vec![]];
    for &(from, to) in path.actions() {
        let disc = pegs[from].pop().expect("the peg has a disc");
        assert!(pegs[to].last().is_none_or(|&below| disc < below));
        pegs[to].push(disc);
    }
    assert_eq!((path.moves(), pegs[3].len()), (25, 7));

    // The 4ⁿ states pair up, but for the 2ⁿ in which both spare pegs are empty.
    let classes = census(&halved, [start], Limits::none())?.total();
    assert_eq!(classes, (4_u64.pow(DISCS) + 2_u64.pow(DISCS)) / 2);
    Ok(())
}
