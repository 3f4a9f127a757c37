//! Building pattern tables, against a scan written by hand.

use search_core::{Limits, PatternTable, Reversible, space_from_fn};

use super::abstractions::{Cube, hanoi_moves};
use crate::by_hand::depth_scan::depth_scan;
use crate::{Bench, Contender, Record, Section, Workload};

pub fn workloads() -> [Workload; 2] {
    [
        Workload::new("table-cube", "a table of a cube's twists and four edges, 26 million", cube),
        Workload::new("table-hanoi", "a table of four-peg Hanoi, 12 discs, 17 million", hanoi),
    ]
    .map(|workload| workload.under(Section::Hand))
}

fn cube(bench: &mut Bench<'_>) {
    let cube = Cube::new(bench.pick(1, 4));
    race(bench, &cube, (0, 0), || {
        depth_scan(cube.count(), true, |rank| {
            cube.moves(Cube::unrank(rank)).map(|next| Cube::rank(&next))
        })
    });
}

fn hanoi(bench: &mut Bench<'_>) {
    let discs = bench.pick(6, 12);
    let (count, moves) = (1 << (2 * discs), move |state| hanoi_moves(discs, state));
    let space = space_from_fn(|&state, out| moves(state).for_each(|next| out.push((), next)));
    let space = space.undirected().with_index(count, |&state| state).with_unrank(|rank| rank);
    race(bench, &space, 0, || depth_scan(count, true, moves));
}

fn race<S: Reversible<Cost = u32>>(
    bench: &mut Bench<'_>,
    space: &S,
    goal: S::State,
    by_hand: impl Fn() -> Vec<u8>,
) {
    let expected = by_hand();
    let check = |record: &mut Record, entries: &[u8]| {
        assert!(record.is_timed() || entries == expected, "the tables differ");
        record.answer(std::hint::black_box(entries).last().map(|&distance| distance.into()));
    };
    bench.race([
        Contender::ours("PatternTable::build", |record| {
            let table = PatternTable::build(space, [goal.clone()], Limits::none());
            check(record, table.expect("a sound abstraction").entries());
        }),
        Contender::peer("by hand", |record| check(record, &by_hand())),
    ]);
}
