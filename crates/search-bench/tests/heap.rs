//! The heap count covers the whole process, so this test has one to itself.

use std::hint::black_box;

use search_bench::{Comparison, CountingAllocator};
use search_core::{Bfs, Query, space_from_fn};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn the_peak_counts_what_states_own_and_what_a_closure_keeps() {
    let line = space_from_fn(|(n, _): &(u32, Vec<u8>), out| out.push((), (n + 1, vec![0; 10_000])));
    let query = Query::from_start((0, Vec::new())).goal(|(n, _)| *n == 100);
    let mut kept = Vec::<u8>::new();
    let wasteful = |_| {
        kept.reserve_exact(500_000);
        kept.reserve_exact(1_000_000);
        (0..3).for_each(|_| drop(black_box(vec![0_u8; 2_000_000])));
        Some(100)
    };
    let comparison = Comparison::new(&line, [query]).engine(Bfs::new()).solver("mine", wasteful);
    let table = comparison.rounds(1).run().unwrap();
    let peak = |row: usize| table.rows()[row].peak_bytes().unwrap();
    assert!(peak(0) > 1_000_000 && peak(1).abs_diff(3_000_000) < 10_000, "{table}");
    assert!(!table.to_string().contains("CountingAllocator"));
}
