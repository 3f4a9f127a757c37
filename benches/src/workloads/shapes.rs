//! Spaces outside the mean, which show whether a gain in the engines is general.

use search_core::{
    Bfs, BidirectionalBfs, Dijkstra, Moves, Reversible, StateIndex, StateSpace, index_by,
};

use crate::{Bench, Trial, Workload, priced_neighbours};

pub fn workloads() -> [Workload; 3] {
    [
        Workload::new("knight", "a knight on an endless board, no index, BFS", knight),
        Workload::new("lights-out", "Lights Out on 3×6, 18 moves a state, indexed, BFS", lights),
        Workload::new("jugs", "six jugs in 24 bytes, costs in the millions, Dijkstra", jugs),
    ]
}

struct Knight;

impl Knight {
    #[inline]
    fn leaps(&(x, y): &(i32, i32)) -> [(i32, i32); 8] {
        [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
            .map(|(dx, dy)| (x + dx, y + dy))
    }
}

impl StateSpace for Knight {
    type State = (i32, i32);
    type Action = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, square: &(i32, i32), out: &mut impl Moves<Self>) {
        Self::leaps(square).into_iter().for_each(|next| out.push((), next));
    }
}

impl Reversible for Knight {
    #[inline]
    fn predecessors(&self, square: &(i32, i32), out: &mut impl Moves<Self>) {
        self.successors(square, out);
    }
}

fn knight(bench: &mut Bench<'_>) {
    let far = bench.pick(10, 200);
    let trial = Trial::new(&Knight, [((0, 0), (far, far / 3)), ((0, 0), (-far / 4, far / 5))]);
    let leaps = |_, square: &_| Knight::leaps(square);
    bench.race_with([trial.engine(Bfs::new()), trial.bfs(leaps)], || {
        [trial.engine(BidirectionalBfs::new()), trial.bfs_bidirectional(leaps)]
    });
}

/// For each button, the lights that it switches.
struct LightsOut(Vec<u32>);

impl LightsOut {
    fn new(width: u32, height: u32) -> Self {
        let apart =
            |a: u32, b: u32| (a % width).abs_diff(b % width) + (a / width).abs_diff(b / width);
        let cells = 0..width * height;
        let near = |button| cells.clone().filter(move |&light| apart(button, light) <= 1);
        Self(cells.clone().map(|button| near(button).map(|light| 1 << light).sum()).collect())
    }
}

impl StateSpace for LightsOut {
    type State = u32;
    type Action = usize;
    type Cost = u32;

    #[inline]
    fn successors(&self, lit: &u32, out: &mut impl Moves<Self>) {
        self.0.iter().enumerate().for_each(|(button, switched)| out.push(button, lit ^ switched));
    }

    fn state_index(&self) -> Option<impl StateIndex<u32>> {
        Some(index_by(1 << self.0.len(), |&lit: &u32| lit as usize))
    }
}

fn lights(bench: &mut Bench<'_>) {
    let space = LightsOut::new(3, bench.pick(3, 6));
    let every_button = space.0.iter().fold(0, |lit, switched| lit ^ switched);
    let trial = Trial::new(&space, [(every_button, 0)]);
    let peer = trial.bfs(|space, &lit| space.0.iter().map(move |switched| lit ^ switched));
    bench.race([trial.engine(Bfs::new()), peer]);
}

/// The capacities of jugs. Pouring costs by the litre, at a price for each jug.
struct Jugs([u32; 6]);

impl StateSpace for Jugs {
    type State = [u32; 6];
    type Action = (usize, usize);
    type Cost = u64;

    #[inline]
    fn successors(&self, litres: &[u32; 6], out: &mut impl Moves<Self>) {
        for from in 0..6 {
            for to in (0..6).filter(|&to| to != from) {
                let poured = litres[from].min(self.0[to] - litres[to]);
                if poured > 0 {
                    let mut next = *litres;
                    next[from] -= poured;
                    next[to] += poured;
                    let price = 1_000_003 + 77_777 * from as u64;
                    out.push_weighted((from, to), next, u64::from(poured) * price);
                }
            }
        }
    }
}

fn jugs(bench: &mut Bench<'_>) {
    let (capacities, target) = bench.pick(
        ([8, 5, 3, 2, 1, 1], [4, 4, 0, 0, 0, 0]),
        ([60, 23, 17, 13, 11, 7], [28, 12, 9, 6, 5, 0]),
    );
    let space = Jugs(capacities);
    let trial = Trial::new(&space, [([capacities[0], 0, 0, 0, 0, 0], target)]);
    bench.race([trial.engine(Dijkstra::new()), trial.dijkstra(priced_neighbours::<_, 30>)]);
}
