//! Puzzles with no plugin and no index: pancakes, Hanoi and a search of ten states.

use search_core::{Bfs, BidirectionalBfs, Dijkstra, Iddfs, Moves, Query, Reversible, StateSpace};

use crate::{Bench, Contender, Section, Trial, Workload, neighbours};

pub fn workloads() -> [Workload; 2] {
    [
        Workload::new("pancakes", "10 pancakes, all 3,628,800 states, no index", pancakes)
            .under(Section::Pathfinding),
        Workload::new("hanoi-vec", "four-peg Hanoi, 9 discs in a Vec, BFS", hanoi)
            .under(Section::Pathfinding),
    ]
}

pub fn fresh_engine() -> Workload {
    Workload::new("ten-states", "1,000 fresh engines, each searching ten states", ten_states)
        .under(Section::Pathfinding)
}

/// A stack of this many pancakes, four bits each, the top one lowest.
pub struct Pancakes(pub u32);

impl Pancakes {
    /// A state that no flip reaches, so that a search for it sees the whole space.
    pub const NOWHERE: u64 = u64::MAX;

    pub fn sorted(&self) -> u64 {
        (0..self.0).map(|size| u64::from(size) << (4 * size)).sum()
    }

    pub fn stacks(&self) -> u64 {
        (1..=u64::from(self.0)).product()
    }

    #[inline]
    fn flips(&self, stack: u64) -> impl Iterator<Item = (u32, u64)> + use<> {
        const LOW: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        let reversed = ((stack & LOW) << 4 | (stack >> 4) & LOW).swap_bytes();
        (2..self.0 + 1)
            .map(move |top| (top, stack >> (4 * top) << (4 * top) | reversed >> (64 - 4 * top)))
    }
}

impl StateSpace for Pancakes {
    type State = u64;
    type Action = u32;
    type Cost = u32;

    #[inline]
    fn successors(&self, &stack: &u64, out: &mut impl Moves<Self>) {
        for (top, next) in self.flips(stack) {
            out.push(top, next);
        }
    }
}

fn pancakes(bench: &mut Bench<'_>) {
    let space = Pancakes(bench.pick_of(6, 9, 10));
    let trial = Trial::new(&space, [(space.sorted(), Pancakes::NOWHERE)]);
    bench.expect_expansions(space.stacks());
    let peer = trial.bfs(|space, &stack| space.flips(stack).map(|(_, next)| next));
    bench.race_with([trial.engine(Bfs::new()), peer], || [trial.engine(Dijkstra::new())]);
}

/// Four pegs. A state lists the peg of each disc, smallest first.
struct Hanoi;

impl StateSpace for Hanoi {
    type State = Vec<u8>;
    type Action = (u8, u8);
    type Cost = u32;

    #[inline]
    fn successors(&self, pegs: &Vec<u8>, out: &mut impl Moves<Self>) {
        let mut tops = [usize::MAX; 4];
        pegs.iter().enumerate().rev().for_each(|(disc, &peg)| tops[usize::from(peg)] = disc);
        for (from, &disc) in (0..).zip(&tops) {
            for (to, _) in (0..).zip(&tops).filter(|&(_, &top)| disc < top) {
                let mut next = pegs.clone();
                next[disc] = to;
                out.push((from, to), next);
            }
        }
    }
}

impl Reversible for Hanoi {
    #[inline]
    fn predecessors(&self, pegs: &Vec<u8>, out: &mut impl Moves<Self>) {
        self.successors(pegs, out);
    }
}

fn hanoi(bench: &mut Bench<'_>) {
    let discs = bench.pick_of(4, 8, 9);
    let trial = Trial::new(&Hanoi, [(vec![0; discs], vec![3; discs])]);
    bench.race_with([trial.engine(Bfs::new()), trial.bfs(neighbours::<_, 6>)], || {
        [
            trial.engine(BidirectionalBfs::new()),
            trial.bfs_bidirectional(neighbours::<_, 6>),
            trial.engine(Dijkstra::new()),
        ]
    });
}

/// A corridor of this many rooms.
struct Corridor(u32);

impl Corridor {
    #[inline]
    fn steps(&self, room: u32) -> impl Iterator<Item = (i8, u32)> + use<> {
        let rooms = self.0;
        [(-1, room.wrapping_sub(1)), (1, room + 1)].into_iter().filter(move |step| step.1 < rooms)
    }
}

impl StateSpace for Corridor {
    type State = u32;
    type Action = i8;
    type Cost = u32;

    #[inline]
    fn successors(&self, &room: &u32, out: &mut impl Moves<Self>) {
        self.steps(room).for_each(|(step, next)| out.push(step, next));
    }
}

fn ten_states(bench: &mut Bench<'_>) {
    let trial = Trial::new(&Corridor(10), vec![(0, 9); bench.pick(3, 1000)]);
    let fresh = Contender::ours("Bfs", |record| {
        for &(space, start, target) in trial.cases() {
            record.outcome(Bfs::new().search(space, Query::new(start, target)));
        }
    });
    let steps = |space: &Corridor, &room: &u32| space.steps(room).map(|(_, next)| next);
    bench.race_with([fresh, trial.bfs(steps)], || {
        [
            trial.engine(Bfs::new()).named("Bfs, reused"),
            trial.engine(Iddfs::new()).named("Iddfs, reused"),
            trial.iddfs(steps),
        ]
    });
}
