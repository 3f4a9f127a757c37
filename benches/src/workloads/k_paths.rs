//! The cheapest paths in order, against `pathfinding`'s `yen`.
//!
//! Costs are drawn from a wide range, as `yen` in version 4.17 can skip paths after some that tie.

use pathfinding::prelude::yen;
use search_core::{Dijkstra, Query, StateSpace, weighted_space_from_fn};

use crate::{Bench, Contender, Workload, priced_neighbours};

pub fn workloads() -> [Workload; 3] {
    [
        Workload::new("k-paths-terrain", "50 paths across 60×60 cells of random cost", |bench| {
            terrain(bench, 50);
        }),
        Workload::new("k-paths-first", "the first of those paths alone", |bench| terrain(bench, 1)),
        Workload::new("k-paths-pancakes", "100 ways to sort 7 pancakes, at random costs", pancakes),
    ]
}

fn terrain(bench: &mut Bench<'_>, k: usize) {
    let (side, mut random) = (bench.pick(6, 60), fastrand::Rng::with_seed(3));
    let costs = Vec::from_iter((0..side * side).map(|_| random.u32(1..1_000_000)));
    let space = weighted_space_from_fn(|&(x, y): &(usize, usize), out| {
        for (x, y) in [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))] {
            if x < side && y < side {
                out.push_weighted((), (x, y), costs[y * side + x]);
            }
        }
    });
    race::<_, 4>(bench, &space, [(0, 0), (side - 1, side - 1)], k);
}

fn pancakes(bench: &mut Bench<'_>) {
    let (height, mut random) = (bench.pick(4, 7), fastrand::Rng::with_seed(3));
    let costs = Vec::from_iter((0..7 * 7 * 7 * 8).map(|_| random.u32(500_000..1_000_000)));
    let space = weighted_space_from_fn(|stack: &[u8; 7], out| {
        let top = stack[..3].iter().fold(0, |top, &size| top * 7 + usize::from(size));
        for count in 2..=height {
            let mut next = *stack;
            next[..count].reverse();
            out.push_weighted((), next, costs[top * 8 + count]);
        }
    });
    let start = bench.pick([1, 3, 0, 2, 4, 5, 6], [0, 2, 6, 4, 1, 5, 3]);
    race::<_, 6>(bench, &space, [start, [0, 1, 2, 3, 4, 5, 6]], 100);
}

/// The answers are the costs of the first `k` paths. A state has at most `N` moves.
fn race<S: StateSpace<Cost = u32, State: Copy>, const N: usize>(
    bench: &mut Bench<'_>,
    space: &S,
    [start, target]: [S::State; 2],
    k: usize,
) {
    let ours = Contender::ours("Dijkstra::k_paths", |record| {
        for path in Dijkstra::new().k_paths(space, Query::new(start, target)).take(k) {
            record.answer(Some(path.expect("a workload keeps the rules").cost().into()));
        }
    });
    let peer = Contender::peer("pathfinding yen", |record| {
        let moves = |state: &S::State| priced_neighbours::<_, N>(space, state);
        for (_, cost) in yen(&start, moves, |state| *state == target, k) {
            record.answer(Some(cost.into()));
        }
    });
    bench.race([ours, peer]);
}
