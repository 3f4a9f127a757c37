//! The threaded entry points against their plain twins. `RAYON_NUM_THREADS` sets the threads.

use search_core::{
    Bfs, BidirectionalBfs, Census, Error, Heuristic, IdaStar, Limits, Query, StateSpace, census,
    par_batch, par_census,
};
use space_ladder::WordList;
use space_tiles::{Board, Solver, Tiles};

use super::ladders::FiveLetters;
use super::locks::{farthest, lock_with_dead_ends};
use super::puzzles::Pancakes;
use super::tiles::{fifteen, korf};
use crate::{Bench, Contender, Record, Role, Section, Trial, Workload, neighbours};

const ALL: &str = "all threads";
const ONE: &str = "one thread";

pub fn workloads() -> Vec<Workload> {
    let all = [
        Workload::new("threads-census", "census of the 5×2 puzzle, two bits a state", |bench| {
            let goal = Board::ordered(bench.pick(3, 5), 2).expect("a small board");
            let tiles = Tiles::new(&goal).expect("a small board");
            count(bench, &tiles, tiles.goal());
        }),
        Workload::new("threads-census-hashed", "census of 10 pancakes, no index", |bench| {
            let pancakes = Pancakes(bench.pick(6, 10));
            count(bench, &pancakes, pancakes.sorted());
        }),
        Workload::new("threads-bfs", "BFS on the 7-wheel lock", |bench| {
            let lock = lock_with_dead_ends(bench.pick(3, 7));
            breadth_first(bench, &Trial::new(&lock, [(lock.start(), farthest(&lock))]));
        }),
        Workload::new("threads-bfs-hashed", "BFS on 10 pancakes, no index", |bench| {
            let pancakes = Pancakes(bench.pick(6, 10));
            bench.expect_expansions(pancakes.stacks());
            breadth_first(bench, &Trial::new(&pancakes, [(pancakes.sorted(), Pancakes::NOWHERE)]));
        }),
        Workload::new("threads-idastar", "IDA* on Korf's 2, 4 and 8, parent only", deepening),
        Workload::new("threads-tables", "building the 15-puzzle's pattern tables", tables),
        Workload::new("threads-batch", "a batch of 10,000 five-letter ladders", batch),
    ];
    all.map(|workload| workload.under(Section::Threads)).into()
}

fn count<S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync>(
    bench: &mut Bench<'_>,
    space: &S,
    start: S::State,
) {
    fn note<T>(record: &mut Record, census: Result<Census<T>, Error>) {
        let census = census.expect("a sound space");
        census.layers().iter().for_each(|&states| record.answer(Some(states as f64)));
        record.stats(census.stats());
    }
    bench.race([
        Contender::ours(ALL, |to| note(to, par_census(space, [start.clone()], Limits::none()))),
        Contender::peer(ONE, |to| note(to, census(space, [start.clone()], Limits::none()))),
    ]);
}

fn breadth_first<S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync>(
    bench: &mut Bench<'_>,
    trial: &Trial<'_, S>,
) {
    let mut engine = Bfs::new();
    let all = Contender::ours(ALL, |record| {
        for (space, start, target) in trial.cases() {
            record.outcome(engine.par_search(*space, Query::new(start.clone(), target.clone())));
        }
    });
    bench.race([all, trial.engine(Bfs::new()).named(ONE).role(Role::Peer)]);
}

fn deepening(bench: &mut Bench<'_>) {
    let tiles = fifteen();
    let (trial, mut engine) = (korf(bench, &tiles), IdaStar::new().parent_only());
    let one = trial.engine(engine.clone()).named(ONE).role(Role::Peer);
    let all = Contender::ours(ALL, |record| {
        for &(tiles, start, goal) in trial.cases() {
            record.outcome(engine.par_search(tiles, Query::new(start, goal)));
        }
    });
    bench.race([all, one]);
}

/// The answers are the tables' estimates along a random walk.
fn tables(bench: &mut Bench<'_>) {
    let side = bench.pick(3, 4);
    let goal = Board::ordered(side, side).expect("a small board");
    let (tiles, mut random) = (Tiles::new(&goal).expect("it fits"), fastrand::Rng::with_seed(5));
    let step = |position: &_| random.choice(neighbours::<_, 4>(&tiles, position));
    let walk: Vec<_> = std::iter::successors(Some(tiles.goal()), step).take(10_000).collect();
    let contender = |name, build: fn(&Solver, &Board, Limits) -> Result<_, space_tiles::Error>| {
        let walk = &walk;
        Contender::ours(name, move |record| {
            let tables =
                build(&Solver::new().cache(None), &goal, Limits::none()).expect("no limits");
            for position in walk {
                record.answer(Some(Heuristic::<Tiles>::estimate(&tables, position).into()));
            }
        })
    };
    bench.race([
        contender(ALL, Solver::par_tables_for_goal),
        contender(ONE, Solver::tables_for_goal).role(Role::Peer),
    ]);
}

fn batch(bench: &mut Bench<'_>) {
    let list = WordList::english();
    let five = FiveLetters::of(&list);
    let trial = Trial::new(&five.space, five.solvable(bench.pick(20, 10_000)));
    let all = Contender::ours(ALL, |record| {
        let outcomes =
            par_batch(trial.cases(), BidirectionalBfs::new, |engine, &(space, from, to)| {
                engine.search(space, Query::new(from, to))
            });
        outcomes.into_iter().for_each(|outcome| record.outcome(outcome));
    });
    bench.race([all, trial.engine(BidirectionalBfs::new()).named(ONE).role(Role::Peer)]);
}
