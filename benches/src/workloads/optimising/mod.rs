//! Optimisation: dominance, maximising, branch and bound, and transposition tables.

#[cfg(feature = "rpid")]
mod against_rpid;
mod build_order;
mod hanoi;
mod knapsack;
mod lattice;
mod recursion;
#[cfg(feature = "rpid")]
mod time_windows;

use search_core::{BranchAndBound, IdaStar, Query};

use crate::{Bench, Contender, Role, Section, Workload};
use build_order::Factory;
use hanoi::Hanoi;
use knapsack::Knapsack;
use lattice::Lattice;
use recursion::{Puzzle, most_gain};

const LATTICE: &str = "the longest simple path on a 6×6 lattice";
const FACTORY: &str = "10 build orders of 32 minutes";
const TABLE: usize = 1 << 16;

pub fn workloads() -> Vec<Workload> {
    let lattices = |bench: &Bench<'_>| [Lattice::new(bench.pick(4, 6))];
    let factories = |bench: &Bench<'_>| Factory::several(bench.pick(2, 10), bench.pick(22, 32));
    let all = [
        Workload::new("optimise-lattice", LATTICE, move |bench| by_hand(bench, &lattices(bench)))
            .under(Section::Hand),
        Workload::new("optimise-build", FACTORY, move |bench| by_hand(bench, &factories(bench)))
            .under(Section::Hand),
        Workload::new("optimise-threads-lattice", LATTICE, move |bench| {
            threads(bench, &lattices(bench));
        })
        .under(Section::Threads),
        Workload::new("optimise-threads-build", FACTORY, move |bench| {
            threads(bench, &factories(bench));
        })
        .under(Section::Threads),
        Workload::new("optimise-table-hanoi", "IDA* on Hanoi, 4 pegs and 5 discs", hanoi_table)
            .under(Section::Transpositions),
        Workload::new(
            "optimise-table-knapsack",
            "branch and bound on a knapsack of 80 items",
            knapsack_table,
        )
        .under(Section::Transpositions),
    ];
    #[cfg(feature = "rpid")]
    let all = all.into_iter().chain(against_rpid::workloads());
    Vec::from_iter(all)
}

fn branch_and_bound<'a, P: Puzzle>(
    mut engine: BranchAndBound,
    puzzles: &'a [P],
    is_threaded: bool,
) -> Contender<'a> {
    Contender::ours("BranchAndBound", move |record| {
        for puzzle in puzzles {
            let query = Query::from_start(puzzle.start())
                .goal(|state| puzzle.is_goal(state))
                .maximize(|state| puzzle.bound(state));
            record.outcome(match is_threaded {
                true => engine.par_search(puzzle, query),
                false => engine.search(puzzle, query),
            });
        }
    })
}

fn by_hand(bench: &mut Bench<'_>, puzzles: &[impl Puzzle]) {
    let peer = Contender::peer("recursion", |record| {
        for puzzle in puzzles {
            let (gain, expanded) = most_gain(puzzle);
            record.answer(gain.map(f64::from));
            record.expanded(expanded);
        }
    });
    bench.race([branch_and_bound(BranchAndBound::new(), puzzles, false), peer]);
}

fn threads(bench: &mut Bench<'_>, puzzles: &[impl Puzzle]) {
    bench.race([
        branch_and_bound(BranchAndBound::new(), puzzles, true).named("all threads"),
        branch_and_bound(BranchAndBound::new(), puzzles, false)
            .named("one thread")
            .role(Role::Peer),
    ]);
}

fn hanoi_table(bench: &mut Bench<'_>) {
    let hanoi = &Hanoi { discs: bench.pick(3, 5) };
    with_and_without(bench, |states| {
        let mut engine = IdaStar::new().transposition_table(states);
        Contender::ours("IdaStar", move |record| {
            let query = Query::new(hanoi.tower_on(0), hanoi.tower_on(3));
            record.outcome(engine.search(hanoi, query.heuristic(Hanoi::misplaced)));
        })
    });
}

fn knapsack_table(bench: &mut Bench<'_>) {
    let sacks = [Knapsack::new(bench.pick(15, 80), 1000)];
    with_and_without(bench, |states| {
        branch_and_bound(BranchAndBound::new().transposition_table(states), &sacks, false)
    });
}

fn with_and_without<'a>(bench: &mut Bench<'_>, with_table: impl Fn(usize) -> Contender<'a>) {
    bench.race([
        with_table(TABLE).named("65,536 states"),
        with_table(0).named("no table").role(Role::Peer),
    ]);
}
