//! Threads on a space whose expansions are costly.

use std::hint::black_box;
use std::time::{Duration, Instant};

use search_core::{AStar, Beam, Dijkstra, Moves, Query, StateSpace};

use crate::{Bench, Contender, Section, Workload};

const EXPANSION: Duration = Duration::from_micros(5);

type Point = [u8; 4];

/// A lattice in four dimensions, whose moves cost from 1 to 9.
struct Lattice {
    last: u8,
    /// The rounds of arithmetic that stand for a costly rule.
    rounds: u32,
}

fn mix(seed: u64, rounds: u32) -> u64 {
    (0..rounds).fold(seed, |bits, _| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

impl Lattice {
    /// The rounds are timed, so that an expansion takes as long on any processor.
    fn new(bench: &Bench<'_>) -> Self {
        const TRIAL: u32 = 100_000;
        let times = (0..20).map(|seed| {
            let began = Instant::now();
            black_box(mix(black_box(seed), black_box(TRIAL)));
            began.elapsed()
        });
        let share = EXPANSION.div_duration_f64(times.min().expect("twenty trials"));
        Self { last: bench.pick(3, 13), rounds: (share * f64::from(TRIAL)) as u32 }
    }

    fn estimate(&self, point: &Point) -> u32 {
        point.iter().map(|&at| u32::from(self.last - at)).sum()
    }
}

impl StateSpace for Lattice {
    type State = Point;
    type Action = ();
    type Cost = u32;

    fn successors(&self, point: &Point, out: &mut impl Moves<Self>) {
        black_box(mix(black_box(1), self.rounds));
        for axis in 0..4 {
            for to in [point[axis] + 1, point[axis].wrapping_sub(1)] {
                if to <= self.last {
                    let mut next = *point;
                    next[axis] = to;
                    let cost = 1 + (mix(u32::from_le_bytes(next).into(), 3) >> 32) % 9;
                    out.push_weighted((), next, cost as u32);
                }
            }
        }
    }
}

pub fn workloads() -> Vec<Workload> {
    macro_rules! row {
        ($name:literal, $title:literal, $engine:expr) => {
            Workload::new($name, concat!($title, ", 5 µs an expansion"), |bench| {
                let space = Lattice::new(bench);
                let estimate = |point: &Point| space.estimate(point);
                let query = || Query::new([0; 4], [space.last; 4]).heuristic(estimate);
                bench.race([
                    Contender::ours("all threads", |to| {
                        to.outcome($engine.par_search(&space, query()))
                    }),
                    Contender::peer("one thread", |to| to.outcome($engine.search(&space, query()))),
                ]);
            })
            .under(Section::Threads)
        };
    }
    vec![
        row!("costly-astar", "A*", AStar::new()),
        row!("costly-dijkstra", "Dijkstra", Dijkstra::new()),
        row!("costly-beam", "a beam of 1,000", Beam::new().width(1000)),
    ]
}
